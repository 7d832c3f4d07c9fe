//! No command passes what it has not checked, or blames what was right.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fixture};

const LARGE: &str = "--puzzle crate --family open --size 60 --count 3";

#[test]
fn a_run_that_checks_nothing_says_what_it_needs() {
    let run = |command: &str| Sandbox::new().run(&format!("{command} {LARGE}"));
    for command in ["check", "bench --samples 1"] {
        run(&format!("{command} --max-expanded 1"))
            .exits(2)
            .says("no engine answered any board: raise --timeout");
        // A* needs few states here, and the proof needs many.
        run(&format!("{command} --engine astar --max-expanded 2000"))
            .exits(2)
            .says("no answer could be proved");
    }
    run("check --max-expanded 1 --allow-partial").exits(2).says("no verdict");
    let shard = run("bench --samples 1 --max-expanded 1 --shard 1/1 --save -").exits(2).stdout;
    Sandbox::new().feed("merge -", shard).exits(2).says("no engine finished");
    run("check --prove --max-expanded 2000").exits(2).says("3 too large to prove");
    Sandbox::new().feed("check - --puzzle sliding", "0 0\n").exits(2).says("no board");
    run("check --shard 9/1000").exits(0).says("this shard has no boards");
}

#[test]
fn an_audit_keeps_to_the_budget() {
    let sandbox = Sandbox::new();
    // The goal is near, so only the audit meets all of the states.
    sandbox.write("a.in", format!("40 3\nS..\nE..\n{}", "...\n".repeat(38)));
    sandbox.run("check a.in --prove --max-expanded 200").exits(0).says("1 proved");
    sandbox.run("check a.in --audit --max-expanded 200").exits(2).says("1 too large to prove or audit");
}

#[test]
fn an_expected_answer_is_not_convicted_without_a_proof() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.in", sandbox.run("gen --puzzle crate --family open --size 60").stdout)
        .write("a.ans", "1");
    let ran = sandbox.run("check a.in --max-expanded 2000").exits(1).says("unsettled dispute");
    assert!(!ran.says("raise --timeout or --max-expanded").stdout.contains("is proved"));
}

/// The released fixture, with these samples for its two engines, as `merge` and `report` show it.
fn shown(samples: [&[u64]; 2]) -> (String, String) {
    let mut saved: Value = serde_json::from_str(&fixture("tests/cases/format-1.json")).unwrap();
    (saved["shard"], saved["per_board"]) = (json!({"index": 1, "count": 1}), json!([]));
    for (row, samples) in samples.into_iter().enumerate() {
        saved["results"][row]["samples_ns"] = json!(samples);
    }
    let sandbox = Sandbox::new();
    let text = sandbox.write("a.json", saved.to_string()).run("merge a.json --save b.json").exits(0).stdout;
    sandbox.run("report b.json --out page.html").exits(0);
    (text.split_whitespace().collect::<Vec<_>>().join(" "), sandbox.read("page.html"))
}

#[test]
fn overlapping_intervals_are_a_tie() {
    let quick = &[100, 101, 102, 103, 104, 110];
    let (text, page) = shown([quick, &[109, 120, 121, 122, 123, 124]]);
    assert!(text.contains("sliding astar = bitboard") && page.contains("astar = bitboard"), "{text}");
    let (text, page) = shown([quick, &[111, 120, 121, 122, 123, 124]]);
    assert!(
        text.contains("sliding astar < bitboard") && !text.contains("Noisy") && !page.contains("a tie"),
        "{text}"
    );
}

#[test]
fn a_stray_sample_does_not_level_a_slow_engine_with_the_winner() {
    let (text, _) = shown([&[100, 100, 100, 100, 100, 90_000], &[18_700; 6]]);
    assert!(text.contains("sliding astar < bitboard 187x"), "{text}");
}

#[test]
fn noise_is_warned_of_and_one_sample_is_no_interval() {
    let (text, page) = shown([&[100, 100, 100, 100, 100, 1100], &[200; 6]]);
    for shown in [&text, &page] {
        assert!(
            shown.contains("for astar on boards.in it is 10.0x the median. The likely cause is"),
            "{text}"
        );
    }
    let (text, page) = shown([&[100], &[200]]);
    assert!(
        text.contains("sliding astar, bitboard")
            && text.contains("give --samples 6")
            && !text.contains(" - "),
        "{text}"
    );
    assert!(!page.contains("100 ns to") && !page.contains("100 ns - "));
}

