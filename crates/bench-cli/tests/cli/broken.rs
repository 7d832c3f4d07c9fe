//! Engines, a heuristic and a puzzle that are wrong on purpose, and a command line that has them.

use std::io::{self, Write};
use std::ops::ControlFlow;

use gridrace::engines::Dijkstra;
use gridrace::generators::{crate_enumeration, crate_families};
use gridrace::puzzles::crate_chucking::{CrateBoard, CrateChucking, CratePosition, CrateSpace};
use gridrace::text::{Boards, Input};
use gridrace::*;

use crate::plugged_in;
use crate::sandbox::{Ran, Sandbox, list};

pub(crate) const WRONG_COST: u8 = 0;
const WRONG_PATH: u8 = 1;
const PANICS: u8 = 2;
const GIVES_UP: u8 = 3;
const WRONG_WITHOUT_A_PATH: u8 = 4;
const WEARS_OUT: u8 = 5;

#[derive(Default)]
pub(crate) struct Broken<const FAULT: u8> {
    inner: Dijkstra,
    boards: u64,
}

impl<const FAULT: u8> Search for Broken<FAULT> {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        mut path: Option<&mut Vec<State>>,
    ) -> Outcome {
        self.boards += 1;
        let answer = self.inner.search(space, run, path.as_deref_mut())?;
        let Answer::Solved(cost @ 10..) = answer else { return Ok(answer) };
        Ok(match (FAULT, path) {
            (WRONG_COST, _) | (WRONG_WITHOUT_A_PATH, None) => Answer::Solved(cost + 2),
            (WEARS_OUT, _) if self.boards > 1 => Answer::Solved(cost + 2),
            (WRONG_PATH, Some(path)) => path.pop().map_or(answer, |_| answer),
            (PANICS, _) => panic!("the cost is {cost}"),
            (GIVES_UP, _) => Answer::Unsolvable,
            _ => answer,
        })
    }
}

/// Calls every board unsolvable without a look.
#[derive(Default)]
struct Quits;

impl Search for Quits {
    fn search(
        &mut self,
        _: &mut impl Space,
        _: &mut Run<impl Observer>,
        _: Option<&mut Vec<State>>,
    ) -> Outcome {
        Ok(Answer::Unsolvable)
    }
}

#[derive(Default)]
struct Overestimate;

impl Heuristic<CrateChucking> for Overestimate {
    fn load(&mut self, _: &CrateChucking, _: &CrateBoard) {}

    fn to_goal(&self, space: &CrateSpace, state: State) -> Cost {
        2 * space.to_goal(state)
    }
}

/// The literal rules allow repeats and the space does not. It has no predecessors and no bounds either.
#[derive(Clone, Default)]
pub(crate) struct Mismatched {
    panics_on_loading: bool,
}

#[derive(Default)]
pub(crate) struct Bare(CrateSpace);

impl Space for Bare {
    fn shape(&self) -> Shape {
        Shape::new(self.0.shape().states(), 1..=3)
    }

    fn start(&self) -> State {
        self.0.start()
    }

    fn is_goal(&self, state: State) -> bool {
        self.0.is_goal(state)
    }

    fn successors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        let mut edges = Vec::new();
        self.0.successors(state, |_, next, cost| edges.push((next, cost)));
        edges.into_iter().for_each(|(next, cost)| visit(self, next, cost));
    }
}

impl Puzzle for Mismatched {
    type Board = CrateBoard;
    type Position = CratePosition;
    type Move = Direction;
    type Space = Bare;

    fn read(&self, input: Input) -> Boards<CrateBoard> {
        text::read_grids(input)
    }

    fn write(&self, board: &CrateBoard, out: &mut dyn Write) -> io::Result<()> {
        text::write_grid(board, out)
    }

    fn size(&self, board: &CrateBoard) -> Size {
        board.walls().size()
    }

    fn format_answer(&self, answer: Answer) -> String {
        CrateChucking::default().format_answer(answer)
    }

    fn start(&self, board: &CrateBoard) -> CratePosition {
        CrateChucking::default().start(board)
    }

