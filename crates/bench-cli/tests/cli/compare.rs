//! `compare` on saved results, and what it asks of other releases.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, fixture, list};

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
    let [today, saved] = [&today, &saved].map(|results| list(&results["workloads"]));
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
