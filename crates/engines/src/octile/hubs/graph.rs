//! A map under some rules, as a plain graph. Nothing else in this folder knows a rule.

use gridrace_core::puzzles::octile::{Octile, OctileSpace, Query, Step};
use gridrace_core::{Cost, Puzzle, Shape, Size, Space, State};
use rustc_hash::FxHashMap;

/// Which way a search follows the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// The legal steps of a cell, and what each costs in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Edges {
    legal: u8,
    costs: [[Cost; 8]; 2],
}

#[derive(Debug)]
pub(super) struct Graph {
    pub(super) size: Size,
    pub(super) shape: Shape,
    offsets: [i32; 8],
    /// For each cell, its index in `distinct_edges`. Most maps have so few of those that they stay in the cache.
    kinds: Vec<u32>,
    distinct_edges: Vec<Edges>,
}

impl Graph {
    pub(super) fn of(puzzle: &Octile, map: &Query) -> Self {
        let (mut space, size) = (OctileSpace::default(), map.map().size());
        puzzle.load(map, &mut space);
        let (mut numbers, mut distinct_edges) = (FxHashMap::default(), Vec::new());
        let kind_of = |cell| {
            let mut edges = Edges::default();
            let mut add = |direction: Direction, space: &OctileSpace, other, cost| {
                let step = Step::between(space.position(cell), space.position(other));
                let index = Step::ALL.iter().position(|&own| own == step).expect("an edge is a step");
                edges.legal |= 1 << index;
                edges.costs[direction as usize][index] = cost;
            };
            space.successors(cell, |space, next, cost| add(Direction::Forward, space, next, cost));
            space.predecessors(cell, |space, last, cost| add(Direction::Backward, space, last, cost));
            *numbers.entry(edges).or_insert_with(|| {
                distinct_edges.push(edges);
                distinct_edges.len() as u32 - 1
            })
        };
        let kinds = (0..size.area() as State).map(kind_of).collect();
        let offsets =
            Step::ALL.map(Step::delta).map(|(rows, columns)| (rows * size.width as isize + columns) as i32);
        Self { size, shape: space.shape(), offsets, kinds, distinct_edges }
    }

    /// Both directions, or only one if each step costs the same as its reverse.
    pub(super) fn directions(&self) -> &'static [Direction] {
        match self.distinct_edges.iter().all(|edges| edges.costs[0] == edges.costs[1]) {
            true => &[Direction::Forward],
            false => &[Direction::Forward, Direction::Backward],
        }
    }

    /// The legal steps of `cell`, and their costs.
    #[inline(always)]
    pub(super) fn edges(&self, cell: State, direction: Direction) -> (u8, &[Cost; 8]) {
        let edges = &self.distinct_edges[self.kinds[cell as usize] as usize];
        (edges.legal, &edges.costs[direction as usize])
    }

    #[inline(always)]
    pub(super) fn neighbour(&self, cell: State, step: usize) -> State {
        cell.wrapping_add_signed(self.offsets[step % 8])
    }

    /// The row and the column of `cell`.
    #[inline(always)]
    pub(super) fn position(&self, cell: State) -> [u32; 2] {
        let width = self.size.width as u32;
        [cell / width, cell % width]
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.kinds[..]) + size_of_val(&self.distinct_edges[..])
    }
}
