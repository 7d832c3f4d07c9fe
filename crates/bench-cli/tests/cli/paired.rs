//! `compare` on two builds or two programs.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::sandbox::{GRIDRACE, Ran, Sandbox, list};

/// A build with a fake clock: each of `engines` has a name and a command. The board's answer is 16.
fn fake_build(sandbox: &Sandbox, name: &str, puzzle: &str, engines: &[(&str, &str)]) {
    let names: Vec<Value> = engines.iter().map(|(name, _)| json!({"name": name})).collect();
    let listing = json!({"puzzles": [{"name": puzzle, "engines": names, "families": []}]});
    let cases: String =
        engines.iter().map(|(name, does)| format!("*'--engine {name} '*) {does};;\n")).collect();
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\nlist*) echo '{listing}';;\ncompare*) echo \"took over $*\"; exit 1;;\n{cases}esac\n"
    );
    install(sandbox, name, script);
}

fn install(sandbox: &Sandbox, name: &str, script: String) {
    // Another test's child could inherit a file that this process has open for writing, and keep it from running.
    sandbox.write("script", script);
    std::fs::set_permissions(sandbox.path("script"), std::fs::Permissions::from_mode(0o755)).unwrap();
    assert!(
        std::process::Command::new("cp")
            .args([sandbox.path("script"), sandbox.path(name)])
            .status()
            .unwrap()
            .success()
    );
}

fn fake_builds(flags: &str, old: &[(&str, &str)], new: &[(&str, &str)]) -> Ran {
    let sandbox = Sandbox::with_sample();
    fake_build(&sandbox, "old", "crate", old);
    fake_build(&sandbox, "new", "crate", new);
    sandbox.run(&format!("compare sample.in {flags} --builds old new"))
}

