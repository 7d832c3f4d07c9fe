//! Stress-tests every submission of a package, each against what its folder says of it.

mod doubt;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use gridrace_harness::{FaultKind, Gap, JudgedRun, Verdict, files_in};
use gridrace_system::{
    BuildError, Context, ProcessLimits, Program, counted, elapsed, files, printable, tell, unless_stopped,
};
use itertools::{Itertools, chain};
use rayon::prelude::*;
use walkdir::WalkDir;

pub use self::doubt::Doubt;
use self::doubt::failures_on_generated_inputs;
use crate::{
    CONFIGURATION, PackageFolder, Problem, Purpose, Role, SUBMISSIONS_FOLDER, Solution, StressFolder,
    StressReport, StressTest, out_of_time,
};

/// Its submissions may only be scored lower, which is no failure that a test could show.
const PARTIALLY_ACCEPTED: &str = "partially_accepted";

pub struct Submission {
    /// Such as `wrong_answer/greedy.cpp`.
    pub name: String,
    pub path: PathBuf,
    pub role: Role,
    /// As a judge runs it, or why that cannot be done here.
    pub program: Result<Program, BuildError>,
}

impl Submission {
    /// Those in the folders of `folder` that `is_wanted`, the accepted ones first. Each is built and run in a copy under
    /// `scratch`, so that nothing it writes lands in the package.
    pub(crate) fn all(
        cx: &Context,
        folder: &Path,
        is_wanted: fn(Role) -> bool,
        scratch: &Path,
        memory: u64,
    ) -> Result<Vec<Self>> {
        let is_hidden = |name: &str| name.starts_with('.') || name == "__pycache__";
        let entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let mut names = Vec::new();
        for entry in entries.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
            let entry =
                entry.with_context(|| format!("cannot read the submissions in {}", folder.display()))?;
            let name = entry.path().strip_prefix(folder)?.to_string_lossy().into_owned();
            let copy = scratch.join(&name);
            if entry.file_type().is_dir() {
                fs::create_dir_all(&copy)?
            } else {
                _ = fs::copy(entry.path(), &copy)?
            }
            names.extend((entry.depth() == 2 && !Solution::is_note(&name)).then_some(name));
        }
        let roles =
            names.into_iter().map(|name| (Role::of_folder(name.split('/').next().unwrap_or_default()), name));
        let submission = |(role, name): (Role, String)| {
            let program = Program::submission(&scratch.join(&name), memory)?;
            let in_package =
                |text: String| text.replace(&*scratch.to_string_lossy(), &folder.to_string_lossy());
            let program = program.build(cx).map(|()| program).map_err(|error| error.map(in_package));
            Ok(Self { path: folder.join(&name), name, role, program })
        };
        roles.filter(|own| is_wanted(own.0)).sorted().collect_vec().into_par_iter().map(submission).collect()
    }

    fn is_in(&self, folder: &str) -> bool {
        Path::new(&self.name).starts_with(folder)
    }
}

/// What became of one submission.
pub enum Trial {
    /// With the reason.
    NotRun(String),
    /// With its time limit.
    Tested(Box<StressReport>, Duration),
}

pub struct SubmissionsReport {
    pub rows: Vec<(Submission, Trial)>,
    /// If no time limit was given: the slowest accepted run, and the limit that follows for the others.
    pub derived_limit: Option<(Duration, Duration)>,
    pub doubt: Option<Doubt>,
    pub verdict: Verdict,
}

impl SubmissionsReport {
    /// Whether a trusted program failed in `row`, on an input that may not be legal.
    pub fn is_in_doubt(&self, row: &(Submission, Trial)) -> bool {
        self.doubt.is_some() && failures_on_generated_inputs(row).next().is_some()
    }
}

/// The fields of `stress` hold for each submission, but for its program.
pub struct SubmissionsTest<'a> {
    pub stress: StressTest<'a>,
    /// If not, accepted submissions are only timed, and the limit for the others follows from that.
    pub is_time_limit_given: bool,
}

