//! The simpler sketches to try, in the order that wastes the fewest tries.

use std::iter::successors;

use gridrace_core::{Cell, Size, Sketch};

use super::cut::{cropped, without};
use super::mutate::{mutated, with_piece_moved};
use super::piece::Piece;
use crate::Random;

/// A board of this many cells is easy to read, and is not worth the random cuts.
const READABLE_AREA: usize = 30;
/// How many random cuts are tried when no plain edit helps.
const RANDOM_CUTS: usize = 1500;

/// Sketches of a lower [`complexity`] than `sketch`.
pub(super) fn simpler(sketch: &Sketch) -> impl Iterator<Item = Sketch> {
    let own_complexity = complexity(sketch);
    let edits = small_crops(sketch)
        .chain(band_deletions(sketch))
        .chain(piece_removals(sketch))
        .chain(patch_fills(sketch))
        .chain(piece_moves(sketch));
    edits.chain(random_cuts(sketch)).filter(move |edited| complexity(edited) < own_complexity)
}

/// Compared in lexicographic order. It cannot fall for ever, so shrinking ends.
fn complexity(sketch: &Sketch) -> [usize; 5] {
    let (area, walls) = (sketch.size().area(), sketch.walls().count());
    let from_corner = sketch.marks().iter().map(|(cell, _)| cell.row + cell.column).sum();
    [area, sketch.marks().len(), walls.min(area - walls), walls, from_corner]
}

/// `length`, its half, and so on down to 1.
fn halvings(length: usize) -> impl Iterator<Item = usize> + Clone {
    successors(Some(length), |&length| (length > 1).then(|| length.div_ceil(2)))
}

/// Small windows round each piece and the top-left corner, smallest first. A misread rule often shows in one,
/// and then the predicate never has to run on a large board.
fn small_crops(sketch: &Sketch) -> impl Iterator<Item = Sketch> {
    let centres: Vec<Cell> = Piece::all(sketch).iter().map(Piece::place).chain([Cell::default()]).collect();
    let sides = successors(Some(4), |side| Some(side * 3 / 2));
    sides.take_while(|side| 2 * side * side <= sketch.size().area()).flat_map(move |side| {
        centres.clone().into_iter().filter_map(move |centre| {
            let corner =
                Cell::new(centre.row.saturating_sub(side / 2), centre.column.saturating_sub(side / 2));
            cropped(sketch, corner, Size::square(side))
        })
    })
}

/// Deletes bands of rows or columns, widest first. A move can span several cells, so two or three lines can
/// often be deleted where one cannot.
fn band_deletions(sketch: &Sketch) -> impl Iterator<Item = Sketch> {
    let Size { height, width } = sketch.size();
    let widths = halvings(height.max(width)).skip(1).filter(|&lines| lines > 3).chain([3, 2, 1]);
    widths.flat_map(move |lines| {
        let starts = move |whole: usize| (0..whole).step_by(lines).filter(move |_| lines < whole).rev();
        let rows = starts(height).filter_map(move |row| without(sketch, row..row + lines, 0..0));
        rows.chain(starts(width).filter_map(move |column| without(sketch, 0..0, column..column + lines)))
    })
}

/// Takes off each piece, in case the puzzle can do without.
fn piece_removals(sketch: &Sketch) -> impl Iterator<Item = Sketch> {
    Piece::movable(sketch).into_iter().map(|piece| piece.removed(sketch))
}

/// Clears square patches, largest first, and fills them. Either wipes out marks that are not pieces.
fn patch_fills(sketch: &Sketch) -> impl Iterator<Item = Sketch> {
    let size = sketch.size();
    let pieces: Vec<Cell> = Piece::all(sketch).iter().flat_map(Piece::cells).copied().collect();
    let corners = halvings(size.height.max(size.width)).flat_map(move |side| {
        let count = Size::new(size.height.div_ceil(side), size.width.div_ceil(side));
        count.cells().flat_map(move |patch| [false, true].map(|is_wall| (patch, side, is_wall)))
    });
    corners.filter_map(move |(patch, side, is_wall)| {
        let mut changed = Size::square(side)
            .cells()
            .map(|within| Cell::new(patch.row * side + within.row, patch.column * side + within.column))
            .filter(|&cell| sketch.walls().get(cell) == Some(!is_wall) || sketch.mark_at(cell).is_some())
            .filter(|cell| !pieces.contains(cell))
            .peekable();
        changed.peek()?;
        let mut filled = sketch.clone();
        changed.for_each(|cell| filled.set_wall(cell, is_wall));
        Some(filled)
    })
}

/// Moves each piece up or left, farthest first.
fn piece_moves(sketch: &Sketch) -> impl Iterator<Item = Sketch> {
    Piece::movable(sketch).into_iter().flat_map(move |piece| {
        let place = piece.place();
        let steps = halvings(place.row.max(place.column)).map(|steps| steps as isize);
        let places = steps.flat_map(move |steps| [(-steps, -steps), (-steps, 0), (0, -steps)]);
        places.filter_map(move |(rows, columns)| piece.moved(sketch, place.offset(rows, columns)))
    })
}

/// Cuts together with random edits, for a board that needs two changes at once to get any smaller.
fn random_cuts(sketch: &Sketch) -> impl Iterator<Item = Sketch> {
    let size = sketch.size();
    let mut random = Random::new(size.area() as u64);
    (0..if size.area() > READABLE_AREA { RANDOM_CUTS } else { 0 }).filter_map(move |_| {
        let Cell { row, column } = random.cell(size);
        let mut cut = match random.below(4) {
            0 => without(sketch, row..row + 1, 0..0),
            1 => without(sketch, 0..0, column..column + 1),
            _ => {
                let height = random.within(3..=8).min(size.height);
                cropped(sketch, random.cell(size), Size::new(height, READABLE_AREA / height))
            }
        }?;
        for _ in 0..random.within(1..=3) {
            let edit = if random.chance(0.5) { with_piece_moved } else { mutated };
            cut = edit(&cut, &mut random).unwrap_or(cut);
        }
        Some(cut)
    })
}
