//! A `.map` file with no scenario.

use std::collections::HashSet;

use serde_json::json;

use crate::sandbox::{GRIDRACE, Sandbox};

const MAP: &str = "type octile\nheight 4\nwidth 7\nmap\n...@...\n.@.@.@.\n..@....\n.....@.\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("maps/yard.map", MAP);
    sandbox
}

#[test]
fn it_stands_for_seeded_queries_in_every_verb() {
    let sandbox = sandbox();
    sandbox.run("check maps").exits(0).says("Checked 100 boards");
    sandbox.feed("check - --count 7 --seed 3 --prove", MAP).exits(0).says("Checked 7 boards, 7 proved");
    let results =
        sandbox.run("bench maps/yard.map --count 30 --seed 2 --counts-only --format json").exits(0).json();
    assert_eq!(
        json!([results["workloads"][0]["boards"], results["workloads"][0]["map"]]),
        json!([30, "yard"])
    );
    let compared = sandbox.run(&format!(
        "compare maps/yard.map --count 5 --builds {GRIDRACE} {GRIDRACE} --engine astar --samples 2"
    ));
    compared.says("maps/yard.map");
    let answers = |seed| sandbox.run(&format!("solve maps/yard.map --seed {seed}")).exits(0).stdout;
    assert!(answers(1) == answers(1) && answers(1) != answers(2) && answers(1).lines().count() == 100);
}

#[test]
fn one_query_is_given_by_its_ends() {
    let sandbox = sandbox();
    assert_eq!(
        sandbox.run("solve maps/yard.map --from 0,0 --to 2,1 --moves").exits(0).stdout,
        "3.00000000 R R D\n"
    );
    sandbox.run("show maps/yard.map --from 0,0 --to 2,1").exits(0).says("cost 3.00000000 in 3 moves");
    sandbox.run("solve maps/yard.map --from 0,0 --to 1,1").exits(0).says("unreachable").says("blocked cell");
}

#[test]
fn its_scenario_is_in_buckets_and_has_the_awkward_queries() {
    let sandbox = sandbox();
    sandbox.run("gen maps/yard.map --count 40 --out set").exits(0);
    assert_eq!(sandbox.read("set/yard.map"), MAP);
    let text = sandbox.read("set/yard.map.scen");
    let rows: Vec<Vec<&str>> = text.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let length = |row: &Vec<&str>| row[8].parse::<f64>().unwrap();
    assert!(
        rows.is_sorted_by_key(length)
            && rows.iter().all(|row| row[0] == (length(row) as u64 / 4).to_string())
    );
    let ends: HashSet<_> = rows.iter().map(|row| (row[4..6].join(","), row[6..8].join(","))).collect();
    let has = |one: &str, other: &str| {
        [(one, other), (other, one)].iter().any(|own| ends.contains(&(own.0.into(), own.1.into())))
    };
    assert!(ends.len() < rows.len() && ends.iter().any(|(start, goal)| start == goal), "{text}");
    assert!(has("0,0", "6,3") || has("6,0", "0,3"), "{text}");
    assert!(has("2,1", "1,2") || has("2,1", "3,2"), "{text}");
    sandbox.run("check set").exits(0).says("40 held to an expected answer");
    let lettered = MAP.replacen('@', "T", 1).replacen('.', "E", 1).replace('\n', "\r\n");
    sandbox.write("own.map", &lettered).run("gen own.map --out own").exits(0);
    assert_eq!(sandbox.read("own/own.map"), lettered);
    let printed = sandbox.run("gen maps/yard.map --count 40").exits(0).stdout;
    sandbox.feed("check -", printed).exits(0).says("40 held to an expected answer");
}

#[test]
fn a_mistake_is_named() {
    let sandbox = sandbox();
    sandbox.write("walls.map", "type octile\nheight 1\nwidth 2\nmap\n@@\n").write("crate.in", "1 2\nSE\n");
    for (command, message) in [
        ("check walls.map", "no passable cell"),
        ("solve maps/yard.map --from 7,0 --to 0,0", "x runs from 0 to 6, and y from 0 to 3"),
        ("solve maps/yard.map --from 1 --to 0,0", "a column and a row"),
        ("solve maps/yard.map --from 0,0", "--to"),
        ("solve crate.in --from 0,0 --to 1,0", "--from has no effect"),
        ("show crate.in --seed 2", "--seed has no effect"),
        ("check crate.in --count 5", "--count has no effect"),
        ("check maps/yard.map --map walls.map", "is a map itself"),
        ("check maps/yard.map --buckets 1", "has no buckets"),
        ("gen crate.in", "is not a `.map` file"),
    ] {
        sandbox.run(command).exits(2).says(message);
    }
}
