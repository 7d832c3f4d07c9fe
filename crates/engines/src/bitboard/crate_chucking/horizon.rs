//! How long a tile is of use to a wave, given how far it is from where the wave is going.

use gridrace_core::Cell;

use super::placements::SIDE;
use super::wave::Course;

/// The moves past the lower bound within which a scout loses no path. An empty board needs no more.
const PROVEN_SLACK: u32 = 8;
/// The moves that a scout's tiles may lag behind its leading one. Less makes it cheaper, and more often lost.
const SCOUT_SLACK: u32 = 22;
/// The moves that a glance lasts.
const GLANCE: u32 = 8;

/// A limit on the length of the paths that a wave follows.
#[derive(Debug)]
pub(super) struct Horizon {
    course: Course,
    /// No path this short is ever lost.
    proven: u32,
    /// The limit for tiles that are entered from now on. It only grows.
    moves: u32,
    /// The limit grows when a tile is entered whose lower bound is less than this.
    nearest: u32,
    has_dropped: bool,
}

impl Horizon {
    /// Keeps every path of up to `moves`, or every path at all.
    pub(super) fn fixed(course: Course, moves: Option<u32>) -> Self {
        let moves = moves.unwrap_or(u32::MAX);
        Self { course, proven: moves, moves, nearest: 0, has_dropped: false }
    }

    /// Ends a wave after a few moves, wherever it is going. It proves only what it sees whole.
    pub(super) fn glance(course: Course) -> Self {
        Self { proven: 0, ..Self::fixed(Course { to: course.from, ..course }, Some(GLANCE)) }
    }

    /// Starts just past the lower bound, and gives way as far as the wave's leading tile needs.
    pub(super) fn receding(course: Course) -> Self {
        let Course { from, to, repeats } = course;
        let nearest = fewest_moves(from.row.abs_diff(to.row), from.column.abs_diff(to.column), repeats);
        Self { nearest, ..Self::fixed(course, Some(nearest + PROVEN_SLACK)) }
    }

    /// The last level of use in the tile at `corner`, which the wave first enters on `level`.
    #[inline]
    pub(super) fn enter(&mut self, corner: Cell, level: u32) -> u32 {
        let Course { to, repeats, .. } = self.course;
        let gap = |first: usize, to: usize| to.abs_diff(to.clamp(first, first + SIDE - 1));
        let left = fewest_moves(gap(corner.row, to.row), gap(corner.column, to.column), repeats);
        if left < self.nearest {
            self.nearest = left;
            self.moves = self.moves.max(level + left + SCOUT_SLACK);
        }
        self.moves.saturating_sub(left)
    }

    /// Notes whether the wave has left a tile that still had work.
    #[inline]
    pub(super) fn note_drop(&mut self, is_dropped: bool) {
        self.has_dropped |= is_dropped;
    }

    /// Whether a wave that arrived after `moves`, or never, has the true answer.
    pub(super) fn proves(&self, moves: Option<u32>) -> bool {
        !self.has_dropped || moves.is_some_and(|moves| moves <= self.proven)
    }
}

/// A lower bound on the moves that stand the crate `rows` and `columns` away from its first cell.
///
/// A tip moves the crate's centre by 1.5 cells at most. Without repeats only every other move can go the
/// same way, and the best that they can do is topple, stand and roll: 4 cells in 6 moves.
#[inline]
fn fewest_moves(rows: usize, columns: usize, repeats: bool) -> u32 {
    (if repeats { (rows + columns) * 2 / 3 } else { (rows.max(columns) * 3 / 2).saturating_sub(2) }) as u32
}

#[cfg(test)]
mod tests {
    use std::collections::{HashSet, VecDeque};

    use gridrace_core::Direction;
    use gridrace_core::puzzles::crate_chucking::Pose;

    use super::fewest_moves;

    #[test]
    fn the_bound_holds_and_is_tight_on_an_endless_floor() {
        for repeats in [false, true] {
            // Walks away from the goal, which by symmetry gives the distances to it.
            let mut queue = VecDeque::from([(0, (Pose::Standing, 0_isize, 0_isize, None))]);
            let (mut seen, mut farthest_tight) = (HashSet::new(), 0);
            while let Some((moves @ ..48, (pose, row, column, last))) = queue.pop_front() {
                let bound = fewest_moves(row.unsigned_abs(), column.unsigned_abs(), repeats);
                assert!(bound <= moves, "{pose:?} at {row}, {column} with repeats {repeats}");
                farthest_tight = if bound == moves { moves } else { farthest_tight };
                for way in Direction::ALL.into_iter().filter(|&way| repeats || last != Some(way)) {
                    let (next, rows, columns) = pose.tipped(way);
                    let state = (next, row + rows, column + columns, Some(way));
                    if seen.insert(state) {
                        queue.push_back((moves + 1, state));
                    }
                }
            }
            assert!(farthest_tight > 40, "{farthest_tight} with repeats {repeats}");
        }
    }
}
