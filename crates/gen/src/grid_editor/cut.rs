//! Takes rows and columns out of a draft.

use std::collections::BTreeSet;
use std::ops::Range;

use gridrace_core::{Cell, Size};

use super::draft::Draft;
use super::piece::Piece;
use super::selection::Selection;

/// The rectangle of `size` at `corner`, or as near it as fits.
pub(crate) fn cropped(draft: &Draft, corner: Cell, size: Size) -> Option<Draft> {
    let span = |start: usize, length: usize, whole: usize| {
        let end = (start + length).min(whole);
        (end.saturating_sub(length)..end).collect::<Vec<_>>()
    };
    let Size { height, width } = draft.size();
    keeping(draft, &span(corner.row, size.height, height), &span(corner.column, size.width, width))
}

/// About `side` evenly spaced rows and columns, and those of the marks.
pub(super) fn thinned(draft: &Draft, side: usize) -> Option<Draft> {
    let lines = |whole: usize, line_of: fn(Cell) -> usize| {
        let marked = draft.marks().iter().map(|&(cell, _)| line_of(cell));
        let lines: BTreeSet<usize> = (0..whole).step_by(whole.div_ceil(side)).chain(marked).collect();
        Vec::from_iter(lines)
    };
    let Size { height, width } = draft.size();
    keeping(draft, &lines(height, |cell| cell.row), &lines(width, |cell| cell.column))
}

/// All but `rows` and `columns`.
pub(super) fn without(draft: &Draft, rows: Range<usize>, columns: Range<usize>) -> Option<Draft> {
    let rest = |gone: Range<usize>, whole: usize| (0..gone.start).chain(gone.end..whole).collect::<Vec<_>>();
    keeping(draft, &rest(rows, draft.size().height), &rest(columns, draft.size().width))
}

/// Only `rows` and `columns`, which ascend, unless that leaves no room for the pieces.
fn keeping(draft: &Draft, rows: &[usize], columns: &[usize]) -> Option<Draft> {
    let selection =
        Some(Selection::upright(rows.to_vec(), columns.to_vec())).filter(|own| own.size().area() > 0)?;
    let mut kept = draft.ground_from(&selection);
    let new_place = |cell: Cell| {
        Some(Cell::new(rows.binary_search(&cell.row).ok()?, columns.binary_search(&cell.column).ok()?))
    };

    let mut displaced = Piece::all(draft);
    displaced.retain(|piece| piece.cells().iter().any(|&cell| new_place(cell).is_none()));
    for &(cell, letter) in draft.marks() {
        if let Some(place) = new_place(cell)
            && !displaced.iter().any(|piece| piece.cells().contains(&cell))
        {
            kept.mark(place, letter);
        }
    }
    for piece in displaced {
        let Cell { row, column } = piece.place();
        let gap = Cell::new(
            rows.partition_point(|&kept| kept < row),
            columns.partition_point(|&kept| kept < column),
        );
        piece.put_near(&mut kept, gap)?;
    }
    Some(kept)
}
