//! Prunes a tile once the layer plus a lower bound on its layers to the target is past a limit.

use std::hint::select_unpredictable;

use gridrace_core::{BitGrid, Cell};

use super::lower_bound::LowerBound;
use super::problem::SearchProblem;
use super::tile::placements::{SIDE, STRIDE};
use super::tiling::Tiling;

/// The moves past the lower bound within which a beam search loses no path. An empty board needs no more.
const PROVEN_SLACK: u32 = 8;
/// The moves that a beam search's tiles may lag behind its leading one, on an empty board and at most. Less makes it cheaper,
/// but it then misses the best path more often.
const BEAM_SLACK: [u32; 2] = [10, 36];
/// Boxes force detours, so the slack grows by this much for each hundredth of the board that they cover.
const SLACK_PER_PERCENT: f32 = 1.5;
/// With repeats so many paths tie that a narrower beam saves little.
const SLACK_WITH_REPEATS: u32 = 22;
/// The limit of the short search that looks for a boxed-in start.
const SHORT_LIMIT: u32 = 8;

/// The limit of a search that drops nothing.
const UNLIMITED: u32 = u32::MAX;

/// A limit on the cost of the paths that a search follows, in layers.
#[derive(Debug)]
pub(super) struct MoveLimit {
    target: Cell,
    bound: LowerBound,
    /// No path this cheap is ever lost.
    proven: u32,
    /// The limit for tiles that are entered from now on. It only grows.
    layers: u32,
    /// The limit grows when a tile is entered whose lower bound is less than this.
    least_bound: u32,
    /// How far past that tile's path the limit then is.
    slack: u32,
    /// The layers after which the tips that a tile made have all landed.
    longest_tip: u32,
    has_dropped: bool,
}

impl MoveLimit {
    /// Keeps every path of up to `layers`, or every path at all.
    #[inline]
    pub(super) fn fixed(problem: SearchProblem, layers: Option<u32>) -> Self {
        let layers = layers.unwrap_or(UNLIMITED);
        Self {
            target: problem.to,
            bound: LowerBound::new(problem.costs, problem.repeats),
            proven: layers,
            layers,
            least_bound: 0,
            slack: 0,
            longest_tip: problem.costs.longest(),
            has_dropped: false,
        }
    }

    /// Ends a search after a few moves, wherever its target is. It is exact only if it drops no tile.
    #[inline]
    pub(super) fn short(problem: SearchProblem) -> Self {
        let layers = problem.costs.of_moves(SHORT_LIMIT);
        Self { target: problem.from, proven: 0, ..Self::fixed(problem, Some(layers)) }
    }

    /// For the beam search: starts just past the lower bound, and grows as far as the leading tile needs.
    #[inline]
    pub(super) fn beam(problem: SearchProblem, walls: &BitGrid) -> Self {
        let SearchProblem { from, to, costs, repeats } = problem;
        let least_bound = LowerBound::new(costs, repeats)
            .layers(from.row.abs_diff(to.row), from.column.abs_diff(to.column));
        let proven = least_bound + costs.of_moves(PROVEN_SLACK);
        let [least, most] = BEAM_SLACK;
        let slack = (least + (SLACK_PER_PERCENT * percent_of_boxes(walls)) as u32).min(most);
        let slack = if repeats { SLACK_WITH_REPEATS } else { slack };
        Self { least_bound, slack: costs.of_moves(slack), ..Self::fixed(problem, Some(proven)) }
    }

    /// The first layer not worth searching in `tile`, which the search first enters on `layer`.
    #[inline(always)]
    pub(super) fn enter(&mut self, tiling: Tiling<'_>, tile: usize, layer: u32) -> u32 {
        if self.layers == UNLIMITED {
            return UNLIMITED;
        }
        let corner = tiling.corner(tile);
        // The first cell of a crate whose anchor is in the tile may lie before it.
        let gap = |first: usize, to: usize| {
            first.saturating_sub(to + STRIDE - 1) + to.saturating_sub(first + SIDE - 1)
        };
        let bound =
            self.bound.layers(gap(corner.row, self.target.row), gap(corner.column, self.target.column));
        let needed = select_unpredictable(bound < self.least_bound, layer + bound + self.slack, 0);
        (self.least_bound, self.layers) = (self.least_bound.min(bound), self.layers.max(needed));
        self.layers.saturating_sub(bound) + self.longest_tip
    }

    /// Notes that the search has dropped a tile that still had work.
    #[inline]
    pub(super) fn note_drop(&mut self) {
        self.has_dropped = true;
    }

    /// Whether a search that arrived after `layers`, or never, has the true answer.
    pub(super) fn is_exact(&self, layers: Option<u32>) -> bool {
        !self.has_dropped || layers.is_some_and(|layers| layers <= self.proven)
    }
}

/// It goes by a few rows, as many boards are settled in less time than it takes to count all.
#[inline]
fn percent_of_boxes(walls: &BitGrid) -> f32 {
    // A prime is unlikely to be the period of a layout.
    const ROWS_APART: usize = 13;
    let rows = (0..walls.size().height).step_by(ROWS_APART);
    let boxes: u32 = rows.clone().flat_map(|row| walls.row(row)).map(|word| word.count_ones()).sum();
    100.0 * boxes as f32 / (rows.len() * walls.size().width) as f32
}
