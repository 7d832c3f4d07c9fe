//! Engines that promise less than the optimum, and heuristics that promise less than consistency.

use std::sync::atomic::{AtomicU64, Ordering};

use gridrace::engines::{AStar, Greedy, OnSpace, WeightedAStar};
use gridrace::puzzles::crate_chucking::{CrateBoard, CrateChucking, CrateSpace};
use gridrace::{
    Answer, Cost, Engine, Guarantee, Heuristic, Observer, Outcome, Parameter, Puzzle, Registry, Run, Sink,
    Space, State,
};
use serde_json::{Value, json};

use crate::plugged_in;
use crate::sandbox::{Ran, Sandbox, list};

const BOARDS: &str = "--puzzle crate --family random --size 14 --count 40";

/// Greedy search that claims a bound of 1.1, and breaks it in the way that its parameter says.
struct Boastful {
    fault: &'static str,
    greedy: OnSpace<CrateChucking, Greedy>,
    astar: OnSpace<CrateChucking, AStar>,
}

impl Default for Boastful {
    fn default() -> Self {
        Self { fault: "bound", greedy: OnSpace::default(), astar: OnSpace::default() }
    }
}

impl Engine<CrateChucking> for Boastful {
    fn solve(
        &mut self,
        puzzle: &CrateChucking,
        board: &CrateBoard,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, <CrateChucking as Puzzle>::Move>>,
    ) -> Outcome {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let best = self.astar.solve(puzzle, board, &mut Run::default(), None)?;
        run.count("boards", 1);
        match (self.fault, best) {
            ("gives-up", Answer::Solved(20..)) => Ok(Answer::Unsolvable),
            ("understates", _) => self.greedy.solve(puzzle, board, run, moves).map(|_| best),
            ("when-timed", Answer::Solved(cost)) if !run.is_counting() => {
                Ok(Answer::Solved(cost + CALLS.fetch_add(1, Ordering::Relaxed)))
            }
            ("bound", _) => self.greedy.solve(puzzle, board, run, moves),
            _ => self.astar.solve(puzzle, board, run, moves),
        }
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let faults = &["bound", "gives-up", "understates", "when-timed", "none"];
        vec![Parameter::choice("fault", "", &mut self.fault, faults)]
    }

    fn guarantee(&self) -> Guarantee {
        if self.fault == "gives-up" { Guarantee::AnyPath } else { Guarantee::Within(1.1) }
    }
}

/// The space's own bound, times `weight`, at every third state, and 0 at the others.
struct Patchy {
    weight: usize,
    claim: &'static str,
}

impl Default for Patchy {
    fn default() -> Self {
        Self { weight: 1, claim: "admissible" }
    }
}

impl Heuristic<CrateChucking> for Patchy {
    fn load(&mut self, _: &CrateChucking, _: &CrateBoard) {}

    fn to_goal(&self, space: &CrateSpace, state: State) -> Cost {
        if (state / 5).is_multiple_of(3) { self.weight as Cost * space.to_goal(state) } else { 0 }
    }

    fn is_consistent(&self) -> bool {
        self.claim == "consistent"
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![
            Parameter::whole("w", "", &mut self.weight, 0..=9),
            Parameter::choice("claim", "", &mut self.claim, &["admissible", "consistent"]),
        ]
    }
}

#[test]
#[ignore = "it is the main function of a plugged-in program"]
fn main() {
    let registry = Registry::new()
        .engine::<CrateChucking, Boastful>("boastful", "")
        .search::<WeightedAStar>("my:wastar", "")
        .heuristic::<CrateChucking, Patchy>("patchy", "");
    plugged_in::main(|arguments| registry.run(arguments));
}

fn run(arguments: &str) -> Ran {
    plugged_in::run("guarantees::main", &Sandbox::new(), &format!("plugged {arguments}"))
}

fn row<'a>(rows: &'a Value, engine: &str) -> &'a Value {
    list(rows).iter().find(|row| row["engine"] == engine).unwrap()
}

