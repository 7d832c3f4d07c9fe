//! The eight steps by their index in [`Step::ALL`], and paths across open ground.

use gridrace_core::puzzles::octile::Step;
use gridrace_core::{Cell, Cost};

pub(super) const UP: usize = 0;
pub(super) const DOWN: usize = 1;
pub(super) const LEFT: usize = 2;
pub(super) const RIGHT: usize = 3;
/// Sets of steps, with a bit for each.
pub(super) const STRAIGHT: u8 = 0x0f;
pub(super) const DIAGONAL: u8 = 0xf0;

pub(super) const fn opposite(step: usize) -> usize {
    step ^ 1
}

/// The vertical and the horizontal step that make up `diagonal`.
#[inline(always)]
pub(super) const fn sides(diagonal: usize) -> [usize; 2] {
    [[UP, LEFT], [DOWN, RIGHT], [UP, RIGHT], [DOWN, LEFT]][diagonal % 4]
}

/// The two diagonals that have the straight `step` as a side. For a vertical step the left one comes first, and
/// for a horizontal step the upper one.
pub(super) const fn diagonals_along(step: usize) -> [usize; 2] {
    [[4, 6], [7, 5], [4, 7], [6, 5]][step]
}

/// The diagonal other than `diagonal` that has the straight `step` as a side.
#[inline(always)]
pub(super) const fn mirrored_along(diagonal: usize, step: usize) -> usize {
    diagonals_along(step)[0] ^ diagonals_along(step)[1] ^ diagonal
}

/// Whether `step` is one of the `legal` ones.
#[inline(always)]
pub(super) const fn allows(legal: u8, step: usize) -> bool {
    legal & 1 << step != 0
}

/// The steps whose bits are set.
#[inline(always)]
pub(super) fn each(mut steps: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let step = (steps != 0).then_some(steps.trailing_zeros() as usize)?;
        steps &= steps - 1;
        Some(step)
    })
}

/// The cell that `count` of `step` lead to.
#[inline(always)]
pub(super) fn ahead(from: Cell, step: usize, count: usize) -> Cell {
    let (rows, columns) = Step::ALL[step % 8].delta();
    from.offset(rows * count as isize, columns * count as isize)
}

/// The shortest way across open ground that makes its diagonal steps first, as two runs of one step.
#[inline]
pub(super) fn diagonal_first(from: Cell, to: Cell) -> [(usize, usize); 2] {
    let (rows, columns) = (from.row.abs_diff(to.row), from.column.abs_diff(to.column));
    let vertical = if to.row < from.row { UP } else { DOWN };
    let horizontal = if to.column < from.column { LEFT } else { RIGHT };
    let diagonal = [[4, 6], [7, 5]][vertical][horizontal - LEFT];
    let straight = if rows > columns { vertical } else { horizontal };
    [(diagonal, rows.min(columns)), (straight, rows.abs_diff(columns))]
}

/// What the steps cost under some rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Metric {
    straight: Cost,
    diagonal: Cost,
}

impl Metric {
    pub(super) fn new(straight: Cost, diagonal: Cost) -> Self {
        Self { straight, diagonal }
    }

    /// Whether a diagonal step costs as much as its two sides.
    #[inline(always)]
    pub(super) fn is_manhattan(self) -> bool {
        self.diagonal == 2 * self.straight
    }

    /// The cost of so many steps of each kind.
    #[inline(always)]
    pub(super) fn cost(self, diagonals: usize, straights: usize) -> Cost {
        diagonals as Cost * self.diagonal + straights as Cost * self.straight
    }

    /// The cost of the way between two cells across open ground.
    #[inline(always)]
    pub(super) fn distance(self, from: Cell, to: Cell) -> Cost {
        let (rows, columns) = (from.row.abs_diff(to.row) as Cost, from.column.abs_diff(to.column) as Cost);
        rows.max(columns) * self.straight + rows.min(columns) * (self.diagonal - self.straight)
    }
}
