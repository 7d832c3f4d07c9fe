//! Changes to the values of a grid of numbers or of free letters. Their results may not fit the format.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use gridrace_core::problem::{CellKind, Field, Grid, InputFormat, ProblemBoard, ValueGrid};
use gridrace_core::{Cell, Size};

use super::{line_edits, numbers};
use crate::Random;
use crate::grid_editor::nearby;

/// Up to this many values, or cells, are lowered one by one.
const MOST_LOWERED: usize = 64;

/// What a cell of `board` may hold, but for a wall.
pub(super) fn cell_range(format: &InputFormat, board: &ProblemBoard) -> RangeInclusive<i64> {
    match &format.cells.kind {
        CellKind::Roles(_) => 0..=0,
        CellKind::Free(free) => 0..=board.value(&free.used, 0).min(free.letters.len() as i64) - 1,
        CellKind::Numbers { range, .. } => board.range(range, 0),
    }
}

/// The cells of every grid of values, but for walls.
pub(super) fn cells<'a>(
    format: &InputFormat,
    board: &'a ProblemBoard,
) -> impl Iterator<Item = i64> + use<'a> {
    let grids = board
        .grids
        .iter()
        .filter_map(|grid| if let Grid::Values(values) = grid { Some(&values.cells) } else { None });
    let wall = format.cells.wall_number();
    grids.flatten().copied().filter(move |&value| Some(value) != wall)
}

/// `board` with each of those [`cells`] passed through `change`, which also gets its index.
fn mapped(format: &InputFormat, board: &ProblemBoard, change: impl Fn(usize, i64) -> i64) -> ProblemBoard {
    let (mut changed, wall) = (board.clone(), format.cells.wall_number());
    let grids = changed
        .grids
        .iter_mut()
        .filter_map(|grid| if let Grid::Values(values) = grid { Some(&mut values.cells) } else { None });
    let cells = grids.flatten().filter(|value| Some(**value) != wall);
    cells.enumerate().for_each(|(index, value)| *value = change(index, *value));
    changed
}

/// With values in the same order, and no gaps between them. Also says how many there are.
fn ranked(format: &InputFormat, board: &ProblemBoard) -> (ProblemBoard, usize) {
    let (values, first) = (
        Vec::from_iter(BTreeSet::from_iter(cells(format, board))),
        numbers::simplest(&cell_range(format, board)),
    );
    let rank = |value| values.partition_point(|&other| other < value) as i64;
    (mapped(format, board, |_, value| first.saturating_add(rank(value))), values.len())
}

/// Where each letter in use must be on the board, an edit that removes a letter closes the gap and uses one fewer.
pub(super) fn with_letters_recounted(format: &InputFormat, board: ProblemBoard) -> ProblemBoard {
    let CellKind::Free(free) = &format.cells.kind else { return board };
    let Some(used) = free.used.tree.as_variable().filter(|_| board.value(&free.each[0], 0) > 0) else {
        return board;
    };
    let (mut board, count) = ranked(format, &board);
    board.fields[used] = Field::single(count as i64);
    board
}

/// Brings the cells nearer to 0: all at once, then each value wherever it is, then each cell.
pub(super) fn lower<'a>(
    format: &'a InputFormat,
    board: &'a ProblemBoard,
) -> impl Iterator<Item = ProblemBoard> + 'a {
    let values = BTreeSet::from_iter(cells(format, board));
    let is_relevant = !values.is_empty();
    // A plain number may be a threshold for the cells, so it is divided with them.
    let divided = [1_000_000, 1000, 10, 2].into_iter().map(move |divisor| {
        let mut changed = mapped(format, board, |_, value| value / divisor);
        line_edits::plain_numbers(format).for_each(|own| changed.fields[own].values_mut()[0] /= divisor);
        changed
    });
    let together =
        std::iter::once_with(move || ranked(format, board).0).chain(divided).filter(move |_| is_relevant);
    let by_value = values.into_iter().take(MOST_LOWERED).flat_map(move |old| {
        numbers::rounder(old)
            .map(move |new| mapped(format, board, |_, value| if value == old { new } else { value }))
    });
    let by_cell = cells(format, board).enumerate().take(MOST_LOWERED).flat_map(move |(index, old)| {
        numbers::rounder(old)
            .map(move |new| mapped(format, board, |own, value| if own == index { new } else { value }))
    });
    together.chain(by_value).chain(by_cell)
}

/// `grid` after one random edit, with values within `range` or the `wall`.
pub(super) fn mutated(
    grid: &ValueGrid,
    range: &RangeInclusive<i64>,
    wall: Option<i64>,
    random: &mut Random,
) -> ValueGrid {
    let (mut changed, cell) = (grid.clone(), random.cell(grid.size));
    let neighbour = Some(nearby(cell, 1, random)).filter(|&own| grid.size.contains(own) && own != cell);
    let other = neighbour.filter(|_| random.chance(0.7)).unwrap_or_else(|| random.cell(grid.size));
    let value = match random.below(10) {
        0..3 => {
            changed[other] = grid[cell];
            grid[other]
        }
        3..6 => grid[other],
        6..8 => grid[other]
            .saturating_add(if random.chance(0.5) { 1 } else { -1 })
            .clamp(*range.start(), *range.end()),
        _ => wall.filter(|_| random.chance(0.5)).unwrap_or_else(|| numbers::drawn(range, 0, random)),
    };
    let patch = if random.chance(0.85) {
        Size::square(1)
    } else {
        Size::new(random.within(1..=4), random.within(1..=4))
    };
    let cells = patch.cells().map(|within| Cell::new(cell.row + within.row, cell.column + within.column));
    cells.filter(|&own| grid.size.contains(own)).for_each(|own| changed[own] = value);
    changed
}