#[test]
fn saved_times_without_intervals_cannot_pass_a_gate_on_time() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("bench {LARGE} --engine astar --samples 1 --save a.json")).exits(0);
    sandbox.run("compare a.json a.json").exits(0);
    sandbox.run("compare a.json a.json --fail-on-time").exits(2).says("--samples 6").says("no verdict");
}

#[test]
fn validate_accepts_31_datasets_and_says_that_a_package_would_not() {
    let validate = |count| {
        let boards = Sandbox::new().run(&format!("gen --puzzle sliding --size 5 --count {count}")).stdout;
        Sandbox::new().feed("validate", boards).exits(0)
    };
    validate(31).says("valid, 31 boards").says("allow only 30");
    assert_eq!(validate(30).stderr, "");
}

#[cfg(unix)]
mod programs {
    use super::*;
    use crate::sandbox::{GRIDRACE, UNHURRIED};

    #[test]
    fn too_few_pairs_are_no_pass() {
        let compare = |flags| Sandbox::with_sample().run(&format!("compare sample.in {flags}"));
        let slow = "\"sh -c 'sleep 60; echo 16'\"";
        compare(format!("--seconds 0.2 --programs {slow} {slow}")).exits(2).says("give --seconds");
        let few = "--samples 5 --programs 'echo 16' 'echo 16'";
        let ran = compare(format!("{few} --format json")).exits(2).says("give --samples 6");
        assert_eq!(ran.json()["passed"], false);
        compare(format!("{few} --strict")).exits(1);
        compare("--samples 6 --noise-floor 100000 --programs 'echo 16' 'echo 16'".to_owned()).exits(0);
    }

    #[test]
    fn suite_runs_the_samples_and_sees_a_program_that_never_runs() {
        let sandbox = Sandbox::without_compiler();
        sandbox.write("sample", fixture("samples/sliding-sample.in"));
        sandbox.write(
            "picky",
            format!("in=$(cat); [ \"$in\" = \"$(cat sample)\" ] || echo \"$in\" | '{GRIDRACE}' solve"),
        );
        let suite = |flags| {
            sandbox.run(&format!("suite --puzzle sliding --out p --seconds 0.1 --time-limit 100 {flags}"))
        };
        suite("--accepted 'sh picky'").exits(1).says("FAILED").says("data/sample/1");
        suite("--wrong 'sh picky'").exits(0).says("data/sample/1");
        suite("--wrong 'sh nosuch.sh'")
            .exits(1)
            .says("`sh nosuch.sh` is not running")
            .says("nosuch.sh: No such");
    }

    #[test]
    fn stress_says_when_a_program_may_not_be_running_or_had_no_board() {
        Sandbox::with_sample().run("stress sample.in -- sh nosuch.sh").exits(1).says("may not be running");
        assert!(
            !Sandbox::with_sample()
                .run("stress sample.in -- echo 6")
                .exits(1)
                .stdout
                .contains("may not be running")
        );
        Sandbox::new().feed("stress - --puzzle sliding -- true", "0 0\n").exits(2).says("no board");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_stack_may_grow_to_the_memory_limit() {
        let sandbox = Sandbox::with_sample();
        sandbox.run("stress sample.in --memory-limit 512 -- sh -c 'ulimit -s >stack; echo 16'").exits(0);
        assert_eq!(sandbox.read("stack"), "500000\n");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn memory_that_forked_children_share_counts_once() {
        let sandbox = Sandbox::with_sample();
        const FILL: &str = r"big=$(head -c 20000000 /dev/zero | tr '\0' x)";
        sandbox.write("forks", format!("{FILL}; for i in $(seq 16); do (sleep 1; :) & done; wait; echo 16"));
        sandbox.run(&format!("stress sample.in --memory-limit 200 {UNHURRIED} -- bash forks")).exits(0);
        // A single board that cannot shrink keeps the second run short.
        sandbox
            .write("sample.in", "1 2\nSE\n")
            .write("own", format!("for i in $(seq 16); do ({FILL}; sleep 100) & done; wait"));
        sandbox
            .run(&format!("stress sample.in --memory-limit 200 {UNHURRIED} -- bash own"))
            .says("memory limit");
    }

    #[test]
    fn a_tab_in_a_programs_last_words_stays_white_space() {
        let ran = Sandbox::with_sample()
            .run(r#"bench sample.in --samples 1 --program "sh -c 'printf a\\\\tb >&2; exit 1'""#);
        ran.exits(1).says("after `a b`");
    }
}
