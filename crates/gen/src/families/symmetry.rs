//! Turns one drawing into up to eight boards.

use gridrace_core::puzzles::octile::Query;
use gridrace_core::{BitGrid, Cell, Size, Sketch};

use super::pieces::FamilyBoard;
use crate::maps::land_query;
use crate::{Family, Random};

/// A board that can be transposed and mirrored.
pub(super) trait Reflect: 'static {
    /// Whether a mirror image has the same answer.
    const MAY_MIRROR: bool;

    fn size(&self) -> Size;

    /// The board of `size` that `reflect`, which is its own inverse, makes of this one.
    fn image(&self, size: Size, reflect: impl Fn(Cell) -> Cell) -> Self;
}

/// A family whose boards `build` draws one way round, at a size that holds `smallest` upright. Each is then
/// transposed and mirrored at random, as far as that keeps the answer.
pub(super) fn turned<B: Reflect>(
    name: &'static str,
    claim: &'static str,
    smallest: Size,
    build: impl Fn(Size, &mut Random) -> B + Send + Sync + 'static,
) -> Family<B> {
    Family::new(name, claim, smallest, move |request, random| {
        let (upright, on_its_side) = (request.size, request.size.transposed());
        let transposes = !smallest.fits_in(upright) || smallest.fits_in(on_its_side) && random.chance(0.5);
        let board = build(if transposes { on_its_side } else { upright }, random);
        mirrored(if transposes { transposed(&board) } else { board }, random)
    })
}

/// `board`, or at random one of its mirror images that has the same answer.
pub(super) fn mirrored<B: Reflect>(board: B, random: &mut Random) -> B {
    if !B::MAY_MIRROR {
        return board;
    }
    let size = board.size();
    let [flips_rows, flips_columns] = [(); 2].map(|()| random.chance(0.5));
    let flip = |flips: bool, coordinate: usize, length: usize| {
        if flips { length - 1 - coordinate } else { coordinate }
    };
    board.image(size, |cell| {
        Cell::new(flip(flips_rows, cell.row, size.height), flip(flips_columns, cell.column, size.width))
    })
}

pub(super) fn transposed<B: Reflect>(board: &B) -> B {
    let Size { height, width } = board.size();
    board.image(Size::new(width, height), |cell| Cell::new(cell.column, cell.row))
}

pub(super) fn walls_image(walls: &BitGrid, size: Size, reflect: impl Fn(Cell) -> Cell) -> BitGrid {
    BitGrid::from_fn(size, |cell| !walls.is_clear(reflect(cell)))
}

impl<B: FamilyBoard> Reflect for B {
    const MAY_MIRROR: bool = <B as FamilyBoard>::MAY_MIRROR;

    fn size(&self) -> Size {
        self.sketch().size()
    }

    fn image(&self, size: Size, reflect: impl Fn(Cell) -> Cell) -> Self {
        let mut sketch = Sketch::new(walls_image(self.sketch().walls(), size, &reflect));
        self.sketch().marks().iter().for_each(|&(cell, letter)| sketch.mark(reflect(cell), letter));
        B::from_sketch(sketch).expect("a reflected board is a board")
    }
}

/// No family has water.
impl Reflect for Query {
    const MAY_MIRROR: bool = true;

    fn size(&self) -> Size {
        self.map().size()
    }

    fn image(&self, size: Size, reflect: impl Fn(Cell) -> Cell) -> Self {
        land_query(
            walls_image(self.map().walls(), size, &reflect),
            reflect(self.start()),
            reflect(self.goal()),
        )
    }
}
