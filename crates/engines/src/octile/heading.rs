//! Which ways into and out of a corner can be parts of one shortest path.
//!
//! A path that turns sharply can be cut short, unless it turns round an obstacle. That rules out nearly all paths
//! through the corners of a slanting wall, which has a corner at each stair.

use gridrace_core::Cell;

use super::grid::Grid;
use super::steps::{
    DIAGONAL, allows, diagonal_first, diagonals_along, each, mirrored_along, opposite, sides,
};

/// The direction of a way across open ground: one of the eight steps, or between a diagonal and one of its sides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heading(pub(super) u8);

impl Heading {
    const COUNT: u8 = 16;

    #[inline(always)]
    pub(super) fn along(step: usize) -> Self {
        Self(step as u8)
    }

    #[inline(always)]
    pub(super) fn between(diagonal: usize, side: usize) -> Self {
        Self((8 + side / 2 * 4 + diagonal % 4) as u8)
    }

    pub(super) fn of(from: Cell, to: Cell) -> Self {
        match diagonal_first(from, to) {
            [(_, 0), (step, _)] | [(step, _), (_, 0)] => Self::along(step),
            [(diagonal, _), (side, _)] => Self::between(diagonal, side),
        }
    }

    #[inline(always)]
    pub(super) fn reversed(self) -> Self {
        Self(opposite(self.0.into()) as u8)
    }

    /// The steps that such a way may begin with.
    #[inline]
    pub(super) fn steps(self) -> u8 {
        let (number, diagonal) = (usize::from(self.0), usize::from(4 + self.0 % 4));
        if number < 8 { 1 << number } else { 1 << diagonal | 1 << sides(diagonal)[number / 4 % 2] }
    }

    /// The steps that make too sharp a turn with this heading, where both leave a cell with these `legal` steps. A
    /// path that joins the two there is longer than one that avoids the cell.
    pub(super) fn conflicts(self, legal: u8, grid: &Grid) -> u8 {
        let with_sides = |diagonal: usize| 1 << diagonal | 1 << sides(diagonal)[0] | 1 << sides(diagonal)[1];
        // Two straight steps at a right angle lose to the diagonal across it, and two diagonals to the straight steps.
        let beside = |diagonal: usize| match (grid.cuts_corners || allows(legal, diagonal))
            && !grid.metric.is_manhattan()
        {
            true => with_sides(diagonal),
            false => 1 << diagonal,
        };
        let is_longer = grid.metric.cost(1, 0) > grid.metric.cost(0, 1);
        let mirror =
            |diagonal, side| u8::from(is_longer && allows(legal, side)) << mirrored_along(diagonal, side);
        let conflicts_of = |step: usize| match allows(DIAGONAL, step) {
            true => with_sides(step) | mirror(step, sides(step)[0]) | mirror(step, sides(step)[1]),
            false => 1 << step | beside(diagonals_along(step)[0]) | beside(diagonals_along(step)[1]),
        };
        each(self.steps()).map(conflicts_of).fold(0, |all, own| all | own)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Headings(u16);

impl Headings {
    /// The headings that can pair with at least one of these, at a cell with these `legal` steps.
    pub(super) fn partners(self, legal: u8, grid: &Grid) -> Self {
        let all = (0..Heading::COUNT).map(Heading);
        let partners_of = |own: Heading| {
            let conflicts = own.conflicts(legal, grid);
            all.clone().filter(move |other| other.steps() & conflicts == 0)
        };
        all.clone().filter(|&own| self.contains(own)).flat_map(partners_of).collect()
    }

    #[inline(always)]
    pub(super) fn contains(self, heading: Heading) -> bool {
        self.0 >> (heading.0 % Heading::COUNT) & 1 == 1
    }
}

impl FromIterator<Heading> for Headings {
    fn from_iter<I: IntoIterator<Item = Heading>>(headings: I) -> Self {
        Self(headings.into_iter().fold(0, |set, heading| set | 1 << heading.0))
    }
}
