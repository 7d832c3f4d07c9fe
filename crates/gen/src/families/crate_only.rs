//! Families that turn on how the crate tips. In a picture `#` is a box and a space is whatever was there.

use gridrace_core::puzzles::crate_chucking::CrateBoard;
use gridrace_core::{BitGrid, Cell, Size};

use super::layouts::gates;
use super::pieces::{Pieces, crate_board, yard_corner};
use super::symmetry::transposed;
use super::terrain::{LANE, Paint, Picture, extent, letters, noise, pillars, solid, tiled};
use crate::Random;

/// Corridors three high that take 7.3 to 7.5 energy a column, where a bare one takes 3.3. They are the
/// slowest that annealing found, and can be repeated, mirrored and entered from a bare corridor.
const SLOW_LANES: [Picture; 3] = [
    &["..#.....", "........", "......#."],
    &[".....#.#..", "..........", ".#........"],
    &["...##....", ".........", "........#"],
];
/// One four high, at 9.3 a column, to use up the rows that are left over.
const SLOW_TALL_LANE: Picture = &["##..#..##", "...#.#...", ".........", "#.......#"];

/// A snake whose corridors are lined with the slowest pattern that fits them.
pub(super) fn longest(size: Size, random: &mut Random) -> CrateBoard {
    let Size { height, width } = size;
    let length = width - 2 * LANE;
    let slow =
        SLOW_LANES.into_iter().min_by_key(|lane| length % extent(lane).width).unwrap_or(SLOW_TALL_LANE);
    let mut lanes = vec![slow; (height + 1) / (LANE + 1)];
    lanes.iter_mut().take((height + 1) % (LANE + 1)).for_each(|lane| *lane = SLOW_TALL_LANE);
    random.shuffle(&mut lanes);

    let mut walls = BitGrid::new(size);
    let mut top = 0;
    for (number, lane) in lanes.iter().enumerate() {
        let tile = extent(lane);
        let first = LANE + random.below(length % tile.width + 1);
        let upside_down: Vec<&str> = lane.iter().copied().rev().collect();
        let lane = if random.chance(0.5) { &upside_down[..] } else { lane };
        (0..length / tile.width)
            .for_each(|copy| walls.stamp(Cell::new(top, first + copy * tile.width), lane));
        top += tile.height + 1;
        walls.fill(top - 1..top, if number % 2 == 0 { 0..width - LANE } else { LANE..width });
    }
    let start = Cell::new(height - 1, if lanes.len() % 2 == 0 { 0 } else { width - 1 });
    crate_board(walls, start, Cell::default())
}

/// Along these bars A* often reaches a place first by a dearer way that leaves it free to tip goalwards.
const BARS: Picture = &[".....", ".####", ".....", ".....", "....."];

/// The bars run the long way. The goal is in line with the start, and shut so that every entry is popped.
pub(super) fn stale(size: Size, random: &mut Random) -> CrateBoard {
    if size.height > size.width {
        return transposed(&stale(Size::new(size.width, size.height), random));
    }
    let mut walls = tiled(size, BARS, Cell::new(0, random.below(BARS[0].len())));
    let goal = Cell::new(size.height / 2 / BARS.len() * BARS.len(), 0);
    let start = Cell::new(goal.row - random.below(LANE), size.width - 1 - random.below(LANE));
    walls.clear(0..size.height, size.width - LANE..size.width);
    walls.stamp(goal.offset(-2, 0), &["#", "", "E.#", "", "#"]);
    crate_board(walls, start, goal)
}

/// Crossings from corner to corner, found by search, where two frontiers first meet on a path that is one
/// tip longer than the best.
const CROSSINGS: [Picture; 5] = [
    &["......", "......", "......", "......", "..#...", "#....."],
    &["......", "#.....", "......", "......", ".#.#..", "#.....", "#....."],
    &[".....", ".....", "#....", ".....", "....#", ".....", ".....", ".#..."],
    &[".....", "#....", ".....", "#...#", ".....", "..#..", ".....", ".#..."],
    &[".....", ".....", ".....", "..#..", "....#", ".....", ".#...", "....."],
];
/// Stairs with one way down, from standing on the first cell to standing on the last.
const FLIGHT: Picture = &["...", " ...", "   ..", "   ..", "    ."];
/// The same, turned half round.
const LAST_FLIGHT: Picture = &[".", "..", "..", " ...", "  ..."];

