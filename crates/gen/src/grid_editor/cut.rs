//! Takes rows and columns out of a sketch.

use std::ops::Range;

use gridrace_core::{BitGrid, Cell, Size, Sketch};

use super::piece::Piece;

/// The rectangle of `size` at `corner`, or as near it as fits.
pub(super) fn cropped(sketch: &Sketch, corner: Cell, size: Size) -> Option<Sketch> {
    let span = |start: usize, length: usize, whole: usize| {
        let end = (start + length).min(whole);
        (end.saturating_sub(length)..end).collect::<Vec<_>>()
    };
    let Size { height, width } = sketch.size();
    keeping(sketch, &span(corner.row, size.height, height), &span(corner.column, size.width, width))
}

/// All but `rows` and `columns`.
pub(super) fn without(sketch: &Sketch, rows: Range<usize>, columns: Range<usize>) -> Option<Sketch> {
    let rest = |gone: Range<usize>, whole: usize| (0..gone.start).chain(gone.end..whole).collect::<Vec<_>>();
    keeping(sketch, &rest(rows, sketch.size().height), &rest(columns, sketch.size().width))
}

/// Only `rows` and `columns`, which ascend, unless that leaves no room for the pieces.
fn keeping(sketch: &Sketch, rows: &[usize], columns: &[usize]) -> Option<Sketch> {
    let size = Some(Size::new(rows.len(), columns.len())).filter(|size| size.area() > 0)?;
    let is_wall = |cell: Cell| !sketch.walls().is_clear(Cell::new(rows[cell.row], columns[cell.column]));
    let mut kept = Sketch::new(BitGrid::from_fn(size, is_wall));
    let new_place = |cell: Cell| {
        Some(Cell::new(rows.binary_search(&cell.row).ok()?, columns.binary_search(&cell.column).ok()?))
    };

    let mut displaced = Piece::all(sketch);
    displaced.retain(|piece| piece.cells().iter().any(|&cell| new_place(cell).is_none()));
    for &(cell, letter) in sketch.marks() {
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