    fn moves(&self, _: &CrateBoard, _: &CratePosition, visit: impl FnMut(Direction)) {
        Direction::ALL.into_iter().for_each(visit);
    }

    fn apply(
        &self,
        board: &CrateBoard,
        position: &mut CratePosition,
        step: Direction,
    ) -> Result<Cost, &'static str> {
        CrateChucking::default().with_repeat(true).apply(board, position, step)
    }

    fn is_solved(&self, board: &CrateBoard, position: &CratePosition) -> bool {
        CrateChucking::default().is_solved(board, position)
    }

    fn load(&self, board: &CrateBoard, space: &mut Bare) {
        assert!(!self.panics_on_loading, "no space");
        CrateChucking::default().load(board, &mut space.0);
    }

    fn spell(&self, space: &mut Bare, path: &[State], moves: Sink<'_, Direction>) -> ControlFlow<()> {
        CrateChucking::default().spell(&mut space.0, path, moves)
    }
}

type OnCrate<const FAULT: u8> = engines::OnSpace<CrateChucking, Broken<FAULT>>;

fn registry() -> Registry<impl PuzzleList, impl SearchList> {
    let mismatched = PuzzleEntry::new("mismatched", "", Mismatched::default())
        .flag(Flag::switch("no-space", "", |_| Mismatched { panics_on_loading: true }))
        .grid()
        .families(crate_families())
        .enumeration(crate_enumeration());
    Registry::new()
        .search::<Broken<WRONG_COST>>("wrong-cost", "")
        .puzzle(mismatched)
        .engine::<CrateChucking, OnCrate<WRONG_COST>>("accomplice", "")
        .engine::<CrateChucking, OnCrate<WRONG_PATH>>("wrong-path", "")
        .engine::<CrateChucking, OnCrate<PANICS>>("panics", "")
        .engine::<CrateChucking, OnCrate<GIVES_UP>>("gives-up", "")
        .engine::<CrateChucking, OnCrate<WRONG_WITHOUT_A_PATH>>("wrong-when-timed", "")
        .engine::<CrateChucking, OnCrate<WEARS_OUT>>("wears-out", "")
        .engine::<CrateChucking, engines::OnSpace<CrateChucking, Quits>>("quits", "")
        .heuristic::<CrateChucking, Overestimate>("double", "")
}

#[test]
#[ignore = "an entry point for other tests"]
fn plugged_in_main() {
    plugged_in::main(|arguments| registry().run(arguments));
}

fn run(sandbox: &Sandbox, arguments: &str) -> Ran {
    plugged_in::run("broken::plugged_in_main", sandbox, &format!("broken {arguments}"))
}

const BOARDS: &str = "--puzzle crate --family random --size 20 --count 20";

fn line_after<'a>(ran: &'a Ran, label: &str) -> &'a str {
    ran.stdout.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap().trim()
}

#[test]
fn each_fault_is_named_shrunk_saved_and_reproduced() {
    let faults = [
        ("wrong-cost", "but the proof shows that a legal path gives"),
        ("wrong-path", "ends short of the goal"),
        ("panics", "the cost is"),
        ("gives-up", "gives-up answers impossible, but the proof"),
    ];
    for (engine, how) in faults {
        let sandbox = Sandbox::new();
        let ran = run(&sandbox, &format!("check {BOARDS} --engine astar,{engine}"))
            .exits(1)
            .says(how)
            .says("1 finding");
        let saved = sandbox.read(line_after(&ran, "saved:"));
        assert!(saved.lines().skip(1).map(str::len).sum::<usize>() <= 20, "{engine}\n{saved}");
        assert!(sandbox.read(line_after(&ran, "unshrunk:")).starts_with("20 20\n"));
        run(&sandbox, line_after(&ran, "reproduce: broken")).exits(1).says(how);
    }
}

#[test]
fn a_majority_is_overruled_by_the_proof() {
    let ran = run(&Sandbox::new(), &format!("check {BOARDS} --engine wrong-cost,accomplice,bucket")).exits(1);
    assert!(!ran.says("): wrong-cost answers").says("): accomplice answers").stdout.contains("): bucket"));
}

