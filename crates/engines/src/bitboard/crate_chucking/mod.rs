//! The crate puzzle as a breadth-first search on 8x8 tiles of bits.

mod placements;
mod tiling;
mod trail;
mod wave;

use fearless_simd::dispatch;
use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace_core::{Answer, Cost, Direction, Engine, Observer, Outcome, Run, Sink, Stop};

use crate::vector_level::best_up_to;
use tiling::Tiling;
use trail::Trail;
use wave::Wave;

/// The tuned engine for [`CrateChucking`]. It declines costs unless TOPPLE + STAND = 2 x ROLL.
#[derive(Debug, Default)]
pub struct CrateBitboard {
    tiling: Tiling,
    wave: Wave,
    trail: Trail,
}

impl Engine<CrateChucking> for CrateBitboard {
    fn solve(
        &mut self,
        puzzle: &CrateChucking,
        board: &CrateBoard,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Direction>>,
    ) -> Outcome {
        let [topple, roll, stand] = puzzle.costs();
        if topple + stand != 2 * roll {
            return Err(Stop::declined("it counts moves, so it needs costs with TOPPLE + STAND = 2 x ROLL"));
        }
        let Self { tiling, wave, trail } = self;
        let found = dispatch!(best_up_to(run.vector_level()).1, simd => {
            tiling.load(board.walls());
            let trail = moves.is_some().then(|| {
                trail.prepare(tiling.len());
                &mut *trail
            });
            wave.search(simd, tiling, board, puzzle.allows_repeat(), trail, run)
        })?;
        let Some((length, last)) = found else { return Ok(Answer::Unsolvable) };
        if let Some(moves) = moves {
            let _ = trail.walk_back(tiling, board.goal(), last, length).into_iter().rev().try_for_each(moves);
        }
        Ok(Answer::Solved(Cost::from(length) * roll))
    }

    fn memory(&self) -> usize {
        self.tiling.memory() + self.wave.memory() + self.trail.memory()
    }
}
