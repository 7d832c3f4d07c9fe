//! Wraps a program in the `build` and `run` scripts through which a judge calls it. A judge's validators accept with
//! exit code 42, and reject with 43.

use gridrace_harness::Convention;
use gridrace_system::{CRASH_MARKS, ExportedProgram, NamedFile, shell};

pub(crate) fn input_validator(validator: &ExportedProgram) -> Vec<NamedFile> {
    wrapped(validator, &format!("{}\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac", validator.run))
}

/// Rejects an input for which the reference gives `answer`, on its first line or, with `several` boards, on any.
pub(crate) fn solvable_validator(reference: &ExportedProgram, answer: &str, several: bool) -> Vec<NamedFile> {
    let ending = shell::command([format!(" {}", answer.split_whitespace().collect::<Vec<_>>().join(" "))]);
    let is_read = if several { "NF" } else { "NF && !lines++" };
    let ends_in_it = r#"{ $1 = $1; line = " " $0; end = ENVIRON["ending"]
    if (substr(line, length(line) - length(end) + 1) "" == end "") found = 1 }"#;
    wrapped(
        reference,
        &format!(
            "{} | ending={ending} awk '{is_read} {ends_in_it} END {{ exit found ? 43 : 42 }}'",
            reference.run
        ),
    )
}

/// Any other exit code tells a judge that the checker failed, and convicts no one.
pub(crate) fn output_validator(
    checker: &ExportedProgram,
    arguments: &[String],
    convention: Convention,
) -> Vec<NamedFile> {
    let run = &checker.run;
    let arguments: String = arguments.iter().map(|word| format!(" {}", shell::command([word]))).collect();
    let marks = shell::command(CRASH_MARKS.into_iter().flat_map(|mark| ["-e", mark]));
    let body = match convention {
        Convention::Kattis if arguments.is_empty() => format!("exec {run} \"$@\""),
        Convention::Kattis => format!("exec {run} \"$1\" \"$2\" \"$3\"{arguments}"),
        Convention::Testlib => format!(
            r#"said=$3/judgemessage.txt
cat >"$3/output"
{run} "$1" "$3/output" "$2"{arguments} >"$said" 2>&1
code=$?
rm "$3/output"
[ $code = 0 ] && exit 42
# The answer is wrong, or the checker was killed or is missing.
[ $code = 3 ] || {{ [ $code -ge 126 ] && [ $code -le 192 ]; }} && exit 1
# It died of an error that it did not catch.
grep -qF {marks} "$said" && ! grep -q ssertion "$said" && exit 1
exit 43"#
        ),
    };
    wrapped(checker, &body)
}

/// Holds an answer file to what the reference prints.
pub(crate) fn answer_validator(reference: &ExportedProgram) -> Vec<NamedFile> {
    let body = format!(
        "right=$(mktemp)\ntrap 'rm \"$right\"' EXIT\n{} <\"$1\" | awk '{{ sub(/[ \\t\\r]+$/, \"\"); print }}' >\"$right\"\n\
         if cmp -s \"$right\" -; then exit 42; else exit 43; fi",
        reference.run
    );
    wrapped(reference, &body)
}

fn wrapped(program: &ExportedProgram, body: &str) -> Vec<NamedFile> {
    let build = format!("#!/bin/sh\n{}\n", program.build);
    let run = format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{body}\n");
    [&program.files[..], &[("build".to_owned(), build.into()), ("run".to_owned(), run.into())]].concat()
}
