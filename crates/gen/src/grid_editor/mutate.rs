//! Random changes that keep the size.

use gridrace_core::{Cell, Size, Sketch};

use super::piece::Piece;
use crate::Random;

/// The longest side of a patch that is copied.
const WIDEST_PATCH: usize = 8;

/// `sketch` after one random edit, unless a piece did not fit where it was sent.
pub(super) fn mutated(sketch: &Sketch, random: &mut Random) -> Option<Sketch> {
    match random.below(20) {
        0..16 => Some(with_cells_flipped(sketch, random)),
        16..18 => Some(with_patch_copied(sketch, random)),
        _ => with_piece_moved(sketch, random),
    }
}

fn nearby(cell: Cell, reach: usize, random: &mut Random) -> Cell {
    let [rows, columns] = [(); 2].map(|()| random.within(0..=2 * reach) as isize - reach as isize);
    cell.offset(rows, columns)
}

fn set_unless_marked(sketch: &mut Sketch, cell: Cell, is_wall: bool) {
    if sketch.size().contains(cell) && sketch.mark_at(cell).is_none() {
        sketch.set_wall(cell, is_wall);
    }
}

/// Flips a cell, and often some next to it, since moving a wall may help where only adding or removing one
/// does not.
fn with_cells_flipped(sketch: &Sketch, random: &mut Random) -> Sketch {
    let mut mutant = sketch.clone();
    let mut cell = random.cell(sketch.size());
    loop {
        set_unless_marked(&mut mutant, cell, sketch.walls().is_clear(cell));
        if random.chance(0.6) {
            return mutant;
        }
        cell = nearby(cell, 1, random);
    }
}

/// Shifts a patch of walls, or repeats it somewhere else.
fn with_patch_copied(sketch: &Sketch, random: &mut Random) -> Sketch {
    let mut mutant = sketch.clone();
    let patch = Size::new(random.within(1..=WIDEST_PATCH), random.within(1..=WIDEST_PATCH));
    let from = random.cell(sketch.size());
    let to = if random.chance(0.5) { nearby(from, 1, random) } else { random.cell(sketch.size()) };
    for within in patch.cells() {
        let [from, to] = [from, to].map(|corner| corner.offset(within.row as isize, within.column as isize));
        if let Some(is_wall) = sketch.walls().get(from) {
            set_unless_marked(&mut mutant, to, is_wall);
        }
    }
    mutant
}

pub(super) fn with_piece_moved(sketch: &Sketch, random: &mut Random) -> Option<Sketch> {
    let pieces = Piece::movable(sketch);
    let piece = random.pick(&pieces)?;
    let place =
        if random.chance(0.5) { nearby(piece.place(), 2, random) } else { random.cell(sketch.size()) };
    piece.moved(sketch, place)
}
