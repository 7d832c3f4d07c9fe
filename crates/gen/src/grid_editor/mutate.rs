//! Random changes that keep the size.

use gridrace_core::puzzles::octile::Terrain;
use gridrace_core::{Cell, Size};

use super::draft::Draft;
use super::piece::Piece;
use crate::Random;

/// The longest side of a patch that is copied.
const WIDEST_PATCH: usize = 8;

/// `draft` after one random edit, unless a piece did not fit where it was sent.
pub(crate) fn mutated(draft: &Draft, random: &mut Random) -> Option<Draft> {
    match random.below(20) {
        0..8 if draft.has_costs() => Some(with_cost_spread(draft, random)),
        0..16 => Some(with_cells_flipped(draft, random)),
        16..18 => Some(with_patch_copied(draft, random)),
        _ => with_piece_moved(draft, random),
    }
}

/// The same, unless the edit changed nothing.
pub(super) fn changed(draft: &Draft, random: &mut Random) -> Option<Draft> {
    mutated(draft, random).filter(|mutant| mutant != draft)
}

pub(crate) fn nearby(cell: Cell, reach: usize, random: &mut Random) -> Cell {
    let [rows, columns] = [(); 2].map(|()| random.within(0..=2 * reach) as isize - reach as isize);
    cell.offset(rows, columns)
}

fn set_unless_marked(draft: &mut Draft, cell: Cell, terrain: Terrain) {
    if draft.size().contains(cell) && !draft.is_marked(cell) {
        draft.set_terrain(cell, terrain);
    }
}

/// Flips a cell, and often some next to it, since moving a wall may help where only adding or removing one
/// does not.
fn with_cells_flipped(draft: &Draft, random: &mut Random) -> Draft {
    let mut mutant = draft.clone();
    let mut cell = random.cell(draft.size());
    loop {
        let flipped = if draft.walls().is_clear(cell) { Terrain::Blocked } else { Terrain::Land };
        set_unless_marked(&mut mutant, cell, flipped);
        if random.chance(0.6) {
            return mutant;
        }
        cell = nearby(cell, 1, random);
    }
}

/// Gives a cell, and often some next to it, the cost that another has.
fn with_cost_spread(draft: &Draft, random: &mut Random) -> Draft {
    let mut mutant = draft.clone();
    let (surcharge, mut cell) = (draft.surcharge(random.cell(draft.size())), random.cell(draft.size()));
    loop {
        mutant.set_surcharge(cell, surcharge);
        if random.chance(0.4) {
            return mutant;
        }
        cell = nearby(cell, 1, random);
    }
}

/// Shifts a patch of ground, or repeats it somewhere else.
fn with_patch_copied(draft: &Draft, random: &mut Random) -> Draft {
    let mut mutant = draft.clone();
    let patch = Size::new(random.within(1..=WIDEST_PATCH), random.within(1..=WIDEST_PATCH));
    let from = random.cell(draft.size());
    let to = if random.chance(0.5) { nearby(from, 1, random) } else { random.cell(draft.size()) };
    for within in patch.cells() {
        let [from, to] = [from, to].map(|corner| corner.offset(within.row as isize, within.column as isize));
        if let Some(terrain) = draft.terrain(from) {
            set_unless_marked(&mut mutant, to, terrain);
            mutant.set_surcharge(to, draft.surcharge(from));
        }
    }
    mutant
}

pub(super) fn with_piece_moved(draft: &Draft, random: &mut Random) -> Option<Draft> {
    let pieces = Piece::movable(draft);
    let piece = random.pick(&pieces)?;
    let place = if random.chance(0.5) { nearby(piece.place(), 2, random) } else { random.cell(draft.size()) };
    piece.moved(draft, place)
}
