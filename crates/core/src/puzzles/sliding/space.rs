//! The king's graph: four states a square, for the direction that the king last stepped.
//!
//! After a step both open squares lie along the edge that the king left, so its square and last step
//! determine the position. An edge walks the open squares round to another side and slides the king. The step
//! straight back is left out: it returns to a position that the path has already passed. Only the start has
//! the open squares apart, and its edges are measured when the board is loaded.

use std::ops::ControlFlow;

use super::bounds::least_cost;
use super::{Slide, SlidingBoard, Walker};
use crate::{Cell, Cost, Direction, Shape, Sink, Space, State};

/// The start has no last step, so it uses a state number of a frame square, which is otherwise unused.
const START: State = 0;
const CORNER: Cell = Cell::new(0, 0);

/// The state space of [`Sliding`](super::Sliding).
#[derive(Clone, Debug, Default)]
pub struct SlidingSpace {
    walker: Walker,
    start: Cell,
    goal: usize,
    /// The walk before each first step.
    first_walks: [Option<u32>; 4],
}

fn state_of(king: usize, last: Direction) -> State {
    (king * 4 + last as usize) as State
}

#[inline]
fn last_step(state: State) -> Option<Direction> {
    (state != START).then_some(Direction::ALL[state as usize % 4])
}

/// Each direction that has a walk, with the cost of that walk and the king's slide.
#[inline]
fn edges(walks: [Option<u32>; 4]) -> impl Iterator<Item = (Direction, Cost)> {
    Direction::ALL.into_iter().zip(walks).filter_map(|(way, walk)| Some((way, Cost::from(walk?) + 1)))
}

impl SlidingSpace {
    pub(super) fn load(&mut self, board: &SlidingBoard) {
        self.walker.load(board);
        (self.start, self.goal) = (board.king(), self.walker.floor.square(CORNER));
        self.first_walks = self.walker.opening();
    }

    pub(super) fn spell(&mut self, path: &[State], moves: Sink<'_, Slide>) -> ControlFlow<()> {
        self.walker.spell(path.iter().filter_map(|&state| last_step(state)), moves)
    }

    /// The king's top-left cell at `state`.
    #[inline]
    pub fn king(&self, state: State) -> Cell {
        self.walker.floor.cell(self.square(state))
    }

    /// The step that led to `state`. The start has none.
    #[inline]
    pub fn last_step(&self, state: State) -> Option<Direction> {
        last_step(state)
    }

    #[inline]
    fn square(&self, state: State) -> usize {
        if state == START { self.walker.king } else { state as usize / 4 }
    }

    /// The least cost of taking the king from one square to another, just after it stepped `last`.
    #[inline]
    fn bound(&self, from: usize, to: Cell, last: Direction) -> Cost {
        let from = self.walker.floor.cell(from);
        least_cost(to.row as isize - from.row as isize, to.column as isize - from.column as isize, last)
    }
}

impl Space for SlidingSpace {
    fn shape(&self) -> Shape {
        let squares = self.walker.floor.squares();
        Shape::new(squares * 4, 1..=2 * squares as Cost).with_predecessors().with_to_goal().with_from_start()
    }

    fn start(&self) -> State {
        START
    }

    #[inline]
    fn is_goal(&self, state: State) -> bool {
        self.square(state) == self.goal
    }

    #[inline]
    fn successors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        let king = self.square(state);
        let walks =
            self.last_step(state).map_or(self.first_walks, |last| self.walker.around(king, last.opposite()));
        for (step, cost) in edges(walks) {
            visit(self, state_of(self.walker.floor.step(king, step), step), cost);
        }
    }

    #[inline]
    fn predecessors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        let Some(last) = self.last_step(state) else { return };
        let before = self.walker.floor.step(self.square(state), last.opposite());
        // A walk costs the same either way.
        for (side, cost) in edges(self.walker.around(before, last)) {
            visit(self, state_of(before, side.opposite()), cost);
        }
        if before == self.walker.king
            && let Some(walk) = self.first_walks[last as usize]
        {
            visit(self, START, Cost::from(walk) + 1);
        }
    }

    fn goals(&self, mut visit: impl FnMut(State)) {
        if self.start == CORNER {
            visit(START);
        }
        let floor = &self.walker.floor;
        let is_free = |side| floor.are_free(floor.side(self.goal, side));
        if floor.are_free(floor.under(self.goal)) {
            for last in [Direction::Up, Direction::Left].into_iter().filter(|last| is_free(last.opposite())) {
                visit(state_of(self.goal, last));
            }
        }
    }

    #[inline]
    fn to_goal(&self, state: State) -> Cost {
        match self.last_step(state) {
            Some(last) => self.bound(self.square(state), CORNER, last),
            None if self.start == CORNER => 0,
            None => {
                let through = |(step, cost)| {
                    cost + self.bound(self.walker.floor.step(self.walker.king, step), CORNER, step)
                };
                edges(self.first_walks).map(through).min().unwrap_or(0)
            }
        }
    }

    /// The steps after the first, taken backwards, turn and run straight just as they do forwards.
    #[inline]
    fn from_start(&self, state: State) -> Cost {
        let Some(last) = self.last_step(state) else { return 0 };
        let first_step = edges(self.first_walks).map(|edge| edge.1).min().unwrap_or(0);
        let before = self.walker.floor.step(self.square(state), last.opposite());
        first_step + self.bound(before, self.start, last.opposite())
    }

    fn cell(&self, state: State) -> Option<Cell> {
        Some(self.king(state))
    }

    fn memory(&self) -> usize {
        self.walker.memory()
    }
}
