//! Prunes a tile once the layer plus a lower bound on its moves to the target is past a limit.

use gridrace_core::Cell;

use super::bfs::SearchProblem;
use super::placements::SIDE;

/// The moves past the lower bound within which a beam search loses no path. An empty board needs no more.
const PROVEN_SLACK: u32 = 8;
/// The moves that a beam search's tiles may lag behind its leading one. Less makes it cheaper, but it then
/// misses the best path more often.
const BEAM_SLACK: u32 = 22;
/// The limit of the short search that looks for a boxed-in start.
const SHORT_LIMIT: u32 = 8;

/// A limit on the length of the paths that a search follows.
#[derive(Debug)]
pub(super) struct MoveLimit {
    problem: SearchProblem,
    /// No path this short is ever lost.
    proven: u32,
    /// The limit for tiles that are entered from now on. It only grows.
    moves: u32,
    /// The limit grows when a tile is entered whose lower bound is less than this.
    least_bound: u32,
    has_dropped: bool,
}

impl MoveLimit {
    /// Keeps every path of up to `moves`, or every path at all.
    pub(super) fn fixed(problem: SearchProblem, moves: Option<u32>) -> Self {
        let moves = moves.unwrap_or(u32::MAX);
        Self { problem, proven: moves, moves, least_bound: 0, has_dropped: false }
    }

    /// Ends a search after a few moves, wherever its target is. It is exact only if it drops no tile.
    pub(super) fn short(problem: SearchProblem) -> Self {
        Self { proven: 0, ..Self::fixed(SearchProblem { to: problem.from, ..problem }, Some(SHORT_LIMIT)) }
    }

    /// For the beam search: starts just past the lower bound, and grows as far as the leading tile needs.
    pub(super) fn beam(problem: SearchProblem) -> Self {
        let SearchProblem { from, to, repeats } = problem;
        let least_bound = fewest_moves(from.row.abs_diff(to.row), from.column.abs_diff(to.column), repeats);
        Self { least_bound, ..Self::fixed(problem, Some(least_bound + PROVEN_SLACK)) }
    }

    /// The last layer worth searching in the tile at `corner`, which the search first enters on `layer`.
    #[inline]
    pub(super) fn enter(&mut self, corner: Cell, layer: u32) -> u32 {
        let SearchProblem { to, repeats, .. } = self.problem;
        let gap = |first: usize, to: usize| to.abs_diff(to.clamp(first, first + SIDE - 1));
        let bound = fewest_moves(gap(corner.row, to.row), gap(corner.column, to.column), repeats);
        if bound < self.least_bound {
            self.least_bound = bound;
            self.moves = self.moves.max(layer + bound + BEAM_SLACK);
        }
        self.moves.saturating_sub(bound)
    }

    /// Notes whether the search has dropped a tile that still had work.
    #[inline]
    pub(super) fn note_drop(&mut self, is_dropped: bool) {
        self.has_dropped |= is_dropped;
    }

    /// Whether a search that arrived after `moves`, or never, has the true answer.
    pub(super) fn is_exact(&self, moves: Option<u32>) -> bool {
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