fn verdicts(ran: &Ran) -> Vec<String> {
    list(&ran.json()["results"]).iter().map(|row| row["verdict"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_row_is_judged_against_the_noise_floor() {
    let old = ["a", "b", "c"].map(|engine| (engine, "echo 1000 16"));
    let new = [("a", "echo 1030 16"), ("b", "echo 9000 16; echo 1010 16"), ("c", "echo 900 16")];
    let ran = fake_builds("--samples 7 --format json", &old, &new).exits(1);
    assert_eq!(verdicts(&ran), ["slower", "same", "faster"]);
    assert_eq!(ran.json()["results"][0]["ratio"], 1.03);
}

#[test]
fn a_build_that_remembers_its_answers_gains_nothing_by_it() {
    let (plain, caching) = ("echo 1000 16; echo 1000 16", "echo 1000 16; echo 10 16");
    let verdict = |old, new, code| {
        verdicts(&fake_builds("--samples 7 --format json", &[("a", old)], &[("a", new)]).exits(code))
            .remove(0)
    };
    assert_eq!(verdict(plain, caching, 0), "same");
    assert_eq!(verdict(plain, "echo 3000 16; echo 10 16", 2), "passes disagree");
    assert_eq!(verdict(caching, plain, 2), "passes disagree");
    assert_eq!(verdict(caching, "echo 3000 16; echo 3000 16", 1), "slower");
    assert_eq!(verdict(plain, "echo 10 16; echo 10 16", 0), "faster");
}

/// What `compare` measures on this system.
fn clock() -> &'static str {
    if std::path::Path::new("/proc/self/schedstat").exists() {
        "wall time less queueing"
    } else {
        "wall time"
    }
}

#[test]
fn the_rows_have_one_ratio_and_one_verdict() {
    let old = ["a", "b"].map(|engine| (engine, "echo 1000 16"));
    let overall = |new: [&str; 2], code| {
        let ran = fake_builds("--samples 7 --format json", &old, &[("a", new[0]), ("b", new[1])])
            .exits(code)
            .json();
        assert_eq!(ran["measured"], clock());
        let [low, ratio, high] = ["low", "ratio", "high"].map(|end| ran["overall"][end].as_f64().unwrap());
        format!("{} {low:.3} {ratio:.3} {high:.3}", ran["overall"]["verdict"].as_str().unwrap())
    };
    assert_eq!(overall(["echo 1000 16", "echo 1000 16"], 0), "same 1.000 1.000 1.000");
    assert_eq!(overall(["echo 250 16", "echo 1000 16"], 0), "faster 0.500 0.500 0.500");
    assert_eq!(overall(["echo 250 16", "echo 4000 16"], 1), "slower 1.000 1.000 1.000");
    assert_eq!(overall(["echo 1000 17", "echo 1000 16"], 1), "wrong 1.000 1.000 1.000");
}

#[test]
fn a_row_without_an_interval_holds_up_the_verdict_only_if_it_could_be_slower() {
    // OLD stalls after the first pair and six more, and two rows need seven each.
    let stalls = "echo >> runs; [ $(wc -l < runs) -le 7 ] || sleep 600; echo 1000 16";
    let compare = |new| {
        let (old, new) = ([("a", "echo 1000 16"), ("b", stalls)], [("a", "echo 1000 16"), ("b", new)]);
        fake_builds("--seconds 5 --format json", &old, &new)
    };
    let unchanged = compare("echo 1000 16").exits(0).json();
    assert_eq!(unchanged["results"][1]["low"], Value::Null);
    assert_eq!(
        [&unchanged["overall"]["verdict"], &unchanged["overall"]["rows"]],
        [&json!("same"), &json!(2)]
    );
    compare("echo 3000 16").exits(2).says("give --seconds");
}

#[test]
fn a_row_that_may_be_a_quarter_slower_is_no_verdict() {
    let swings = |high| format!("if rm turn; then echo 900 16; else touch turn; echo {high} 16; fi");
    let compare = |flags: &str, high| {
        let (steady, swings) = ("echo 1000 16", swings(high));
        fake_builds(
            &format!("--samples 8 {flags}"),
            &[("a", steady), ("b", steady)],
            &[("a", steady), ("b", &swings)],
        )
    };
    compare("", 1200).exits(0).says("1 too noisy");
    compare("--strict", 1200).exits(1);
    compare("", 1300).exits(2).says("1 row may be 25% slower").says("give --samples 24");
    compare("--allow-partial", 1300).exits(0).says("Not covered: 1 row may be 25% slower");
}

#[test]
fn a_row_that_one_side_lacks_or_a_named_engine_declines_is_no_pass() {
    let (right, declines) = (("a", "echo 5 16"), ("b", "echo declined too large"));
    fake_builds("--samples 7", &[right, ("b", right.1)], &[right]).exits(2).says("NEW is missing in 1 row");
    fake_builds("--samples 7", &[right, ("b", right.1)], &[right, declines]).exits(2);
    fake_builds("--samples 7", &[right, declines], &[right, ("b", right.1)]).exits(0);
    fake_builds("--samples 7", &[right, declines], &[right, declines]).exits(0);
    fake_builds("--samples 7 --engine a,b", &[right, declines], &[right, declines])
        .exits(2)
        .says("both sides decline");
}

#[test]
fn a_fix_must_be_right_on_every_input() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.in", "1 2\nSE\n1 3\nS.E\n2 3\nS..\nE..\n");
    let compare =
        |new: &str| sandbox.run(&format!("compare boards.in --samples 6 --program 'echo 0' --program {new}"));
    compare(&format!("\"'{GRIDRACE}' solve\"")).exits(0).says("Passed: 1 fixed");
    assert!(!sandbox.path("gridrace-findings").exists());
    compare("'echo impossible'").exits(1).says("NEW program is wrong");
}

#[test]
fn an_old_that_never_starts_is_not_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", "1 2\nSE\n").write("b.in", "2 3\nS..\nE..\n");
    sandbox.write(
        "fails.sh",
        format!(
            "read rows columns; [ $rows = 1 ] && exit 1; (echo $rows $columns; cat) | '{GRIDRACE}' solve"
        ),
    );
    let compare = |old| {
        sandbox.run(&format!("compare a.in b.in --samples 6 --allow-partial --program 'sh {old}' --program \"'{GRIDRACE}' solve\""))
    };
    compare("absent.sh").says("OLD answered no board");
    assert!(!compare("fails.sh").says("NEW fixes a.in").stdout.contains("OLD answered no board"));
    fake_builds("", &[("a", "exit 127")], &[("a", "echo 5 16")]).exits(2).says("OLD answered no board");
    fake_builds("", &[("a", "exit 101")], &[("a", "echo 5 16")]).exits(0);
}

#[test]
fn bad_usage_stops_a_bisection() {
    for flags in [
        "--famly maze",
        "--family mase",
        "--puzzle crat",
        "absent.in",
        "--seconds 0",
        "--problem absent.toml",
    ] {
        Sandbox::new().run(&format!("compare --bisect {flags} --program true --program true")).exits(128);
    }
    fake_builds("--bisect --engine absent", &[("a", "echo 5 16")], &[("a", "echo 5 16")]).exits(128);
    Sandbox::new().run("compare --bisect --help").exits(0);
}

#[test]
fn bisect_skips_what_it_cannot_tell() {
    let (right, slow, wrong) = ([("a", "echo 100 16")], [("a", "echo 200 16")], [("a", "echo 100 17")]);
    let noisy = [("a", "if rm turn; then echo 50 16; else touch turn; echo 200 16; fi")];
    let bisect = |old, new| fake_builds("--bisect --samples 7", old, new);
    bisect(&right, &right).exits(0);
    bisect(&slow, &right).exits(0);
    bisect(&right, &slow).exits(1);
    bisect(&right, &wrong).exits(1);
    bisect(&wrong, &right).exits(125);
    bisect(&right, &noisy).exits(125).says("too noisy");
    bisect(&right, &[("a", "exit 2")]).exits(125);
    fake_builds("--bisect --samples 2", &right, &slow).exits(125).says("--samples 6");
    Sandbox::new().run("compare --bisect --builds absent absent").exits(125).says("absent");
}

