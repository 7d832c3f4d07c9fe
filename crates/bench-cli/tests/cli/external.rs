//! `--external`.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, list};
use crate::zoo;

const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n..@..W\n.T...W\n....@@\nGS.@@.\n";
const QUERIES: [&str; 6] =
    ["0 0 2 2 4", "1 0 3 0 7.41421", "4 0 3 1 1.41421", "5 0 4 1 0", "2 2 2 2 0", "0 3 4 0 5.24264"];

pub(crate) fn sandbox() -> Sandbox {
    let lines = QUERIES.map(|query| format!("0 pond.map 6 4 {query}\n")).concat();
    let sandbox = Sandbox::new();
    sandbox.write("pond.map", MAP).write("pond.scen", format!("version 1\n{lines}"));
    sandbox
}

pub(crate) fn external(fault: &str) -> String {
    shell_words::join(["--external", &format!("{fault}={}", zoo::solution("octile", fault))])
}

fn check(sandbox: &Sandbox, fault: &str, more: &str) -> Ran {
    sandbox.run(&format!("check pond.scen --engine {fault} {} --format json {more}", external(fault)))
}

pub(crate) fn only_finding(summary: &Value) -> &Value {
    let [finding] = list(&summary["findings"]) else { panic!("{summary:#}") };
    finding
}

#[test]
fn one_process_is_checked_timed_and_ranked() {
    let sandbox = sandbox();
    let flags = format!("--engine astar {} --samples 6 --per-board --save race.json", external("right"));
    sandbox.run(&format!("bench pond.scen {flags}")).exits(0).says("Ranking");
    let results = sandbox.read_json("race.json");
    let row = &results["results"][1];
    let fields = [
        "engine",
        "timed_by",
        "median_ns",
        "expanded",
        "generated",
        "counters",
        "prepare_ns",
        "prepared_bytes",
    ];
    assert_eq!(
        json!(fields.map(|field| &row[field])),
        json!(["right", "engine", 6000, 42, null, {"jumps": 12}, 5000, 64])
    );
    assert_eq!(results["per_board"][1]["median_ns"], 1000);
    assert_eq!(results["workloads"][0]["map"], "pond");
    assert_eq!(["processes", "exits"].map(|log| sandbox.read(log).lines().count()), [1, 1]);
    assert_eq!(
        sandbox.read("maps").trim_end(),
        sandbox.path("pond.map").canonicalize().unwrap().to_str().unwrap()
    );
}

#[test]
fn a_rounded_length_passes_and_its_round_trip_is_timed() {
    let flags = format!("--engine terse {} --samples 1 --format json", external("terse"));
    let results = sandbox().run(&format!("bench pond.scen {flags}")).exits(0).json();
    let row = &results["results"][0];
    assert_eq!(json!([row["status"], row["timed_by"], row["expanded"]]), json!(["ok", "round trip", null]));
    assert_eq!(results["workloads"][0]["answers"][2]["answer"], "1.41421356");
}

#[test]
fn external_engines_that_agree_are_still_held_to_the_proof() {
    let second = shell_words::quote(&format!("too={}", zoo::solution("octile", "cuts"))).into_owned();
    let flags = format!("--engine cuts {} --external {second} --format json", external("cuts"));
    let summary = sandbox()
        .run(&format!("check --puzzle octile --family random --size 8 --count 9 {flags}"))
        .exits(1)
        .json();
    assert_eq!([0, 1].map(|place| summary["findings"][place]["culprit"].as_str().unwrap()), ["cuts", "too"]);
}

#[test]
fn a_path_is_replayed() {
    let faults = [
        ("cuts-with-path", "wrong answer", "the proof shows"),
        ("leaps", "wrong path", "is illegal"),
        ("boasts", "wrong answer", "a legal path gives"),
    ];
    for (fault, kind, words) in faults {
        let summary = check(&sandbox(), fault, "").exits(1).json();
        let is_it =
            |found: &Value| found["kind"] == kind && found["message"].as_str().unwrap().contains(words);
        assert!(list(&summary["findings"]).iter().any(is_it), "{summary:#}");
    }
}

#[test]
fn a_cut_corner_on_a_large_map_shrinks_to_a_few_cells_that_reproduce_it() {
    let sandbox = Sandbox::new();
    sandbox.run("gen --puzzle octile --family random --size 150 --out large").exits(0);
    let summary = sandbox
        .run(&format!("check large --engine astar {} --format json", external("cuts")))
        .exits(1)
        .json();
    let finding = only_finding(&summary);
    let map = sandbox.read(finding["file"].as_str().unwrap().strip_suffix(".scen").unwrap());
    assert!(map.lines().skip(4).map(str::len).sum::<usize>() <= 12, "{map}");
    assert!(finding["board"].as_str().unwrap().starts_with(&map));
    sandbox.shell(finding["command"].as_str().unwrap()).exits(1).says("cuts answers");
}

