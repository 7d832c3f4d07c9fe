//! `compare` on saved results, and what it asks of other releases.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, fixture, list};

/// Saved by the first release. It must stay readable, so it is never made anew.
const FORMAT_1: &str = "tests/cases/format-1.json";

/// Compares the fixture, with a steady time in its first row, to a copy that `change` has edited.
fn against(flags: &str, change: impl FnOnce(&mut Value)) -> Ran {
    let sandbox = Sandbox::new();
    let mut old: Value = serde_json::from_str(&fixture(FORMAT_1)).unwrap();
    timed(1.0)(&mut old);
    let mut new = old.clone();
    change(&mut new);
    sandbox.write("old.json", old.to_string()).write("new.json", new.to_string());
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

/// Gives the first row a narrow interval round `factor` times its usual time.
fn timed(factor: f64) -> impl FnOnce(&mut Value) {
    move |saved| {
        for (field, time) in [("low_ns", 990.0), ("median_ns", 1000.0), ("high_ns", 1010.0)] {
            saved["results"][0][field] = json!((time * factor) as u64);
        }
    }
}

fn elsewhere(saved: &mut Value) {
    saved["machine"]["cpu"] = json!("Abacus");
}

/// Gives the first row `status`, and so no times.
fn stopped(status: &'static str) -> impl FnOnce(&mut Value) {
    move |saved| {
        let row = &mut saved["results"][0];
        (row["status"], row["samples_ns"]) = (json!(status), json!([]));
        ["low_ns", "median_ns", "high_ns"].iter().for_each(|&field| row[field] = Value::Null);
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
    let advised = against("--format json", timed(1.4)).exits(0).json();
    assert_eq!([&advised["results"][0]["verdict"], &advised["results"][0]["advice"]], ["same", "slower"]);
    against("--fail-on-time", timed(100.0)).exits(1).says("1 slower");
    against("", elsewhere).exits(0).says("unlike machines");
    against("--fail-on-time", elsewhere).exits(2).says("one kind of machine");
}

#[test]
fn times_that_contradict_the_counters_leave_no_verdict() {
    let changed = |work, time| {
        move |new: &mut Value| {
            scale(&["expanded"], work)(new);
            timed(time)(new);
        }
    };
    for (work, time) in [(1.2, 0.4), (0.8, 2.5), (1.0, 1.5)] {
        against("", changed(work, time)).exits(2).says("1 times disagree").says("in pairs");
    }
    against("", changed(1.2, 0.7)).exits(1);
    against("", changed(1.2, 2.5)).exits(1);
    against("", changed(1.0, 0.4)).exits(0);
    against("", |new| {
        changed(1.2, 0.4)(new);
        elsewhere(new);
    })
    .exits(1);
}

#[test]
fn a_row_with_no_counter_is_not_the_same() {
    let uncounted = |time| {
        move |new: &mut Value| {
            new["results"][0]["expanded"] = Value::Null;
            timed(time)(new);
        }
    };
    against("", uncounted(1.0)).exits(2).says("1 no counter");
    against("--fail-on-time", uncounted(1.0)).exits(0);
    against("--fail-on-time", uncounted(1000.0)).exits(1);
}

#[test]
fn a_new_that_is_partial_or_ran_out_of_budget_is_no_pass() {
    let partial = |new: &mut Value| new["partial"] = json!(true);
    against("", partial).exits(2).says("new.json is partial");
    against("--allow-partial", partial).exits(0).says("Not covered: new.json is partial");
    against("", stopped("out of budget")).exits(2).says("did not finish in 1 row");
}

#[test]
fn a_fix_passes_unless_it_doubles_the_work_elsewhere() {
    let sandbox = Sandbox::new();
    let saved = sandbox
        .run("bench --puzzle crate --family open,maze --size 9 --engine astar --counts-only --format json")
        .json();
    let compare = |share_of_work, flags: &str| {
        let mut old = saved.clone();
        old["results"].as_array_mut().unwrap().reverse();
        stopped("wrong")(&mut old);
        old["results"].as_array_mut().unwrap().reverse();
        scale(&["expanded"], share_of_work)(&mut old);
        sandbox.write("old.json", old.to_string()).write("new.json", saved.to_string());
        sandbox.run(&format!("compare old.json new.json {flags}"))
    };
    compare(1.0, "--strict").exits(0).says("NEW fixes astar on maze 9x9");
    compare(0.7, "").exits(0).says("1 more work, 1 fixed");
    compare(0.3, "").exits(1);
    compare(1.0, "--bisect").exits(125);
}

#[test]
fn a_workload_is_known_by_its_boards() {
    let moved = |new: &mut Value| {
        *new = serde_json::from_str(&new.to_string().replace("boards.in", "./moved/boards.in")).unwrap();
        scale(&["expanded"], 2.0)(new);
    };
    against("", moved).exits(1).says("1 more work, 1 same");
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
    against("", rename).exits(2).says("novel").says("1 missing, 1 added");
    against("--allow-partial", rename).exits(0).says("NEW is missing in 1 row");
    against("--strict", rename).exits(1);
    let other_boards = |new: &mut Value| new["workloads"][0]["hash"] = json!("0123456789abcdef");
    against("", other_boards).exits(2).says("other boards");
    against("--allow-partial", other_boards).exits(2).says("no row could be compared");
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
