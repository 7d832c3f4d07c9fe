//! The kernel: a breadth-first search that advances a tile at a time.
//!
//! ```text
//! for each layer, for each tile that is awake:
//!     wake the tiles that its last tips lead into
//!     for each direction:  landed  = the last tips of this tile and of the one behind, moved that way
//!     for each direction:  made    = unmade & what landed by any other direction
//!                          unmade -= made
//! ```
//!
//! A sleeping tile's last tips are not cleared, so they may land again later. That is harmless: they allow no
//! new tip.

use fearless_simd::{Simd, prelude::*, u64x4};
use gridrace_core::puzzles::crate_chucking::Pose;
use gridrace_core::{Cell, Direction, Observer, Run, Stop};

use super::awake_tiles::AwakeTilesMemory;
use super::move_limit::MoveLimit;
use super::parents::ParentWriter;
use super::placements::{SIDE, TIPS, Tips, count, each_direction, load, standing, union};
use super::tiling::Tiling;
use super::tip_table::TipTable;

/// Retiring idle tiles more often costs more than the idle visits that it saves.
const RETIRE_INTERVAL: u32 = 4;

/// Where the crate stands at first, where it must stand in the end, and whether it may repeat a direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchProblem {
    pub(super) from: Cell,
    pub(super) to: Cell,
    pub(super) repeats: bool,
}

/// The layer on which a search reached its target, and the tip that did it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub(super) moves: u32,
    pub(super) last: Direction,
}

/// The scratch memory of a search.
#[derive(Debug, Default)]
pub(super) struct TileBfs {
    /// The tips that each tile made on its latest even layer, and on its latest odd one.
    made: [TipTable; 2],
    awake: AwakeTilesMemory,
}

impl TileBfs {
    /// Searches until it reaches the target of `problem`, or until nothing within `limit` is left.
    #[inline(always)]
    pub(super) fn search<S: Simd>(
        &mut self,
        simd: S,
        tiling: Tiling<'_>,
        problem: SearchProblem,
        limit: &mut MoveLimit,
        mut parent_writer: Option<ParentWriter<'_>>,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<Arrival>, Stop> {
        self.clear(tiling.len());
        let mut awake = self.awake.view(tiling, limit);
        let [even, odd] = &mut self.made;
        let (mut before, mut now) = (even.tiles(tiling.len()), odd.tiles(tiling.len()));
        let ((first_tile, first_bit), (last_tile, last_bit)) =
            (tiling.locate(problem.from), tiling.locate(problem.to));
        awake.wake(simd, first_tile, 0);
        awake.make(simd, first_tile, [load(simd, &standing(first_bit)); 4], &mut before[first_tile]);
        run.trace(problem.from);
        let mut reached = count(&before[first_tile]);

        let mut layer = 0;
        loop {
            layer += 1;
            let mut index = 0;
            while let Some(tile) = awake.tile(index) {
                index += 1;
                awake.wake_around(simd, tile, &before[tile], layer);
                let landed = each_direction!(way => {
                    let behind = tiling.beside(tile, way ^ 1);
                    TIPS[way].land(simd, load(simd, &before[tile][way]), load(simd, &before[behind][way]))
                });
                if run.is_tracing() {
                    trace(run, tiling.corner(tile), union(landed).to_array());
                }
                if tile == last_tile {
                    std::hint::cold_path();
                    let stood = each_direction!(way => landed[way][Pose::Standing as usize]);
                    if let Some(way) = stood.iter().position(|cells| cells & last_bit != 0) {
                        run.expand_many(reached)?;
                        return Ok(Some(Arrival { moves: layer, last: Direction::ALL[way] }));
                    }
                }
                awake.make(simd, tile, allowed_after(landed, problem.repeats), &mut now[tile]);
                if let Some(parent_writer) = &mut parent_writer {
                    std::hint::cold_path();
                    parent_writer.record(simd, tile, landed, &now[tile]);
                }
                if run.is_counting() {
                    reached += count(&now[tile]);
                }
            }
            if layer % RETIRE_INTERVAL == 0 {
                run.expand_many(std::mem::take(&mut reached))?;
                awake.retire_idle(simd, now, layer);
                if awake.tile(0).is_none() {
                    return Ok(None);
                }
            }
            (before, now) = (now, before);
        }
    }

    /// Makes room for `tiles`, none of which has made a tip.
    #[inline(always)]
    fn clear(&mut self, tiles: usize) {
        let room = self.made[0].len();
        if room < tiles {
            *self = Self {
                made: [TipTable::new(tiles), TipTable::new(tiles)],
                awake: AwakeTilesMemory::new(tiles),
            };
        } else {
            let [even, odd] = self.made.each_mut().map(|table| table.tiles(room));
            self.awake.clear(|tile| (even[tile], odd[tile]) = (Tips::default(), Tips::default()));
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.made.iter().map(TipTable::memory).sum::<usize>() + self.awake.memory()
    }
}

/// For each direction, the placements that may tip that way, given those that each direction `landed` on.
#[inline(always)]
fn allowed_after<S: Simd>(landed: [u64x4<S>; 4], repeats: bool) -> [u64x4<S>; 4] {
    let [up, down, left, right] = landed;
    let (vertical, horizontal) = (up | down, left | right);
    if repeats {
        std::hint::cold_path();
        return [vertical | horizontal; 4];
    }
    [down | horizontal, up | horizontal, right | vertical, left | vertical]
}

/// Reports the first cell of each of `placements`, in the tile at `corner`.
fn trace(run: &mut Run<impl Observer>, corner: Cell, placements: [u64; 4]) {
    let cells = placements.into_iter().fold(0, |cells, pose| cells | pose);
    for bit in (0..SIDE * SIDE).filter(|bit| cells >> bit & 1 == 1) {
        run.trace(Cell::new(corner.row + bit / SIDE, corner.column + bit % SIDE));
    }
}
