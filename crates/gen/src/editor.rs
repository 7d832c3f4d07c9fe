//! Small changes that lead from one valid board to another.

use gridrace_core::GridBoard;

use crate::Random;

/// The edits that shrinking and evolution make. Every board that comes out is valid.
pub trait Editor<B>: Send + Sync + 'static {
    /// Boards that are strictly simpler than `board`, the boldest first. Following them always ends.
    fn simpler<'a>(&'a self, board: &'a B) -> Box<dyn Iterator<Item = B> + 'a>;

    /// A board of the same size that differs a little, unless the edit that was tried broke it.
    fn mutate(&self, board: &B, random: &mut Random) -> Option<B>;
}

/// Edits any board of letters through its sketch.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GridEditor;

impl<B: GridBoard> Editor<B> for GridEditor {
    fn simpler<'a>(&'a self, board: &'a B) -> Box<dyn Iterator<Item = B> + 'a> {
        let sketch = board.sketch();
        let walls = sketch.size().cells().filter(|&cell| !sketch.walls().is_clear(cell));
        Box::new(walls.filter_map(|cell| {
            let mut cleared = sketch.clone();
            cleared.set_wall(cell, false);
            B::from_sketch(cleared).ok()
        }))
    }

    fn mutate(&self, board: &B, random: &mut Random) -> Option<B> {
        let mut sketch = board.sketch().clone();
        let cell =
            gridrace_core::Cell::new(random.below(sketch.size().height), random.below(sketch.size().width));
        sketch.set_wall(cell, sketch.walls().is_clear(cell));
        B::from_sketch(sketch).ok()
    }
}
