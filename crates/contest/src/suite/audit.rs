//! What a judge would make of a package's parts that are no solutions.

use std::time::Duration;

use anyhow::Result;
use gridrace_harness::{Culprit, Fault, Gap, Test};
use gridrace_system::{Context, Ending, ExportedProgram, NamedFile, ProcessLimits, Program, files};
use itertools::Itertools;
use lazy_regex::regex;

use crate::{CONFIGURATION, Package, PackageFolder, PackageTest, scripts};

/// Like those with which problemtools and BAPCtools try a checker.
const JUNK: [(&str, &[u8]); 3] = [
    ("an empty output", b""),
    ("an output of words", b"not an answer\n"),
    ("an output that is no text", b"\xff\x00\xfe\n"),
];
const TIME_FOR_SCRIPTS: Duration = Duration::from_secs(120);

/// A sentence for each fault of the checker and the validator. Their copies are built and run.
pub(super) fn faults_of_helpers(cx: &Context, package: &Package) -> Result<Vec<String>> {
    let tests = package.tests.iter().map(|own| &own.test);
    let simplest = tests.min_by_key(|test| (test.given.is_some(), test.input().len()));
    let (Some(test), mut faults) = (simplest, Vec::new()) else { return Ok(Vec::new()) };
    for (checker, (name, junk)) in test.checker.iter().cartesian_product(JUNK) {
        let objection = checker.check(cx, test.input(), &test.answers, junk)?;
        if let Some(Fault { culprit: Culprit::Checker, detail: how, .. }) = objection {
            faults.push(format!("The checker crashes on {name}, which a judge needs it to reject: {how}"));
            break;
        }
    }
    // One compiled file is built just as it was here.
    let may_differ = |program: &&ExportedProgram| {
        program.files.len() > 1 || program.build.is_empty() || !program.is_submission
    };
    let helpers = &package.helpers;
    let validators = helpers.validators.iter().filter(may_differ).map(scripts::input_validator);
    let is_checked = test.given.is_none() && helpers.checker.as_ref().filter(may_differ).is_some();
    let checker = package.output_validator.clone().filter(|_| is_checked);
    let validators = validators.map(|files| ("validator", files, test.input()));
    for (role, files, stdin) in validators.chain(checker.map(|files| ("checker", files, &*test.answers))) {
        let failure = failure_of_scripts(cx, &files, test, stdin)?;
        let fault = |how| format!("The package's copy of the {role} does not work by itself: {how}");
        faults.extend(failure.map(fault));
    }
    Ok(faults)
}

/// How `build` and `run` among `files` end, unless they accept `stdin`.
fn failure_of_scripts(cx: &Context, files: &[NamedFile], test: &Test, stdin: &str) -> Result<Option<String>> {
    let scratch = files::scratch_folder()?;
    let folder = scratch.path();
    files::write_all_in(&folder.join("program"), files)?;
    let texts = [("input", test.input()), ("answer", &test.answers)];
    files::write_all_in(folder, &texts.map(|(name, text)| (name.to_owned(), text.into())))?;
    let script = "unset CPATH CPLUS_INCLUDE_PATH C_INCLUDE_PATH PYTHONPATH; mkdir feedback
        (cd program && sh build </dev/null) || exit 1
        sh program/run input answer feedback/; code=$?; cat feedback/* >&2 2>/dev/null; exit $code";
    let program = Program::from_file("sh -c", folder)?.with_arguments([script]);
    let execution = program.run(cx, stdin.as_bytes(), ProcessLimits::only(TIME_FOR_SCRIPTS))?;
    Ok((execution.ending != Ending::Exit(42)).then(|| format!("it ended with {}", execution.describe_end())))
}

/// A gap for each of the user's files in `folder` that makes a judge compare outputs otherwise than `suite` did.
pub(super) fn other_comparisons(package: &Package, folder: &PackageFolder) -> Vec<Gap> {
    let written = package.output_validator.clone().unwrap_or_default();
    let is_other_checker = |file: &str| {
        let is_written = |(_, contents): &NamedFile| folder.contents(file).as_ref() == Some(contents);
        file.starts_with("output_validator") && !written.iter().any(is_written)
    };
    let own_flags = package.comparison.judge_flags();
    let sets_flags = |file: &str| {
        let is_setting =
            file == CONFIGURATION || file.ends_with(".yaml") && !file.starts_with("data/valid_output");
        let text = is_setting.then(|| folder.text(file)).flatten().unwrap_or_default();
        // These keys change how a judge compares outputs.
        let flags = regex!(r"(?m)^(?:validator_flags|output_validator_(?:flags|args)):([^#\n]*)");
        flags.captures_iter(&text).any(|found| {
            regex!(r"[\w.+-]+").find_iter(&found[1]).any(|flag| {
                flag.as_str() != "case_sensitive" && !own_flags.iter().any(|own| own == flag.as_str())
            })
        })
    };
    let files =
        folder.files("").filter(|file| folder.is_users(file) && (is_other_checker(file) || sets_flags(file)));
    let remedy = "move that rule into the problem's `checker`, and remove it from the package";
    let gap = |file| {
        Gap::partial(format!("a judge will compare outputs as {file} says, but `suite` did not"), remedy)
    };
    files.take(1).map(gap).collect()
}

/// Runs each input validator that the user put in `folder` or edited, as a judge will, on every test.
pub(super) fn run_validators(cx: &Context, package: &mut Package, folder: &PackageFolder) -> Result<()> {
    let scratch = files::scratch_folder()?;
    let files = folder.files("input_").filter(|file| file.contains("validators/") && !file.contains("/."));
    let entries = files.into_group_map_by(|file| file.split('/').take(2).join("/")).into_iter().sorted();
    let settings = folder.files("data/").filter(|file| file.ends_with(".yaml"));
    let has_arguments =
        settings.flat_map(|file| folder.text(file)).any(|own| own.contains("input_validator_"));
    for (entry, files) in entries.filter(|(_, files)| files.iter().any(|file| folder.is_users(file))) {
        let copies =
            files.iter().flat_map(|&file| Some((file.to_owned(), folder.contents(file)?))).collect_vec();
        files::write_all_in(scratch.path(), &copies)?;
        let program = Program::submission(&scratch.path().join(&entry), package.memory)?;
        let is_script = files.iter().any(|file| PackageFolder::is_script(file));
        if has_arguments || is_script || program.build(cx).is_err() {
            let remedy =
                "run it yourself, or take it out of the package and make it the problem's `validator`";
            package.gaps.push(Gap::partial(format!("{entry} was not run"), remedy));
            continue;
        }
        for PackageTest { stem, test, .. } in &package.tests {
            let execution = program.run(cx, test.input().as_bytes(), ProcessLimits::for_helper())?;
            if execution.ending != Ending::Exit(42) {
                let fault = format!("{entry} refuses {stem}.in, with {}", execution.describe_end());
                package.faults.push(fault + ": make it the problem's `validator`");
                break;
            }
        }
    }
    Ok(())
}
