//! No figure of `bench` flatters an engine, or claims more than was measured.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::external::{external, sandbox};
use crate::sandbox::{Sandbox, list};

fn row(sandbox: &Sandbox, fault: &str, flags: &str) -> Value {
    let bench = format!("bench pond.scen --engine {fault} {} {flags} --format json", external(fault));
    sandbox.run(&bench).exits(0).json()["results"][0].clone()
}

#[test]
fn other_queries_come_between_the_samples_and_none_is_repeated_within_one() {
    let sandbox = sandbox();
    row(&sandbox, "right", "--samples 3 --per-board");
    let log = sandbox.read("queries");
    let asked: Vec<_> = log.lines().collect();
    let pass = &asked[..6];
    // The check, the warm-up, and three samples each of the whole and of its boards.
    assert_eq!(asked.windows(6).filter(|queries| *queries == pass).count(), 8);
    assert_eq!(asked.iter().filter(|query| pass.contains(query)).count(), 8 * 6);
    assert!(asked.len() > 8 * 6);
}

#[test]
fn an_engine_that_remembers_its_answers_is_not_ranked_and_one_that_warms_up_is() {
    let bench = |fault| {
        sandbox().run(&format!(
            "bench pond.scen --engine astar,jps {} --samples 6 --per-board --save -",
            external(fault)
        ))
    };
    let ran = bench("remembers").exits(2).says("remembers may be caching").says("not ranked: remembers");
    let results = ran.json();
    let rows = list(&results["results"]).iter().chain(list(&results["per_board"]));
    assert!(rows.filter(|row| row["engine"] == "remembers").all(|row| row["median_ns"].is_null()));
    assert_eq!(results["results"][2]["slow_first_pass_ns"], 6 * 900_000);
    bench("remembers-six").exits(2).says("remembers-six may be caching").says("--allow-partial");
    assert_eq!(bench("warms-up").exits(0).json()["results"][2]["median_ns"], 6000);
    assert_eq!(bench("stalls").exits(0).json()["results"][2]["median_ns"], 6000);
}

#[test]
fn an_engine_whose_times_are_all_0_is_timed_by_the_round_trip() {
    let row = row(&sandbox(), "has-no-clock", "--samples 1");
    assert_eq!(row["timed_by"], "round trip");
    assert_ne!(row["median_ns"], 0);
}

#[test]
fn starting_is_no_preparation() {
    let time = row(&sandbox(), "starts-slowly", "--samples 1")["prepare_ns"].as_u64().unwrap();
    assert!(time < 2_000_000_000, "it sleeps for this long before it reads");
}

#[test]
fn a_missing_counter_is_not_0() {
    let check = |format| {
        sandbox().run(&format!("check pond.scen --engine terse {} --format {format}", external("terse")))
    };
    assert_eq!(check("json").json()["engines"][0]["expanded"], Value::Null);
    assert!(check("text").stdout.lines().nth(1).unwrap().ends_with(" -"));
}

#[test]
fn fewer_than_six_samples_give_no_interval() {
    for (samples, low) in [(5, Value::Null), (6, json!(6000))] {
        let row = row(&sandbox(), "right", &format!("--samples {samples}"));
        assert_eq!([&row["low_ns"], &row["median_ns"], &row["high_ns"]], [&low, &json!(6000), &low]);
    }
    let sandbox = sandbox();
    let bench = format!(
        "bench pond.scen --engine right {} --samples 2 --per-board --format csv --save a.json",
        external("right")
    );
    sandbox.run(&bench).exits(0).says(",1000,,,");
    sandbox.run("report a.json --out page.html").exits(0);
}

#[test]
fn the_caption_of_the_floor_allows_for_bae() {
    let ran = sandbox().run("bench pond.scen --engine astar,bae --must-expand --counts-only").exits(0);
    assert!(ran.stdout.replace('\n', " ").contains("as bae does, can go below the floor"), "{ran:?}");
    sandbox()
        .run("bench pond.scen --engine jps --must-expand --counts-only")
        .exits(2)
        .says("--must-expand figure");
}
