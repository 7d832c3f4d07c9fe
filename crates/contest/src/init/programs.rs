//! Chooses among a package's programs: the validators that work here and their arguments, and the reference.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_harness::{BoardFile, Case, Convention, JudgedRun, Test, files_in};
use gridrace_system::{Context, ProcessLimits, Program, files, shell};
use itertools::{Itertools, chain};
use rayon::prelude::*;

use crate::{
    ExistingPackage, InputName, InputSource, Notes, Prober, Problem, Role, Sample, Scale, Submission,
    Validators, file_name,
};

/// The programs that run a `.ctd` file, the faster first.
const CHECKTESTDATA: [&str; 2] = ["checktestdata", "pyctd"];
/// The arguments of each group are tried on this many of the package's inputs.
const INPUTS_FOR_ARGUMENTS: usize = 24;
/// The accepted submissions are each timed for about this long, at most.
const TIME_FOR_TIMING: Duration = Duration::from_secs(20);
/// Without secret tests they are compared on this many large inputs.
const GENERATED_INPUTS: u64 = 4;

/// The commands of the validators that work here, as a problem file in `folder` names them.
pub(crate) fn choose_validators(
    cx: &Context,
    package: &ExistingPackage,
    inputs: &[Sample],
    folder: &Path,
    notes: &mut Notes,
) -> Result<Vec<String>> {
    let mut usable = Vec::new();
    for (index, path) in package.validators.iter().enumerate() {
        let is_ctd = path.extension().is_some_and(|own| own == "ctd");
        let runner = CHECKTESTDATA
            .into_iter()
            .find(|&name| is_ctd && Program::new([name]).is_ok_and(|own| own.build(cx).is_ok()));
        let words = chain(runner.map(str::to_owned), [relative(path, folder)]).collect_vec();
        let problem = match Program::from_file(&shell::command(&words), folder)?.build(cx) {
            _ if is_ctd && runner.is_none() => {
                Some("it needs checktestdata, which `pip install checktestdata` gives".to_owned())
            }
            built => built.err().map(|error| error.summary()),
        };
        match problem {
            Some(why) => notes.could_not("validator", format!("{} is left out, as {why}", file_name(path))),
            None => usable.push((index, words)),
        }
    }
    let commands = |arguments: &Vec<Vec<String>>| {
        usable.iter().map(|(index, words)| shell::command(chain(words, &arguments[*index]))).collect_vec()
    };
    let sets = package.validator_arguments.iter().rev().map(commands).unique().collect_vec();
    let tried = inputs.iter().step_by(inputs.len().div_ceil(INPUTS_FOR_ARGUMENTS)).collect_vec();
    let accepted = |commands: &Vec<String>| {
        let Ok(validators) = &validators(commands, folder) else { return (false, 0) };
        let verdicts: Vec<_> =
            tried.par_iter().map(|input| Prober { cx, validators }.accepts_text(&input.text)).collect();
        // The first is a sample, which every submission is given.
        (verdicts[0], verdicts.iter().filter(|&&is_accepted| is_accepted).count())
    };
    // The last group is usually the one with no further limits.
    let Some(((_, count), chosen)) =
        sets.iter().map(|set| (accepted(set), set)).min_by_key(|own| std::cmp::Reverse(own.0))
    else {
        return Ok(Vec::new());
    };
    let has_arguments = package.validator_arguments.iter().flatten().any(|own| !own.is_empty());
    if count == 0 {
        notes.could_not(
            "validator",
            "the package's validators are left out, as here they reject its own inputs".to_owned(),
        );
        return Ok(Vec::new());
    } else if has_arguments && !package.has_secret_groups {
        notes.guess(
            "validator",
            "its arguments are those for the samples, which may have lower limits than the tests".to_owned(),
        );
    } else if sets.len() > 1 {
        notes.remark(
            "validator",
            "the groups of tests have different arguments. These let the most of their inputs through"
                .to_owned(),
        );
    }
    Ok(chosen.clone())
}

pub(crate) fn validators(commands: &[String], folder: &Path) -> Result<Validators> {
    let programs = commands.iter().map(|command| Program::from_file(command, folder)).try_collect()?;
    Ok(Validators { programs, convention: Some(Convention::Kattis) })
}

/// `path` as a file in `folder` names it.
pub(crate) fn relative(path: &Path, folder: &Path) -> String {
    // A link may lead elsewhere than its name says, so `..` is right only between real folders.
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
    let whole = real(&path.with_file_name(""))
        .zip(path.file_name())
        .map(|(parent, name)| parent.join(name))
        .or_else(|| real(path));
    shell::path_argument(
        whole
            .zip(real(folder))
            .and_then(|(path, folder)| pathdiff::diff_paths(path, folder))
            .unwrap_or_else(|| path.to_owned()),
    )
}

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
        .map(|boards| Test::new(&task.format, Case::numbered(&boards)))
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
