//! `suite` never removes or replaces what it did not make.
#![cfg(unix)]

use std::collections::BTreeMap;

use crate::packages::{files, script, small_quarry, suite};
use crate::problems::{SAMPLE, add_keys, edit};
use crate::sandbox::{Sandbox, fixture};

fn wrong_answers(sandbox: &Sandbox) -> Vec<String> {
    files(sandbox, "p/submissions/wrong_answer").into_keys().collect()
}

#[test]
fn force_and_a_new_name_keep_all_that_the_user_added() {
    let sandbox = small_quarry();
    suite(&sandbox, "--wrong even.py").exits(0);
    let hinted = sandbox.shell("ls p/data/secret/07-*.in").stdout.trim().to_owned();
    let own = [
        ("p/data/secret/testdata.yaml", "on_reject: continue\n"),
        ("p/data/sample/1.png", "a picture"),
        (&hinted.replace(".in", ".hint"), "Look."),
        (&hinted, &sandbox.read(&hinted)),
        ("p/data/secret/99-mine.in", "1 4 2\nSooG\n"),
        ("p/data/secret/99-mine.ans", "3"),
        ("p/submissions/accepted/mine.py", &script("")),
    ];
    own.iter().for_each(|(file, text)| _ = sandbox.write(file, text));
    sandbox.shell("rm even.py").exits(0);
    edit(&sandbox, "\"quarry\"", "\"pit\"");
    suite(&sandbox, "").exits(2).says("--force");
    suite(&sandbox, "--force --seed 2").exits(0);
    assert!(own.iter().all(|(file, text)| sandbox.read(file) == *text));
    assert_eq!(wrong_answers(&sandbox), ["even.py"]);
    assert!(sandbox.read("p/problem.yaml").starts_with("name: \"pit\""));
}

#[test]
fn force_in_someone_elses_package_keeps_and_runs_what_is_there() {
    let sandbox = small_quarry();
    sandbox.write("p/data/secret/g1/1.in", "1 3 0\nS.G\n").write("p/data/secret/g1/1.ans", "2\n");
    sandbox.write("p/submissions/accepted/even.py", sandbox.read("even.py"));
    sandbox.write("p/problem_statement/problem.sv.tex", "\\problemname{Brott}\n");
    let before = files(&sandbox, "p");
    suite(&sandbox, "--force").exits(1).says("FAILED");
    let after = files(&sandbox, "p");
    assert!(before.iter().all(|(file, contents)| after[file] == *contents));
    assert!(!after.contains_key("problem_statement/problem.en.tex"));
}

#[test]
fn a_test_in_a_loose_format_is_a_finding_and_is_not_rewritten() {
    let sandbox = small_quarry();
    suite(&sandbox, "").exits(0);
    sandbox.write("p/data/secret/mine.in", "1 3 0 \r\nS.G");
    suite(&sandbox, "").exits(1).says("will refuse data/secret/mine.in");
    assert_eq!(sandbox.read("p/data/secret/mine.in"), "1 3 0 \r\nS.G");
}

#[test]
fn a_copy_is_replaced_only_by_its_own_source() {
    let sandbox = small_quarry();
    let write = |file: &str, wrong: u32| sandbox.write(file, script(&format!("answer += answer == {wrong}")));
    write("a/sol.py", 1);
    write("b/sol.py", 2);
    suite(&sandbox, "--wrong a/sol.py").exits(0);
    suite(&sandbox, "--wrong b/sol.py").exits(0);
    write("b/sol.py", 3);
    suite(&sandbox, "--wrong ./b/../b/sol.py").exits(0);
    assert_eq!(wrong_answers(&sandbox), ["sol-2.py", "sol.py"]);
    assert_eq!(sandbox.read("p/submissions/wrong_answer/sol.py"), sandbox.read("a/sol.py"));
    assert_eq!(sandbox.read("p/submissions/wrong_answer/sol-2.py"), sandbox.read("b/sol.py"));
}

#[test]
fn a_deleted_sample_stays_deleted() {
    let sandbox = small_quarry();
    suite(&sandbox, "").exits(0);
    sandbox.shell("rm p/data/sample/2.*").exits(0);
    for flags in ["", "", "--force"] {
        suite(&sandbox, flags).exits(0);
        assert_eq!(files(&sandbox, "p/data/sample").into_keys().collect::<Vec<_>>(), ["1.ans", "1.in"]);
    }
}

#[test]
fn a_package_with_the_first_manifest_is_continued_whole_and_gains_its_entry_points() {
    let sandbox = Sandbox::new();
    // Commit 67599d8 wrote it, and most of its tests were then deleted. It is never regenerated.
    let released: BTreeMap<String, String> =
        serde_json::from_str(&fixture("tests/cases/package-1.json")).unwrap();
    released.iter().for_each(|(file, text)| _ = sandbox.write(file, text));
    let before = files(&sandbox, "p");
    suite(&sandbox, "").exits(0);
    let after = files(&sandbox, "p");
    let is_rewritten = |file: &str| ["gridrace-suite.json", "input_validators/validate.cpp"].contains(&file);
    for (file, contents) in &before {
        assert!(after[file] == *contents || is_rewritten(file), "{file}");
    }

    assert_eq!(wrong_answers(&sandbox), ["split/__main__.py", "split/slip.py", "split/split.py"]);
}

#[test]
fn a_copy_stays_if_its_source_no_longer_does_its_job_or_has_a_twin() {
    let sandbox = small_quarry();
    let wrong = script("answer += answer > 3");
    sandbox.write("a/sol.py", &wrong).write("b/sol.py", &wrong);
    suite(&sandbox, "--wrong a/sol.py").exits(0);
    suite(&sandbox, "--wrong b/sol.py").exits(0);
    sandbox.write("a/sol.py", script("")).write("b/sol.py", script("answer += answer > 4"));
    suite(&sandbox, "--wrong a/sol.py --wrong b/sol.py --seconds 0.1").exits(1).says("SURVIVED");
    assert_eq!(wrong_answers(&sandbox), ["sol-2.py", "sol.py"]);
    assert_eq!(sandbox.read("p/submissions/wrong_answer/sol.py"), wrong);
}

#[test]
fn a_generated_test_that_the_user_names_is_theirs() {
    let sandbox = small_quarry();
    suite(&sandbox, "").exits(0);
    let (test, sample) =
        (sandbox.shell("cat p/data/secret/07-*.in").stdout, sandbox.read("p/data/sample/2.in"));
    sandbox.write("keep.in", &test).write("p/data/sample/1.png", "a picture");
    add_keys(&sandbox, "samples = ['sample.in', 'p/data/sample/2.in']");
    suite(&sandbox, "--add keep.in").exits(0);
    suite(&sandbox, "--seed 2").exits(0);
    assert!(files(&sandbox, "p/data/secret").into_values().any(|contents| contents == test.as_bytes()));
    assert_eq!([2, 3].map(|number| sandbox.read(&format!("p/data/sample/{number}.in"))), [&*sample, SAMPLE]);
}
