//! The kernel: a breadth-first search that advances a tile at a time.
//!
//! ```text
//! for each layer, for each tile that is awake:
//!     for each direction:  landed  = the tips now due from this tile and the one behind, moved that way
//!     for each direction:  made    = unmade & what landed by any other direction
//!                          unmade -= made
//!     on an odd layer:        wake the tiles in which its tips land on this layer or the next
//!     on some even layers:    retire it if it has no tip to land, or is past the limit
//! ```
//!
//! One look for tiles to wake serves two layers. A tile that wakes joins the end of the list, so it is still
//! visited on this layer, and the tips that land in it have not been overwritten.
//!
//! A sleeping tile's last tips are not cleared, so they may land again later. That is harmless: they allow no
//! new tip.
//!
//! Waking and retiring are branches, though they are hard to predict. Without a branch, the address of a
//! store depends on the tips just made, and the loads of the next visit wait for it.

use std::hint::cold_path;
use std::ops::ControlFlow;

use fearless_simd::{Simd, prelude::*, u64x8};
use gridrace_core::puzzles::crate_chucking::Pose;
use gridrace_core::{Cell, Direction, Observer, Run, Stop};

use super::awake_tiles::{AwakeTiles, AwakeTilesMemory};

use super::move_limit::MoveLimit;
use super::parents::ParentWriter;
use super::placements::{SIDE, TipVectors, Tips, count, other_axis, to_words, word};
use super::problem::{Arrival, SearchProblem};
use super::tiling::Tiling;
use super::visit::{EVEN, ODD, Visit};

/// In moves. Retiring idle tiles more often costs more than the idle visits that it saves.
const RETIRE_INTERVAL: u32 = 4;

/// Searches until it reaches the target of `problem`, or until nothing within `limit` is left.
#[inline(always)]
pub(super) fn search<S: Simd>(
    simd: S,
    memory: &mut AwakeTilesMemory,
    tiling: Tiling<'_>,
    problem: SearchProblem,
    limit: &mut MoveLimit,
    parent_writer: Option<ParentWriter<'_>>,
    run: &mut Run<impl Observer>,
) -> Result<Option<Arrival>, Stop> {
    let mut tiles = memory.view(tiling, problem.costs, limit);
    let (first_tile, first_bit) = tiling.locate(problem.from);
    tiles.wake(simd, first_tile, 0);
    let standing = u64x8::load_array(simd, [first_bit, 0, 0, 0, first_bit, 0, 0, 0]);
    let reached = count(tiles.visit(0, 0).make::<S, EVEN>(simd, [standing; 2]));
    run.trace(problem.from);

    let (last_tile, last_bit) = tiling.locate(problem.to);
    let (last_tile, repeats) = (tiles.address(last_tile), problem.repeats);
    let retire_interval = problem.costs.of_moves(RETIRE_INTERVAL).next_power_of_two();
    let mut kernel =
        Kernel { simd, tiling, repeats, last_tile, last_bit, parent_writer, run, layer: 0, reached };
    loop {
        let arrival = kernel.advance_and_retire(&mut tiles, retire_interval).break_value();
        kernel.run.expand_many(std::mem::take(&mut kernel.reached))?;
        if arrival.is_some() || tiles.len() == 0 {
            return Ok(arrival);
        }
    }
}

/// A search in progress, apart from its tiles.
struct Kernel<'a, 'b, S, O: Observer> {
    simd: S,
    tiling: Tiling<'a>,
    repeats: bool,
    /// The address of the target's tile.
    last_tile: usize,
    last_bit: u64,
    parent_writer: Option<ParentWriter<'b>>,
    run: &'a mut Run<O>,
    layer: u32,
    /// The tips made and not yet reported to `run`.
    reached: u64,
}