impl SubmissionsTest<'_> {
    /// The inputs of each submission are saved under `out`, as [`StressTest::run`] does.
    pub fn run(&self, cx: &Context, out: &Path, force: bool) -> Result<SubmissionsReport> {
        let problem = Problem::of(self.stress.task).context("--submissions needs --problem")?;
        let lacks_key = || {
            format!("--submissions needs the key `submissions` in {}: `init PACKAGE` writes it", problem.path)
        };
        let folder = problem.submissions.as_ref().with_context(lacks_key)?;
        let real = folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
        let package = real.parent().filter(|parent| parent.join(CONFIGURATION).exists()).unwrap_or(&real);
        let existing = std::path::absolute(out)?.ancestors().find_map(|path| path.canonicalize().ok());
        let is_inside = existing.is_some_and(|path| path.starts_with(package));
        ensure!(
            !is_inside,
            "{} is inside the package, where gridrace writes nothing: give --out another folder",
            out.display()
        );
        StressFolder::open(cx, out, force)?;
        let samples = &files_in(cx, &problem.samples)?;

        tell("Compiling the submissions...");
        self.stress.task.answers.build(cx)?;
        let scratch = files::scratch_folder()?;
        let submissions = Submission::all(cx, folder, |_| true, scratch.path(), self.stress.limits.memory)?;
        ensure!(
            !submissions.is_empty(),
            "{} has no submission in a folder such as `accepted`",
            folder.display()
        );
        cx.catch_interrupts();
        let (mut rows, mut derived_limit, count) = (Vec::new(), None, submissions.len());
        for submission in submissions.into_iter().take_while(|_| !cx.is_interrupted()) {
            if !self.is_time_limit_given && submission.role != Role::Accepted && derived_limit.is_none() {
                derived_limit = slowest_run(&rows)
                    .map(|slowest| (slowest, PackageFolder::margins_of(cx, package).time_limit_for(slowest)));
            }
            tell(format!("Testing {} ({} of {count})...", printable(&submission.name), rows.len() + 1));
            let time = derived_limit.map_or(self.stress.limits.time, |derived| derived.1);
            let stress =
                StressTest { samples, limits: ProcessLimits { time, ..self.stress.limits }, ..self.stress };
            let trial = self.trial(
                cx,
                stress,
                &submission,
                &out.join(SUBMISSIONS_FOLDER).join(&submission.name),
                force,
            )?;
            rows.push((submission, trial));
        }
        let doubt = unless_stopped(Doubt::about(cx, problem, &rows, self.stress.limits))?.flatten();
        let gaps =
            chain!(doubt.map(Doubt::gap), problem.guess_gap(), cx.is_interrupted().then(Gap::interrupted));
        let report = SubmissionsReport { rows, derived_limit, doubt, verdict: Verdict::default() };
        Ok(SubmissionsReport { verdict: verdict(&report).with_gaps(gaps), ..report })
    }

    fn trial(
        &self,
        cx: &Context,
        stress: StressTest<'_>,
        submission: &Submission,
        out: &Path,
        force: bool,
    ) -> Result<Trial> {
        let program = match &submission.program {
            Ok(program) => program,
            Err(error) => return Ok(Trial::NotRun(error.summary())),
        };
        let reference =
            stress.task.answers.reference().and_then(|reference| reference.path().canonicalize().ok());
        let purpose = match submission.role {
            _ if reference == submission.path.canonicalize().ok() => Purpose::AnyFault,
            Role::Accepted => Purpose::OwnFault,
            Role::Slow => Purpose::KnownSlow,
            Role::Wrong => Purpose::OwnFaultOrTimeLimit,
        };
        let report = StressTest { program, purpose, ..stress }.run(cx, out, force)?;
        let own_failure = report.original.as_ref().filter(|run| run.other_culprit().is_none());
        Ok(match own_failure.map(|run| (run.fault(), run)) {
            // It may be in Python 2, or need a library that this machine lacks.
            Some((Some(FaultKind::Crash), run))
                if report.fails_samples && (!submission.is_in("run_time_error") || lacks_something(run)) =>
            {
                Trial::NotRun(format!("it fails every sample, with {}", run.execution.describe_end()))
            }
            Some((Some(FaultKind::TimeLimit), _))
                if submission.role == Role::Accepted && !self.is_time_limit_given =>
            {
                Trial::NotRun(format!(
                    "it takes over {}, and the problem has no `time-limit`",
                    elapsed(stress.limits.time)
                ))
            }
            _ => Trial::Tested(Box::new(report), stress.limits.time),
        })
    }
}

