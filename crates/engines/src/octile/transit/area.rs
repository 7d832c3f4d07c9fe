//! The rectangles that tell whether the two ends of a query are close.

use gridrace_core::Cell;

/// A rectangle of cells, as its top, its left, and its bottom and right negated. So a union is a minimum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area([i32; 4]);

impl Area {
    pub(super) const EMPTY: Self = Self([i32::MAX; 4]);

    pub(super) fn of(cell: Cell) -> Self {
        let (row, column) = (cell.row as i32, cell.column as i32);
        Self([row, column, -row, -column])
    }

    #[inline(always)]
    pub(super) fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|side| self.0[side].min(other.0[side])))
    }

    #[inline(always)]
    pub(super) fn overlaps(self, other: Self) -> bool {
        (0..4).all(|side| self.0[side] <= -other.0[side ^ 2])
    }
}
