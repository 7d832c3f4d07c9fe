//! A backward search from the corner that asks only whether steps are possible, and so measures no walk.
//!
//! When the way is blocked near the corner, A* finds that out only by searching everything that it can reach.
//! Every slide can be undone, so a board is solvable exactly when a king that starts in the corner can get to
//! a border that A* has crossed. This search tries that at a small fraction of A*'s pace, and stops for good
//! if it succeeds.

use gridrace_core::{Cell, Direction};

use super::CORNER;
use super::frontier::past_border;
use super::padded_grid::PaddedGrid;

#[derive(Clone, Debug, Default)]
pub(super) struct BackwardSearch {
    /// The borders crossed: those on the left of a place, then those above it.
    crossed: [PaddedGrid; 2],
    /// Where the king is, and the step that took it there.
    pending: Vec<(Cell, Direction)>,
    /// Steps that may be impossible: where the king is, the step that took it there, and the next one. They wait
    /// until nothing else is left, as most are never needed.
    doubtful: Vec<(Cell, Direction, Direction)>,
    pub(super) has_met: bool,
}

impl BackwardSearch {
    /// Starts with the steps from the corner to any of the king's `places`.
    pub(super) fn reset(&mut self, places: &PaddedGrid) {
        self.crossed.iter_mut().for_each(|crossed| crossed.clear_like(places));
        self.pending.clear();
        self.doubtful.clear();
        self.has_met = false;
        for step in [Direction::Down, Direction::Right] {
            if places.has(CORNER.step(step)) {
                self.push(CORNER.step(step), step);
            }
        }
    }

    /// Stops, as the board is solvable.
    pub(super) fn succeed(&mut self) {
        self.pending.clear();
        self.doubtful.clear();
        self.has_met = true;
    }

    /// Notes that the king can take `step` to `king`, unless that border has been crossed before.
    #[inline(always)]
    pub(super) fn push(&mut self, king: Cell, step: Direction) {
        let (place, crossed) = (past_border(king, step), &mut self.crossed[usize::from(step.is_vertical())]);
        if !crossed.has(place) {
            crossed.flip(place);
            self.pending.push((king, step));
        }
    }

    /// Notes that the king, which `last` took to `king`, has room for `step`, but that the walk may be impossible.
    #[inline(always)]
    pub(super) fn push_doubtful(&mut self, king: Cell, last: Direction, step: Direction) {
        self.doubtful.push((king, last, step));
    }

    /// The newest step that has not been expanded. `joins` tells whether a walk between two sides is possible.
    #[inline(always)]
    pub(super) fn pop(
        &mut self,
        mut joins: impl FnMut(Cell, Direction, Direction) -> bool,
    ) -> Option<(Cell, Direction)> {
        while self.pending.is_empty() {
            let (king, last, step) = self.doubtful.pop()?;
            if joins(king, last.opposite(), step) {
                self.push(king.step(step), step);
            }
        }
        self.pending.pop()
    }

    pub(super) fn memory(&self) -> usize {
        self.crossed.iter().map(PaddedGrid::memory).sum::<usize>()
            + self.pending.capacity() * size_of::<(Cell, Direction)>()
            + self.doubtful.capacity() * size_of::<(Cell, Direction, Direction)>()
    }
}
