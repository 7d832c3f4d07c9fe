//! The kernel: a breadth-first search that advances a tile at a time.
//!
//! ```text
//! for each layer, for each tile that is awake:
//!     landed  = the tips due by now from this tile and those beside it, moved
//!     reached = legal & what may follow the tips that landed
//!     on an odd layer:      wake the tiles in which its new tips land on this layer or the next
//!     on some even layers:  retire it if it has no new tip to land, or is past the limit
//! ```
//!
//! A tile holds all that it has reached, not just the frontier. So old tips land again and again, which changes nothing,
//! and no visit has to look up or update what is left to reach.
//!
//! One look for tiles to wake serves two layers. A tile that wakes joins the end of the list, so it is still
//! visited on this layer, and the tips that land in it have not been overwritten.
//!
//! Waking and retiring are branches, though they are hard to predict. Without a branch, the address of a
//! store depends on the tips just made, and the loads of the next visit wait for it.

use std::hint::cold_path;
use std::ops::ControlFlow;

use fearless_simd::{Simd, prelude::*};
use gridrace_core::{Cell, Observer, Run, Stop};

use super::awake_tiles::{AwakeTiles, AwakeTilesMemory};
use super::costs::LayerCosts;
use super::move_limit::MoveLimit;
use super::parents::ParentWriter;
use super::problem::{Arrival, SearchProblem};
use super::tile::landed::Landed;
use super::tile::placements::{MOVES, SIDE, STRIDE, States};
use super::tile::state::{EVEN, ODD};
use super::tile::vectors::{Words, is_empty};
use super::tile::visit::{Progress, Visit};
use super::tiling::Tiling;

/// In moves. Retiring idle tiles costs about as much as the idle visits that it saves.
const RETIRE_INTERVAL: u32 = 2;

/// What changes the kernel's inner loop.
pub(super) struct Options<'a> {
    /// Whether any tip takes more than one layer.
    pub(super) has_delays: bool,
    pub(super) repeats: bool,
    pub(super) parent_writer: Option<ParentWriter<'a>>,
}

/// Searches until it reaches the target of `problem`, or until nothing within `limit` is left.
#[inline(always)]
pub(super) fn search<S: Simd>(
    simd: S,
    memory: &mut AwakeTilesMemory,
    tiling: Tiling<'_>,
    problem: SearchProblem,
    limit: &mut MoveLimit,
    Options { has_delays, repeats, parent_writer }: Options<'_>,
    run: &mut Run<impl Observer>,
) -> Result<Option<Arrival>, Stop> {
    let mut tiles = memory.view(tiling, has_delays.then_some(problem.costs), limit);
    let (first_tile, first_bit) = tiling.locate(problem.from);
    tiles.wake(simd, first_tile, 0);
    let reached = count(tiles.visit(0, 0).start(simd, first_bit));
    run.trace(problem.from);

    let (last_tile, last_bit) = tiling.locate(problem.to);
    let last_tile = tiles.address(last_tile);
    let costs = if has_delays { problem.costs } else { LayerCosts::UNIT };
    let retire_interval = costs.of_moves(RETIRE_INTERVAL).next_power_of_two();
    let steps = std::array::from_fn(|word| tiling.step(MOVES.as_flattened()[word].0));
    let mut kernel =
        Kernel { simd, tiling, steps, repeats, last_tile, last_bit, parent_writer, run, layer: 0, reached };
    let arrival = loop {
        if let ControlFlow::Break(arrival) = kernel.advance_and_retire(&mut tiles, retire_interval) {
            break Some(arrival);
        }
        if tiles.len() == 0 {
            break None;
        }
        kernel.report()?;
    };
    kernel.report()?;
    Ok(arrival)
}

/// A search in progress, apart from its tiles.
struct Kernel<'a, 'b, S, O: Observer> {
    simd: S,
    tiling: Tiling<'a>,
    /// For each word that moves, from a tile's number to that of the tile which the word moves into.
    steps: [isize; 8],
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
    #[inline(always)]
    fn report(&mut self) -> Result<(), Stop> {
        self.run.expand_many(std::mem::take(&mut self.reached))
    }

    /// Searches the next `layers`, which is a power of two, and retires tiles on the last.
    #[inline(always)]
    fn advance_and_retire(&mut self, tiles: &mut AwakeTiles<'_>, layers: u32) -> ControlFlow<Arrival> {
        loop {
            self.layer += 1;
            self.waking_layer(tiles)?;
            self.layer += 1;
            // The compiler cannot tell that the layer is even.
            if layers == 2 || self.layer & (layers - 1) == 0 {
                return self.retiring_layer(tiles);
            }
            for index in 0..tiles.len() {
                let number = tiles.number(index);
                self.advance::<EVEN>(&mut tiles.visit(index, self.layer), number)?;
            }
        }
    }

    /// Searches an odd layer.
    #[inline(always)]
    fn waking_layer(&mut self, tiles: &mut AwakeTiles<'_>) -> ControlFlow<Arrival> {
        let mut index = 0;
        while index < tiles.len() {
            let number = tiles.number(index);
            let mut visit = tiles.visit(index, self.layer);
            let (_, progress) = self.advance::<ODD>(&mut visit, number)?;
            if let Some(ways) = visit.ways_into_sleeping(progress) {
                for way in ways {
                    tiles.wake(self.simd, number.wrapping_add_signed(self.steps[way]), self.layer);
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
            let number = tiles.number(index);
            let (landed, progress) = self.advance::<EVEN>(&mut tiles.visit(index, self.layer), number)?;
            if is_empty(progress.reached ^ landed.spent(self.repeats)) {
                cold_path();
                tiles.put_to_sleep(index, progress.reached);
            } else if tiles.has_expired(index, self.layer) {
                cold_path();
                tiles.drop(index);
            } else {
                index += 1;
            }
        }
        ControlFlow::Continue(())
    }

    /// Lands the tips that are due in the tile with this `number`, and reaches what follows from them.
    #[inline(always)]
    fn advance<const PARITY: usize>(
        &mut self,
        visit: &mut Visit<'_>,
        number: usize,
    ) -> ControlFlow<Arrival, (Landed<S>, Progress<S>)> {
        let landed = visit.landed::<S, PARITY>(self.simd);
        if std::ptr::from_ref(visit.tile).addr() == self.last_tile {
            cold_path();
            let stands = (landed.stood() & self.last_bit).simd_ne(0).to_bitmask();
            if stands != 0 {
                return ControlFlow::Break(Arrival {
                    layer: self.layer,
                    stand: stands.trailing_zeros() as usize,
                });
            }
        }
        let progress = visit.reach::<S, PARITY>(landed.allowed(self.repeats));
        if let Some(parent_writer) = &mut self.parent_writer {
            parent_writer.record(number, &landed, progress.new);
        }
        if self.run.is_counting() {
            self.reached += count(progress.new);
        }
        if self.run.is_tracing() {
            let (topples, lying) = progress.new.split();
            trace(self.run, self.tiling.corner(number), topples.to_array(), lying.to_array());
        }
        ControlFlow::Continue((landed, progress))
    }
}

#[inline(always)]
fn count<S: Simd>(states: States<S>) -> u64 {
    states.count_ones().reduce_sum()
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