#[test]
fn an_engine_that_breaks_its_guarantee_is_caught_even_alone() {
    let faults = [
        ("bound", "and its guarantee is within 1.1"),
        ("gives-up", "answers impossible, but the proof shows that a legal path gives"),
        ("understates", "but its path costs"),
    ];
    for (fault, words) in faults {
        let engine = format!("boastful:fault={fault}");
        for others in ["", ",greedy", ",astar,dijkstra"] {
            let found =
                run(&format!("check {BOARDS} --engine {engine}{others} --format json")).exits(1).json();
            let [finding] = list(&found["findings"]) else { panic!("{found}") };
            assert_eq!(finding["culprit"], *engine);
            assert!(finding["message"].as_str().unwrap().contains(words), "{finding}");
        }
    }
    run(&format!("bench {BOARDS} --engine boastful:fault=when-timed --samples 2"))
        .exits(1)
        .says("when timed");
    run(&format!("check {BOARDS} --engine boastful:fault=none")).exits(0);
}

#[test]
fn engines_that_are_not_optimal_are_no_witnesses() {
    // They agree with each other, and their budget is too small for the proof.
    let open = "--puzzle crate --family open --size 60 --count 3 --max-expanded 3000";
    Sandbox::new()
        .run(&format!("check {open} --engine greedy,wastar:w=1000"))
        .exits(2)
        .says("no answer could be proved");
    let checked = Sandbox::new().run(&format!("check {BOARDS} --engine astar,dijkstra,greedy --format json"));
    assert_eq!(checked.exits(0).json()["proved"], 40);
}

#[test]
fn without_a_proof_an_expected_answer_still_counts_and_an_unknown_optimum_is_told() {
    let sandbox = Sandbox::new();
    sandbox.write("open.in", sandbox.run("gen --puzzle crate --family open --size 60").exits(0).stdout);
    let run = |verb: &str| sandbox.run(&format!("{verb} open.in --engine wastar:w=2 --max-expanded 3000"));
    run("bench --samples 1").exits(2).says("The optimum of 1 board is not known");
    let optimal: u64 = sandbox.run("solve open.in").stdout.trim().parse().unwrap();
    let (too_low, too_high) = ((optimal / 3).to_string(), (3 * optimal).to_string());
    sandbox.write("open.ans", too_low);
    run("check").exits(1).says("wastar:w=2 answers").says("but the file gives");
    for wrong in [too_high, "impossible".to_owned()] {
        sandbox.write("open.ans", wrong);
        run("check").exits(1).says("the expected answer is").says("has a legal path");
    }
    sandbox.write("open.ans", optimal.to_string());
    run("check").exits(0).says("1 held to an expected answer");
    run("check --prove").exits(2).says("a proof or an audit did not finish");
    run("bench --counts-only").exits(0).says("1 held to the file's optimum");
    let own: f64 = run("solve").stdout.trim().parse().unwrap();
    let held = run("bench --counts-only --per-board --format json").json();
    assert_eq!([&held["results"][0]["cost"], &held["per_board"][0]["cost"]], [own; 2]);
    assert!((held["results"][0]["cost_ratio"].as_f64().unwrap() - own / optimal as f64).abs() < 1e-8);
    std::fs::remove_file(sandbox.path("open.ans")).unwrap();
    assert_eq!(
        run("bench --counts-only --allow-partial --format json").exits(0).json()["results"][0]["cost"],
        own
    );
}

#[test]
fn results_keep_the_counters_and_the_cost_ratios() {
    let engines = "--engine astar,wastar:w=3,greedy,boastful:fault=none";
    let results =
        run(&format!("bench {BOARDS} {engines} --per-board --samples 1 --format json")).exits(0).json();
    let rows = &results["results"];
    assert_eq!(
        (&row(rows, "astar")["cost_ratio"], &row(rows, "astar")["counters"]),
        (&json!(1.0), &Value::Null)
    );
    assert_eq!(row(rows, "boastful:fault=none")["counters"], json!({"boards": 40}));
    let weighted = row(rows, "wastar:w=3");
    assert_eq!((&weighted["guarantee"], &weighted["status"]), (&json!("within 3"), &json!("ok")));
    assert!(weighted["expanded"].as_u64() < row(rows, "astar")["expanded"].as_u64());

    let boards = list(&results["per_board"]).iter().filter(|row| row["engine"] == "wastar:w=3");
    let ratios: Vec<f64> = boards.filter_map(|row| row["cost_ratio"].as_f64()).collect();
    let (mean, worst) =
        (ratios.iter().sum::<f64>() / ratios.len() as f64, ratios.iter().copied().fold(0.0, f64::max));
    assert!(1.0 < mean && worst <= 3.0);
    assert!((weighted["cost_ratio"].as_f64().unwrap() - mean).abs() < 1e-9);
    assert_eq!(weighted["worst_cost_ratio"], worst);
}

