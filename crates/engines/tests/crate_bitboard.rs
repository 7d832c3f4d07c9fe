//! Checks the crate's tuned engine against Dijkstra and the literal rules.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace_core::{
    Answer, BitGrid, Budget, Cell, Engine, Observer, Puzzle, Quiet, Replay, Run, Size, Stop, Tally,
    text::Input,
};
use gridrace_engines::{CrateBitboard, Dijkstra, OnSpace, vector_levels};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Both engines live through a whole test, so that anything left over from a board shows on the next.
struct Harness {
    random: Xoshiro256PlusPlus,
    tuned: CrateBitboard,
    textbook: OnSpace<CrateChucking, Dijkstra>,
    solved: usize,
    unsolvable: usize,
}

impl Harness {
    fn new(seed: u64) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            random,
            tuned: CrateBitboard::default(),
            textbook: OnSpace::default(),
            solved: 0,
            unsolvable: 0,
        }
    }

    fn scatter(&mut self, size: Size, density: f64) -> BitGrid {
        BitGrid::from_fn(size, |_| self.random.random_bool(density))
    }

    /// Square rooms, with a share of the walls between them taken out.
    fn maze(&mut self, size: Size, room: usize, open: f64) -> BitGrid {
        let pitch = room + 1;
        let doors = self.scatter(Size::new(size.height, 2 * size.width), open);
        BitGrid::from_fn(size, |cell| match (cell.row % pitch == room, cell.column % pitch == room) {
            (false, false) => false,
            (true, true) => true,
            (below, _) => {
                doors.is_clear(Cell::new(cell.row / pitch, cell.column / pitch * 2 + usize::from(below)))
            }
        })
    }

    /// Checks `walls` with the start and the goal anywhere, with and without repeats, under the contest's
    /// costs and under random small ones.
    fn check_anywhere(&mut self, walls: BitGrid) {
        let Size { height, width } = walls.size();
        let [start, goal] = [(); 2]
            .map(|()| Cell::new(self.random.random_range(0..height), self.random.random_range(0..width)));
        if let Ok(board) = CrateBoard::new(walls, start, goal) {
            let [topple, roll, stand] = [0, 1, 1].map(|least| self.random.random_range(least..=5));
            for costs in [[1, 2, 3], [topple, roll, stand]] {
                self.check(variant(costs, false), &board);
                self.check(variant(costs, true), &board);
            }
        }
    }

    fn check(&mut self, puzzle: CrateChucking, board: &CrateBoard) {
        let mut text = Vec::new();
        puzzle.write(board, &mut text).unwrap();
        let case = format!("{puzzle:?}\n{}", String::from_utf8(text).unwrap());
        let expected = self.textbook.solve(&puzzle, board, &mut Run::default(), None).unwrap();
        *(if expected == Answer::Unsolvable { &mut self.unsolvable } else { &mut self.solved }) += 1;

        let mut fresh = counting();
        assert_eq!(CrateBitboard::default().solve(&puzzle, board, &mut fresh, None), Ok(expected), "{case}");
        for level in vector_levels() {
            let mut quiet = Run::default().with_vector_level(level);
            assert_eq!(self.tuned.solve(&puzzle, board, &mut quiet, None), Ok(expected), "{level} {case}");

            // A run that counts has its own copy of the kernel.
            let (case, mut run) = (format!("{level} {case}"), counting().with_vector_level(level));
            self.check_path(&puzzle, board, &mut quiet, expected, &case);
            self.check_path(&puzzle, board, &mut run, expected, &case);
            assert_eq!(run.counters(), fresh.counters(), "{case}");
        }
    }

    fn check_path(
        &mut self,
        puzzle: &CrateChucking,
        board: &CrateBoard,
        run: &mut Run<impl Observer>,
        expected: Answer,
        case: &str,
    ) {
        let mut replay = Replay::new(puzzle, board);
        let mut play = |tip| {
            assert_eq!(replay.play(tip), Ok(()), "{case}");
            ControlFlow::Continue(())
        };
        assert_eq!(self.tuned.solve(puzzle, board, run, Some(&mut play)), Ok(expected), "{case}");
        assert_eq!(replay.finish().ok(), expected.cost(), "{case}");
    }

    fn assert_saw_both_answers(&self) {
        assert!(self.solved >= 10 && self.unsolvable >= 10, "{} and {}", self.solved, self.unsolvable);
    }
}

