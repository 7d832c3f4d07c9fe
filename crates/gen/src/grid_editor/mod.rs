//! Edits for any board of letters. They work on its sketch, and the puzzle says which results are boards.

mod cut;
mod mutate;
mod piece;
mod simplify;

use gridrace_core::GridBoard;

use crate::{Editor, Random};

/// Edits any board of letters through its sketch.
///
/// To simplify, it crops, deletes rows and columns, clears and fills walls, and moves the pieces. A *piece*
/// is a patch of a letter that at most 8 cells have, such as the sliding puzzle's king. It moves whole, and
/// when its cells are cut away it goes to the nearest place that is left.
///
/// One board is simpler than another if it has fewer cells; failing that, fewer marks; then fewer of walls
/// or floor, whichever is rarer; then fewer walls; then marks nearer the top left. A simpler board is never
/// taller or wider, but it may be smaller than a contest allows.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GridEditor;

impl<B: GridBoard> Editor<B> for GridEditor {
    fn simpler<'a>(&'a self, board: &'a B) -> Box<dyn Iterator<Item = B> + 'a> {
        Box::new(simplify::simpler(board.sketch()).filter_map(|sketch| B::from_sketch(sketch).ok()))
    }

    fn mutate(&self, board: &B, random: &mut Random) -> Option<B> {
        let mutant = mutate::mutated(board.sketch(), random).filter(|mutant| mutant != board.sketch())?;
        B::from_sketch(mutant).ok()
    }
}