impl Trial {
    pub fn report(&self) -> Option<&StressReport> {
        if let Self::Tested(report, _) = self { Some(report) } else { None }
    }

    pub fn time_limit(&self) -> Option<Duration> {
        if let Self::Tested(_, time) = self { Some(*time) } else { None }
    }

    /// The run on which the submission itself failed.
    pub fn failure(&self) -> Option<&JudgedRun> {
        self.report()?.failure.as_ref().filter(|run| run.other_culprit().is_none())
    }

    /// A run on which the reference, the checker or the validator did.
    pub fn other_failure(&self) -> Option<&JudgedRun> {
        let report = self.report()?;
        report.failure.as_ref().filter(|run| run.other_culprit().is_some()).or(report.skipped.as_ref())
    }
}

/// Whether Python missed a module or a name, which is no crash that a test has caused.
fn lacks_something(run: &JudgedRun) -> bool {
    let line = run.execution.last_error_line().unwrap_or_default();
    ["ImportError", "ModuleNotFoundError", "NameError"].iter().any(|error| line.starts_with(error))
}

fn slowest_run(rows: &[(Submission, Trial)]) -> Option<Duration> {
    rows.iter().filter_map(|(_, trial)| Some(trial.report()?.slowest.as_ref()?.execution.cpu_time)).max()
}

/// A failure of an accepted submission is a finding, unless it is in doubt. A rejected one that was not broken leaves no
/// verdict.
fn verdict(report @ SubmissionsReport { rows, .. }: &SubmissionsReport) -> Verdict {
    let (accepted, rejected): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.0.role == Role::Accepted);
    let broken = rejected.iter().filter(|row| row.1.failure().is_some()).count();
    let failed = accepted.iter().filter(|row| row.1.failure().is_some() && !report.is_in_doubt(row)).count();
    let certain = rows.iter().filter(|row| !report.is_in_doubt(row));
    let culprits =
        certain.filter_map(|row| row.1.other_failure()?.other_culprit()).map(ToString::to_string).unique();
    let findings =
        (failed > 0).then(|| format!("{failed} of {} failed", counted(accepted.len(), "accepted one")));
    let findings =
        findings.into_iter().chain(culprits.map(|culprit| format!("{culprit} failed"))).join(", and ");
    let gaps = rows.iter().flat_map(|(submission @ Submission { name, .. }, trial)| match trial {
        Trial::NotRun(_) => vec![Gap::partial(format!("{name} was not tested"), "see the table")],
        Trial::Tested(report, _) if report.failure.is_some() => Vec::new(),
        Trial::Tested(report, _) if submission.role == Role::Accepted => {
            let nothing = (report.passed.inputs == 0).then(out_of_time);
            report.gaps().chain(nothing).map(|gap| gap.of(name)).collect()
        }
        Trial::Tested(..) => {
            let gap = Gap::partial(
                format!("{name} was not broken"),
                "raise --seconds, or give the problem a `generator`",
            );
            vec![gap.if_asked_for(!submission.is_in(PARTIALLY_ACCEPTED))]
        }
    });
    let tested = format!("Broke {broken} of {}", counted(rejected.len(), "rejected submission"));
    Verdict::new(
        tested,
        if findings.is_empty() { "no accepted one failed" } else { &findings },
        !findings.is_empty(),
    )
    .with_gaps(gaps)
}
