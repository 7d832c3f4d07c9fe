//! The tables of means that `report` prints. `scripts/compile-tables` checks that LaTeX takes them.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Three maps of one row, in two folders. `dijkstra` expands as many states as a query is long.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for (folder, map, lengths) in [("dao", "a", &[2, 4, 6][..]), ("dao", "b", &[8]), ("maze_s", "c", &[1, 2])]
    {
        let lines: String = lengths.iter().map(|x| format!("{x} {map}.map 9 1 0 0 {x} 0 {x}\n")).collect();
        let path = format!("sets/{folder}/{map}.map");
        sandbox.write(&path, "type octile\nheight 1\nwidth 9\nmap\n.........\n");
        sandbox.write(&format!("{path}.scen"), format!("version 1\n{lines}"));
    }
    sandbox
}

/// Saves a race as `file`, after `edit` has changed each row.
fn race(sandbox: &Sandbox, file: &str, flags: &str, edit: impl Fn(&mut Value)) {
    let mut results = sandbox.run(&format!("bench {flags} --format json")).exits(0).json();
    results["results"].as_array_mut().unwrap().iter_mut().for_each(edit);
    sandbox.write(file, results.to_string());
}

/// The name, the queries and the engines' cells of each line.
fn cells(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let csv = sandbox.run(&format!("report {arguments} --format csv")).exits(0).stdout;
    let kept = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        [&cells[1..3], &cells[5..]].concat().join(" ")
    };
    csv.lines().map(kept).collect()
}

#[test]
fn a_mean_is_over_the_queries_of_a_folder_or_a_map() {
    let sandbox = sandbox();
    race(&sandbox, "a.json", "sets --engine dijkstra --counts-only", |_| ());
    assert_eq!(cells(&sandbox, "a.json"), ["name queries dijkstra", "dao 4 5", "maze_s 2 1.5"]);
    assert_eq!(cells(&sandbox, "a.json --by map")[1..], ["dao/a 3 4", "dao/b 1 8", "maze_s/c 2 1.5"]);
    sandbox.run("report a.json --metric time").exits(2).says("these results have no `time`");
    sandbox.run("report a.json --metric expandd").exits(2).says("did you mean `expanded`");
}

#[test]
fn the_best_is_marked_in_every_format() {
    let sandbox = sandbox();
    race(&sandbox, "a.json", "sets --engine dijkstra,astar --samples 1", |row| {
        let each = if row["engine"] == "astar" { 2000 } else { 3000 };
        let total = row["boards"].as_u64().unwrap() * each;
        ["low_ns", "median_ns", "high_ns"].iter().for_each(|&field| row[field] = json!(total));
    });
    let report = |format: &str| sandbox.run(&format!("report a.json --format {format}")).exits(0);
    report("text").says("3.00 µs  [2.00 µs]");
    report("markdown").says("| dao | 4 | 3.00 µs | **2.00 µs** |");
    report("latex").says("maze\\_s & 2 & 3.00").says("\\textbf{2.00");
}

#[test]
fn an_engine_that_missed_a_workload_has_no_mean_in_its_row() {
    let sandbox = sandbox();
    race(&sandbox, "a.json", "sets --engine dijkstra,astar --counts-only", |row| {
        if row["engine"] == "astar" && row["boards"] == 1 {
            row["status"] = json!("declined");
        }
    });
    assert_eq!(cells(&sandbox, "a.json")[1..], ["dao 4 5 declined", "maze_s 2 1.5 1.5"]);
    sandbox.run("report a.json").exits(0).says("declined 1/2");
}

#[test]
fn files_join_only_on_the_same_boards() {
    let sandbox = sandbox();
    race(&sandbox, "a.json", "sets/dao --engine dijkstra --counts-only", |_| ());
    race(&sandbox, "b.json", "./sets/dao --engine astar --counts-only", |_| ());
    assert_eq!(cells(&sandbox, "a.json b.json"), ["name queries dijkstra astar", "a 3 4 4", "b 1 8 8"]);
    sandbox.write("sets/dao/b.map.scen", "version 1\n0 b.map 9 1 0 0 3 0 3\n");
    race(&sandbox, "c.json", "sets/dao --engine astar --counts-only", |_| ());
    assert_eq!(cells(&sandbox, "a.json c.json")[1..], ["a 3 4 4", "b (a.json) 1 8 ", "b (c.json) 1  3"]);
}

#[test]
fn charts_of_single_queries_appear_where_the_results_have_the_data() {
    let sandbox = sandbox();
    let headings =
        ["Each query", "Engine against engine", "Cost against speed-up", "Query time against preparation"];
    let shown = |flags: &str| {
        race(&sandbox, "a.json", &format!("sets {flags}"), |_| ());
        let page = sandbox.run("report a.json --out -").exits(0).stdout;
        assert!(!page.contains("NaN"));
        headings.map(|heading| page.contains(&format!(">{heading}<")))
    };
    assert_eq!(shown("--engine astar,wastar:w=2,subgoals --per-board --samples 1"), [true; 4]);
    assert_eq!(shown("--engine astar,nbs --per-board --counts-only"), [true, true, false, false]);
    assert_eq!(shown("--engine astar,nbs --samples 1"), [false; 4]);
}

#[test]
fn a_repeated_map_does_not_split_an_engines_column() {
    let sandbox = sandbox();
    race(&sandbox, "a.json", "sets/dao --engine astar --counts-only", |_| ());
    race(&sandbox, "b.json", "./sets/dao/b.map.scen sets/maze_s --engine astar --counts-only", |_| ());
    assert_eq!(cells(&sandbox, "a.json b.json"), ["name queries astar", "dao 4 5", "maze_s 2 1.5"]);
    sandbox.run("report a.json b.json").exits(0).says("b.json repeats 1 workload");
    // A run of the same workloads, or one that counts differently, is another run.
    race(&sandbox, "c.json", "sets/dao/b.map.scen --engine astar --counts-only", |row| {
        row["expanded"] = json!(1)
    });
    for other in ["a.json", "c.json"] {
        assert_eq!(cells(&sandbox, &format!("a.json {other}"))[0], "name queries astar #1 astar #2");
    }
}

#[test]
fn the_same_boards_count_once_under_any_path() {
    let sandbox = sandbox();
    sandbox.write("sets/dao/copy.scen", sandbox.read("sets/dao/b.map.scen"));
    race(&sandbox, "a.json", "sets/dao ./sets/dao/a.map.scen --engine astar --counts-only", |_| ());
    assert_eq!(cells(&sandbox, "a.json --by folder")[1..], ["dao 4 5"]);
    sandbox.run("check sets/dao/a.map.scen ./sets/dao/a.map.scen").exits(0).says("Checked 3 boards");
}
