//! Work on a map before its queries: done once, shared, held to budgets, and never hidden.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use gridrace::engines::{AStar, OnSpace};
use gridrace::puzzles::octile::{Octile, Query, Step};
use gridrace::{
    Cell, Engine, Observer, Outcome, Parameter, Preparation, Prepared, Puzzle, Registry, Run, Sink,
};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::plugged_in;
use crate::sandbox::{Ran, Sandbox, list};

/// A* that says when it prepares, and insists on the table of the right map.
struct Tabled {
    how: &'static str,
    map: Option<Arc<u64>>,
    astar: OnSpace<Octile, AStar>,
}

impl Default for Tabled {
    fn default() -> Self {
        Self { how: "parallel", map: None, astar: OnSpace::default() }
    }
}

impl Engine<Octile> for Tabled {
    fn solve(
        &mut self,
        puzzle: &Octile,
        query: &Query,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        assert_eq!(self.map.as_deref().copied(), puzzle.map_key(query));
        self.astar.solve(puzzle, query, run, moves)
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::choice("how", "", &mut self.how, &["parallel", "endless", "panics"])]
    }

    fn prepare(&mut self, puzzle: &Octile, map: &Query, run: &mut Run<impl Observer>) -> Preparation {
        eprintln!("preparing from {:?}", [map.start(), map.goal()] == [Cell::new(0, 0); 2]);
        assert!(self.how != "panics", "no table today");
        if self.how == "endless" {
            loop {
                run.expand_many(1)?;
            }
        }
        (0..16).into_par_iter().for_each(|_| std::thread::sleep(Duration::from_millis(2)));
        Ok(Some(Prepared::new(puzzle.map_key(map).unwrap(), 1000)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.map = Some(prepared.table());
    }
}

/// Remembers that it has seen a query, and is slow only if it has not.
struct Remembers {
    place: &'static str,
    seen: HashSet<(Cell, Cell)>,
    astar: OnSpace<Octile, AStar>,
}

impl Default for Remembers {
    fn default() -> Self {
        Self { place: "instance", seen: HashSet::new(), astar: OnSpace::default() }
    }
}

/// A* that tells its run nothing.
#[derive(Default)]
struct Silent(OnSpace<Octile, AStar>);

impl Engine<Octile> for Silent {
    fn solve(
        &mut self,
        puzzle: &Octile,
        query: &Query,
        _: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        self.0.solve(puzzle, query, &mut Run::default(), moves)
    }
}

impl Engine<Octile> for Remembers {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::choice("where", "", &mut self.place, &["instance", "static"])]
    }

    fn solve(
        &mut self,
        puzzle: &Octile,
        query: &Query,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        static SEEN: LazyLock<Mutex<HashSet<(Cell, Cell)>>> = LazyLock::new(Mutex::default);
        let ends = (query.start(), query.goal());
        let is_new =
            if self.place == "static" { SEEN.lock().unwrap().insert(ends) } else { self.seen.insert(ends) };
        if is_new {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.astar.solve(puzzle, query, run, moves)
    }
}

#[test]
#[ignore = "it is the main function of a plugged-in program"]
fn main() {
    let registry = Registry::new()
        .engine::<Octile, Tabled>("tabled", "")
        .engine::<Octile, Remembers>("remembers", "")
        .engine::<Octile, Silent>("silent", "");
    plugged_in::main(|arguments| registry.run(arguments));
}

/// `two.scen`, whose 40 queries go back and forth between two maps with a wall across the middle.
fn two_maps() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, wall) in [("left.map", ".@@@@@@@@@@@@@@@@@@@@@@@"), ("right.map", "@@@@@@@@@@@@@@@@@@@@@@@.")]
    {
        let half = format!("{}\n", ".".repeat(24)).repeat(10);
        sandbox.write(name, format!("type octile\nheight 21\nwidth 24\nmap\n{half}{wall}\n{half}"));
    }
    let query = |n: usize| {
        format!("{}\t{}.map\t24\t21\t{}\t1\t12\t19\t0\n", n / 10, ["left", "right"][n % 2], n / 2 + 1)
    };
    sandbox.write("two.scen", "version 1\n".to_owned() + &(0..40).map(query).collect::<String>());
    sandbox.write("stdin", sandbox.read("two.scen"));
    sandbox
}

fn run(arguments: &str) -> Ran {
    plugged_in::run("preparation::main", &two_maps(), &format!("plugged {arguments}"))
}

