//! Small changes that lead from one valid board to another.

use gridrace_core::Size;

use crate::Random;

/// The edits that shrinking and evolution make. Every board that comes out is valid.
pub trait Editor<B>: Send + Sync + 'static {
    /// Boards that are strictly simpler than `board`, the largest simplifications first. Any chain of them is
    /// finite.
    fn simpler<'a>(&'a self, board: &'a B) -> Box<dyn Iterator<Item = B> + 'a>;

    /// A board of the same size that differs a little, unless the edit that was tried broke it.
    fn mutate(&self, board: &B, random: &mut Random) -> Option<B>;

    /// Valid boards that are equivalent to `board`, such as its mirror images. A program may be far slower on one.
    fn variants(&self, _board: &B) -> Vec<B> {
        Vec::new()
    }

    /// A board like `board` of another size within `most`, mostly a larger one. It lets inputs grow from small ones
    /// that a strict validator accepts.
    fn resized(&self, _board: &B, _most: Size, _random: &mut Random) -> Option<B> {
        None
    }
}
