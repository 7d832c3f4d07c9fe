//! `init` on a judge's package, and `stress --submissions`.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::problems::edit;
use crate::sandbox::{Sandbox, list};

/// H is at most the argument `most`, H * W at most 30, K at most H * W, and a cell from 1 to 500.
const VALIDATOR: &str = r#"#!/bin/sh
awk -v "$1" 'NR == 1 { bad = $1 < 1 || $1 > most || $2 < 2 || $2 > 25 || $1 * $2 > 30 || $3 < 0 || $3 > $1 * $2 }
    NR > 1 { for (i = 1; i <= NF; i++) bad = bad || $i < 1 || $i > 500 } END { exit bad ? 43 : 42 }'"#;

fn write_script(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write(name, text);
    std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

/// The answer is the first cell.
fn write_submission(sandbox: &Sandbox, name: &str, then: &str) {
    write_script(
        sandbox,
        &format!("pkg/submissions/{name}"),
        &format!("#!/bin/sh\nread h w k; read first rest\n{then}\n"),
    );
}

fn package() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "pkg/problem.yaml",
        "problem_format_version: 2025-09\nlimits: { time_limit: 0.5, memory: 256 }\n",
    );
    sandbox.write("pkg/data/sample/1.in", "2 3 4\n15 20 7\n9 30 11\n").write("pkg/data/sample/1.ans", "15\n");
    sandbox.write(
        "pkg/data/test_group.yaml",
        "input_validator_args: [most=3]\noutput_validator_args: [float_tolerance, 1e-4]\n",
    );
    sandbox.write("pkg/data/secret/all/test_group.yaml", "input_validator_args:\n  check: [most=12]\n");
    write_script(&sandbox, "pkg/input_validators/check.sh", VALIDATOR);
    write_submission(&sandbox, "accepted/plain.sh", "echo $first; touch left-behind");
    sandbox
}

#[test]
fn init_takes_the_limits_from_the_validator() {
    let sandbox = package();
    sandbox.run("init pkg --out p.toml").exits(0).says("--submissions");
    let draft = sandbox.read("p.toml");
    let parts = [
        "reference = \"pkg/submissions/accepted/plain.sh\"",
        "check.sh 'most=12'",
        "time-limit = 0.5",
        "memory-limit = 268",
        "absolute-error = 1e-4",
        "{ H = [1, 12], W = [2, 25], K = [0, \"H * W\"] }",
        "where = [\"H * W <= 30\"]",
        "values = [1, 500]",
    ];
    assert!(parts.iter().all(|part| draft.contains(part)) && !draft.contains("guess"), "{draft}");
    assert!(!sandbox.path("pkg/submissions/accepted/left-behind").exists());
}

#[test]
fn without_a_validator_the_limits_are_the_tests_or_guesses() {
    let sandbox = package();
    std::fs::remove_dir_all(sandbox.path("pkg/input_validators")).unwrap();
    sandbox.run("init pkg").exits(0).says("guessed = true");
    sandbox.write("pkg/data/secret/all/1.in", format!("20 1 99\n{}", "400\n".repeat(20)));
    sandbox.write("pkg/data/secret/all/2.in", format!("1 20 0\n{}400\n", "2 ".repeat(19)));
    let draft = sandbox
        .run("init pkg")
        .exits(0)
        .says("K = [0, 99]")
        .says("H * W <= 20")
        .says("values = [2, 400]")
        .stdout;
    assert!(!draft.contains("guess"), "{draft}");
    sandbox.write("pkg/problem.yaml", "type: interactive\n").run("init pkg").exits(2).says("interactive");
}