#[test]
fn a_bound_is_declared_and_held() {
    only_finding(&check(&sandbox(), "long", "").exits(1).json());
    let summary = check(&sandbox(), "long", "--within long=1.1").exits(1).json();
    assert!(only_finding(&summary)["command"].as_str().unwrap().contains("long=1.1"));
    for bound in ["1.2", "any"] {
        let summary = check(&sandbox(), "long", &format!("--within long={bound}")).exits(0).json();
        let row = list(&summary["engines"]).last().unwrap();
        assert!((row["worst_cost_ratio"].as_f64().unwrap() - 1.2).abs() < 1e-5);
    }
}

#[test]
fn a_broken_engine_gets_a_finding_and_a_new_process_and_leaves_none_behind() {
    let faults = [
        ("crashes", "crash", "", "lost at the second cell"),
        ("hangs", "time limit", "", "no reply within"),
        ("floods", "output limit", "9999", "in one reply"),
        ("babbles", "bad reply", "about three", "cannot be read"),
        ("repeats", "output limit", "1\n1", "more than one line"),
    ];
    for (fault, kind, reply, words) in faults {
        let sandbox = sandbox();
        let summary = check(&sandbox, fault, "--timeout 3").exits(1).json();
        let (finding, text) = (only_finding(&summary), |value: &Value| value.as_str().unwrap().to_owned());
        assert_eq!(finding["kind"], kind);
        assert!(text(&finding["request"]).starts_with("query 1 0 "), "{finding:#}");
        assert!(
            text(&finding["reply"]).starts_with(reply) && text(&finding["message"]).contains(words),
            "{finding:#}"
        );
        assert_eq!([&summary["engines"][0]["covered"], &summary["engines"][0]["wrong"]], [5, 1]);
        for process in sandbox.read("processes").lines() {
            sandbox.shell(&format!("kill -0 {process}")).exits(1);
        }
    }
}

#[test]
fn a_declined_map_is_sent_once_and_is_no_coverage() {
    let sandbox = sandbox();
    check(&sandbox, "picky", "").exits(2).says("picky declined 6 of 6").says("it is too wet");
    assert_eq!(sandbox.read("maps").lines().count(), 1);
}

#[test]
fn a_map_saved_on_windows_reaches_the_engine_as_a_plain_copy_that_is_then_removed() {
    let sandbox = sandbox();
    sandbox.write("pond.map", format!("\u{feff}My pond\n{MAP}").replace('\n', "\r\n"));
    check(&sandbox, "right", "").exits(0);
    assert!(!std::path::Path::new(sandbox.read("maps").trim_end()).parent().unwrap().exists());
}

#[test]
fn other_puzzles_are_sent_as_their_contests_files() {
    let sandbox = Sandbox::new();
    let solve = r#"while read -r _ && read -r h w; do
        rows=$(for ((i = 0; i < h + $1; i++)); do read -r row; echo "$row"; done)
        echo "$(($(gridrace solve <<<"$h $w"$'\n'"$rows" | sed s/impossible/-9/) + $2)) steps=1" | sed s/^-9/impossible/
    done"#;
    sandbox.write("engine.sh", solve);
    let check = |puzzle: &str, arguments: &str| {
        let boards = format!("--puzzle {puzzle} --size 6 --count 8 --engine bitboard");
        sandbox.shell(&format!("gridrace check {boards} --external sh='bash engine.sh {arguments}'"))
    };
    check("crate", "0 0").exits(0);
    check("sliding", "1 0").exits(0);
    check("crate --solvable", "0 1").exits(1).says("wrong answer").says("request:   board");
}

#[test]
fn bad_usage_names_its_cause() {
    let cases = [
        ("pond.scen --external ./engine", "a name and a command"),
        ("pond.scen --external a=", "the command is empty"),
        ("pond.scen --external 'a b=cat'", "letters and digits"),
        ("pond.scen --external a=cat --external a=cat", "given twice"),
        ("pond.scen --external astar=cat", "one of gridrace's engines"),
        ("pond.scen --external a=cat --within b=2", "no --external does"),
        ("pond.scen --external a=cat --within a=0.5", "1 or more"),
        ("pond.scen --external a=./missing", "cannot run `./missing`"),
        ("--external a=cat", "give --puzzle"),
    ];
    for (arguments, cause) in cases {
        for verb in ["check", "bench"] {
            sandbox().run(&format!("{verb} {arguments}")).exits(2).says(cause);
        }
    }
}
