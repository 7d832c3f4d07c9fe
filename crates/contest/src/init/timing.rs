//! Times a package's accepted submissions, to choose the reference and to derive the time limit.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_harness::{BoardFile, Case, JudgedRun, Test, files_in};
use gridrace_system::{Context, ProcessLimits, files};
use itertools::Itertools;
use rayon::prelude::*;

use crate::{ExistingPackage, InputName, InputSource, Problem, Role, Scale, Submission};

/// The accepted submissions are each timed for about this long, at most.
const TIME_FOR_TIMING: Duration = Duration::from_secs(20);
/// Without secret tests they are compared on this many large inputs.
const GENERATED_INPUTS: u64 = 4;

/// How an accepted submission did on the inputs that it was timed on.
pub(crate) struct Timing {
    pub path: PathBuf,
    pub total: Duration,
    pub slowest: Duration,
    /// Whether it got through all of them in the time.
    pub is_complete: bool,
}

/// Those that pass the samples and the tests, the fastest first. `problem` is the draft, whose reference is not used.
pub(crate) fn time_accepted(
    cx: &Context,
    package: &ExistingPackage,
    problem: Problem,
) -> Result<Vec<Timing>> {
    let (scratch, folder, limits) = (
        files::scratch_folder()?,
        package.root.join("submissions"),
        ProcessLimits::only_cpu(TIME_FOR_TIMING),
    );
    let accepted = if folder.is_dir() {
        Submission::all(cx, &folder, |role| role == Role::Accepted, scratch.path(), limits.memory)?
    } else {
        Vec::new()
    };
    let (problem, given) =
        (Arc::new(problem), files_in(cx, &[&package.samples[..], &package.tests].concat())?);
    let task = &problem.task();
    let test = |file: &BoardFile| {
        let cases: Vec<Case> = file.cases(&task.format).ok()?.try_collect().ok()?;
        let mut test = Test::of_file(file, &task.format, &[&cases]).ok()?.pop()?;
        test.answers = test.given.as_ref().map(|given| given.text.clone()).unwrap_or_default();
        (test.checker, test.comparison) = (problem.checker.clone(), problem.comparison);
        Some(test)
    };
    let source = package.tests.is_empty().then(|| InputSource::up_to(cx, task, 1, None).ok()).flatten();
    let large = source.iter().flat_map(|source| {
        (0..GENERATED_INPUTS).flat_map(|index| InputName { scale: Scale::Large, index }.boards(source))
    });
    let large = large
        .filter(|boards| !boards.is_empty())
        .map(|boards| Test::of_boards(&task.format, &boards))
        .collect_vec();
    let timing = |submission: Submission| {
        let (program, began) = (submission.program.ok()?, Instant::now());
        let mut timing = Timing {
            path: submission.path,
            total: Duration::ZERO,
            slowest: Duration::ZERO,
            is_complete: true,
        };
        for test in given.iter().filter_map(test).chain(large.iter().cloned()) {
            timing.is_complete = began.elapsed() < TIME_FOR_TIMING;
            let Some(run) = timing.is_complete.then(|| JudgedRun::of(cx, &program, &test, limits)) else {
                break;
            };
            // A generated input may break a rule that the validator lacks, so a failure there only counts against it.
            let run = run.ok().filter(|run| run.rejection.is_none() || run.test.given.is_none())?;
            let time = if run.rejection.is_some() { TIME_FOR_TIMING } else { run.execution.cpu_time };
            (timing.total, timing.slowest) = (timing.total + time, timing.slowest.max(time));
        }
        Some(timing)
    };
    let timings: Vec<_> = accepted.into_par_iter().filter_map(timing).collect();
    Ok(timings.into_iter().sorted_by_key(|timing| (!timing.is_complete, timing.total)).collect())
}
