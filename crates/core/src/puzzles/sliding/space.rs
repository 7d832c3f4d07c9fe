//! The king's graph: four states a square, for the direction that the king last stepped.
//!
//! After a step both open squares lie along the edge that the king left, so its square and last step say
//! everything. An edge walks the open squares round to another side and slides the king. The step straight
//! back is left out: it returns to a position that the path has already passed. Only the start has the open
//! squares apart, and its edges are measured when the board is loaded.

use super::SlidingBoard;
use super::bounds::least_cost;
use super::walker::{NO_WALK, Walker};
use crate::{Cell, Cost, Direction, Shape, Space, State};

/// The start has no last step, so it takes a number inside the frame.
const START: State = 0;

/// The state space of [`Sliding`](super::Sliding).
#[derive(Clone, Debug, Default)]
pub struct SlidingSpace {
    board: Option<SlidingBoard>,
    walker: Walker,
    start: usize,
    goal: usize,
    /// The walk before each first step.
    opening: [u32; 4],
}

fn state_of(king: usize, last: Direction) -> State {
    (king * 4 + last as usize) as State
}

/// Each direction that has a walk, with the cost of that walk and the king's slide.
#[inline]
fn edges(walks: [u32; 4]) -> impl Iterator<Item = (Direction, Cost)> {
    Direction::ALL
        .into_iter()
        .zip(walks)
        .filter(|edge| edge.1 != NO_WALK)
        .map(|(way, walk)| (way, Cost::from(walk) + 1))
}

impl SlidingSpace {
    pub(super) fn load(&mut self, board: &SlidingBoard) {
        self.board = Some(board.clone());
        self.walker.load(board);
        (self.start, self.goal) = (self.walker.square(board.king()), self.walker.square(Cell::new(0, 0)));
        self.opening =
            self.walker.walks_to_sides(self.start, board.open().map(|cell| self.walker.square(cell)));
    }

    pub(super) fn board(&self) -> Option<&SlidingBoard> {
        self.board.as_ref()
    }

    /// The king's top-left cell at `state`.
    #[inline]
    pub fn king(&self, state: State) -> Cell {
        self.walker.cell(self.square(state))
    }

    /// The step that led to `state`. The start has none.
    #[inline]
    pub fn last_step(&self, state: State) -> Option<Direction> {
        (state != START).then_some(Direction::ALL[state as usize % 4])
    }

    #[inline]
    fn square(&self, state: State) -> usize {
        if state == START { self.start } else { state as usize / 4 }
    }

    /// The least cost of taking the king from one square to another, just after it stepped `last`.
    #[inline]
    fn bound(&self, from: usize, to: Cell, last: Direction) -> Cost {
        let from = self.walker.cell(from);
        least_cost(to.row as isize - from.row as isize, to.column as isize - from.column as isize, last)
    }
}

impl Space for SlidingSpace {
    fn shape(&self) -> Shape {
        let squares = self.walker.squares();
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
        let walks = self
            .last_step(state)
            .map_or(self.opening, |last| self.walker.between_sides(king, last.opposite()));
        for (step, cost) in edges(walks) {
            visit(self, state_of(self.walker.step(king, step), step), cost);
        }
    }

    #[inline]
    fn predecessors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        let Some(last) = self.last_step(state) else { return };
        let before = self.walker.step(self.square(state), last.opposite());
        // A walk costs the same either way.
        for (side, cost) in edges(self.walker.between_sides(before, last)) {
            visit(self, state_of(before, side.opposite()), cost);
        }
        if before == self.start && self.opening[last as usize] != NO_WALK {
            visit(self, START, Cost::from(self.opening[last as usize]) + 1);
        }
    }

    fn goals(&self, mut visit: impl FnMut(State)) {
        if self.start == self.goal {
            visit(START);
        }
        let is_free = |side| self.walker.is_free(self.walker.side(self.goal, side));
        let corner = [self.goal, self.walker.step(self.goal, Direction::Down)];
        if self.walker.is_free(corner) && self.walker.is_free(corner.map(|square| square + 1)) {
            for last in [Direction::Up, Direction::Left].into_iter().filter(|last| is_free(last.opposite())) {
                visit(state_of(self.goal, last));
            }
        }
    }

    #[inline]
    fn to_goal(&self, state: State) -> Cost {
        let corner = Cell::new(0, 0);
        match self.last_step(state) {
            Some(last) => self.bound(self.square(state), corner, last),
            None if self.start == self.goal => 0,
            None => {
                let through =
                    |(step, cost)| cost + self.bound(self.walker.step(self.start, step), corner, step);
                edges(self.opening).map(through).min().unwrap_or(0)
            }
        }
    }

    /// The steps after the first, taken backwards, turn and run straight just as they do forwards.
    #[inline]
    fn from_start(&self, state: State) -> Cost {
        let Some(last) = self.last_step(state) else { return 0 };
        let first_step = edges(self.opening).map(|edge| edge.1).min().unwrap_or(0);
        let before = self.walker.step(self.square(state), last.opposite());
        first_step + self.bound(before, self.walker.cell(self.start), last.opposite())
    }

    fn cell(&self, state: State) -> Option<Cell> {
        Some(self.king(state))
    }

    fn memory(&self) -> usize {
        self.walker.memory()
    }
}
