//! Turns one drawing into up to eight boards.

use gridrace_core::{BitGrid, Cell, Size, Sketch};

use super::pieces::FamilyBoard;
use crate::{Family, Random};

/// A family whose boards `build` draws one way round, at a size that holds `smallest` upright. Each is then
/// transposed and mirrored at random, as far as that keeps the answer.
pub(super) fn turned<B: FamilyBoard>(
    name: &'static str,
    claim: &'static str,
    smallest: Size,
    build: impl Fn(Size, &mut Random) -> B + Send + Sync + 'static,
) -> Family<B> {
    Family::new(name, claim, smallest, move |request, random| {
        let (upright, on_its_side) = (request.size, Size::new(request.size.width, request.size.height));
        let transposes = !smallest.fits_in(upright) || smallest.fits_in(on_its_side) && random.chance(0.5);
        let board = build(if transposes { on_its_side } else { upright }, random);
        mirrored(if transposes { transposed(&board) } else { board }, random)
    })
}

/// `board`, or at random one of its mirror images that has the same answer.
pub(super) fn mirrored<B: FamilyBoard>(board: B, random: &mut Random) -> B {
    if !B::MAY_MIRROR {
        return board;
    }
    let size = board.sketch().size();
    let [flips_rows, flips_columns] = [(); 2].map(|()| random.chance(0.5));
    let flip = |flips: bool, coordinate: usize, length: usize| {
        if flips { length - 1 - coordinate } else { coordinate }
    };
    image(&board, size, |cell| {
        Cell::new(flip(flips_rows, cell.row, size.height), flip(flips_columns, cell.column, size.width))
    })
}

pub(super) fn transposed<B: FamilyBoard>(board: &B) -> B {
    let Size { height, width } = board.sketch().size();
    image(board, Size::new(width, height), |cell| Cell::new(cell.column, cell.row))
}

/// The board of `size` that `reflect`, which is its own inverse, makes of `board`.
fn image<B: FamilyBoard>(board: &B, size: Size, reflect: impl Fn(Cell) -> Cell) -> B {
    let original = board.sketch();
    let mut sketch = Sketch::new(BitGrid::from_fn(size, |cell| !original.walls().is_clear(reflect(cell))));
    original.marks().iter().for_each(|&(cell, letter)| sketch.mark(reflect(cell), letter));
    B::from_sketch(sketch).expect("a reflected board is a board")
}
