//! Drafts a problem file from sample inputs, or from a judge's package.
//!
//! `samples` finds what the inputs show. With a package, `validator` then finds how far each limit goes. What neither
//! shows is a guess, and the draft says so.

mod draft;
mod guessing;
mod order_rules;
mod package;
mod programs;
mod samples;
mod text;
mod timing;
mod validator;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use gridrace_harness::{BoardFile, files_in, read_short_text};
use gridrace_system::{Context, elapsed, shell, tell};
use itertools::{Itertools, chain};

pub use self::text::ProblemDraft;
pub(crate) use self::{
    draft::*, guessing::*, order_rules::*, package::*, programs::*, samples::*, text::Notes, timing::*,
    validator::*,
};
use crate::{Margins, parse_problem};

/// The most that a sample may have, and a package's test.
const MEGABYTES: [u64; 2] = [4, 256];

/// An input to learn from.
#[derive(Clone)]
pub(crate) struct Sample {
    name: String,
    text: String,
}

/// `paths` are samples, or one package. The draft names other files as one at `out` must, if it is to be saved there.
pub fn draft_problem(cx: &Context, paths: &[PathBuf], out: Option<&Path>) -> Result<ProblemDraft> {
    let (folder, mut notes) = (out.and_then(Path::parent).unwrap_or(Path::new("")), Notes::default());
    if let Some(root) = paths.iter().find(|path| ExistingPackage::is_at(path)) {
        ensure!(paths.len() == 1, "{} is a package: give it alone", root.display());
        return from_package(cx, &ExistingPackage::read(cx, root)?, folder);
    }
    let files = files_in(cx, paths)?;
    let format = draft_format(&read_samples(cx, &files, MEGABYTES[0])?, false, None, &mut notes)?;
    let name = out.and_then(Path::file_stem).map_or("problem".into(), |stem| stem.to_string_lossy());
    let saved =
        files.iter().filter(|file| !file.is_pipe()).map(|file| relative(file.path(), folder)).collect_vec();
    notes.could_not("reference", "name the solution that you trust".to_owned());
    let top = vec![
        ("name", Ok(quoted(&name))),
        ("reference", Ok(quoted("reference.cpp"))),
        ("unsolvable", Err("\"-1\"")),
        ("validator", Err("\"validate.py\"")),
        ("checker", Err("\"check.cpp\"")),
        ("generator", Err("\"generate.py\"")),
        ("statement", Err("\"statement.tex\"")),
        ("samples", if saved.is_empty() { Err("[\"sample.in\"]") } else { Ok(list(&saved)) }),
    ];
    Ok(ProblemDraft::new(top, &format, &notes))
}

fn read_samples(cx: &Context, files: &[BoardFile], megabytes: u64) -> Result<Vec<Sample>> {
    let read = |file: &BoardFile| {
        Ok(Sample {
            name: file.name().to_owned(),
            text: read_short_text(cx, file.path(), megabytes, "a sample")?,
        })
    };
    let samples: Vec<Sample> = files.iter().map(read).collect::<Result<_>>()?;
    // Groups of tests often share inputs.
    Ok(samples.into_iter().unique_by(|sample| xxhash_rust::xxh3::xxh3_128(sample.text.as_bytes())).collect())
}

fn list(texts: &[String]) -> String {
    format!("[{}]", texts.iter().map(|text| quoted(text)).join(", "))
}

