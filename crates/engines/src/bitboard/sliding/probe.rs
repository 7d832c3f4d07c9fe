//! A search from the corner that asks only whether steps are possible, and so measures no walk.
//!
//! When the way is shut near the corner, A* learns of it only by running out of board. Every slide can be
//! undone, so a board is solvable exactly when a king that starts in the corner can get to a border that A*
//! has crossed. The probe tries that at a small fraction of A*'s pace, and stops for good if it succeeds.

use gridrace_core::{Cell, Direction};

use super::CORNER;
use super::frontier::past_border;
use super::plane::Plane;

#[derive(Clone, Debug, Default)]
pub(super) struct Probe {
    /// The borders crossed: those on the left of a place, then those above it.
    crossed: [Plane; 2],
    /// Where the king is, and the step that took it there.
    pending: Vec<(Cell, Direction)>,
    pub(super) has_met: bool,
}

impl Probe {
    /// Starts with the steps from the corner to any of the king's `places`.
    pub(super) fn reset(&mut self, places: &Plane) {
        self.crossed.iter_mut().for_each(|crossed| crossed.clear_like(places));
        self.pending.clear();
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

    /// The newest step that has not been followed up.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(Cell, Direction)> {
        self.pending.pop()
    }

    pub(super) fn memory(&self) -> usize {
        self.crossed.iter().map(Plane::memory).sum::<usize>()
            + self.pending.capacity() * size_of::<(Cell, Direction)>()
    }
}