fn variant([topple, roll, stand]: [u64; 3], repeat: bool) -> CrateChucking {
    CrateChucking::default().with_repeat(repeat).with_costs(topple, roll, stand).unwrap()
}

fn counting() -> Run<Tally> {
    Run::new(Tally::default(), Budget::default())
}

fn corner_to_corner(walls: BitGrid) -> CrateBoard {
    let size = walls.size();
    CrateBoard::new(walls, Cell::new(0, 0), Cell::new(size.height - 1, size.width - 1)).unwrap()
}

#[test]
fn agrees_round_tile_and_word_boundaries() {
    let mut harness = Harness::new(1);
    for long in [2, 3, 7, 8, 9, 10, 15, 16, 17, 63, 64, 65, 66, 127, 128, 129] {
        for short in [1, 2, 3, 7, 8, 9, 17] {
            for size in [Size::new(long, short), Size::new(short, long)] {
                harness.check(CrateChucking::default(), &corner_to_corner(BitGrid::new(size)));
                let walls = harness.scatter(size, 0.06);
                harness.check_anywhere(walls);
            }
        }
    }
    harness.assert_saw_both_answers();
}

#[test]
fn agrees_at_every_density() {
    let mut harness = Harness::new(2);
    for round in 0..160 {
        let size = Size::new(harness.random.random_range(4..90), harness.random.random_range(4..90));
        let walls = harness.scatter(size, [0.0, 0.01, 0.03, 0.08, 0.14, 0.2, 0.25, 0.3][round % 8]);
        harness.check_anywhere(walls);
    }
    harness.assert_saw_both_answers();
}

#[test]
fn agrees_in_mazes() {
    let mut harness = Harness::new(3);
    for round in 0..66 {
        let size = Size::new(harness.random.random_range(20..80), harness.random.random_range(20..80));
        let walls = harness.maze(size, 2 + round % 11, [0.5, 0.6, 0.8][round % 3]);
        harness.check_anywhere(walls);
    }
    harness.assert_saw_both_answers();
}

#[test]
fn agrees_on_the_longest_sides() {
    let mut harness = Harness::new(4);
    for size in [Size::new(4096, 5), Size::new(5, 4096)] {
        harness.check(CrateChucking::default(), &corner_to_corner(BitGrid::new(size)));
    }
    assert_eq!(harness.solved, 2);
}

#[test]
fn takes_the_costs_in_a_small_ratio_and_declines_the_rest() {
    let mut harness = Harness::new(5);
    let board = corner_to_corner(BitGrid::new(Size::new(11, 20)));
    let small = (0..6 * 6 * 6).map(|digits| [digits / 36, digits / 6 % 6, digits % 6]);
    let (taken, declined): (Vec<_>, Vec<_>) =
        small.partition(|&[topple, roll, stand]| (topple + stand == 0) == (roll == 0));
    for repeat in [false, true] {
        for &costs in taken.iter().chain(&[[1000, 500, 0], [1000, 1000, 1000], [10, 1, 0], [700, 500, 200]]) {
            harness.check(variant(costs, repeat), &board);
        }
        for &costs in declined.iter().chain(&[[1, 7, 1000], [11, 1, 0], [1, 6, 0]]) {
            let outcome = harness.tuned.solve(&variant(costs, repeat), &board, &mut Run::default(), None);
            assert!(matches!(outcome, Err(Stop::Declined(_))), "{costs:?}: {outcome:?}");
        }
    }
}