#[test]
fn a_lone_engine_is_held_to_the_proof_and_prove_catches_a_shared_fault() {
    run(&Sandbox::new(), &format!("check {BOARDS} --engine gives-up"))
        .exits(1)
        .says("gives-up answers impossible");
    run(&Sandbox::new(), &format!("check {BOARDS} --engine astar")).exits(0).says("20 proved");
    run(&Sandbox::new(), &format!("check {BOARDS} --engine astar,bucket --prove")).exits(0).says("20 proved");
}

#[test]
fn a_legal_path_below_the_proof_convicts_the_space() {
    let ran = run(&Sandbox::new(), "check --puzzle mismatched --exhaustive 1x4").exits(1);
    ran.says("the state space gives impossible, but literal has a legal path of 4").says("1 finding");
}

#[test]
fn what_a_puzzle_lacks_switches_off_only_what_needs_it() {
    let ran = run(&Sandbox::new(), "check --puzzle mismatched --family open --size 40 --count 1");
    ran.says("astar declined: the puzzle gives no lower bound")
        .says("gives no predecessors")
        .says("wrong-cost answers");
    run(Sandbox::new().write("a.in", "1 2\nSE\n"), "validate --puzzle mismatched a.in")
        .exits(2)
        .says("no contest format");
}

#[test]
fn an_inconsistent_heuristic_fails_the_audit() {
    let ran = run(&Sandbox::new(), "check --puzzle crate --exhaustive 2x3 --engine astar:double").exits(1);
    ran.says("astar:double fails its audit: the bound to the goal falls");
}

#[test]
fn bench_verifies_timed_answers() {
    let ran =
        run(&Sandbox::new(), &format!("bench {BOARDS} --samples 1 --engine astar,wrong-when-timed")).exits(1);
    ran.says("when timed");
}

#[test]
fn a_fault_that_needs_earlier_boards_keeps_the_fewest_of_them() {
    let sandbox = Sandbox::new();
    let ran = run(&sandbox, &format!("check {BOARDS} --threads 1 --engine astar,wears-out"))
        .exits(1)
        .says("only after 1 earlier board");
    let again = line_after(&ran, "reproduce:").strip_prefix("broken ").unwrap();
    run(&sandbox, again).exits(1).says("Checked 2 boards");
}

#[test]
fn the_conformance_suite_rejects_each_fault() {
    for engine in ["wrong-cost", "wrong-path", "panics", "gives-up", "wrong-when-timed"] {
        let failure = registry().conformance(engine).unwrap_err().to_string();
        assert!(failure.starts_with(engine) && failure.contains("4 4\nS...\n"), "{failure}");
    }
}

#[test]
fn a_space_that_is_wrong_or_panics_convicts_no_right_engine() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", "1 4\nS..E\n");
    let wrong_counts = |flags| {
        let summary =
            run(&sandbox, &format!("check a.in --puzzle mismatched --format json {flags}")).exits(1).json();
        assert_eq!(summary["findings"][0]["culprit"], "the state space");
        list(&summary["engines"]).iter().map(|row| row["wrong"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(wrong_counts("--engine literal,dijkstra"), [0, 1]);
    assert_eq!(wrong_counts("--engine literal --no-space"), [0]);
}

#[test]
fn a_legal_path_settles_a_dispute_when_the_proof_is_out_of_budget() {
    let boards = "--puzzle crate --family open --size 60 --count 1 --max-expanded 2000";
    let ran = run(&Sandbox::new(), &format!("check {boards} --engine astar,quits --format json")).exits(1);
    let summary = ran.json();
    assert_eq!(
        [&summary["proved"], &summary["engines"][0]["wrong"], &summary["engines"][1]["wrong"]],
        [0, 0, 1]
    );
}

#[test]
fn an_added_search_reaches_every_built_in_puzzle() {
    for puzzle in ["crate", "sliding", "octile"] {
        run(&Sandbox::new(), &format!("list --puzzle {puzzle}")).exits(0).says("wrong-cost");
    }
}
