use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list};

/// With two boards a workload, each of three shards lacks some workloads.
const BENCH: &str =
    "bench --family open,maze --size 9,14 --count 2 --engine astar,bitboard --per-board --samples 6";

fn three_shards() -> Sandbox {
    let sandbox = Sandbox::new();
    for shard in 1..=3 {
        sandbox.run(&format!("{BENCH} --shard {shard}/3 --save {shard}.json")).exits(0);
    }
    sandbox
}

/// All but the times and the memory.
fn exact(results: &Value) -> Value {
    let mut rows = [list(&results["results"]), list(&results["per_board"])].concat();
    for row in &mut rows {
        row.as_object_mut().unwrap().retain(|field, _| !field.ends_with("_ns") && field != "memory_bytes");
    }
    json!([results["partial"], results["shard"], results["workloads"], rows])
}

#[test]
fn merged_shards_have_the_answers_counters_and_hashes_of_one_run() {
    let sandbox = three_shards();
    let whole = sandbox.run(&format!("{BENCH} --format json")).exits(0).json();
    let merged = sandbox.run("merge 3.json 1.json 2.json --format json").exits(0).json();
    assert_eq!(exact(&merged), exact(&whole));

    let row = &merged["results"][0];
    let shards = ["1.json", "2.json", "3.json"].map(|name| sandbox.read_json(name));
    let parts = shards.iter().flat_map(|shard| list(&shard["results"]));
    let own =
        parts.filter(|part| ["puzzle", "workload", "engine"].iter().all(|&name| part[name] == row[name]));
    assert_eq!(row["samples_ns"][4], own.map(|part| part["samples_ns"][4].as_u64().unwrap()).sum::<u64>());
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_named() {
    let sandbox = three_shards();
    sandbox.run("merge 1.json 3.json --save most.json").exits(2).says("shard 2/3 is missing");
    sandbox.run("merge 1.json 3.json --allow-partial").exits(0).says("Not covered: shard 2/3 is missing");
    assert_eq!(sandbox.read_json("most.json")["partial"], true);
    sandbox.run("merge 1.json 2.json 3.json 2.json").exits(2).says("shard 2/3 is repeated");
    for (flags, complaint) in [
        ("--shard 2/3 --seed 9", "different experiments"),
        ("--shard 2/4", "the same N"),
        ("", "is not a shard"),
    ] {
        sandbox.run(&format!("{BENCH} {flags} --save other.json")).exits(0);
        sandbox.run("merge 1.json other.json 3.json").exits(2).says(complaint);
    }
}

#[test]
fn times_from_unlike_machines_are_not_pooled() {
    let sandbox = three_shards();
    let alike = sandbox.run("merge 1.json 2.json 3.json --format json").exits(0).json();
    let mut moved = sandbox.read_json("2.json");
    moved["machine"]["cpu"] = json!("Abacus");
    sandbox.write("2.json", moved.to_string());
    let merged = sandbox.run("merge 1.json 2.json 3.json --format json").exits(0).says("2/3: Abacus").json();
    assert_eq!(merged["machine"]["cpu"], "various");
    assert_eq!(merged["results"][0]["expanded"], alike["results"][0]["expanded"]);
    assert!(
        list(&merged["results"])
            .iter()
            .chain(list(&merged["per_board"]))
            .all(|row| row["median_ns"].is_null())
    );
}

#[test]
fn merging_in_two_steps_is_complete_unless_a_shard_was_cut_short() {
    let sandbox = three_shards();
    let in_two_steps = || {
        sandbox.run("merge 1.json 2.json --save most.json").exits(2);
        sandbox.run("merge most.json 3.json --format json")
    };
    let at_once = sandbox.run("merge 1.json 2.json 3.json --format json").json();
    assert_eq!(in_two_steps().exits(0).json(), at_once);
    let mut cut_short = sandbox.read_json("2.json");
    cut_short["partial"] = json!(true);
    sandbox.write("2.json", cut_short.to_string());
    let mut merged = in_two_steps().exits(2).says("shard 2/3 is partial").json();
    assert_eq!(merged["partial"], true);
    // The first release did not record which shard it was.
    merged["merged_from"][1].as_object_mut().unwrap().remove("partial");
    sandbox.feed("merge -", merged.to_string()).exits(2).says("is partial");
}

#[test]
fn shards_of_a_file_that_changed_in_between_are_refused() {
    let boards = "2 3\nS..\nE..\n".repeat(3);
    for changed in [boards.replacen("E..", "E.B", 1), boards.clone() + "1 2\nSE\n", boards[..24].to_owned()] {
        let sandbox = Sandbox::new();
        for (shard, text) in [(1, &boards), (2, &changed)] {
            sandbox
                .write("a.in", text)
                .run(&format!("bench a.in --samples 1 --shard {shard}/2 --save {shard}.json"))
                .exits(0);
        }
        sandbox.run("merge 1.json 2.json").exits(2).says("a.in changed between");
    }
}

#[test]
fn each_map_is_prepared_once_in_the_merged_figures() {
    let sandbox = Sandbox::new();
    // Every `rooms` board has its own map, and eight of `same-map` share one.
    let bench =
        "bench --puzzle octile --family rooms,same-map --size 20 --count 12 --engine subgoals --samples 1";
    (1..=3).for_each(|shard| {
        _ = sandbox.run(&format!("{bench} --shard {shard}/3 --save {shard}.json")).exits(0)
    });
    let whole = sandbox.run(&format!("{bench} --format json")).exits(0).json();
    sandbox.run("merge 1.json 2.json --allow-partial --save most.json").exits(0);
    let merged = sandbox.run("merge most.json 3.json --format json").exits(0).json();
    assert_eq!(exact(&merged), exact(&whole));
    let time = |results: &Value| results["results"][0]["prepare_ns"].as_u64().unwrap();
    assert_eq!(
        time(&merged),
        (1..=3).map(|shard| time(&sandbox.read_json(&format!("{shard}.json")))).sum::<u64>()
    );
}

#[test]
fn shards_of_a_file_fit_together_however_its_path_is_typed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "set/a.in",
        (2..9).map(|width| format!("1 {width}\nS{}E\n", ".".repeat(width - 2))).collect::<String>(),
    );
    for (shard, path) in [(1, "set/a.in"), (2, "./set/a.in"), (3, "set/../set/a.in")] {
        sandbox
            .run(&format!("bench {path} --counts-only --per-board --shard {shard}/3 --save {shard}.json"))
            .exits(0);
    }
    let whole = sandbox.run("bench set/a.in --counts-only --per-board --format json").json();
    assert_eq!(
        exact(&sandbox.run("merge 1.json 2.json 3.json --format json").exits(0).json()),
        exact(&whole)
    );
}