#[test]
fn each_submission_is_held_to_its_folder() {
    let sandbox = package();
    sandbox.run("init pkg --out p.toml").exits(0);
    write_submission(&sandbox, "accepted/decimal.sh", "echo $first.00001; touch left-behind");
    write_submission(&sandbox, "wrong_answer/large.sh", "echo $((first % 500))");
    write_submission(&sandbox, "time_limit_exceeded/spins.sh", "while [ $k = 0 ]; do :; done; echo $first");
    write_submission(&sandbox, "partially_accepted/lower.sh", "echo $first");
    let stress =
        || sandbox.run("stress --problem p.toml --submissions --seconds 3 --allow-partial --format json");
    let results = |report: serde_json::Value| -> Vec<String> {
        let text = |row: &serde_json::Value, key| row[key].as_str().unwrap().to_owned();
        list(&report["submissions"])
            .iter()
            .map(|row| format!("{}: {}", text(row, "name"), text(row, "result")))
            .collect()
    };
    let report = stress().exits(0).json();
    let replay =
        report["submissions"][3]["failure"]["command"].as_str().unwrap().split_once(" stress ").unwrap().1;
    sandbox.run(&format!("stress {replay}")).exits(1).says("expected `500`, got `0`");
    let expected = [
        "accepted/decimal.sh: passed",
        "accepted/plain.sh: passed",
        "partially_accepted/lower.sh: not broken",
        "wrong_answer/large.sh: broken",
        "time_limit_exceeded/spins.sh: broken",
    ];
    assert_eq!(results(report), expected);
    assert!(!sandbox.path("pkg/submissions/accepted/left-behind").exists());

    for folder in [
        "accepted/decimal.sh",
        "wrong_answer/large.sh",
        "time_limit_exceeded/spins.sh",
        "partially_accepted/lower.sh",
    ] {
        std::fs::remove_file(sandbox.path(&format!("pkg/submissions/{folder}"))).unwrap();
    }
    write_submission(&sandbox, "wrong_answer/right.sh", "echo $first");
    write_submission(&sandbox, "wrong_answer/old.sh", "exit 3");
    sandbox.write("pkg/submissions/accepted/other.hs", "main = print 1");
    let ran = sandbox.run("stress --problem p.toml --submissions --seconds 2").exits(2);
    ran.says("right.sh was not broken").says("fails every sample").says("other.hs was not tested");
    write_submission(&sandbox, "accepted/large.sh", "echo $((first % 500))");
    assert!(results(stress().exits(1).json()).contains(&"accepted/large.sh: DISAGREES".to_owned()));
}

#[test]
fn no_one_is_blamed_for_an_input_that_may_be_illegal() {
    let sandbox = package();
    sandbox.run("init pkg --out p.toml").exits(0);
    let stress = || sandbox.run("stress --problem p.toml --submissions --seconds 2 --allow-partial");
    let blames_no_one = |why: &str| {
        let text = stress().exits(2).says(why).stdout;
        assert!(!text.contains("FAILED") && !text.contains("DISAGREES"), "{text}");
    };
    // The statement says that K is positive, and the validator does not.
    write_submission(&sandbox, "accepted/plain.sh", "[ $k = 0 ] && exit 1; echo $first");
    blames_no_one("1 of 1 accepted submission failed on inputs that may not be legal");
    write_submission(&sandbox, "accepted/divides.sh", "echo $((first * k / k))");
    blames_no_one("2 of 2 accepted submissions failed");

    write_submission(&sandbox, "accepted/plain.sh", "echo $first");
    stress().exits(1).says("FAILED");
    sandbox.write("pkg/problem.yaml", "validation: custom score\n");
    sandbox.run("init pkg").exits(0).says("guessed = true");
    edit(&sandbox, "[input]", "[input]\nguessed = true");
    blames_no_one("rests on the file's guesses");
    write_submission(&sandbox, "accepted/divides.sh", "echo 0");
    stress().exits(1).says("DISAGREES");
}

#[test]
fn nothing_is_written_into_the_package() {
    let sandbox = package();
    sandbox.run("init pkg --out p.toml").exits(0);
    sandbox.run("stress --problem p.toml --submissions --out pkg/found").exits(2).says("inside the package");
    assert!(!sandbox.path("pkg/found").exists());
    edit(&sandbox, "submissions =", "# submissions =");
    sandbox.run("stress --problem p.toml --submissions").exits(2).says("needs the key `submissions`");
}
