//! The labels and the queue of the search.
//!
//! A step of the king crosses the border between two of its places. The positions just before and just after
//! are one slide apart, whichever way it goes. So if a border has been crossed at some cost, both positions
//! can be had for that cost or less, and no costlier crossing helps, in either direction. One label for each
//! border is enough: two for each square, where the state space has four.

use gridrace_core::{Cell, Cost, Direction, Size};

use super::neighbourhood::{STRAIGHT, TURN};
use super::queue::BucketQueue;

/// A [`Crossing`] holds a row and a column in 16 bits each.
pub(super) const LONGEST_SIDE: usize = 1 << u16::BITS;

/// A step of the king, and the cost of the path that ends with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Crossing {
    pub(super) cost: Cost,
    row: u16,
    column: u16,
    pub(super) step: Direction,
    /// The step before this one. The first has none.
    pub(super) previous: Option<Direction>,
    pub(super) cost_kind: CostKind,
}

/// What a [`Crossing`]'s cost includes for its own step: the true cost, or one of two lower bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CostKind {
    /// The true cost.
    Exact,
    /// The least that a walk can cost when the neighbourhood does not show it.
    NeighbourhoodBound,
    /// The least that a walk can cost when the window does not show it.
    WindowBound,
}

impl Crossing {
    /// The king at `from` takes `step`.
    #[inline(always)]
    pub(super) fn new(from: Cell, previous: Option<Direction>, step: Direction, cost: Cost) -> Self {
        let Cell { row, column } = from.step(step);
        Self { cost, row: row as u16, column: column as u16, step, previous, cost_kind: CostKind::Exact }
    }

    /// Where the king is after the step.
    #[inline(always)]
    pub(super) fn king(self) -> Cell {
        Cell::new(self.row.into(), self.column.into())
    }

    /// What the rest would cost with no obstacles: turns while there are two ways to go, then straight on.
    #[inline(always)]
    fn to_goal(self) -> Cost {
        let (rows, columns) = (Cost::from(self.row), Cost::from(self.column));
        // The first step along the longer way is a turn, unless the king is going that way already.
        let turns_first = match self.step {
            Direction::Up => rows < columns,
            Direction::Left => columns < rows,
            Direction::Down | Direction::Right => rows != columns,
        };
        TURN * (rows + columns) + (STRAIGHT - TURN) * (rows.abs_diff(columns) - Cost::from(turns_first))
    }
}

/// The place below, or on the right of, the border that `step` crossed to `king`.
#[inline(always)]
pub(super) fn past_border(king: Cell, step: Direction) -> Cell {
    Cell::new(
        king.row + usize::from(step == Direction::Up),
        king.column + usize::from(step == Direction::Left),
    )
}

/// A label is a cost, shifted past these bits for the previous step.
const STEP_BITS: u32 = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    width: usize,
    /// For each place of the king, the borders above it and on its left.
    labels: Vec<u64>,
    queue: BucketQueue<Crossing>,
}

impl Frontier {
    pub(super) fn reset(&mut self, size: Size) {
        self.width = size.width;
        self.labels.clear();
        self.labels.resize(2 * size.area(), u64::MAX);
        self.queue.clear();
    }

    /// The border that the king crossed when `step` took it to `king`.
    #[inline(always)]
    fn border(&self, king: Cell, step: Direction) -> usize {
        let Cell { row, column } = past_border(king, step);
        2 * (row * self.width + column) + usize::from(step.is_vertical())
    }

    /// The least cost so far of crossing the same border.
    #[inline(always)]
    fn best(&self, crossing: Crossing) -> Cost {
        self.labels[self.border(crossing.king(), crossing.step)] >> STEP_BITS
    }

    /// Whether some path from the start crosses, either way, the border that `step` crosses to `king`.
    #[inline(always)]
    pub(super) fn has_crossed(&self, king: Cell, step: Direction) -> bool {
        self.labels[self.border(king, step)] != u64::MAX
    }

    /// Queues `crossing` if it beats the label of its border, and says whether it did.
    #[inline(always)]
    pub(super) fn offer(&mut self, crossing: Crossing) -> bool {
        let border = self.border(crossing.king(), crossing.step);
        if crossing.cost >= self.labels[border] >> STEP_BITS {
            return false;
        }
        if crossing.cost_kind == CostKind::Exact {
            self.labels[border] =
                crossing.cost << STEP_BITS | crossing.previous.map_or(4, |step| step as u64);
        }
        self.queue.push(crossing.cost + crossing.to_goal(), crossing);
        true
    }

    /// Takes the crossing with the least bound on a whole path through it.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Crossing> {
        self.queue.pop()
    }

    /// Whether another crossing of the same border has made this one useless since it was queued.
    #[inline(always)]
    pub(super) fn is_stale(&self, crossing: Crossing) -> bool {
        self.best(crossing) < crossing.cost + Cost::from(crossing.cost_kind != CostKind::Exact)
    }

    /// The steps of the best path that ends with `last`, from that one back to the first.
    pub(super) fn steps_back(&self, last: Crossing) -> impl Iterator<Item = Direction> {
        let before = |&(king, step): &(Cell, Direction)| {
            let previous = self.labels[self.border(king, step)] % (1 << STEP_BITS);
            Some((king.step(step.opposite()), *Direction::ALL.get(previous as usize)?))
        };
        std::iter::successors(Some((last.king(), last.step)), before).map(|(_, step)| step)
    }

    pub(super) fn memory(&self) -> usize {
        self.labels.capacity() * size_of::<u64>() + self.queue.memory()
    }
}
