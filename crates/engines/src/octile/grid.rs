//! A map of equal costs under some rules, as the engines that rest on its geometry see it.

use gridrace_core::puzzles::octile::{Diagonals, Map, Octile};
use gridrace_core::{Cell, Cost, Size, Stop};

use super::steps::{Metric, ahead, allows, diagonal_first};

/// What is left of the rules on a map whose cells all cost the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    diagonals: Diagonals,
    metric: Metric,
}

impl Rule {
    pub(super) fn of(puzzle: &Octile, map: &Map) -> Result<Self, Stop> {
        let [cheapest, costliest] = map.cost_range();
        if cheapest != costliest {
            return Err(Stop::declined("it needs every cell to cost the same"));
        }
        puzzle.check_costs(map).map_err(Stop::declined)?;
        let scaled = |plain: Cost| (u128::from(plain) * u128::from(cheapest.thousandths()) / 1000) as Cost;
        // Without diagonal steps, these give one the cost of two straight ones.
        let (straight, diagonal) = puzzle.step_costs();
        Ok(Self {
            diagonals: puzzle.movement().diagonals,
            metric: Metric::new(scaled(straight), scaled(diagonal)),
        })
    }

    #[inline(always)]
    pub(super) fn on(self, map: &Map) -> Grid<'_> {
        let cuts_corners = matches!(self.diagonals, Diagonals::CutOneCorner | Diagonals::CutBothCorners);
        let legal = if cuts_corners { map.legal_steps_under(self.diagonals) } else { map.legal_steps() };
        let is_four_connected = self.diagonals == Diagonals::None;
        Grid { size: map.size(), legal, metric: self.metric, cuts_corners, is_four_connected }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid<'a> {
    pub(super) size: Size,
    /// The legal steps of each cell, in reading order.
    pub(super) legal: &'a [u8],
    pub(super) metric: Metric,
    pub(super) cuts_corners: bool,
    /// Such a map is searched as if it had the diagonals that cut no corner, at the cost of two straight steps. Each
    /// stands for those two, so no distance changes.
    pub(super) is_four_connected: bool,
}

impl Grid<'_> {
    /// The index of `cell` in reading order.
    #[inline(always)]
    pub(super) fn index_of(&self, cell: Cell) -> usize {
        cell.row * self.size.width + cell.column
    }

    #[inline(always)]
    pub(super) fn legal_steps(&self, cell: Cell) -> u8 {
        self.legal[self.index_of(cell)]
    }

    /// Whether the path that goes [diagonally first](diagonal_first) between two cells is legal.
    #[inline]
    pub(super) fn is_open_between(&self, mut cell: Cell, to: Cell) -> bool {
        diagonal_first(cell, to).into_iter().all(|(step, count)| {
            (0..count).all(|_| {
                let legal = self.legal_steps(cell);
                cell = ahead(cell, step, 1);
                allows(legal, step)
            })
        })
    }
}