impl<S: Simd, O: Observer> Kernel<'_, '_, S, O> {
    /// Searches the next `layers`, which is a power of two, and retires tiles on the last.
    #[inline(always)]
    fn advance_and_retire(&mut self, tiles: &mut AwakeTiles<'_>, layers: u32) -> ControlFlow<Arrival> {
        loop {
            self.layer += 1;
            self.waking_layer(tiles)?;
            self.layer += 1;
            if self.layer & (layers - 1) == 0 {
                return self.retiring_layer(tiles);
            }
            for index in 0..tiles.len() {
                self.advance::<EVEN>(&mut tiles.visit(index, self.layer))?;
            }
        }
    }

    /// Searches an odd layer.
    #[inline(always)]
    fn waking_layer(&mut self, tiles: &mut AwakeTiles<'_>) -> ControlFlow<Arrival> {
        let mut index = 0;
        while index < tiles.len() {
            let mut visit = tiles.visit(index, self.layer);
            self.advance::<ODD>(&mut visit)?;
            if let Some(ways) = visit.ways_into_sleeping(self.simd) {
                let number = visit.tile.number as usize;
                for (pair, half) in ways {
                    tiles.wake(self.simd, self.tiling.beside(number, pair, half), self.layer);
                }
            }
            index += 1;
        }
        ControlFlow::Continue(())
    }

    /// Searches an even layer.
    #[inline(always)]
    fn retiring_layer(&mut self, tiles: &mut AwakeTiles<'_>) -> ControlFlow<Arrival> {
        let mut index = 0;
        while index < tiles.len() {
            let mut visit = tiles.visit(index, self.layer);
            self.advance::<EVEN>(&mut visit)?;
            let is_idle = visit.is_idle(self.simd);
            if is_idle || self.layer >= visit.tile.expiry {
                cold_path();
                tiles.retire(index, is_idle);
            } else {
                index += 1;
            }
        }
        ControlFlow::Continue(())
    }

    /// Lands the tips that are due in one tile, and makes those that follow from them.
    #[inline(always)]
    fn advance<const PARITY: usize>(&mut self, visit: &mut Visit<'_>) -> ControlFlow<Arrival> {
        let landed = visit.landed::<S, PARITY>(self.simd);
        if self.run.is_tracing() {
            trace(self.run, self.tiling.corner(visit.tile.number as usize), &to_words(landed));
        }
        if std::ptr::from_ref(visit.tile).addr() == self.last_tile {
            cold_path();
            if let Some(last) = standing_up(&to_words(landed), self.last_bit) {
                return ControlFlow::Break(Arrival { layer: self.layer, last });
            }
        }
        let made = visit.make::<S, PARITY>(self.simd, allowed_after(landed, self.repeats));
        if let Some(parent_writer) = &mut self.parent_writer {
            parent_writer.record(self.simd, visit.tile.number as usize, landed, made);
        }
        if self.run.is_counting() {
            self.reached += count(made);
        }
        ControlFlow::Continue(())
    }
}

/// For each direction, the placements that may tip that way, given those that each direction `landed` on.
#[inline(always)]
fn allowed_after<S: Simd>(landed: TipVectors<S>, repeats: bool) -> TipVectors<S> {
    let this_axis = landed[0] | landed[1];
    let across = other_axis(this_axis);
    if repeats { [this_axis | across; 2] } else { [landed[1] | across, landed[0] | across] }
}

/// A direction that has `landed` the crate upright on the cell `bit`.
#[inline(always)]
fn standing_up(landed: &Tips, bit: u64) -> Option<Direction> {
    Direction::ALL.into_iter().find(|&way| word(landed, way, Pose::Standing) & bit != 0)
}

/// Reports the first cell of each placement that has `landed` in the tile at `corner`.
fn trace(run: &mut Run<impl Observer>, corner: Cell, landed: &Tips) {
    let cells = landed.as_flattened().iter().fold(0, |cells, placements| cells | placements);
    for bit in (0..SIDE * SIDE).filter(|bit| cells >> bit & 1 == 1) {
        run.trace(Cell::new(corner.row + bit / SIDE, corner.column + bit % SIDE));
    }
}
