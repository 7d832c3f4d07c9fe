//! The tuned engine for the sliding puzzle: A* over the king's steps, which measures as few walks as it can,
//! and those on bitboards.
//!
//! Between two steps of the king, the open squares walk from the side that it left to the side that it will
//! enter. Measuring those walks is nearly all the work of a plain solver. Here:
//!
//! 1. A flood of the places where the king fits settles most unsolvable boards at once, and dead ends are
//!    pruned ([`king_places`]). A slow search from the corner catches the others early ([`backward_search`]).
//! 2. The first walks, from wherever the open squares start, are sweeps over the whole board
//!    ([`first_walks`]).
//! 3. The twelve squares round the king give the cost of most later steps ([`neighbourhood`]).
//! 4. Any other step is queued at a lower bound. Its walk is measured only if it is popped before a cheaper
//!    way across the same border is known ([`frontier`]).
//! 5. That walk is a flood in vector registers ([`window`]). If it is too long for them, the step is queued
//!    again at a higher bound, and only then goes to the state space's [`Walker`]. That measures the walks round
//!    one long loop in constant time each.
//!
//! **Why it is exact.** Each of those files shows that what it returns is true. The bound to the goal is the
//! cost on a board with no obstacles, so it is consistent as long as the king never steps straight back,
//! which only returns to a position that the path has passed. An estimate is queued no later than the true
//! cost would be, and writes no label. So steps are expanded in the order of plain A*, at their true cost,
//! and the first to reach the corner is the best.
//!
//! [`Walker`]: gridrace_core::puzzles::sliding::Walker

mod backward_search;
mod first_walks;
mod frontier;
mod king_places;
mod neighbourhood;
mod padded_grid;
mod queue;
mod search;
mod window;

use fearless_simd::dispatch;
use gridrace_core::puzzles::sliding::{Slide, Sliding, SlidingBoard, spell_king_steps};
use gridrace_core::{Answer, Cell, Direction, Engine, Observer, Outcome, Run, Sink, Size, Stop};

use self::frontier::LONGEST_SIDE;
use self::search::LazyAStar;
use crate::vector_level::best_up_to;

const CORNER: Cell = Cell::new(0, 0);

/// The fastest engine for [`Sliding`]: A* that reads the cost of most steps from the squares round the king,
/// and floods bitboards for the rest only when it must.
///
/// - **Needs:** sides of at most 65,536, so it takes every board that a file can hold.
/// - **Time:** constant for a step whose walk stays near the king or goes round the same loop as the last,
///   and at most a few floods of the board for another.
/// - **Memory:** 17 bytes a square, and up to about 90 where walks are long.
#[derive(Clone, Debug, Default)]
pub struct SlidingBitboard {
    search: LazyAStar,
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
        if !board.walls().size().fits_in(Size::square(LONGEST_SIDE)) {
            return Err(Stop::declined(format!("it takes sides of at most {LONGEST_SIDE}")));
        }
        let (_, vectors) = best_up_to(run.vector_level());
        let Some(last) = dispatch!(vectors, simd => self.search.last_step(simd, board, run))? else {
            return Ok(Answer::Unsolvable);
        };
        if let Some(moves) = moves {
            let steps: Vec<Direction> = self.search.frontier.steps_back(last).collect();
            // The answer stands even if the sink stops the path early.
            let _ = spell_king_steps(board, steps.into_iter().rev(), moves);
        }
        Ok(Answer::Solved(last.cost))
    }

    fn memory(&self) -> usize {
        self.search.memory()
    }
}
