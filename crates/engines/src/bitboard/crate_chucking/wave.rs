//! The kernel: a breadth-first search that advances a tile at a time.
//!
//! ```text
//! for each level, for each tile that is awake:
//!     wake the tiles that its last tips lead into
//!     for each direction:  landed  = the last tips of this tile and of the one behind, moved that way
//!     for each direction:  made    = unmade & what landed by any other direction
//!                          unmade -= made
//! ```
//!
//! A sleeping tile's last tips are not cleared, so they may land again later. That allows nothing new.

use fearless_simd::{Simd, prelude::*, u64x4};
use gridrace_core::puzzles::crate_chucking::Pose;
use gridrace_core::{Cell, Direction, Observer, Run, Stop};

use super::front::FrontMemory;
use super::horizon::Horizon;
use super::placements::{SIDE, TIPS, Tips, count, each_direction, load, standing, union};
use super::table::Table;
use super::tiling::Tiling;
use super::trail::Notes;

/// Sweeping more often costs more than the idle visits that it saves.
const LEVELS_A_SWEEP: u32 = 4;

/// Where the crate stands at first, where it must stand in the end, and whether it may repeat a direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    pub(super) from: Cell,
    pub(super) to: Cell,
    pub(super) repeats: bool,
}

/// The level on which a wave ended its course, and the tip that did it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub(super) moves: u32,
    pub(super) last: Direction,
}

/// The scratch memory of a search.
#[derive(Debug, Default)]
pub(super) struct Wave {
    /// The tips that each tile made on its latest even level, and on its latest odd one.
    made: [Table; 2],
    front: FrontMemory,
}

impl Wave {
    /// Searches along `course` until it arrives, or until nothing within `horizon` is left.
    #[inline(always)]
    pub(super) fn spread<S: Simd>(
        &mut self,
        simd: S,
        tiling: Tiling<'_>,
        course: Course,
        horizon: &mut Horizon,
        mut notes: Option<Notes<'_>>,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<Arrival>, Stop> {
        self.clear(tiling.len());
        let mut front = self.front.front(tiling, horizon);
        let [even, odd] = &mut self.made;
        let (mut before, mut now) = (even.tiles(tiling.len()), odd.tiles(tiling.len()));
        let ((first_tile, first_bit), (last_tile, last_bit)) =
            (tiling.locate(course.from), tiling.locate(course.to));
        front.wake(simd, first_tile, 0);
        front.make(simd, first_tile, [load(simd, &standing(first_bit)); 4], &mut before[first_tile]);
        run.trace(course.from);
        let mut reached = count(&before[first_tile]);

        let mut level = 0;
        loop {
            level += 1;
            let mut place = 0;
            while let Some(tile) = front.tile(place) {
                place += 1;
                front.wake_around(simd, tile, &before[tile], level);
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
                        return Ok(Some(Arrival { moves: level, last: Direction::ALL[way] }));
                    }
                }
                front.make(simd, tile, allowed_after(landed, course.repeats), &mut now[tile]);
                if let Some(notes) = &mut notes {
                    std::hint::cold_path();
                    notes.note(simd, tile, landed, &now[tile]);
                }
                if run.is_counting() {
                    reached += count(&now[tile]);
                }
            }
            if level % LEVELS_A_SWEEP == 0 {
                run.expand_many(std::mem::take(&mut reached))?;
                front.sweep(simd, now, level);
                if front.tile(0).is_none() {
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
            *self = Self { made: [Table::new(tiles), Table::new(tiles)], front: FrontMemory::new(tiles) };
        } else {
            let [even, odd] = self.made.each_mut().map(|table| table.tiles(room));
            self.front.clear(|tile| (even[tile], odd[tile]) = (Tips::default(), Tips::default()));
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.made.iter().map(Table::memory).sum::<usize>() + self.front.memory()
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
