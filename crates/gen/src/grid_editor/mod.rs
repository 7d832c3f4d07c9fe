//! Edits for any board on a grid. They work on a draft of it, and the puzzle says which results are boards.

mod cut;
mod draft;
mod mutate;
mod octile;
mod piece;
mod selection;
mod simplify;
mod single_steps;

use std::iter::empty;

use gridrace_core::GridBoard;

pub use self::octile::OctileEditor;
pub(crate) use self::simplify::{complexity, halvings, simpler};
pub(crate) use self::{cut::cropped, draft::Draft, mutate::mutated, mutate::nearby, selection::Selection};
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
        let drafts = simplify::simpler(Draft::from_sketch(board.sketch()).into(), empty());
        Box::new(drafts.filter_map(|draft| B::from_sketch(draft.into_sketch()).ok()))
    }

    fn mutate(&self, board: &B, random: &mut Random) -> Option<B> {
        B::from_sketch(mutate::changed(&Draft::from_sketch(board.sketch()), random)?.into_sketch()).ok()
    }

    fn variants(&self, board: &B) -> Vec<B> {
        Draft::from_sketch(board.sketch())
            .images()
            .flat_map(|image| B::from_sketch(image.into_sketch()))
            .collect()
    }
}
