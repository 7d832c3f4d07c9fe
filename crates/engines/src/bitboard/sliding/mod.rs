//! The tuned engine for the sliding puzzle: A* over the king's steps, which measures as few walks as it can,
//! and those on bitboards.
//!
//! Between two steps of the king, the open squares walk from the side that it left to the side that it will
//! enter. Measuring those walks is nearly all the work of a plain solver. Here:
//!
//! 1. A flood of the places where the king fits ([`room`]) settles most unsolvable boards at once.
//! 2. The first walks, from wherever the open squares start, are sweeps over the whole board ([`opening`]).
//! 3. The twelve squares round the king price most later steps ([`rim`]).
//! 4. Any other step is queued at a lower bound. Its walk is measured only if it comes to the front before
//!    a cheaper way across the same border is known ([`frontier`]).
//! 5. That walk is a flood in vector registers ([`window`]). The few that are too long for it go to the
//!    state space's [`Walker`].
//!
//! **Why it is exact.** Each of those files shows that what it returns is the true length. The bound to the
//! goal is the cost on a board with no obstacles, so it is consistent as long as the king never steps straight
//! back, which only returns to a position that the path has passed. An estimate is queued no later than the
//! true cost would be, and writes no label. So steps are expanded in the order of plain A*, at their true
//! cost, and the first to reach the corner is the best.

mod frontier;
mod opening;
mod plane;
mod queue;
mod rim;
mod room;
mod window;

use fearless_simd::{Simd, dispatch};
use gridrace_core::puzzles::sliding::{Slide, Sliding, SlidingBoard, Walker, spell_king_steps};
use gridrace_core::{Answer, Cell, Cost, Direction, Engine, Observer, Outcome, Run, Sink, Stop};

use self::frontier::{Crossing, Frontier};
use self::opening::Opening;
use self::plane::Plane;
use self::rim::{DETOUR, Rim, turns};
use self::room::Room;
use crate::vector_level::best_up_to;

const CORNER: Cell = Cell::new(0, 0);

/// The fastest engine for [`Sliding`]: A* that prices most steps from the squares round the king, and floods
/// bitboards for the rest only when it must.
///
/// - **Needs:** nothing; it takes every board.
/// - **Time:** constant for a step whose walk stays near the king, and at most a flood of the board for another.
/// - **Memory:** 16 bytes a square, and the [`Walker`]'s if a walk is long.
#[derive(Clone, Debug, Default)]
pub struct SlidingBitboard {
    floor: Plane,
    room: Room,
    opening: Opening,
    frontier: Frontier,
    walker: Walker,
    /// Most boards never need the walker, so it is loaded on first use.
    is_walker_loaded: bool,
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
        let Some(last) = dispatch!(level, simd => self.search(simd, board, run))? else {
            return Ok(Answer::Unsolvable);
        };
        if let Some(moves) = moves {
            let steps: Vec<Direction> = self.frontier.steps_back(last).collect();
            // A sink that has had enough changes nothing about the answer.
            let _ = spell_king_steps(board, steps.into_iter().rev(), moves);
        }
        Ok(Answer::Solved(last.cost))
    }

    fn memory(&self) -> usize {
        let Self { floor, room, opening, frontier, walker, is_walker_loaded: _ } = self;
        floor.memory() + room.memory() + opening.memory() + frontier.memory() + walker.memory()
    }
}

impl SlidingBitboard {
    /// The last step of a best path, if there is one.
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        board: &SlidingBoard,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<Crossing>, Stop> {
        expand(run, board.king())?;
        self.floor.load_floor(board.walls());
        if !self.room.joins_corner(&self.floor, board.king()) {
            return Ok(None);
        }
        self.is_walker_loaded = false;
        self.frontier.reset(board.walls().size());
        let walks = match self.opening.walks(simd, &self.floor, board) {
            Some(walks) => walks,
            None => self.walker(board).opening(),
        };
        for (step, walk) in Direction::ALL.into_iter().zip(walks) {
            if let Some(walk) = walk {
                self.offer(Crossing::new(board.king(), None, step, Cost::from(walk) + 1), run);
            }
        }

        while let Some(crossing) = self.frontier.pop() {
            run.pop();
            if self.frontier.is_beaten(crossing) {
                continue;
            }
            if crossing.is_estimate {
                self.measure(simd, board, crossing, run)?;
            } else if crossing.king() == CORNER {
                return Ok(Some(crossing));
            } else {
                expand(run, crossing.king())?;
                let (rim, last) = (Rim::of(&self.floor, crossing.king()), crossing.step);
                self.follow(crossing, rim, last, rim.straight(last), run);
                for step in turns(last) {
                    self.follow(crossing, rim, step, rim.turn(last, step), run);
                }
            }
        }
        Ok(None)
    }

    /// Offers `step` after `last`, at the `price` that the rim puts on it.
    #[inline(always)]
    fn follow(
        &mut self,
        last: Crossing,
        rim: Rim,
        step: Direction,
        price: Cost,
        run: &mut Run<impl Observer>,
    ) {
        if rim.allows(step) {
            let mut next = Crossing::new(last.king(), Some(last.step), step, last.cost + price);
            next.is_estimate = price == DETOUR;
            self.offer(next, run);
        }
    }

    /// Offers `estimate` again at its true cost, if the open squares can make the walk.
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        board: &SlidingBoard,
        estimate: Crossing,
        run: &mut Run<impl Observer>,
    ) -> Result<(), Stop> {
        let Crossing { cost, step, previous, .. } = estimate;
        let from = previous.expect("the first step is never an estimate").opposite();
        let king = estimate.king().step(step.opposite());
        let mut walk = window::walk(simd, &self.floor, king, from, step);
        if walk.is_none() {
            walk = self.walker(board).between(king, from, step);
            // A long walk can flood the whole board, so it counts as many polls.
            (0..walk.map_or(1, |walk| (walk / 64).min(64))).try_for_each(|_| run.poll())?;
        }
        if let Some(walk) = walk {
            self.offer(Crossing::new(king, previous, step, cost - DETOUR + Cost::from(walk) + 1), run);
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, crossing: Crossing, run: &mut Run<impl Observer>) {
        run.generate();
        if self.frontier.offer(crossing) {
            run.push();
        }
    }

    fn walker(&mut self, board: &SlidingBoard) -> &mut Walker {
        if !std::mem::replace(&mut self.is_walker_loaded, true) {
            self.walker.load(board);
        }
        &mut self.walker
    }
}

#[inline(always)]
fn expand(run: &mut Run<impl Observer>, king: Cell) -> Result<(), Stop> {
    if run.is_tracing() {
        run.trace(king);
    }
    run.expand_many(1)
}