#[test]
fn stops_when_the_budget_runs_out_and_recovers() {
    let (puzzle, mut harness) = (CrateChucking::default(), Harness::new(6));
    let board = corner_to_corner(BitGrid::new(Size::new(8, 400)));
    let (mut few_states, mut no_time) = (Budget::default(), Budget::default());
    few_states.max_expanded = Some(500);
    no_time.timeout = Some(Duration::ZERO);
    let mut counted = Run::new(Tally::default(), few_states);
    assert_eq!(harness.tuned.solve(&puzzle, &board, &mut counted, None), Err(Stop::OutOfBudget));
    assert_eq!(
        harness.tuned.solve(&puzzle, &board, &mut Run::new(Quiet, no_time), None),
        Err(Stop::OutOfBudget)
    );
    harness.check(puzzle, &board);
}

#[test]
fn counts_and_traces_what_it_reaches() {
    // The crate can only topple to the right and stand up again where it began, which the first, short search
    // shows.
    let puzzle = CrateChucking::default();
    let board = puzzle.read(Input::text("1 12\nS..BBBBE....\n")).next().unwrap().unwrap().board;
    let mut run = Run::new(Tally::tracing(puzzle.size(&board)), Budget::default());
    assert_eq!(CrateBitboard::default().solve(&puzzle, &board, &mut run, None), Ok(Answer::Unsolvable));
    assert_eq!(run.counters().expanded, 2);
    assert_eq!(HashSet::from_iter(run.into_trace()), HashSet::from([Cell::new(0, 0), Cell::new(0, 1)]));
}

#[test]
fn a_large_open_board_takes_little_memory_and_few_states() {
    let size = Size::square(2000);
    let (mut tuned, mut run) = (CrateBitboard::default(), counting());
    let outcome =
        tuned.solve(&CrateChucking::default(), &corner_to_corner(BitGrid::new(size)), &mut run, None);
    assert!(matches!(outcome, Ok(Answer::Solved(_))), "{outcome:?}");
    assert!((8 * size.area()..9 * size.area()).contains(&tuned.memory()), "{} bytes", tuned.memory());
    assert!(run.counters().expanded < size.area() as u64 / 2, "{:?}", run.counters());
}

#[test]
fn walks_straight_across_an_empty_board_with_dear_tips() {
    let (mut harness, size) = (Harness::new(8), Size::new(40, 150));
    let board = CrateBoard::new(BitGrid::new(size), Cell::new(10, 5), Cell::new(30, 140)).unwrap();
    for repeat in [false, true] {
        let (puzzle, mut run) = (variant([2, 3, 5], repeat), counting());
        harness.check(puzzle, &board);
        harness.tuned.solve(&puzzle, &board, &mut run, None).unwrap();
        assert!(run.counters().expanded < 3 * size.width as u64, "{:?}", run.counters());
    }
}

#[test]
fn finds_a_shorter_path_than_the_beam_search() {
    // The straight corridor is narrow, and so slow. The wide one is shorter in moves, but lies too far aside
    // for the beam search.
    let (puzzle, size) = (CrateChucking::default(), Size::new(40, 1200));
    let board = |wide_corridor: usize| {
        let is_wall =
            |cell: Cell| (3..wide_corridor).contains(&cell.row) && (6..size.width - 6).contains(&cell.column);
        CrateBoard::new(BitGrid::from_fn(size, is_wall), Cell::new(0, 0), Cell::new(0, size.width - 1))
            .unwrap()
    };
    let mut harness = Harness::new(7);
    harness.check(puzzle, &board(32));
    harness.check(variant([2, 3, 5], false), &board(32));
    let [with, without] = [32, size.height]
        .map(|row| harness.tuned.solve(&puzzle, &board(row), &mut Run::default(), None).unwrap());
    assert!(with < without && without != Answer::Unsolvable, "{with:?} and {without:?}");
}
