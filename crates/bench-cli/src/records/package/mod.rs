//! A judge's test package: what it holds, and the folder that it is kept in.

mod configuration;
mod folder;
mod format;
mod limits;
mod manifest;
pub(crate) mod scripts;
mod solution;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use configuration::{CONFIGURATION, Configuration, released_configuration};
pub(crate) use folder::{Change, Changes, PackageFolder};
pub(crate) use format::{Margins, PackageFormat, SAMPLES, SECRET};
pub(crate) use limits::TIME_LIMIT;
pub(crate) use manifest::Manifest;
pub(crate) use solution::{Role, Solution, TestRun};

use super::test::Test;
use super::verdict::Gap;
use crate::model::{AnyPuzzle, Convention};
use crate::system::process::{ExportedProgram, NamedFile};

pub(crate) struct Package {
    pub(crate) puzzle: Arc<AnyPuzzle>,
    pub(crate) format: PackageFormat,
    pub(crate) statement: Statement,
    pub(crate) helpers: Helpers,
    /// The samples, and then the secret tests, in the order in which a judge runs them.
    pub(crate) tests: Vec<PackageTest>,
    pub(crate) solutions: Vec<Solution>,
    pub(crate) time_limit: TimeLimit,
    pub(crate) margins: Margins,
    /// In bytes.
    pub(crate) memory: u64,
    pub(crate) seed: u64,
    /// A hash of all that the generated tests follow from.
    pub(crate) plan: String,
    /// What a judge would refuse it for, besides its solutions. Each is a sentence.
    pub(crate) faults: Vec<String>,
    /// What was not tested, besides its solutions.
    pub(crate) gaps: Vec<Gap>,
}

impl Package {
    /// With no files yet.
    pub(crate) fn manifest(&self) -> Manifest {
        let TimeLimit { time, is_given, .. } = self.time_limit;
        let (puzzle, derived_time_limit) =
            (self.puzzle.name.to_owned(), (!is_given).then_some(time.as_secs_f64()));
        Manifest {
            puzzle,
            seed: self.seed,
            plan: self.plan.clone(),
            derived_time_limit,
            origins: self
                .solutions
                .iter()
                .filter_map(|own| Some((own.entry()?.to_owned(), own.origin.clone()?)))
                .collect(),
            ..Manifest::new()
        }
    }

    /// The files of its output validator, if it has one.
    pub(crate) fn output_validator(&self) -> Option<Vec<NamedFile>> {
        let convention = self.puzzle.problem()?.checker.as_ref()?.convention();
        Some(scripts::output_validator(
            self.helpers.checker.as_ref()?,
            convention.unwrap_or(Convention::Testlib),
        ))
    }

    /// How long a slow solution must take.
    pub(crate) fn safely_slow(&self) -> Duration {
        self.margins.safely_slow(self.time_limit.time)
    }
}

pub(crate) struct Statement {
    pub(crate) body: StatementBody,
    /// A code, such as `en`.
    pub(crate) language: String,
    /// The files that it shows, by their paths from its folder.
    pub(crate) pictures: Vec<NamedFile>,
}

impl Statement {
    /// The pictures that LaTeX can show, in the order in which it tries them for a name with no extension.
    pub(crate) const PICTURE_TYPES: [&str; 4] = ["pdf", "png", "jpg", "jpeg"];

    /// The source of the picture in a piece of HTML, as Markdown needs to give one a width.
    pub(crate) fn picture_in_html(html: &str) -> Option<&str> {
        html.split_once("<img")?.1.split_once("src=")?.1.split(['"', '\'']).nth(1)
    }
}

pub(crate) enum StatementBody {
    Latex(String),
    Markdown(String),
    Text(String),
    Pdf(Vec<u8>),
    Missing,
}

/// The programs of a package that are no submissions.
#[derive(Debug, Default)]
pub(crate) struct Helpers {
    /// What makes the answers.
    pub(crate) reference: Option<ExportedProgram>,
    pub(crate) validator: Option<ExportedProgram>,
    pub(crate) checker: Option<ExportedProgram>,
}

#[derive(Clone, Copy)]
pub(crate) struct TimeLimit {
    pub(crate) time: Duration,
    pub(crate) is_given: bool,
    /// Of the accepted solutions that pass.
    pub(crate) slowest_accepted: Option<Duration>,
}

pub(crate) struct PackageTest {
    /// Its path in the package, without an extension.
    pub(crate) stem: String,
    pub(crate) test: Test,
    pub(crate) origin: TestOrigin,
    /// Whether the user gave its answers.
    pub(crate) has_given_answers: bool,
}

pub(crate) enum TestOrigin {
    Sample,
    /// It follows from the seed, so it can be made again.
    Generated(Description),
    /// The user or a search gave it, so it is never replaced.
    Added(Description),
    /// It was in the package already, with this stem.
    Kept(String),
}

pub(crate) struct Description {
    pub(crate) group: &'static str,
    pub(crate) purpose: String,
    /// The arguments of gridrace that make it.
    pub(crate) arguments: Vec<String>,
}

impl Description {
    /// For what `gen` makes of `flags`.
    pub(crate) fn generated(
        puzzle: &AnyPuzzle,
        group: &'static str,
        purpose: String,
        flags: Vec<String>,
    ) -> Self {
        Self { group, purpose, arguments: [vec!["gen".to_owned()], puzzle.arguments(flags)].concat() }
    }
}

impl PackageTest {
    pub(crate) fn is_sample(&self) -> bool {
        self.stem.starts_with(SAMPLES)
    }

    /// What its file's name starts with, if that is a number.
    pub(crate) fn number(&self) -> Option<usize> {
        self.stem.rsplit('/').next()?.split('-').next()?.parse().ok()
    }
}
