//! What a package holds, and whether it is fit for a judge.

use std::path::Path;
use std::time::Duration;

use gridrace_harness::{BoardFormat, Comparison, Gap, Task, Test, Verdict, count_findings};
use gridrace_system::{ExportedProgram, NamedFile, counted};
use itertools::chain;

use crate::{MANIFEST_VERSION, Manifest, Margins, PackageFormat, SAMPLES, Solution};

pub struct Package {
    pub task: Task,
    pub format: PackageFormat,
    pub statement: Statement,
    pub helpers: Helpers,
    /// How a judge is to compare outputs if there is no checker.
    pub comparison: Comparison,
    pub format_validator: NamedFile,
    pub output_validator: Option<Vec<NamedFile>>,
    /// The samples, and then the secret tests, in the order in which a judge runs them.
    pub tests: Vec<PackageTest>,
    pub solutions: Vec<Solution>,
    pub time_limit: TimeLimit,

    /// In bytes.
    pub memory: u64,
    pub seed: u64,
    /// A hash of all that the generated tests follow from.
    pub plan: String,
    /// What a judge would refuse it for, besides its solutions. Each is a sentence.
    pub faults: Vec<String>,
    /// What was not tested, besides its solutions.
    pub gaps: Vec<Gap>,
}

impl Package {
    /// With no files yet.
    pub(crate) fn manifest(&self) -> Manifest {
        let origin = |own: &Solution| Some((own.entry()?.to_owned(), own.origin.clone()?));
        Manifest {
            version: Some(MANIFEST_VERSION),
            puzzle: self.task.format.name.to_owned(),
            seed: self.seed,
            plan: self.plan.clone(),
            derived_time_limit: (!self.time_limit.is_given).then_some(self.time_limit.time.as_secs_f64()),
            origins: self.solutions.iter().filter_map(origin).collect(),
            ..Manifest::default()
        }
    }

    fn faulty_solutions(&self) -> usize {
        let (limit, format) = (self.time_limit.time, self.format);
        let is_faulty = |own: &&Solution| own.is_finding(limit) || own.misfiled_for(limit, format).is_some();
        self.solutions.iter().filter(is_faulty).count()
    }

    /// Whether there is more to tell than that the reference passes.
    pub fn has_solutions_to_show(&self) -> bool {
        self.solutions.len() > 1 || self.faulty_solutions() > 0
    }

    /// Once it is written to `folder`.
    pub fn verdict(&self, folder: &Path) -> Verdict {
        let findings = self.faulty_solutions() + self.faults.len();
        let tests = counted(self.tests.iter().filter(|own| !own.is_sample()).count() as u64, "secret test");
        let written = format!("Wrote {}, with {tests}", folder.display());
        let verdict = Verdict::new(written.clone(), &count_findings(findings), findings > 0);
        let verdict =
            if self.has_solutions_to_show() || findings > 0 { verdict } else { verdict.concluding(written) };
        let not_run = self.solutions.iter().filter(|own| own.program.is_err() && !own.does_not_compile());
        let not_run = not_run.map(|solution| match format!("`{}` was not run", solution.short_name()) {
            what if solution.is_built_in() => Gap::incidental(what),
            what => Gap::partial(what, "see the note above, or take it out of the package"),
        });
        let is_accepted =
            |solution: &Solution| solution.folder(self.time_limit.time, self.format) == Some("accepted");
        let none_accepted = Gap::partial("a judge needs an accepted source file", "give --accepted");
        let none_accepted = (!self.solutions.iter().any(is_accepted)).then_some(none_accepted);
        verdict.with_gaps(chain!(not_run, none_accepted, self.gaps.clone()))
    }
}

pub struct Statement {
    /// Unless the body gives it.
    pub title: Option<&'static str>,
    pub body: StatementBody,
    /// A code, such as `en`.
    pub language: String,
    /// The files that it shows, by their paths from its folder.
    pub pictures: Vec<NamedFile>,
}

impl Statement {
    /// The pictures that LaTeX can show, in the order in which it tries them for a name with no extension.
    pub const PICTURE_TYPES: [&str; 4] = ["pdf", "png", "jpg", "jpeg"];

    /// The source of the picture in a piece of HTML, as Markdown needs to give one a width.
    pub fn picture_in_html(html: &str) -> Option<&str> {
        html.split_once("<img")?.1.split_once("src=")?.1.split(['"', '\'']).nth(1)
    }
}

pub enum StatementBody {
    Latex(String),
    Markdown(String),
    Text(String),
    Pdf(Vec<u8>),
    /// With LaTeX that stands in for it.
    Missing(String),
}

/// The programs of a package that are no submissions.
#[derive(Debug, Default)]
pub struct Helpers {
    /// What makes the answers.
    pub reference: Option<ExportedProgram>,
    pub validators: Vec<ExportedProgram>,
    /// The answer that no board may have, if all must be solvable.
    pub forbidden_answer: Option<String>,
    pub checker: Option<ExportedProgram>,
}

#[derive(Clone, Copy)]
pub struct TimeLimit {
    pub time: Duration,
    pub is_given: bool,
    /// Of the accepted solutions that pass.
    pub slowest_accepted: Option<Duration>,
    pub margins: Margins,
}

impl TimeLimit {
    /// How long a slow solution must take.
    pub fn safely_slow(self) -> Duration {
        self.time.mul_f64(self.margins.slow)
    }
}

pub struct PackageTest {
    /// Its path in the package, without an extension.
    pub stem: String,
    pub test: Test,
    pub origin: TestOrigin,
}

pub enum TestOrigin {
    Sample,
    /// It follows from the seed, so it can be made again.
    Generated(Description),
    /// The user or a search gave it, so it is never replaced.
    Added(Description),
    /// It was in the package already, with this stem.
    Kept(String),
}

pub struct Description {
    pub group: &'static str,
    pub purpose: String,
    /// The arguments of gridrace that make it.
    pub arguments: Vec<String>,
}

impl Description {
    /// For what `gen` makes of `flags`.
    pub fn generated(format: &BoardFormat, group: &'static str, purpose: String, flags: Vec<String>) -> Self {
        Self { group, purpose, arguments: [vec!["gen".to_owned()], format.arguments(flags)].concat() }
    }
}

impl PackageTest {
    pub fn is_sample(&self) -> bool {
        self.stem.starts_with(SAMPLES)
    }

    /// What its file's name starts with, if that is a number.
    pub fn number(&self) -> Option<usize> {
        self.stem.rsplit('/').next()?.split('-').next()?.parse().ok()
    }
}
