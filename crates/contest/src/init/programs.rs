//! Chooses those of a package's validators that work here, and their arguments.

use std::path::Path;

use anyhow::Result;
use gridrace_harness::Convention;
use gridrace_system::{Context, Program, shell};
use itertools::{Itertools, chain};
use rayon::prelude::*;

use crate::{ExistingPackage, Notes, Prober, Sample, Validators, file_name};

/// The programs that run a `.ctd` file, the faster first.
const CHECKTESTDATA: [&str; 2] = ["checktestdata", "pyctd"];
/// The arguments of each group are tried on this many of the package's inputs.
const INPUTS_FOR_ARGUMENTS: usize = 24;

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
            "the test groups pass different arguments to the validator. The ones here accept the most inputs"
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