#[test]
fn an_engine_that_is_not_optimal_is_marked_wherever_it_is_shown() {
    let sandbox = Sandbox::new();
    let sweep = "--puzzle crate --family open --size 10,20 --count 2 --per-board";
    let table = sandbox
        .run(&format!("bench {sweep} --engine astar,greedy --samples 6 --save r.json --format markdown"));
    let (tables, page) = (table.exits(0).stdout, sandbox.run("report r.json --out -").exits(0).stdout);
    assert!(tables.contains("greedy (any path)") && page.contains("greedy (any path)"));
    // Commands and warnings name engines as they are typed, and a chart may cut a long label short.
    let is_label = |element: &&str| {
        !element.starts_with("p>") && !element.starts_with("code>") && !element.contains('\u{2026}')
    };
    let drawn = page.split('<').filter(is_label);
    for line in tables.lines().filter(|line| line.starts_with('|')).chain(drawn) {
        assert_eq!(line.matches("greedy").count(), line.matches("greedy (any path)").count(), "{line}");
    }
    let board =
        sandbox.run("gen --puzzle crate --family random --size 30 --solvable --seed 2").exits(0).stdout;
    sandbox.feed("solve --engine greedy", &board).exits(0).says("greedy may not find the least cost");
    sandbox.feed("show --engine astar,greedy", &board).exits(0).says("greedy is not optimal");
    sandbox.run("evolve --puzzle crate --size 10 --maximize ratio:astar/greedy --steps 200").exits(0);
}

#[test]
fn the_list_keeps_other_guarantees_apart_from_the_optimal_engines() {
    let listing = run("list --puzzle crate --format json").exits(0).json();
    let named = |key: &str| {
        let engines = list(&listing["puzzles"][0][key]).iter();
        engines
            .map(|own| format!("{} {}", own["name"], own["guarantee"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    assert!(named("engines").iter().all(|line| line.ends_with(" optimal")));
    assert_eq!(
        named("suboptimal_engines"),
        ["wastar within 1.5", "greedy any path", "boastful within 1.1", "my:wastar within 1.5"]
    );
}

#[test]
fn an_admissible_heuristic_is_reopened_under_or_declined() {
    let engines =
        "--engine astar:patchy,mm:patchy,nbs:patchy,wastar:patchy,my:wastar:patchy:w=2:heuristic.w=1";
    run(&format!("check {BOARDS} {engines} --audit")).exits(0);
    run(&format!("check {BOARDS} --engine bae:patchy")).exits(2).says("it needs a consistent heuristic");
    let rows =
        run(&format!("bench {BOARDS} --engine astar,astar:patchy --must-expand --samples 1 --format json"))
            .json();
    let (own, patchy) = (row(&rows["results"], "astar"), row(&rows["results"], "astar:patchy"));
    assert!(own["reexpanded"] == 0 && patchy["reexpanded"].as_u64().unwrap() > 0);
    assert!(own["must_expand"].is_u64() && patchy["must_expand"].is_null());
}

#[test]
fn a_heuristic_that_claims_too_much_is_caught() {
    run(&format!("check {BOARDS} --engine astar:patchy:w=3")).exits(1).says("but the proof shows");
    run(&format!("check {BOARDS} --engine greedy:patchy:w=3 --audit")).exits(1).says("above the true cost");
    run(&format!("check {BOARDS} --engine nbs:patchy:claim=consistent --audit")).exits(1).says("falls from");
}