fn from_package(cx: &Context, package: &ExistingPackage, folder: &Path) -> Result<ProblemDraft> {
    let (mut notes, has_tests) = (Notes::default(), !package.tests.is_empty());
    let inputs =
        read_samples(cx, &files_in(cx, &[&package.samples[..], &package.tests].concat())?, MEGABYTES[1])?;
    let commands = choose_validators(cx, package, &inputs, folder, &mut notes)?;
    let validators = &validators(&commands, folder)?;
    let prober = (!commands.is_empty()).then_some(Prober { cx, validators });
    prober.inspect(|_| tell("Trying the validator, to find the limits..."));
    let format = draft_format(&inputs, has_tests, prober, &mut notes)?;
    cx.go_on()?;
    if package.is_scored_by_checker {
        let what = "that the checker and the submissions work on new inputs. A scored problem often has a few open \
            tests, and programs written for those";
        notes.guess("checker", what.to_owned());
    }

    tell("Timing the accepted submissions, to choose the reference...");
    let mut top = package_entries(package, &commands, folder);
    let unfinished = ProblemDraft::new(top.clone(), &format, &notes).text;
    let mut problem = parse_problem(&unfinished, &folder.join("draft"))
        .with_context(|| format!("this draft is no problem file:\n{unfinished}"))?;
    problem.read_samples(cx);
    let timings = time_accepted(cx, package, problem)?;
    let mut set = |key: &str, value: String| {
        top.iter_mut().filter(|entry| entry.0 == key).for_each(|entry| entry.1 = Ok(value.clone()))
    };
    match timings.first() {
        Some(fastest) => set("reference", quoted(&shell::command([relative(&fastest.path, folder)]))),
        None => notes.could_not(
            "reference",
            "no accepted submission runs here and passes the samples: name the solution that you trust"
                .to_owned(),
        ),
    }
    let slowest = timings
        .iter()
        .map(|timing| timing.slowest)
        .max()
        .filter(|_| has_tests && timings.iter().all(|own| own.is_complete));
    match (package.time_limit, slowest) {
        (Some(seconds), _) => set("time-limit", seconds.to_string()),
        (None, Some(slowest)) => {
            let (accepted, slowest_text) = (package.time_multiplier, elapsed(slowest));
            set(
                "time-limit",
                Margins { accepted, slow: 1.0 }.time_limit_for(slowest).as_secs_f64().to_string(),
            );
            let rule = format!("{accepted} times the slowest accepted run on the tests, {slowest_text}");
            notes.remark("time-limit", format!("as a judge sets it: {rule}, rounded up"));
        }
        (None, None) => notes.could_not(
            "time-limit",
            "the package states none. `stress --submissions` derives one from the accepted submissions"
                .to_owned(),
        ),
    }
    Ok(ProblemDraft::new(top, &format, &notes))
}

/// The keys above the tables. The reference and the time limit are still to be set.
fn package_entries(package: &ExistingPackage, validators: &[String], folder: &Path) -> Vec<Entry> {
    let path = |path: &Path| quoted(&relative(path, folder));
    let name = package.root.canonicalize().map_or("problem".to_owned(), |root| file_name(&root));
    let validator = match validators {
        [] => vec![("validator", Err("\"validate.py\""))],
        [only] => vec![("validator", Ok(quoted(only)))],
        several => vec![("validator", Ok(list(several)))],
    };
    let kattis = |key: &'static str| (key, Ok(quoted("kattis")));
    let (comparison, arguments) = (package.comparison(), package.output_arguments.join(" "));
    let outputs = match &package.checker {
        Some(checker) => vec![
            Some(("checker", Ok(path(checker)))),
            Some(kattis("checker-convention")),
            (!arguments.is_empty()).then(|| ("checker-arguments", Ok(quoted(&arguments)))),
        ],
        None => vec![
            comparison.ignores_case.then(|| ("ignore-case", Ok(true.to_string()))),
            comparison.absolute_error.map(|error| ("absolute-error", Ok(format!("{error:e}")))),
            comparison.relative_error.map(|error| ("relative-error", Ok(format!("{error:e}")))),
        ],
    };
    let samples = package.samples.iter().map(|sample| relative(sample, folder)).collect_vec();
    chain!(
        [
            ("name", Ok(quoted(&name))),
            ("reference", Ok(quoted("reference.cpp"))),
            ("unsolvable", Err("\"-1\""))
        ],
        validator,
        (!validators.is_empty()).then(|| kattis("validator-convention")),
        outputs.into_iter().flatten(),
        [("time-limit", Err("1"))],
        package.memory.map(|mebibytes| (
            "memory-limit",
            Ok((mebibytes.saturating_mul(1 << 20) / 1_000_000).to_string())
        )),
        [("submissions", Ok(path(&package.root.join("submissions")))), ("samples", Ok(list(&samples)))],
        package.statement.as_ref().map(|statement| ("statement", Ok(path(statement)))),
    )
    .collect()
}
