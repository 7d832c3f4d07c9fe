//! `--buckets`, `--every` and `--counts-only`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list};

/// Twelve queries, two to a bucket.
fn sandbox() -> Sandbox {
    let lines: String =
        (0..12).map(|x| format!("{} row.map 13 1 0 0 {} 0 {}\n", x / 2, x + 1, x + 1)).collect();
    let sandbox = Sandbox::new();
    sandbox.write("row.map", "type octile\nheight 1\nwidth 13\nmap\n.............\n");
    sandbox.write("row.scen", format!("version 1\n{lines}"));
    sandbox
}

fn counts(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.run(&format!("bench --engine astar --counts-only --format json {flags}")).exits(0).json()
}

fn numbers(results: &Value) -> Vec<u64> {
    let answers = list(&results["workloads"][0]["answers"]);
    answers.iter().map(|answer| answer["board"].as_u64().unwrap()).collect()
}

#[test]
fn the_chosen_boards_keep_their_numbers_and_name_the_workload() {
    let cases: [(&str, &str, &[u64]); 4] = [
        ("row.scen --buckets 1-2", "row.scen buckets=1-2", &[3, 4, 5, 6]),
        ("row.scen --buckets 5 --every 1", "row.scen buckets=5-5", &[11, 12]),
        (
            "row.scen --buckets 1-9 --every 4 --diagonal 2",
            "row.scen buckets=1-9 every=4 diagonal=2",
            &[3, 7, 11],
        ),
        ("--puzzle crate --family maze --size 9 --count 7 --every 3", "maze 9x9 every=3", &[1, 4, 7]),
    ];
    for (flags, name, boards) in cases {
        let sandbox = sandbox();
        let results = counts(&sandbox, flags);
        assert_eq!((&results["workloads"][0]["name"], &numbers(&results)[..]), (&json!(name), boards));
        let arguments: Vec<String> =
            serde_json::from_value(results["workloads"][0]["arguments"].clone()).unwrap();
        assert_eq!(counts(&sandbox, &shell_words::join(arguments))["workloads"], results["workloads"]);
    }
}

#[test]
fn shards_share_the_chosen_boards_and_merge_only_with_their_like() {
    let sandbox = sandbox();
    for (shard, every) in [(1, 2), (2, 2), (2, 3)] {
        let part = counts(&sandbox, &format!("row.scen --every {every} --shard {shard}/2"));
        assert_eq!(numbers(&part).len(), 6 / every);
        sandbox.write(&format!("{shard}-{every}.json"), part.to_string());
    }
    let (merged, whole) = (
        sandbox.run("merge 1-2.json 2-2.json --format json").exits(0).json(),
        counts(&sandbox, "row.scen --every 2"),
    );
    for field in ["workloads", "results", "partial", "counts_only"] {
        assert_eq!(merged[field], whole[field]);
    }
    sandbox.run("merge 1-2.json 2-3.json").exits(2).says("different experiments");
}

#[test]
fn a_choice_of_nothing_is_no_success() {
    let sandbox = sandbox();
    sandbox.write("a.in", "1 4\nS..E\n");
    sandbox.run("check row.scen --buckets 40-50").exits(2).says("no board");
    sandbox.run("bench row.scen --buckets 40-50").exits(2).says("no board");
    sandbox.run("check a.in --buckets 0-1").exits(2).says("a.in has no buckets");
    sandbox.run("check --puzzle crate --buckets 0-1").exits(2).says("generated boards have no buckets");
    sandbox.run("check row.scen --buckets 3-1").exits(2).says("such as 10-19");
    sandbox.run("check row.scen --every 0").exits(2);
}

#[test]
fn counts_alone_are_those_of_a_timed_run() {
    let (sandbox, flags) = (sandbox(), "row.scen --engine nbs,wastar:w=2,subgoals --per-board");
    let counted = counts(&sandbox, flags);
    let timed =
        sandbox.run(&format!("bench --engine astar {flags} --samples 1 --format json")).exits(0).json();
    for table in ["results", "per_board"] {
        let [counted, timed] = [&counted, &timed].map(|results| list(&results[table]));
        assert_eq!(counted.len(), timed.len());
        for (counted, timed) in counted.iter().zip(timed) {
            assert!(
                counted["median_ns"].is_null()
                    && counted["prepare_ns"].is_null()
                    && timed["median_ns"].is_u64()
            );
            for field in ["engine", "status", "expanded", "generated", "necessary", "cost_ratio"] {
                assert_eq!(counted[field], timed[field]);
            }
        }
    }
    sandbox.write("counted.json", counted.to_string()).write("timed.json", timed.to_string());
    sandbox.run("compare timed.json counted.json").exits(0);
    sandbox.run("bench row.scen --counts-only --samples 3").exits(2);
}
