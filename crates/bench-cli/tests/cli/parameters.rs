//! `NAME[:HEURISTIC][:KEY=VALUE]...`, and which engines run when none is named.

use itertools::Itertools;
use serde_json::Value;

use crate::sandbox::{GRIDRACE, Sandbox, list};

const BOARDS: &str = "--puzzle crate --family random --size 14 --count 10";

fn bench(arguments: &str) -> Vec<Value> {
    let results =
        Sandbox::new().run(&format!("bench {BOARDS} --samples 1 --format json {arguments}")).exits(0).json();
    list(&results["results"]).to_vec()
}

fn column(rows: &[Value], field: &str) -> String {
    rows.iter().map(|row| row[field].to_string().replace('"', "")).join(" ")
}

#[test]
fn each_name_is_a_row_of_its_own_as_it_was_typed() {
    let rows = bench("--engine astar,wastar:w=1,wastar:w=3.0,astar:zero,wastar:w=3:zero,dijkstra,astar");
    assert_eq!(column(&rows, "engine"), "astar wastar:w=1 wastar:w=3.0 astar:zero wastar:w=3:zero dijkstra");
    let expanded = rows.iter().map(|row| row["expanded"].as_u64().unwrap()).collect_vec();
    assert!(
        expanded[0].abs_diff(expanded[1]) < expanded[0] / 10
            && expanded[2] < expanded[1]
            && expanded[1] < expanded[4]
    );
    assert_eq!(rows[3]["necessary"], rows[5]["necessary"]);
    assert_eq!(column(&rows[1..3], "guarantee"), "optimal within 3");
}

#[test]
fn a_wrong_name_or_value_is_refused_with_the_choices() {
    let sandbox = Sandbox::new();
    sandbox.write("board.in", "2 3\nS..\nE..\n");
    let refusals = [
        ("wastr:w=2", "did you mean `wastar`?"),
        ("wastar:x=2", "choose from: w"),
        ("wastar:w=0.5", "give a number from 1 to 1000"),
        ("wastar:w=nan", "give a number from 1 to 1000"),
        ("wastar:w=2:w=3", "sets `w` twice"),
        ("bae:side=left", "give alternate or smaller"),
        ("astar:landmarks:count=1.5", "give a whole number from 1 to 256"),
        ("dijkstra:w=2", "has no parameters"),
        ("w=2", "give each its whole name"),
        ("nbs:landmark", "choose from: zero, landmarks"),
        ("dijkstra:zero", "choose from: astar, idastar, mm, nbs, bae, wastar, greedy"),
    ];
    for (engine, words) in refusals {
        for verb in ["check board.in", "bench board.in", "solve board.in", "show board.in", "list"] {
            sandbox.run(&format!("{verb} --engine {engine}")).exits(2).says(words);
        }
    }
}

#[test]
fn the_list_has_each_parameter_with_its_default_and_range() {
    let sandbox = Sandbox::new();
    sandbox
        .run("list")
        .exits(0)
        .says("wastar:w=1.5")
        .says("a number from 1 to 1000")
        .says("landmarks:count=");
    let listing = sandbox.run("list --puzzle crate --engine wastar:w=2 --format json").exits(0).json();
    assert_eq!(listing["puzzles"][0]["suboptimal_engines"][0]["guarantee"], "within 2");
}

#[test]
fn the_default_benchmark_leaves_the_papers_engines_to_all() {
    let usual = "dijkstra zero-one bucket astar bidirectional literal";
    assert_eq!(column(&bench(""), "engine"), format!("{usual} bitboard"));
    let all = format!("{usual} mm nbs bae wastar greedy bitboard");
    assert_eq!(column(&bench("--engine all,wastar:w=2,nbs"), "engine"), format!("{all} wastar:w=2"));
    let checked = Sandbox::new().run(&format!("check {BOARDS} --format json")).exits(0).json();
    assert_eq!(column(list(&checked["engines"]), "engine"), all);
}

#[test]
fn the_floor_follows_the_heuristic_and_is_found_only_on_request() {
    assert_eq!(column(&bench("--engine astar"), "must_expand"), "null");
    let rows = bench("--engine astar,nbs,dijkstra,mm:zero,bitboard --must-expand");
    let floors = rows.iter().map(|row| row["must_expand"].as_u64()).collect_vec();
    assert!(floors[0] == floors[1] && floors[1] < floors[2] && floors[2] == floors[3] && floors[4].is_none());
    assert!(rows[..4].iter().all(|row| row["must_expand"].as_u64() <= row["necessary"].as_u64()));
}

#[test]
fn shards_merge_into_the_counts_and_ratios_of_one_run() {
    let (sandbox, engines) = (Sandbox::new(), "--engine nbs,greedy,bitboard --must-expand");
    for shard in 1..=3 {
        sandbox
            .run(&format!("bench {BOARDS} {engines} --samples 1 --shard {shard}/3 --save {shard}.json"))
            .exits(0);
    }
    let merged = sandbox.run("merge 1.json 2.json 3.json --format json").exits(0).json();
    let whole = bench(engines);
    for field in ["guarantee", "necessary", "reexpanded", "must_expand", "cost_ratio", "worst_cost_ratio"] {
        assert_eq!(column(list(&merged["results"]), field), column(&whole, field), "{field}");
    }
}

#[test]
fn costlier_paths_or_a_weaker_guarantee_fail_a_comparison() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("bench {BOARDS} --samples 1 --engine wastar --save old.json")).exits(0);
    let compare = |field: &str, value: Value| {
        let mut new = sandbox.read_json("old.json");
        new["results"][0][field] = value;
        sandbox.write("new.json", new.to_string()).run("compare old.json new.json")
    };
    compare("guarantee", "within 2".into()).exits(1).says("was within 1.5 and is within 2");
    compare("cost_ratio", 1.4.into()).exits(1).says("and is 1.400");
    compare("guarantee", "optimal".into()).exits(0);
    compare("guarantee", "within 0.5".into()).exits(2).says("is not a guarantee");
}

#[cfg(unix)]
#[test]
fn builds_are_compared_under_each_engines_own_guarantee() {
    let compare = |engines: &str| {
        Sandbox::new().run(&format!("compare --builds {GRIDRACE} {GRIDRACE} {BOARDS} --samples 8 --noise-floor 1000 --engine {engines}"))
    };
    compare("greedy,wastar:zero:w=2,wastar:w=9").exits(0).says("wastar:w=9");
    compare("wastar:w=0").exits(2).says("give a number from 1 to 1000");
}
