//! The kernel: a breadth-first search that advances a tile at a time.

use fearless_simd::{Simd, prelude::*};
use gridrace_core::puzzles::crate_chucking::{CrateBoard, Pose};
use gridrace_core::{Cell, Direction, Observer, Run, Stop};

use super::placements::{Placements, SIDE, TIPS, each_direction, is_empty};
use super::tiling::Tiling;
use super::trail::Trail;

/// The search in one tile, with a set of placements for each direction.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Tile {
    /// The legal tips that have not been made yet.
    unmade: [Placements; 4],
    /// The tips made at the tile's latest even level, and at its latest odd one.
    made: [[Placements; 4]; 2],
}

/// The scratch memory of a search.
#[derive(Debug, Default)]
pub(super) struct Wave {
    tiles: Vec<Tile>,
    /// The latest level that each tile has been listed for.
    listed_for: Vec<u32>,
    lists: [Vec<u32>; 2],
}

impl Wave {
    #[inline(always)]
    pub(super) fn search<S: Simd>(
        &mut self,
        simd: S,
        tiling: &Tiling,
        board: &CrateBoard,
        repeats: bool,
        mut trail: Option<&mut Trail>,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<(u32, Direction)>, Stop> {
        let count = tiling.len();
        self.tiles.clear();
        self.tiles.resize(count, Tile::default());
        self.listed_for.clear();
        self.listed_for.resize(count, 0);
        self.lists.iter_mut().for_each(|list| list.resize(count, 0));
        let (tiles, listed_for) = (&mut self.tiles[..count], &mut self.listed_for[..count]);
        let [mut current, mut next] = self.lists.each_mut().map(|list| &mut list[..count]);
        let size = board.walls().size();
        for row in (0..size.height).step_by(SIDE) {
            for column in (0..size.width).step_by(SIDE) {
                let tile = tiling.locate(Cell::new(row, column)).0;
                let (here, around) = (tiling.fitting(tile).load(simd), tiling.around(tile));
                each_direction!(way => tiles[tile].unmade[way].store(TIPS[way ^ 1].land(simd, here, tiling.fitting(around[way]).load(simd))));
            }
        }
        let (start, start_bit) = tiling.locate(board.start());
        let (goal, goal_bit) = tiling.locate(board.goal());
        current[0] = start as u32;
        let (mut level, mut length) = (0, 1);
        while length > 0 {
            let (now, before) = (level as usize % 2, (level as usize + 1) % 2);
            let (mut listed, mut reached) = (0, 0);
            for &tile in &current[..length] {
                let tile = tile as usize;
                let around = tiling.around(tile);
                let landed = if level == 0 {
                    [Placements([start_bit, 0, 0, 0]).load(simd); 4]
                } else {
                    each_direction!(way => TIPS[way].land(simd, tiles[tile].made[before][way].load(simd), tiles[around[way ^ 1]].made[before][way].load(simd)))
                };
                let [up, down, left, right] = landed;
                let (vertical, horizontal) = (up | down, left | right);
                if run.is_tracing() {
                    let cells =
                        (vertical | horizontal).to_array().into_iter().fold(0, |all, pose| all | pose);
                    let corner = tiling.corner(tile);
                    for bit in (0..64).filter(|bit| cells >> bit & 1 == 1) {
                        run.trace(Cell::new(corner.row + bit / SIDE, corner.column + bit % SIDE));
                    }
                }
                if tile == goal
                    && level > 0
                    && let Some(last) =
                        landed.iter().position(|set| set[Pose::Standing as usize] & goal_bit != 0)
                {
                    return Ok(Some((level, Direction::ALL[last])));
                }
                let allowed = if repeats {
                    [vertical | horizontal; 4]
                } else {
                    [down | horizontal, up | horizontal, right | vertical, left | vertical]
                };
                let state = &mut tiles[tile];
                let made = each_direction!(way => {
                    let unmade = state.unmade[way].load(simd);
                    state.unmade[way].store(unmade & !allowed[way]);
                    state.made[now][way].store(unmade & allowed[way]);
                    unmade & allowed[way]
                });
                if let Some(trail) = &mut trail {
                    trail.note(simd, tile, landed, made);
                }
                if run.is_counting() {
                    reached += made
                        .iter()
                        .flat_map(|set| set.to_array())
                        .map(|word| u64::from(word.count_ones()))
                        .sum::<u64>();
                }
                let mut list = |tile: usize, wanted: bool| {
                    let fresh = wanted & (listed_for[tile] <= level);
                    next[listed] = tile as u32;
                    listed += usize::from(fresh);
                    listed_for[tile] = std::hint::select_unpredictable(wanted, level + 1, listed_for[tile]);
                };
                list(tile, !is_empty(made[0] | made[1] | made[2] | made[3]));
                each_direction!(way => list(around[way], TIPS[way].spills(simd, made[way])));
            }
            run.expand_many(reached)?;
            (current, next, length, level) = (next, current, listed, level + 1);
        }
        Ok(None)
    }

    pub(super) fn memory(&self) -> usize {
        self.tiles.capacity() * size_of::<Tile>() + 12 * self.listed_for.capacity()
    }
}
