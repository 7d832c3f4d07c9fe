//! What is left of an engine's fault after shrinking, and how to go on from there.
#![cfg(unix)]

use serde_json::Value;

use crate::external::{external, only_finding, sandbox};
use crate::sandbox::Sandbox;

fn text<'a>(finding: &'a Value, field: &str) -> &'a str {
    finding[field].as_str().unwrap()
}

fn with_large_map() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("gen --puzzle octile --family random --size 60 --out . --force").exits(0);
    sandbox
}

const LARGE: &str = "octile-random-60x60-1.map.scen";

#[test]
fn one_process_serves_all_the_tries() {
    let sandbox = with_large_map();
    let summary = sandbox
        .run(&format!("check {LARGE} --engine astar {} --format json", external("narrow")))
        .exits(1)
        .json();
    assert!(text(only_finding(&summary), "board").len() < 100, "{summary:#}");
    // The check, the tries, and the confirmation.
    assert_eq!(sandbox.read("processes").lines().count(), 3);
    assert!(sandbox.read("maps").lines().count() > 10);
}

#[test]
fn shrinking_says_when_time_ran_out_and_can_be_continued() {
    let sandbox = with_large_map();
    let shrink = format!("shrink {LARGE} {} --seconds 0.000001 --out first.map.scen", external("cuts"));
    let ran = sandbox.run(&shrink).exits(0).says("time ran out");
    assert!(sandbox.read("first.map").contains("height 60"));
    let command = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("continue:")).unwrap();
    assert!(!sandbox.shell(command).exits(0).stdout.contains("time ran out"));
    assert!(sandbox.read("shrunk-first.map").len() < 50);
    sandbox.run(&format!("check shrunk-first.map.scen --engine astar {}", external("cuts"))).exits(1);
    sandbox.run(&format!("shrink {LARGE} {}", external("right"))).exits(2).says("right does not fail");
}

#[test]
fn a_fault_that_needs_earlier_queries_keeps_the_fewest_and_its_own_map() {
    let sandbox = sandbox();
    std::fs::rename(sandbox.path("pond.map"), sandbox.path("other.map")).unwrap();
    let check =
        format!("check pond.scen --map other.map --engine astar {} --format json", external("keeps-marks"));
    let summary = sandbox.run(&check).exits(1).json();
    let finding = only_finding(&summary);
    let saved = sandbox.read(text(finding, "file"));
    let ends: Vec<_> =
        saved.lines().skip(1).map(|line| line.split('\t').skip(4).take(4).collect::<String>()).collect();
    assert_eq!(ends, ["0022", "0340"]);
    std::fs::remove_file(sandbox.path("other.map")).unwrap();
    sandbox.shell(text(finding, "command")).exits(1).says("only after 1 earlier board");
}
