//! Wall layouts for any puzzle.

use std::iter::successors;

use gridrace_core::{BitGrid, Cell, Size};

use super::blocks::Blocks;
use super::drawing::{CORRIDOR_WIDTH, DrawWalls, WallLayout, noise, pillars, solid};
use crate::Random;

/// Noise smoothed by majority vote, at half scale so that most gaps are wide enough to pass.
pub(super) fn caves(size: Size, random: &mut Random) -> WallLayout {
    let coarse = Size::new(size.height.div_ceil(2), size.width.div_ceil(2));
    let mut rock = noise(coarse, random.percent(40..=46), random);
    for _ in 0..2 {
        rock = BitGrid::from_fn(coarse, |cell| {
            let around = (0..9).map(|index| cell.offset(index / 3 - 1, index % 3 - 1));
            around.filter(|&near| rock.get(near) == Some(true)).count() >= 5
        });
    }
    let mut walls = BitGrid::from_fn(size, |cell| !rock.is_clear(Cell::new(cell.row / 2, cell.column / 2)));
    // A random tunnel is dug from corner to corner, so that the two ends are in one cave.
    let mut tunnel = Cell::new(size.height - CORRIDOR_WIDTH, size.width - CORRIDOR_WIDTH);
    while tunnel != Cell::default() {
        let (from, stride) = (tunnel, random.within(CORRIDOR_WIDTH..=4 * CORRIDOR_WIDTH));
        let goes_up = random.below(tunnel.row + tunnel.column) < tunnel.row;
        let coordinate = if goes_up { &mut tunnel.row } else { &mut tunnel.column };
        *coordinate = coordinate.saturating_sub(stride);
        walls.clear(
            tunnel.row..from.row + CORRIDOR_WIDTH + 1,
            tunnel.column..from.column + CORRIDOR_WIDTH + 1,
        );
    }
    WallLayout::across(walls)
}

pub(super) fn rooms(size: Size, random: &mut Random) -> WallLayout {
    let side = random.within(6..=11).min((size.height.min(size.width) - 1) / 2);
    let mut blocks = Blocks::new(size, side, random);
    blocks.join_as_tree(Some(CORRIDOR_WIDTH), random);
    blocks.add_loops(0.25, Some(CORRIDOR_WIDTH), random);
    WallLayout::across(blocks.into_walls())
}

pub(super) fn maze(size: Size, corridor_width: usize, random: &mut Random) -> WallLayout {
    let mut blocks = Blocks::new(size, corridor_width, random);
    let deepest = blocks.join_as_tree(None, random);
    blocks.starting_in(deepest)
}

pub(super) fn braid(size: Size, corridor_width: usize, random: &mut Random) -> WallLayout {
    let mut blocks = Blocks::new(size, corridor_width, random);
    blocks.join_as_tree(None, random);
    blocks.add_loops(random.percent(10..=25), None, random);
    WallLayout::across(blocks.into_walls())
}

pub(super) fn snake(size: Size, corridor_width: usize, random: &mut Random) -> WallLayout {
    let blocks = Blocks::new(size, corridor_width, random);
    let last = blocks.size().width - 1;
    let route = blocks
        .size()
        .cells()
        .map(|Cell { row, column }| Cell::new(row, if row % 2 == 0 { column } else { last - column }));
    blocks.join_as_corridor(route, random)
}

pub(super) fn spiral(size: Size, corridor_width: usize, random: &mut Random) -> WallLayout {
    let blocks = Blocks::new(size, corridor_width, random);
    let mut visited = BitGrid::new(blocks.size());
    let (mut down, mut right) = (0, 1);
    let route = successors(Some(Cell::default()), |&block| {
        visited.set(block, true);
        if !visited.is_clear(block.offset(down, right)) {
            (down, right) = (right, -down);
        }
        Some(block.offset(down, right)).filter(|&next| visited.is_clear(next))
    });
    blocks.join_as_corridor(route, random)
}

/// Parallel corridors off one spine, all searched at once. Only the first leads to the goal.
pub(super) fn comb(size: Size, random: &mut Random) -> WallLayout {
    let mut blocks = Blocks::new(size, CORRIDOR_WIDTH, random);
    let Size { height, width } = blocks.size();
    for block in blocks.size().cells().filter(|&block| block != Cell::new(height - 1, width - 1)) {
        let next = if block.column + 1 < width { block.offset(0, 1) } else { block.offset(1, 0) };
        blocks.join(block, next, None, random);
    }
    WallLayout::across(blocks.into_walls())
}

/// A field that comes right up to the goal, which is at the end of a corridor from the opposite corner.
pub(super) fn lure(size: Size, corridor_width: usize, random: &mut Random) -> WallLayout {
    let mut walls = pillars(size, random);
    let fence = size.width - corridor_width - 1;
    walls.clear(0..size.height, fence - corridor_width..size.width);
    walls.fill(corridor_width..corridor_width + 1, 0..fence);
    walls.fill(corridor_width..size.height - corridor_width, fence..fence + 1);
    WallLayout { walls, start: Cell::new(corridor_width + 1, 0) }
}

/// The ends are side by side, with a fence between them that nearly reaches the far edge.
pub(super) fn detour(size: Size, random: &mut Random) -> WallLayout {
    let mut walls = pillars(size, random);
    walls.fill(0..size.height - CORRIDOR_WIDTH, CORRIDOR_WIDTH..CORRIDOR_WIDTH + 1);
    WallLayout { walls, start: Cell::new(0, CORRIDOR_WIDTH + 1) }
}

/// A wall three thick down the middle. Its holes are too narrow for the king and too long for the crate.
pub(super) fn split(size: Size, random: &mut Random) -> WallLayout {
    let mut walls = pillars(size, random);
    let left = (size.width - CORRIDOR_WIDTH) / 2;
    walls.clear(0..size.height, left - CORRIDOR_WIDTH..left + 2 * CORRIDOR_WIDTH);
    walls.fill(0..size.height, left..left + CORRIDOR_WIDTH);
    for row in (random.below(CORRIDOR_WIDTH)..size.height).step_by(random.within(2..=9)) {
        walls.clear(row..row + 1, left..left + CORRIDOR_WIDTH);
    }
    WallLayout::across(walls)
}

/// One corridor round the edge of the board, cut between the two ends.
pub(super) fn border(size: Size, random: &mut Random) -> WallLayout {
    let Size { height, width } = size;
    let mut walls = solid(size);
    let start = Cell::new(random.within(CORRIDOR_WIDTH + 1..=(height / 4).max(CORRIDOR_WIDTH + 1)), 0);
    walls.clear(0..CORRIDOR_WIDTH, 0..width);
    walls.clear(0..height, width - CORRIDOR_WIDTH..width);
    walls.clear(height - CORRIDOR_WIDTH..height, 0..width);
    walls.clear(start.row..height, 0..CORRIDOR_WIDTH);
    WallLayout { walls, start }
}

/// The ends are the top corners of a clear `field`, with a fence half way between them. It has a `door` at
/// the top, and a gate as wide as a corridor just below the field.
pub(super) fn gates(size: Size, field: Size, door: Size, random: &mut Random) -> WallLayout {
    let mut walls = pillars(size, random);
    let (depth, left) = (field.height, (field.width - door.width) / 2);
    walls.clear(0..depth + CORRIDOR_WIDTH, 0..field.width);
    walls.fill(door.height..depth, left..left + door.width);
    walls.fill(depth + CORRIDOR_WIDTH..size.height, left..left + door.width);
    WallLayout { walls, start: Cell::new(0, field.width - CORRIDOR_WIDTH) }
}
