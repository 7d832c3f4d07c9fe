//! The simpler drafts to try, in the order that wastes the fewest tries.

use std::collections::BTreeSet;
use std::iter::successors;
use std::rc::Rc;

use gridrace_core::puzzles::octile::Terrain;
use gridrace_core::{Cell, Size};

use super::cut::{cropped, thinned, without};
use super::draft::Draft;
use super::mutate::{mutated, with_piece_moved};
use super::piece::Piece;
use crate::Random;

/// A board of this many cells is easy to read, and is not worth the random cuts.
const READABLE_AREA: usize = 30;
/// How many random cuts are tried when no plain edit helps.
const RANDOM_CUTS: usize = 1500;

/// Drafts of a lower [`complexity`] than `draft`: first those among the puzzle's own `guesses`, then edits.
pub(crate) fn simpler(draft: Rc<Draft>, guesses: impl Iterator<Item = Draft>) -> impl Iterator<Item = Draft> {
    let own_complexity = complexity(&draft);
    let edits = guesses
        .chain(small_crops(Rc::clone(&draft)))
        .chain(band_deletions(Rc::clone(&draft)))
        .chain(flattenings(Rc::clone(&draft)))
        .chain(piece_removals(Rc::clone(&draft)))
        .chain(patch_fills(Rc::clone(&draft)))
        .chain(piece_moves(Rc::clone(&draft)));
    edits.chain(random_cuts(draft)).filter(move |edited| complexity(edited) < own_complexity)
}

/// Compared in lexicographic order. It cannot fall for ever, so shrinking ends.
pub(crate) fn complexity(draft: &Draft) -> [usize; 5] {
    let (area, walls) = (draft.size().area(), draft.walls().count());
    let from_corner = draft.marks().iter().map(|(cell, _)| cell.row + cell.column).sum();
    [
        area,
        draft.marks().len() + draft.water_cells() + draft.surcharged_cells(),
        walls.min(area - walls),
        walls,
        from_corner,
    ]
}

/// `length`, its half, and so on down to 1.
pub(crate) fn halvings(length: usize) -> impl Iterator<Item = usize> + Clone {
    successors(Some(length), |&length| (length > 1).then(|| length.div_ceil(2)))
}

/// The sides of the squares to try in place of a board of `size`, smallest first.
fn small_sides(size: Size) -> impl Iterator<Item = usize> {
    successors(Some(4), |side| Some(side * 3 / 2)).take_while(move |side| 2 * side * side <= size.area())
}

/// The whole board at smaller scales, for a fault that needs its shape and no one place.
pub(super) fn miniatures(draft: Rc<Draft>) -> impl Iterator<Item = Draft> {
    small_sides(draft.size()).filter_map(move |side| thinned(&draft, side))
}

/// Small windows round each piece and the top-left corner, smallest first. A misread rule often shows in one,
/// and then the predicate never has to run on a large board.
fn small_crops(draft: Rc<Draft>) -> impl Iterator<Item = Draft> {
    let centres: Vec<Cell> = Piece::all(&draft).iter().map(Piece::place).chain([Cell::default()]).collect();
    let sides = small_sides(draft.size());
    let windows = sides.flat_map(move |side| centres.clone().into_iter().map(move |centre| (centre, side)));
    windows.filter_map(move |(centre, side)| {
        let corner = Cell::new(centre.row.saturating_sub(side / 2), centre.column.saturating_sub(side / 2));
        cropped(&draft, corner, Size::square(side))
    })
}

/// Deletes bands of rows or columns, widest first. A move can span several cells, so two or three lines can
/// often be deleted where one cannot.
fn band_deletions(draft: Rc<Draft>) -> impl Iterator<Item = Draft> {
    let Size { height, width } = draft.size();
    let widths = halvings(height.max(width)).skip(1).filter(|&lines| lines > 3).chain([3, 2, 1]);
    let bands = widths.flat_map(move |lines| {
        let starts = move |whole: usize| (0..whole).step_by(lines).filter(move |_| lines < whole).rev();
        let rows = starts(height).map(move |row| (row..row + lines, 0..0));
        rows.chain(starts(width).map(move |column| (0..0, column..column + lines)))
    });
    bands.filter_map(move |(rows, columns)| without(&draft, rows, columns))
}