#[test]
fn each_map_is_prepared_once_and_from_no_query() {
    let verbs = [
        "check two.scen --audit",
        "bench two.scen --per-board --samples 2",
        "solve two.scen two.scen --moves",
        "time --puzzle octile --passes 3",
    ];
    for verb in verbs {
        for threads in [1, 4] {
            let said = run(&format!("{verb} --engine tabled --threads {threads}")).exits(0).stderr;
            assert_eq!(
                (said.matches("preparing").count(), said.matches("from true").count()),
                (2, 2),
                "{verb}"
            );
        }
    }
}

#[test]
fn preparation_is_reported_apart_from_the_queries() {
    let engines = "--engine tabled,astar,astar:landmarks:count=2";
    let results =
        run(&format!("bench two.scen {engines} --per-board --samples 2 --format json")).exits(0).json();
    let [tabled, astar, landmarks] = list(&results["results"]) else { panic!() };
    assert!(tabled["prepare_ns"].as_u64().unwrap() >= 4_000_000);
    assert_eq!((&tabled["prepared_bytes"], &tabled["break_even_against"]), (&json!(2000), &json!("astar")));
    assert_eq!((&astar["prepare_ns"], &astar["prepared_bytes"]), (&Value::Null, &Value::Null));
    assert_eq!(landmarks["prepared_bytes"], 2 * 24 * 21 * 2 * 8);
    assert!(landmarks["expanded"].as_u64().unwrap() < astar["expanded"].as_u64().unwrap() / 2);
    assert_eq!(list(&results["per_board"]).last().unwrap()["bucket"], 3);
    run("bench two.scen --engine tabled --samples 1").exits(0).says("Preparation: octile").says("2.00 kB");
}

#[test]
fn a_preparation_that_fails_is_not_tried_for_each_query() {
    for budget in ["--timeout 0.2", "--max-expanded 5000"] {
        let ran = run(&format!("check two.scen --engine tabled:how=endless,astar {budget}")).exits(2);
        assert_eq!(ran.says("ran out of budget while it prepared").stderr.matches("preparing").count(), 2);
    }
    let ran = run("check two.scen --engine tabled:how=panics").exits(1).says("no table today");
    // The third map is the one that the finding shrinks to.
    assert_eq!(ran.stderr.matches("preparing").count(), 3);
}

#[test]
fn auto_does_without_a_preparation_that_runs_out_of_budget() {
    let sandbox = two_maps();
    sandbox.write("near.scen", "version 1\n".to_owned() + &"0\tleft.map\t24\t21\t1\t1\t2\t1\t1\n".repeat(5));
    sandbox.run("check near.scen --engine subgoals --max-expanded 3").exits(2).says("while it prepared");
    sandbox.run("check near.scen --engine auto --max-expanded 3").exits(0);
}

#[test]
fn landmarks_decline_a_puzzle_whose_boards_share_no_map() {
    let ran = Sandbox::new().run("check --puzzle sliding --size 6 --count 2 --engine astar:landmarks");
    ran.exits(2).says("whose boards share a map");
}

#[test]
fn an_engine_that_remembers_queries_is_not_ranked() {
    for engine in ["remembers", "remembers:where=static"] {
        let ran = run(&format!("bench two.scen --engine {engine} --samples 6 --format json")).exits(2);
        let row = &ran.says(&format!("{engine} may be caching")).json()["results"][0];
        assert_eq!(json!([row["status"], row["is_caching"], row["median_ns"]]), json!(["ok", true, null]));
    }
}

#[test]
fn a_plug_in_that_counts_nothing_has_no_count() {
    let summary = run("check two.scen --engine silent,astar --format json").exits(0).json();
    assert!(summary["engines"][0]["expanded"].is_null() && summary["engines"][1]["expanded"].is_u64());
    let results = run("bench two.scen --engine silent --counts-only --format json").exits(0).json();
    assert_eq!(results["results"][0]["expanded"], Value::Null);
}

#[test]
fn a_diagonal_of_one_and_a_half_is_a_rule_variant() {
    let sandbox = two_maps();
    let first = |flags: &str| {
        sandbox.run(&format!("solve two.scen {flags}")).exits(0).stdout.lines().next().unwrap().to_owned()
    };
    assert_eq!(
        [first(""), first("--diagonal 1.5"), first("--diagonal 1")],
        ["25.72792206", "26.50000000", "22.00000000"]
    );
    sandbox.run("check two.scen --diagonal 1.5 --audit").exits(0).says("octile diagonal=1.5");
    sandbox.run("solve two.scen --diagonal 2.5").exits(2).says("give a decimal from 1 to 2");
}
