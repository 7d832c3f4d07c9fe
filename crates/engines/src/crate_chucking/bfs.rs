//! The kernel: a breadth-first search that advances a tile at a time.
//!
//! ```text
//! for each layer, for each tile that is awake:
//!     landed     = the tips now due from this tile and those beside it, moved
//!     reached    = unreached & what may follow the tips that landed
//!     unreached -= reached
//!     on an odd layer:      wake the tiles in which its tips land on this layer or the next
//!     on some even layers:  retire it if it has no tip to land, or is past the limit
//! ```
//!
//! One look for tiles to wake serves two layers. A tile that wakes joins the end of the list, so it is still
//! visited on this layer, and the tips that land in it have not been overwritten.
//!
//! A dropped tile's last tips are not cleared, so they may land later, or again. That is harmless: they are legal, and
//! never early.
//!
//! Waking and retiring are branches, though they are hard to predict. Without a branch, the address of a
//! store depends on the tips just made, and the loads of the next visit wait for it.

use std::hint::cold_path;
use std::ops::ControlFlow;

use fearless_simd::{Simd, prelude::*, u64x4};
use gridrace_core::{Cell, Observer, Run, Stop};

use super::awake_tiles::{AwakeTiles, AwakeTilesMemory};
use super::move_limit::MoveLimit;
use super::parents::ParentWriter;
use super::placements::{SIDE, STRIDE, Words};
use super::problem::{Arrival, SearchProblem};
use super::tiling::Tiling;
use super::visit::{EVEN, ODD, Reached, Visit};

/// In moves. Retiring idle tiles costs about as much as the idle visits that it saves.
const RETIRE_INTERVAL: u32 = 2;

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
    let standing = Reached { topples: u64x4::splat(simd, first_bit), lying: u64x4::splat(simd, 0) };
    let reached = count(tiles.visit(0, 0).reach::<S, EVEN>(simd, standing));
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
    /// What has been reached and not yet reported to `run`.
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
                for way in ways {
                    tiles.wake(self.simd, self.tiling.beside(number, way), self.layer);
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

    /// Lands the tips that are due in one tile, and reaches what follows from them.
    #[inline(always)]
    fn advance<const PARITY: usize>(&mut self, visit: &mut Visit<'_>) -> ControlFlow<Arrival> {
        let landed = visit.landed::<S, PARITY>(self.simd);
        if std::ptr::from_ref(visit.tile).addr() == self.last_tile {
            cold_path();
            let stands = (landed.stood & self.last_bit).simd_ne(0).to_bitmask();
            if stands != 0 {
                return ControlFlow::Break(Arrival {
                    layer: self.layer,
                    stand: stands.trailing_zeros() as usize,
                });
            }
        }
        let reached = visit.reach::<S, PARITY>(self.simd, landed.allowed(self.repeats));
        if let Some(parent_writer) = &mut self.parent_writer {
            parent_writer.record(visit.tile.number as usize, &landed, reached);
        }
        if self.run.is_counting() {
            self.reached += count(reached);
        }
        if self.run.is_tracing() {
            let corner = self.tiling.corner(visit.tile.number as usize);
            trace(self.run, corner, reached.topples.to_array(), reached.lying.to_array());
        }
        ControlFlow::Continue(())
    }
}

#[inline(always)]
fn count<S: Simd>(reached: Reached<S>) -> u64 {
    (reached.topples.count_ones() + reached.lying.count_ones()).reduce_sum()
}

/// Reports the first cell of each placement that was reached in the tile at `corner`.
fn trace(run: &mut Run<impl Observer>, corner: Cell, topples: Words, lying: Words) {
    let standing = topples.into_iter().fold(0, |cells, word| cells | word);
    for (cells, up, left) in
        [(standing, 0, 0), (lying[0] | lying[1], STRIDE - 1, 0), (lying[2] | lying[3], 0, STRIDE - 1)]
    {
        for bit in (0..SIDE * SIDE).filter(|bit| cells >> bit & 1 == 1) {
            run.trace(Cell::new(corner.row + bit / SIDE - up, corner.column + bit % SIDE - left));
        }
    }
}
