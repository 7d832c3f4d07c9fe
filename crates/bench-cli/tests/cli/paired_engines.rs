//! `compare` on two external engines.
#![cfg(unix)]

use crate::external::sandbox;
use crate::sandbox::{Ran, Sandbox};
use crate::zoo;

/// The zoo's engine with `fault`, whose replies say that they took `seconds`.
pub(crate) fn engine_script(fault: &str, seconds: u32) -> String {
    format!("{} | sed -u 's/ns=1000 /ns={seconds}000000000 /'\n", zoo::solution("octile", fault))
}

fn compare(sandbox: &Sandbox, scripts: [String; 2], flags: &str) -> Ran {
    sandbox.write("old.sh", &scripts[0]).write("new.sh", &scripts[1]);
    sandbox.run(&format!("compare --samples 6 --external 'old=sh old.sh' --external 'new=sh new.sh' {flags}"))
}

fn with_faults(old: &str, new: &str, flags: &str) -> Ran {
    compare(&sandbox(), [old, new].map(|fault| engine_script(fault, 10)), &format!("pond.scen {flags}"))
}

#[test]
fn the_engines_own_times_decide() {
    let sandbox = sandbox();
    for (seconds, code, verdict) in [(10, 0, "same"), (11, 1, "slower"), (5, 0, "faster")] {
        let scripts = [10, seconds].map(|seconds| engine_script("right", seconds));
        let report = compare(&sandbox, scripts, "pond.scen --format json").exits(code).json();
        assert_eq!([&report["overall"]["verdict"], &report["measured"]], [verdict, "own times"]);
        assert!((report["overall"]["ratio"].as_f64().unwrap() - f64::from(seconds) / 10.0).abs() < 1e-9);
    }
    let swapped = "compare pond.scen --samples 6 --external 'new=sh new.sh' --external 'old=sh old.sh'";
    sandbox.run(swapped).exits(0).says("1 faster");
    with_faults("right", "has-no-clock", "--noise-floor 1000000").exits(0).says("the round trips of both");
}

#[test]
fn answers_paths_and_digits_are_judged() {
    for (fault, finding) in
        [("cuts-with-path", "is wrong"), ("leaps", "illegal"), ("crashes", "lost at the second cell")]
    {
        with_faults("right", fault, "").exits(1).says("NEW external").says(finding);
    }
    with_faults("right", "whole", "").exits(2).says("too coarse");
    with_faults("right", "picky", "").exits(2).says("too wet");
    with_faults("leaps", "right", "").exits(0).says("1 fixed");
    with_faults("long", "long", "").exits(1);
    with_faults("long", "long", "--within old=1.3 --within new=1.3 --noise-floor 1000000").exits(0);
    with_faults("cuts-with-path", "cuts-with-path", "--cut-corners always").exits(0);
    let beside_right =
        |old: &str| compare(&sandbox(), [old.to_owned(), engine_script("right", 1)], "pond.scen");
    beside_right("read request; exit 1").exits(2).says("may not have started");
    beside_right("echo no module >&2; echo >&2 bye; exit 1")
        .exits(2)
        .says("OLD external did not start")
        .says("no module");
    compare(&sandbox(), [engine_script("right", 1), "exit 1".to_owned()], "pond.scen --bisect").exits(125);
    compare(&sandbox(), [engine_script("right", 1), "read request; exit 1".to_owned()], "pond.scen").exits(1);
}

#[test]
fn a_long_preparation_is_no_slowdown() {
    let prepares =
        |seconds| [engine_script("right", 1), format!("sleep {seconds}; {}", engine_script("right", 1))];
    compare(&sandbox(), prepares(5), "pond.scen").exits(0).says("1 same");
    compare(&sandbox(), prepares(600), "pond.scen --seconds 2").exits(2).says("--seconds");
}

#[test]
fn a_finding_says_how_to_shrink_its_board() {
    let sandbox = sandbox();
    let report =
        compare(&sandbox, ["right", "leaps"].map(|own| engine_script(own, 1)), "pond.scen --format json")
            .json();
    let (_, check) = report["findings"][0]["shrink_command"].as_str().unwrap().split_once(' ').unwrap();
    sandbox.run(check).exits(1).says("illegal");
}

#[test]
fn the_tiny_boards_of_the_default_set_are_checked_and_not_timed() {
    let run =
        |fault| compare(&sandbox(), ["right", fault].map(|own| engine_script(own, 1)), "--puzzle octile");
    run("right").exits(0).says("too small to time").says("Passed: 4 same");
    run("hopeful").exits(1).says("mixed 6x6");
}

#[test]
fn an_engine_that_remembers_its_answers_is_timed_in_new_processes() {
    let slow_at_first = |seconds| {
        format!("{} | sed -u 's/ns=900000 /ns={seconds}000000000 /'", zoo::solution("octile", "remembers"))
    };
    let sandbox = sandbox();
    sandbox.write("old.sh", slow_at_first(1)).write("new.sh", slow_at_first(2));
    let flags = "--samples 12 --external 'old=sh old.sh' --external 'new=sh new.sh'";
    sandbox.run(&format!("compare pond.scen {flags}")).exits(1).says("1 slower");
}

#[test]
fn the_sides_are_given_in_one_way() {
    for (flags, error) in [
        ("--external a=true", "give --external twice"),
        ("--external a=true --external a=true", "given twice"),
        ("--external a=true --program true", "cannot be used with"),
        ("--external a=true --external b=true --engine astar", "--engine"),
        ("--external a=true --external b=true --revisions HEAD", "give --external once"),
        ("--external a=true --external b=true --build make", "--revisions"),
        ("--external a=true --revisions HEAD", "needs a git repository"),
    ] {
        sandbox().run(&format!("compare pond.scen {flags}")).exits(2).says(error);
    }
}