/// Equal stairs lead from both ends to a crossing, so that the frontiers reach it together.
pub(super) fn meeting(size: Size, random: &mut Random) -> CrateBoard {
    let picture = CROSSINGS[random.below(CROSSINGS.len())];
    let (crossing, drop) = (extent(picture), FLIGHT.len() - 1);
    let spare = Size::new(size.height - crossing.height, size.width - crossing.width);
    let stairs = spare.height.min(spare.width) / (2 * drop) * drop;
    let start = random.cell(Size::new(spare.height - 2 * stairs + 1, spare.width - 2 * stairs + 1));
    let down = |from: Cell, cells: usize| Cell::new(from.row + cells, from.column + cells);
    let exit = down(Cell::new(start.row + crossing.height - 1, start.column + crossing.width - 1), stairs);
    let mut walls = solid(size);
    walls.stamp(down(start, stairs), picture);
    for cells in (0..stairs).step_by(drop) {
        walls.stamp(down(start, cells), FLIGHT);
        walls.stamp(down(exit, cells), LAST_FLIGHT);
    }
    crate_board(walls, start, down(exit, stairs))
}

/// A tunnel leads straight to the goal, but only by tipping the same way twice.
pub(super) fn no_repeat(size: Size, random: &mut Random) -> CrateBoard {
    let depth = random.within(2 * LANE..=size.height - LANE);
    CrateBoard::in_yards(gates(size, Size::new(depth, size.width), Size::new(1, LANE), random), random)
}

/// The last two tips are both to the right, so the crate must roll into the alcove and back between them.
pub(super) fn undo(size: Size, random: &mut Random) -> CrateBoard {
    in_a_field(&[" ####", "...E#", "#..##", " ##  "], size, random)
}

/// The goal can be stood on only from the two cells before it, and the start is one of them.
pub(super) fn back_over_start(size: Size, random: &mut Random) -> CrateBoard {
    let row = if random.chance(0.5) { "S.E#" } else { ".SE#" };
    in_a_field(&["  # ", row, "  # "], size, random)
}

/// Puts `picture` anywhere among pillars, with a lane round it. Unless it has the start, that is far away.
fn in_a_field(picture: &[&str], size: Size, random: &mut Random) -> CrateBoard {
    let Size { height, width } = extent(picture);
    let mut walls = pillars(size, random);
    let Cell { row, column } =
        random.cell(Size::new(size.height - height - 2 * LANE + 1, size.width - width - 2 * LANE + 1));
    walls.clear(row..row + height + 2 * LANE, column..column + width + 2 * LANE);
    let corner = Cell::new(row + LANE, column + LANE);
    walls.stamp(corner, picture);
    let find = |wanted: u8| letters(corner, picture).find(|mark| mark.1 == wanted).map(|mark| mark.0);
    let far = yard_corner(Cell::new(size.height - LANE, size.width - LANE), random);
    crate_board(walls, find(b'S').unwrap_or(far), find(b'E').unwrap_or_default())
}

pub(super) fn adjacent(size: Size, random: &mut Random) -> CrateBoard {
    let gap = random.within(1..=LANE.min(size.width - 1));
    let start = random.cell(Size::new(size.height, size.width - gap));
    crate_board(noise(size, random.percent(0..=15), random), start, Cell::new(start.row, start.column + gap))
}

/// A box one or two cells from one end, each way.
pub(super) fn boxed_in(size: Size, random: &mut Random) -> CrateBoard {
    let board = CrateBoard::anywhere(noise(size, random.percent(0..=10), random), random);
    let (start, goal) = (board.start(), board.goal());
    let (shut, other) = if random.chance(0.5) { (start, goal) } else { (goal, start) };
    let mut walls = board.walls().clone();
    for (rows, columns) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
        let mut cells = [1, 2].map(|distance| shut.offset(rows * distance, columns * distance));
        random.shuffle(&mut cells);
        let cell = if cells[0] == other { cells[1] } else { cells[0] };
        if size.contains(cell) {
            walls.set(cell, true);
        }
    }
    crate_board(walls, start, goal)
}
