//! The tuned engine for the sliding puzzle: A* over the king's steps, which measures as few walks as it can,
//! and those on bitboards.
//!
//! Between two steps of the king, the open squares walk from the side that it left to the side that it will
//! enter. Measuring those walks is nearly all the work of a plain solver. Here:
//!
//! 1. A flood of the places where the king fits settles most unsolvable boards at once, and dead ends are
//!    pruned ([`room`]). A slow search from the corner catches the others early ([`probe`]).
//! 2. The first walks, from wherever the open squares start, are sweeps over the whole board ([`opening`]).
//! 3. The twelve squares round the king price most later steps ([`rim`]).
//! 4. Any other step is queued at a lower bound. Its walk is measured only if it comes to the front before
//!    a cheaper way across the same border is known ([`frontier`]).
//! 5. That walk is a flood in vector registers ([`window`]). If it is too long for them, the step is queued
//!    again at a higher bound, and only then goes to the state space's [`Walker`].
//!
//! **Why it is exact.** Each of those files shows that what it returns is true. The bound to the goal is the
//! cost on a board with no obstacles, so it is consistent as long as the king never steps straight back,
//! which only returns to a position that the path has passed. An estimate is queued no later than the true
//! cost would be, and writes no label. So steps are expanded in the order of plain A*, at their true cost,
//! and the first to reach the corner is the best.
//!
//! [`Walker`]: gridrace_core::puzzles::sliding::Walker

mod frontier;
mod opening;
mod plane;
mod probe;
mod queue;
mod rim;
mod room;
mod search;
mod window;

use fearless_simd::dispatch;
use gridrace_core::puzzles::sliding::{Slide, Sliding, SlidingBoard, spell_king_steps};
use gridrace_core::{Answer, Cell, Direction, Engine, Observer, Outcome, Run, Sink};

use self::search::Search;
use crate::vector_level::best_up_to;

const CORNER: Cell = Cell::new(0, 0);

/// The fastest engine for [`Sliding`]: A* that prices most steps from the squares round the king, and floods
/// bitboards for the rest only when it must.
///
/// - **Needs:** nothing; it takes every board.
/// - **Time:** constant for a step whose walk stays near the king, and at most a flood of the board for another.
/// - **Memory:** 17 bytes a square, and up to 70 where walks are long.
#[derive(Clone, Debug, Default)]
pub struct SlidingBitboard {
    search: Search,
}

impl Engine<Sliding> for SlidingBitboard {
    fn solve(
        &mut self,
        _: &Sliding,
        board: &SlidingBoard,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Slide>>,
    ) -> Outcome {
        if board.king() == CORNER {
            return Ok(Answer::Solved(0));
        }
        let (_, level) = best_up_to(run.vector_level());
        let Some(last) = dispatch!(level, simd => self.search.last_step(simd, board, run))? else {
            return Ok(Answer::Unsolvable);
        };
        if let Some(moves) = moves {
            let steps: Vec<Direction> = self.search.frontier.steps_back(last).collect();
            // A sink that has had enough changes nothing about the answer.
            let _ = spell_king_steps(board, steps.into_iter().rev(), moves);
        }
        Ok(Answer::Solved(last.cost))
    }

    fn memory(&self) -> usize {
        self.search.memory()
    }
}
