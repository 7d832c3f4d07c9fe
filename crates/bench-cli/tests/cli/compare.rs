use serde_json::{Value, json};

use crate::bench::list;
use crate::sandbox::{Ran, Sandbox, fixture};

/// Saved by the first release. It must stay readable, so it is never made anew.
const FORMAT_1: &str = "tests/cases/format-1.json";

/// Compares the fixture with a copy that `change` has edited.
fn against(flags: &str, change: impl FnOnce(&mut Value)) -> Ran {
    let sandbox = Sandbox::new();
    let mut new: Value = serde_json::from_str(&fixture(FORMAT_1)).unwrap();
    change(&mut new);
    sandbox.write("old.json", fixture(FORMAT_1)).write("new.json", new.to_string());
    sandbox.run(&format!("compare old.json new.json {flags}"))
}

/// Scales `fields` of the first row.
fn scale(fields: &'static [&str], factor: f64) -> impl FnOnce(&mut Value) {
    move |saved| {
        for &field in fields {
            let value = &mut saved["results"][0][field];
            *value = json!((value.as_f64().unwrap() * factor) as u64);
        }
    }
}

#[test]
fn the_saved_fixture_has_todays_answers_and_hashes() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", fixture(FORMAT_1));
    let saved: Value = serde_json::from_str(&fixture(FORMAT_1)).unwrap();
    sandbox.write("boards.in", fixture("samples/sliding-sample.in"));
    let (_, arguments) = saved["command"].as_str().unwrap().split_once(' ').unwrap();
    let today = sandbox.run(arguments).exits(0).json();
    let [today, saved] = [&today, &saved].map(|results| results["workloads"].as_array().unwrap());
    assert_eq!(today.len(), saved.len());
    // The format may gain fields.
    for (today, saved) in today.iter().zip(saved) {
        saved.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&today[field], value));
    }
    sandbox.run("compare old.json old.json --strict --fail-on-time --threshold 0").exits(0).says("Passed");
}

#[test]
fn a_changed_answer_or_more_work_fails() {
    against("", |new| new["workloads"][0]["answers"][0]["answer"] = json!("12"))
        .exits(1)
        .says("was 11 and is 12");
    against("", scale(&["expanded"], 1.06)).exits(1).says("1 more work");
    against("", scale(&["expanded"], 1.04)).exits(0);
    against("--threshold 10%", scale(&["expanded"], 1.06)).exits(0);
    against("", scale(&["expanded"], 0.5)).exits(0).says("1 less work");
}

#[test]
fn times_from_separate_runs_fail_only_on_request() {
    const TIMES: &[&str] = &["low_ns", "median_ns", "high_ns"];
    let advised = against("--format json", scale(TIMES, 100.0)).exits(0).json();
    assert_eq!([&advised["results"][0]["verdict"], &advised["results"][0]["advice"]], ["same", "slower"]);
    against("--fail-on-time", scale(TIMES, 100.0)).exits(1).says("1 slower");
    against("", |new| new["machine"]["cpu"] = json!("Abacus")).exits(0).says("unlike machines");
}

#[test]
fn saved_runs_have_an_overall_verdict_too() {
    let overall = |change| against("--format json", scale(&["expanded"], change)).json()["overall"].clone();
    assert_eq!(
        [1.0, 2.0, 0.5].map(|change| overall(change)["verdict"].clone()),
        ["same", "more work", "less work"]
    );
    assert_eq!(overall(1.0)["ratio"], 1.0);
}

#[test]
fn rows_that_cannot_be_compared_are_named() {
    let rename =
        |new: &mut Value| (new["results"][0]["engine"], new["per_board"]) = (json!("novel"), json!([]));
    against("", rename).exits(0).says("novel").says("1 missing, 1 added");
    against("--strict", rename).exits(1);
    let other_boards = |new: &mut Value| new["workloads"][0]["hash"] = json!("0123456789abcdef");
    against("", other_boards).exits(1).says("other boards").says("No row could be compared");
}

#[test]
fn a_later_or_damaged_file_is_an_error() {
    against("", |new| *new = json!({"format": 2})).exits(2).says("new.json is in format 2");
    let damage = [
        ("", json!([])),
        ("/results", json!(7)),
        ("/results/0/workload", json!("elsewhere")),
        ("/results/0/boards", json!(99)),
        ("/results/0/low_ns", json!(u64::MAX)),
        ("/results/0/samples_ns", json!([])),
        ("/results/0/status", json!("wrong")),
        ("/results/0/engine", json!("bitboard")),
        ("/workloads/0/answers", json!([])),
        ("/workloads/0/hash", json!("none")),
        ("/shard", json!({"index": 3, "count": 2})),
    ];
    for (place, value) in damage {
        against("", |new| *new.pointer_mut(place).unwrap() = value).exits(2).says("new.json is damaged");
    }
    against("", |new| new["added_later"] = json!(1)).exits(0);
}

