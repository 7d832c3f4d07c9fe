//! Samples of a family, and what the engines make of them.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};

use gridrace_core::puzzles::octile::{Query, Terrain};
use gridrace_core::text::write_grid;
use gridrace_core::{
    Answer, BitGrid, Budget, Cell, Cost, Counters, Engine, GridBoard, Observer, Puzzle, Run, Search, Size,
    Space, State, Tally,
};
use gridrace_engines::{Bucket, OnSpace};
use gridrace_gen::{Family, Request};

use crate::misread::{dijkstra, successors};

pub(crate) fn loaded<P: Puzzle>(puzzle: &P, board: &P::Board) -> P::Space {
    let mut space = P::Space::default();
    puzzle.load(board, &mut space);
    space
}

/// Keeps one engine of each type, as a fresh one spends longer on its tables than on a small board.
fn solve<S: Search, P: Puzzle>(puzzle: &P, board: &P::Board, run: &mut Run<impl Observer>) -> Answer {
    thread_local!(static ENGINES: RefCell<HashMap<TypeId, Box<dyn Any>>> = RefCell::default());
    ENGINES.with_borrow_mut(|engines| {
        let engine =
            engines.entry(TypeId::of::<(P, S)>()).or_insert_with(|| Box::new(OnSpace::<P, S>::default()));
        engine.downcast_mut::<OnSpace<P, S>>().unwrap().solve(puzzle, board, run, None).unwrap()
    })
}

pub(crate) fn answer<P: Puzzle>(puzzle: &P, board: &P::Board) -> Answer {
    solve::<Bucket, P>(puzzle, board, &mut Run::default())
}

pub(crate) fn counters<S: Search, P: Puzzle>(puzzle: &P, board: &P::Board) -> Counters {
    let mut run = Run::new(Tally::default(), Budget::default());
    solve::<S, P>(puzzle, board, &mut run);
    run.counters()
}

/// The family called `name`.
pub(crate) fn family<B: 'static>(families: Vec<Family<B>>, name: &str) -> Family<B> {
    families.into_iter().find(|family| family.name() == name).unwrap()
}

/// Boards of `family` from several seeds: at its smallest size, just above it, and at other aspects.
pub(crate) fn samples<B: 'static>(family: &Family<B>) -> impl Iterator<Item = (Size, B)> {
    let Size { height, width } = family.smallest();
    let extras = [(0, 0), (1, 2), (2, 1), (3, 3), (0, 29), (26, 0), (9, 14), (24, 23)];
    let seeds = std::env::var("GRIDRACE_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    (0..seeds).flat_map(move |seed| {
        // Later seeds go through other sizes as well.
        let (taller, wider) = (seed as usize / 4 % 7, seed as usize / 28 % 7);
        extras.map(|(rows, columns)| {
            let (height, width) = (height + rows + taller, width + columns + wider);
            let size = if seed % 2 == 0 { Size::new(height, width) } else { Size::new(width, height) };
            (size, family.generate(&Request::new(size), seed, 0).unwrap())
        })
    })
}

pub(crate) fn text<B: GridBoard>(board: &B) -> String {
    let mut text = Vec::new();
    write_grid(board, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The whole part of what `cell` costs, unless it is blocked.
pub(crate) fn cost_of(query: &Query, cell: Cell) -> Option<u32> {
    query.map().ground(cell).cost().map(|cost| cost.thousandths() / 1000)
}

/// The ends as `x y x y`, then the map's rows.
pub(crate) fn query_text(query: &Query) -> String {
    let (map, start, goal) = (query.map(), query.start(), query.goal());
    let mut text = format!("{} {} {} {}", start.column, start.row, goal.column, goal.row);
    for cell in map.size().cells() {
        text.extend((cell.column == 0).then_some('\n'));
        text.push(match map.terrain(cell) {
            Terrain::Land if map.is_weighted() => char::from(b'0' + cost_of(query, cell).unwrap() as u8),
            Terrain::Land => '.',
            Terrain::Water => 'W',
            _ => '@',
        });
    }
    text + "\n"
}

/// Each state that can be reached, with its least cost.
pub(crate) fn distances(space: &mut impl Space) -> Vec<(State, Cost)> {
    let mut reached = Vec::new();
    dijkstra(space.start(), |state, cost| {
        reached.push((state, cost));
        Some(successors(space, state))
    });
    reached
}

/// How many states a label-correcting search with a plain queue expands.
pub(crate) fn spfa_expansions(space: &mut impl Space) -> usize {
    let (mut labels, mut queue) = (HashMap::from([(space.start(), 0)]), VecDeque::from([space.start()]));
    let mut expansions = 0;
    while let Some(state) = queue.pop_front() {
        expansions += 1;
        for (next, cost) in successors(space, state) {
            let cost = labels[&state] + cost;
            if labels.get(&next).is_none_or(|&label| cost < label) {
                labels.insert(next, cost);
                queue.extend(Some(next).filter(|next| !queue.contains(next)));
            }
        }
    }
    expansions
}

/// How many connected components of wall a connected floor goes round, by Euler's formula.
pub(crate) fn loops(walls: &BitGrid) -> usize {
    let count = |rows, columns| places(walls, Size::new(rows, columns));
    1 + count(1, 2) + count(2, 1) - count(1, 1) - count(2, 2)
}

/// In how many places a piece of `size` is wholly on floor.
pub(crate) fn places(walls: &BitGrid, size: Size) -> usize {
    let fits = |place: &Cell| {
        size.cells().all(|part| walls.is_clear(Cell::new(place.row + part.row, place.column + part.column)))
    };
    walls.size().cells().filter(fits).count()
}