#[test]
fn git_bisect_finds_a_slowdown_past_a_commit_that_does_not_build() {
    let sandbox = Sandbox::with_sample();
    for (name, time) in [("quick", "echo 100 16"), ("slow", "echo 110 16")] {
        fake_build(&sandbox, name, "crate", &[("a", time)]);
    }
    let script = "set -e; git init -q repo; cd repo; git config user.name t; git config user.email t@example.com
        for version in quick quick quick broken quick slow slow slow; do
            rm -f build; cp ../$version build || true; git add -A; n=$((n + 1)); git commit -q --allow-empty -m version-$n
        done
        git bisect start HEAD HEAD~7 >/dev/null; git checkout -q :/version-4
        git bisect run gridrace compare ../sample.in --bisect --samples 7 --builds ../quick ./build
        git log -1 --format='found %s' refs/bisect/bad";
    sandbox.shell(script).exits(0).says("skipped: ").says("found version-6");
}

#[test]
fn a_wrong_answer_or_a_crash_fails_unless_new_fixes_it() {
    let (right, wrong) = ([("a", "echo 5 16")], [("a", "echo 5 16; echo 5 17")]);
    fake_builds("", &wrong, &right)
        .exits(0)
        .says("NEW fixes sample.in, where OLD a is wrong at answer 1: expected `16`, got `17`");
    fake_builds("", &right, &wrong).exits(1).says("reproduce: ./new time --puzzle crate --engine a");
    fake_builds("", &wrong, &wrong).exits(1).says("2 findings");
    fake_builds("", &right, &[("a", "exit 101")]).exits(1).says("NEW a ended with exit code 101");
}

#[test]
fn what_only_one_side_can_run_is_named() {
    let (right, declines) = ("echo 5 16", "echo declined too large");
    let old = [("gone", right), ("shy", right), ("dated", "exit 2"), ("never", declines)];
    let new = [("shy", declines), ("dated", right), ("never", declines), ("novel", right)];
    let ran = fake_builds("--format json", &old, &new).exits(2).says("NEW shy declined: too large");
    assert_eq!(verdicts(&ran), ["missing", "unfinished", "unfinished", "declined", "added"]);
    fake_builds("--engine absent", &old, &new).exits(2).says("not a known engine of either build");
}

#[test]
fn a_build_that_hangs_is_slower_and_no_time_is_no_verdict() {
    let (right, hangs) = ([("a", "echo 5 16")], [("a", "sleep 600")]);
    fake_builds("--seconds 60", &right, &hangs).exits(1).says("NEW a did not finish");
    fake_builds("--seconds 0.2", &hangs, &right).exits(2).says("1 too noisy").says("not checked");
    fake_builds("--seconds 0.2 --strict", &hangs, &right).exits(1);
}

#[test]
fn a_program_that_hangs_only_on_a_later_board_is_slower() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.in", "1 2\nSE\n1 3\nS.E\n");
    let hangs = "sh -c 'grep -q SE || sleep 600; echo impossible'";
    let command = format!("compare boards.in --samples 9 --programs 'echo impossible' \"{hangs}\"");
    sandbox.run(&command).exits(1).says("1 slower");
}

#[test]
fn bisect_skips_a_program_that_was_not_timed_on_every_input() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.in", "1 2\nSE\n".repeat(8) + "1 3\nS.E\n");
    let stalls = "\"sh -c 'grep -q SE || sleep 600; echo impossible'\"";
    let compare = format!("compare boards.in --seconds 3 --noise-floor 100000 --programs {stalls} {stalls}");
    sandbox.run(&format!("{compare} --bisect")).exits(125).says("7 of the 9 inputs");
}

#[test]
fn a_build_with_a_puzzle_of_its_own_does_the_comparing() {
    let sandbox = Sandbox::new();
    fake_build(&sandbox, "own", "maze3d", &[]);
    sandbox
        .run("compare --puzzle maze3d --builds own own")
        .exits(1)
        .says("took over compare --puzzle maze3d");
    // The same name may stand for other boards.
    let replaces = r#""replaces":[{"kind":"family","name":"maze"}],"families""#;
    fake_build(&sandbox, "other", "crate", &[]);
    install(&sandbox, "other", sandbox.read("other").replace(r#""families""#, replaces));
    sandbox.run("compare --builds other other").exits(1).says("took over");
    sandbox.run("compare --builds true true").exits(2).says("true is not a gridrace executable");
}

#[test]
fn real_builds_and_programs_are_run_and_checked() {
    let compare = |rivals: String| {
        Sandbox::new().run(&format!(
            "compare --puzzle sliding --family maze --size 9 --samples 6 --noise-floor 100000 --format json {rivals}"
        ))
    };
    let (build, solve) = (format!("'{GRIDRACE}'"), format!("\"'{GRIDRACE}' solve\""));
    for rivals in [format!("--engine auto --builds {build} {build}"), format!("--programs {solve} {solve}")] {
        let ran = compare(rivals).exits(0).json();
        assert_eq!(ran["results"][0]["pairs"], 6);
        assert_eq!(ran["measured"], clock());
    }
    assert_eq!(verdicts(&compare(format!("--programs {solve} 'echo 0'")).exits(1)), ["wrong"]);
}
