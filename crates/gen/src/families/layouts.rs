//! The wall layouts that both puzzles share.

use std::iter::successors;

use gridrace_core::{BitGrid, Cell, Size};

use super::blocks::Blocks;
use super::terrain::{LANE, Paint, Terrain, noise, pillars, solid};
use crate::Random;

/// Noise smoothed by majority vote, at half scale so that most gaps are wide enough to pass.
pub(super) fn caves(size: Size, random: &mut Random) -> Terrain {
    let coarse = Size::new(size.height.div_ceil(2), size.width.div_ceil(2));
    let mut rock = noise(coarse, random.percent(40..=46), random);
    for _ in 0..2 {
        rock = BitGrid::from_fn(coarse, |cell| {
            let around = (0..9).map(|place| cell.offset(place / 3 - 1, place % 3 - 1));
            around.filter(|&near| rock.get(near) == Some(true)).count() >= 5
        });
    }
    let mut walls = BitGrid::from_fn(size, |cell| !rock.is_clear(Cell::new(cell.row / 2, cell.column / 2)));
    // A stream wanders from corner to corner, so that the two ends are in one cave.
    let mut stream = Cell::new(size.height - LANE, size.width - LANE);
    while stream != Cell::default() {
        let (from, stride) = (stream, random.within(LANE..=4 * LANE));
        let goes_up = random.below(stream.row + stream.column) < stream.row;
        let place = if goes_up { &mut stream.row } else { &mut stream.column };
        *place = place.saturating_sub(stride);
        walls.clear(stream.row..from.row + LANE + 1, stream.column..from.column + LANE + 1);
    }
    Terrain::across(walls)
}

pub(super) fn rooms(size: Size, random: &mut Random) -> Terrain {
    let side = random.within(6..=11).min((size.height.min(size.width) - 1) / 2);
    let mut blocks = Blocks::new(size, side, random);
    blocks.join_as_tree(Some(LANE), random);
    blocks.add_loops(0.25, Some(LANE), random);
    Terrain::across(blocks.into_walls())
}

pub(super) fn maze(size: Size, random: &mut Random) -> Terrain {
    let mut blocks = Blocks::new(size, LANE, random);
    let deepest = blocks.join_as_tree(None, random);
    blocks.starting_in(deepest)
}

pub(super) fn braid(size: Size, random: &mut Random) -> Terrain {
    let mut blocks = Blocks::new(size, LANE, random);
    blocks.join_as_tree(None, random);
    blocks.add_loops(random.percent(10..=25), None, random);
    Terrain::across(blocks.into_walls())
}

pub(super) fn snake(size: Size, random: &mut Random) -> Terrain {
    let blocks = Blocks::new(size, LANE, random);
    let last = blocks.size().width - 1;
    let route = blocks
        .size()
        .cells()
        .map(|Cell { row, column }| Cell::new(row, if row % 2 == 0 { column } else { last - column }));
    blocks.follow(route, random)
}

pub(super) fn spiral(size: Size, random: &mut Random) -> Terrain {
    let blocks = Blocks::new(size, LANE, random);
    let mut visited = BitGrid::new(blocks.size());
    let (mut down, mut right) = (0, 1);
    let route = successors(Some(Cell::default()), |&block| {
        visited.set(block, true);
        if !visited.is_clear(block.offset(down, right)) {
            (down, right) = (right, -down);
        }
        Some(block.offset(down, right)).filter(|&next| visited.is_clear(next))
    });
    blocks.follow(route, random)
}

/// Parallel corridors off one spine, all searched at once. Only the first leads to the goal.
pub(super) fn comb(size: Size, random: &mut Random) -> Terrain {
    let mut blocks = Blocks::new(size, LANE, random);
    let Size { height, width } = blocks.size();
    for block in blocks.size().cells().filter(|&block| block != Cell::new(height - 1, width - 1)) {
        let next = if block.column + 1 < width { block.offset(0, 1) } else { block.offset(1, 0) };
        blocks.join(block, next, None, random);
    }
    Terrain::across(blocks.into_walls())
}

/// A field that comes right up to the goal, which is at the end of a corridor from the opposite corner.
pub(super) fn lure(size: Size, random: &mut Random) -> Terrain {
    let mut walls = pillars(size, random);
    let fence = size.width - LANE - 1;
    walls.clear(0..size.height, fence - LANE..size.width);
    walls.fill(LANE..LANE + 1, 0..fence);
    walls.fill(LANE..size.height - LANE, fence..fence + 1);
    Terrain { walls, start: Cell::new(LANE + 1, 0) }
}

/// The ends are side by side, with a fence between them that nearly reaches the far edge.
pub(super) fn detour(size: Size, random: &mut Random) -> Terrain {
    let mut walls = pillars(size, random);
    walls.fill(0..size.height - LANE, LANE..LANE + 1);
    Terrain { walls, start: Cell::new(0, LANE + 1) }
}

/// A wall three thick down the middle. Its holes are too narrow for the king and too long for the crate.
pub(super) fn split(size: Size, random: &mut Random) -> Terrain {
    let mut walls = pillars(size, random);
    let left = (size.width - LANE) / 2;
    walls.clear(0..size.height, left - LANE..left + 2 * LANE);
    walls.fill(0..size.height, left..left + LANE);
    for row in (random.below(LANE)..size.height).step_by(random.within(2..=9)) {
        walls.clear(row..row + 1, left..left + LANE);
    }
    Terrain::across(walls)
}

/// One lane round the rim, cut between the two ends.
pub(super) fn border(size: Size, random: &mut Random) -> Terrain {
    let Size { height, width } = size;
    let mut walls = solid(size);
    let start = Cell::new(random.within(LANE + 1..=(height / 4).max(LANE + 1)), 0);
    walls.clear(0..LANE, 0..width);
    walls.clear(0..height, width - LANE..width);
    walls.clear(height - LANE..height, 0..width);
    walls.clear(start.row..height, 0..LANE);
    Terrain { walls, start }
}

/// The ends are the top corners of a clear `field`, with a fence half way between them. It has a `door` at
/// the top, and a gate as wide as a lane just below the field.
pub(super) fn gates(size: Size, field: Size, door: Size, random: &mut Random) -> Terrain {
    let mut walls = pillars(size, random);
    let (depth, left) = (field.height, (field.width - door.width) / 2);
    walls.clear(0..depth + LANE, 0..field.width);
    walls.fill(door.height..depth, left..left + door.width);
    walls.fill(depth + LANE..size.height, left..left + door.width);
    Terrain { walls, start: Cell::new(0, field.width - LANE) }
}