#[test]
fn a_file_may_be_utf_16_and_may_not_be_cut_short() {
    let (sandbox, text) = (Sandbox::new(), fixture(FORMAT_1));
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("wide.json", wide).write("cut.json", &text[..text.len() / 2]);
    sandbox.feed("compare wide.json -", &text).exits(0);
    sandbox.run("compare wide.json cut.json").exits(2).says("cut.json is damaged");
    sandbox.run("compare wide.json").exits(2).says("give two files");
}

#[test]
fn time_keeps_its_promise_to_other_releases() {
    let boards = format!("1 4\nS..E\n{}1 2\nSE\n2 3\nS..\nE..\n", fixture("samples/crate-sample-1.in"));
    let time =
        |flags| Sandbox::new().feed(&format!("time --puzzle crate --threads 1 --passes 2 {flags}"), &boards);
    let ran = time("--engine astar").exits(0);
    let passes = ran.stdout.lines().map(|line| line.split_once(' ').unwrap());
    assert!(
        passes.map(|(time, answers)| (time.parse::<u64>().is_ok_and(|time| time > 0), answers)).eq([(
            true,
            "impossible 16 impossible 6"
        );
            2]),
        "{ran:?}"
    );
    assert!(time("--engine bitboard --costs 1,7,1000").exits(0).stdout.starts_with("declined "));
    time("--engine astar --allow-repeat").exits(0).says(" 4 8 impossible 6\n");
    time("--engine astar --less-queueing").exits(0).says(" impossible 16 impossible 6\n");
    time("--engine absent").exits(2);
}

#[cfg(unix)]
mod paired {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::sandbox::GRIDRACE;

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
        let sandbox = Sandbox::new();
        sandbox.write("board.in", fixture("samples/crate-sample-1.in"));
        fake_build(&sandbox, "old", "crate", old);
        fake_build(&sandbox, "new", "crate", new);
        sandbox.run(&format!("compare board.in {flags} --builds old new"))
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
    fn the_rows_have_one_ratio_and_one_verdict() {
        let old = ["a", "b"].map(|engine| (engine, "echo 1000 16"));
        let overall = |new: [&str; 2], code| {
            let ran = fake_builds("--samples 7 --format json", &old, &[("a", new[0]), ("b", new[1])])
                .exits(code)
                .json();
            assert_eq!(ran["measured"], "wall time");
            let [low, ratio, high] =
                ["low", "ratio", "high"].map(|end| ran["overall"][end].as_f64().unwrap());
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
        let sandbox = Sandbox::new();
        sandbox.write("board.in", fixture("samples/crate-sample-1.in"));
        for (name, time) in [("quick", "echo 100 16"), ("slow", "echo 110 16")] {
            fake_build(&sandbox, name, "crate", &[("a", time)]);
        }
        let script = "set -e; git init -q repo; cd repo; git config user.name t; git config user.email t@example.com
            for version in quick quick quick broken quick slow slow slow; do
                rm -f build; cp ../$version build || true; git add -A; n=$((n + 1)); git commit -q --allow-empty -m version-$n
            done
            git bisect start HEAD HEAD~7 >/dev/null; git checkout -q :/version-4
            git bisect run gridrace compare ../board.in --bisect --samples 7 --builds ../quick ./build
            git log -1 --format='found %s' refs/bisect/bad";
        sandbox.shell(script).exits(0).says("skipped: ").says("found version-6");
    }

    #[test]
    fn a_wrong_answer_or_a_crash_on_either_side_fails() {
        let (right, wrong) = ([("a", "echo 5 16")], [("a", "echo 5 16; echo 5 17")]);
        fake_builds("", &wrong, &right).exits(1).says("OLD a is wrong at answer 1: expected `16`, got `17`");
        fake_builds("", &right, &wrong).exits(1).says("reproduce: ./new time --puzzle crate --engine a");
        fake_builds("", &wrong, &wrong).exits(1).says("2 findings");
        fake_builds("", &right, &[("a", "exit 101")]).exits(1).says("NEW a ended with exit code 101");
    }

    #[test]
    fn what_only_one_side_can_run_is_named() {
        let (right, declines) = ("echo 5 16", "echo declined too large");
        let old = [("gone", right), ("shy", right), ("dated", "exit 2"), ("never", declines)];
        let new = [("shy", declines), ("dated", right), ("never", declines), ("novel", right)];
        let ran = fake_builds("--format json", &old, &new).exits(1).says("NEW shy declined: too large");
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
        let compare =
            format!("compare boards.in --seconds 3 --noise-floor 100000 --programs {stalls} {stalls}");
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
        for rivals in
            [format!("--engine auto --builds {build} {build}"), format!("--programs {solve} {solve}")]
        {
            let ran = compare(rivals).exits(0).json();
            assert_eq!(ran["results"][0]["pairs"], 6);
            let tells_queueing = std::path::Path::new("/proc/self/schedstat").exists();
            assert_eq!(ran["measured"] == "wall time less queueing", tells_queueing);
        }
        assert_eq!(verdicts(&compare(format!("--programs {solve} 'echo 0'")).exits(1)), ["wrong"]);
    }
}