/// Makes all land the cheapest and leaves the walls, and then all land of each cost in turn.
fn flattenings(draft: Rc<Draft>) -> impl Iterator<Item = Draft> {
    let cells = draft.size().cells().take(if draft.has_costs() { usize::MAX } else { 0 });
    let surcharges: BTreeSet<u64> = cells.clone().map(|cell| draft.surcharge(cell)).collect();
    surcharges.into_iter().map(move |wiped| {
        let mut flat = Draft::clone(&draft);
        let is_wiped = |&cell: &Cell| wiped == 0 || draft.surcharge(cell) == wiped;
        cells.clone().filter(is_wiped).for_each(|cell| flat.set_surcharge(cell, 0));
        flat
    })
}

/// Takes off each piece, in case the puzzle can do without.
fn piece_removals(draft: Rc<Draft>) -> impl Iterator<Item = Draft> {
    Piece::movable(&draft).into_iter().map(move |piece| piece.removed(&draft))
}

/// Clears square patches, largest first, and fills them. Either wipes out water, costs, and marks that are not pieces.
/// No wall is put under a piece.
fn patch_fills(draft: Rc<Draft>) -> impl Iterator<Item = Draft> {
    let size = draft.size();
    let pieces: Vec<Cell> = Piece::all(&draft).iter().flat_map(Piece::cells).copied().collect();
    let corners = halvings(size.height.max(size.width)).flat_map(move |side| {
        let count = Size::new(size.height.div_ceil(side), size.width.div_ceil(side));
        count.cells().flat_map(move |patch| [Terrain::Land, Terrain::Blocked].map(|fill| (patch, side, fill)))
    });
    corners.filter_map(move |(patch, side, fill)| {
        let corner = Cell::new(patch.row * side, patch.column * side);
        let is_wiped = |cell: Cell| {
            cell.row / side == patch.row && cell.column / side == patch.column && !pieces.contains(&cell)
        };
        let mut changed = Size::new(side.min(size.height - corner.row), side.min(size.width - corner.column))
            .cells()
            .map(|within| Cell::new(corner.row + within.row, corner.column + within.column))
            .filter(|&cell| {
                draft.terrain(cell) != Some(fill)
                    || draft.surcharge(cell) > 0
                    || draft.is_marked(cell) && is_wiped(cell)
            })
            .filter(|cell| fill == Terrain::Land || !pieces.contains(cell))
            .peekable();
        changed.peek()?;
        let mut filled = Draft::clone(&draft);
        changed.for_each(|cell| filled.set_terrain(cell, fill));
        filled.unmark_where(is_wiped);
        Some(filled)
    })
}

/// Moves each piece up or left, farthest first.
fn piece_moves(draft: Rc<Draft>) -> impl Iterator<Item = Draft> {
    Piece::movable(&draft).into_iter().flat_map(move |piece| {
        let (draft, place) = (Rc::clone(&draft), piece.place());
        let steps = halvings(place.row.max(place.column)).map(|steps| steps as isize);
        let places = steps.flat_map(move |steps| [(-steps, -steps), (-steps, 0), (0, -steps)]);
        places.filter_map(move |(rows, columns)| piece.moved(&draft, place.offset(rows, columns)))
    })
}

/// Cuts together with random edits, for a board that needs two changes at once to get any smaller.
fn random_cuts(draft: Rc<Draft>) -> impl Iterator<Item = Draft> {
    let size = draft.size();
    let mut random = Random::new(size.area() as u64);
    (0..if size.area() > READABLE_AREA { RANDOM_CUTS } else { 0 }).filter_map(move |_| {
        let Cell { row, column } = random.cell(size);
        let mut cut = match random.below(4) {
            0 => without(&draft, row..row + 1, 0..0),
            1 => without(&draft, 0..0, column..column + 1),
            _ => {
                let height = random.within(3..=8).min(size.height);
                cropped(&draft, random.cell(size), Size::new(height, READABLE_AREA / height))
            }
        }?;
        for _ in 0..random.within(1..=3) {
            let edit = if random.chance(0.5) { with_piece_moved } else { mutated };
            cut = edit(&cut, &mut random).unwrap_or(cut);
        }
        Some(cut)
    })
}
