//! The sliding-tile puzzle: its heuristics against exact distances, its engines against each other, and IDA*'s counts.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;

use gridrace_core::puzzles::tiles::{TileBoard, TileSpace, Tiles};
use gridrace_core::{
    Answer, Budget, Cost, Direction, Engine, Heuristic, Puzzle, Replay, Run, Size, Space, Stop, Tally,
};
use gridrace_engines::{
    AStar, Bae, Dijkstra, Fifteen, Guided, IdaStar, LinearConflict, Mm, OnSpace, PatternDatabase,
    WeightedAStar,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn rules(is_blank_last: bool, is_heavy: bool) -> Tiles {
    let mut rules = Tiles::default();
    (rules.is_blank_last, rules.is_heavy) = (is_blank_last, is_heavy);
    rules
}

/// The ends of `count` random walks, each a few steps longer than the last.
fn walks(rules: Tiles, size: Size, count: usize) -> Vec<TileBoard> {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let walk = |index: usize| {
        let mut board = rules.goal(size);
        (0..5 * index).for_each(|_| _ = board.slide(Direction::ALL[random.random_range(0..4)]));
        board
    };
    (0..count).map(walk).collect()
}

fn prepared<E: Engine<Tiles>>(rules: Tiles, size: Size) -> E {
    let mut engine = E::default();
    let table = engine.prepare(&rules, &rules.goal(size), &mut Run::default()).unwrap();
    table.inspect(|table| engine.adopt(table));
    engine
}

/// The cost of each board, with its path replayed.
fn costs<E: Engine<Tiles>>(rules: Tiles, boards: &[TileBoard]) -> Vec<Cost> {
    let mut engine = prepared::<E>(rules, boards[0].size());
    let cost = |board| {
        let mut replay = Replay::new(&rules, board);
        let mut play = |step| replay.play(step).map(ControlFlow::Continue).unwrap();
        let answer = engine.solve(&rules, board, &mut Run::default(), Some(&mut play)).unwrap();
        assert_eq!(answer, Answer::Solved(replay.finish().unwrap()));
        answer.cost().unwrap()
    };
    boards.iter().map(cost).collect()
}

fn bound_of<H: Heuristic<Tiles> + Default>(rules: Tiles, size: Size) -> impl FnMut(&TileBoard) -> Cost {
    let (mut heuristic, mut space) = (H::default(), TileSpace::default());
    let table = heuristic.prepare(&rules, &rules.goal(size), &mut Run::default()).unwrap().unwrap();
    heuristic.adopt(&table);
    move |board| {
        rules.load(board, &mut space);
        heuristic.load_space(&space).unwrap();
        heuristic.to_goal(&space, space.start())
    }
}

/// For each board that can be solved, the fewest moves of the tiles that `is_counted` picks which bring those home.
fn fewest_moves(size: Size, is_counted: impl Fn(u8) -> bool) -> impl Fn(&TileBoard) -> Cost {
    let goal = Tiles::default().goal(size);
    let (mut known, mut queue) = (HashMap::new(), VecDeque::from([(goal, 0)]));
    let counted: Vec<bool> = (0..size.area() as u8).map(|tile| tile == 0 || is_counted(tile)).collect();
    let key = move |board: &TileBoard| {
        board.tiles().iter().map(|&tile| counted[usize::from(tile)].then_some(tile)).collect::<Vec<_>>()
    };
    while let Some((board, moves)) = queue.pop_front() {
        if known.contains_key(&key(&board)) {
            continue;
        }
        known.insert(key(&board), moves);
        for way in Direction::ALL {
            let mut next = board;
            match next.slide(way) {
                Some(tile) if is_counted(tile) => queue.push_back((next, moves + 1)),
                Some(_) => queue.push_front((next, moves)),
                None => {}
            }
        }
    }
    move |board| known[&key(board)]
}

#[test]
fn a_pattern_database_is_the_sum_of_exact_distances() {
    for size in [Size::new(2, 5), Size::new(4, 3), Size::new(3, 4)] {
        let mut bound = bound_of::<PatternDatabase<4>>(Tiles::default(), size);
        let group = |tile: u8| (size.area() as u8 - 1 - tile) / 4;
        let exact = [0, 1, 2].map(|own| fewest_moves(size, move |tile| group(tile) == own));
        for board in walks(Tiles::default(), size, 200) {
            assert_eq!(bound(&board), exact.iter().map(|moves| moves(&board)).sum(), "{board:?}");
        }
    }
}

#[test]
fn one_pattern_of_all_the_tiles_is_the_answer() {
    let (rules, size) = (Tiles::default(), Size::square(3));
    let (mut bound, boards) = (bound_of::<PatternDatabase<8>>(rules, size), walks(rules, size, 60));
    assert_eq!(boards.iter().map(&mut bound).collect::<Vec<_>>(), costs::<OnSpace<_, AStar>>(rules, &boards));
}

#[test]
fn a_conflict_costs_two_moves_of_the_cheapest_tiles_that_resolve_it() {
    let size = Size::square(4);
    // The top row is 3, 2, 1. Two of those must leave it, and the Manhattan distance is 2 for each of 1 and 3.
    let board = TileBoard::new(size, &[0, 3, 2, 1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]).unwrap();
    assert_eq!(bound_of::<LinearConflict>(Tiles::default(), size)(&board), 4 + 2 * 2);
    assert_eq!(bound_of::<LinearConflict>(rules(false, true), size)(&board), 8 + 2 * (1 + 2));
}

#[test]
fn the_engines_agree_under_every_rule() {
    for (rules, size) in [false, true].into_iter().flat_map(|is_blank_last| {
        let sizes = [Size::square(4), Size::new(3, 5), Size::new(5, 4)];
        [false, true]
            .into_iter()
            .flat_map(move |is_heavy| sizes.map(|size| (rules(is_blank_last, is_heavy), size)))
    }) {
        let boards = &walks(rules, size, 12);
        let optimal = costs::<OnSpace<_, AStar>>(rules, boards);
        assert_eq!(costs::<OnSpace<_, IdaStar>>(rules, boards), optimal);
        assert_eq!(costs::<OnSpace<_, Bae>>(rules, boards), optimal);
        assert_eq!(costs::<Guided<_, LinearConflict, IdaStar>>(rules, boards), optimal);
        assert_eq!(costs::<Guided<_, PatternDatabase<3>, Mm>>(rules, boards), optimal);
    }
}

#[test]
fn fifteen_agrees_with_the_generic_search() {
    for rules in [rules(false, false), rules(true, false)] {
        let boards = &walks(rules, Size::square(4), 50);
        let optimal = costs::<Guided<_, PatternDatabase<5>, IdaStar>>(rules, boards);
        assert!(optimal.iter().max() > Some(&40));
        assert_eq!(costs::<Fifteen<5>>(rules, boards), optimal);
    }
}

/// Korf's search by the literal rules. It counts the children, and says whether it reached the goal.
fn descend(board: TileBoard, back: Option<Direction>, spare: usize, generated: &mut u64) -> bool {
    let ways = [Direction::Up, Direction::Left, Direction::Right, Direction::Down];
    Tiles::default().manhattan(&board) == 0
        || ways.into_iter().filter(|&way| Some(way) != back).any(|way| {
            let mut next = board;
            let is_legal = next.slide(way).is_some();
            *generated += u64::from(is_legal);
            is_legal
                && Tiles::default().manhattan(&next) < spare
                && descend(next, Some(way.opposite()), spare - 1, generated)
        })
}

/// The Manhattan distance as a heuristic, under which no move is made in place.
#[derive(Default)]
struct Manhattan;

impl Heuristic<Tiles> for Manhattan {
    fn load(&mut self, _: &Tiles, _: &TileBoard) {}

    fn to_goal(&self, space: &TileSpace, state: u32) -> Cost {
        space.to_goal(state)
    }
}

#[test]
fn idastar_counts_as_korf_does_whether_or_not_it_moves_in_place() {
    fn generated(mut engine: impl Engine<Tiles>, board: &TileBoard) -> u64 {
        let mut run = Run::new(Tally::default(), Budget::default());
        engine.solve(&Tiles::default(), board, &mut run, None).unwrap();
        assert!(engine.memory() < 10_000);
        run.counters().generated
    }
    for board in &walks(Tiles::default(), Size::square(4), 20) {
        let mut expected = 0;
        (Tiles::default().manhattan(board)..)
            .step_by(2)
            .find(|&bound| descend(*board, None, bound, &mut expected));
        assert_eq!(generated(OnSpace::<_, IdaStar>::default(), board), expected);
        assert_eq!(generated(Guided::<_, Manhattan, IdaStar>::default(), board), expected);
    }
}

#[test]
fn a_search_that_outgrows_its_memory_stops_with_its_counters() {
    fn stops<S: gridrace_core::Search>() {
        let (rules, mut budget) = (Tiles::default(), Budget::default());
        let hard =
            TileBoard::new(Size::square(4), &[0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 1, 6]).unwrap();
        budget.max_memory = Some(3_000_000);
        let (mut engine, mut run) = (OnSpace::<_, S>::default(), Run::new(Tally::default(), budget));
        assert_eq!(
            engine.solve(&rules, &hard, &mut run, Some(&mut |_| unreachable!())),
            Err(Stop::OutOfBudget)
        );
        assert_eq!(run.exhausted_memory(), budget.max_memory);
        assert!(run.counters().expanded > 5_000 && (500_000..3_000_000).contains(&engine.memory()));
        let easy = walks(rules, Size::square(4), 2)[1];
        assert!(engine.solve(&rules, &easy, &mut Run::new(Tally::default(), budget), None).is_ok());
    }
    stops::<AStar>();
    stops::<Dijkstra>();
    stops::<Mm>();
    stops::<Bae>();
    stops::<WeightedAStar>();
}
