//! Families that depend on how the crate tips. In a pattern `#` is a box and a space is whatever was there.

use gridrace_core::puzzles::crate_chucking::CrateBoard;
use gridrace_core::{BitGrid, Cell, Size};

use super::drawing::{CORRIDOR_WIDTH, DrawWalls, Pattern, extent, letters, noise, pillars, solid, tiled};
use super::layouts::gates;
use super::pieces::{FamilyBoard, crate_board, end_area_corner};
use super::symmetry::transposed;
use crate::Random;

/// Corridors three high that take 7.3 to 7.5 energy a column, where a bare one takes 3.3. They are the
/// slowest that annealing found, and can be repeated, mirrored and entered from a bare corridor.
const SLOW_CORRIDORS: [Pattern; 3] = [
    &["..#.....", "........", "......#."],
    &[".....#.#..", "..........", ".#........"],
    &["...##....", ".........", "........#"],
];
/// One four high, at 9.3 a column, to use up the rows that are left over.
const SLOW_TALL_CORRIDOR: Pattern = &["##..#..##", "...#.#...", ".........", "#.......#"];

/// A snake whose corridors are lined with the slowest pattern that fits them.
pub(super) fn longest(size: Size, random: &mut Random) -> CrateBoard {
    let Size { height, width } = size;
    let length = width - 2 * CORRIDOR_WIDTH;
    let slow = SLOW_CORRIDORS
        .into_iter()
        .min_by_key(|corridor| length % extent(corridor).width)
        .unwrap_or(SLOW_TALL_CORRIDOR);
    let mut corridors = vec![slow; (height + 1) / (CORRIDOR_WIDTH + 1)];
    corridors
        .iter_mut()
        .take((height + 1) % (CORRIDOR_WIDTH + 1))
        .for_each(|corridor| *corridor = SLOW_TALL_CORRIDOR);
    random.shuffle(&mut corridors);

    let mut walls = BitGrid::new(size);
    let mut top = 0;
    for (number, corridor) in corridors.iter().enumerate() {
        let tile = extent(corridor);
        let first = CORRIDOR_WIDTH + random.below(length % tile.width + 1);
        let upside_down: Vec<&str> = corridor.iter().copied().rev().collect();
        let corridor = if random.chance(0.5) { &upside_down[..] } else { corridor };
        (0..length / tile.width)
            .for_each(|copy| walls.stamp(Cell::new(top, first + copy * tile.width), corridor));
        top += tile.height + 1;
        walls.fill(
            top - 1..top,
            if number % 2 == 0 { 0..width - CORRIDOR_WIDTH } else { CORRIDOR_WIDTH..width },
        );
    }
    let start = Cell::new(height - 1, if corridors.len() % 2 == 0 { 0 } else { width - 1 });
    crate_board(walls, start, Cell::default())
}

/// Along these bars A* often reaches a place first by a costlier way that leaves it free to tip towards the
/// goal.
const BARS: Pattern = &[".....", ".####", ".....", ".....", "....."];

/// The bars run the long way. The goal is in line with the start, and walled in so that every entry is
/// popped.
pub(super) fn stale(size: Size, random: &mut Random) -> CrateBoard {
    if size.height > size.width {
        return transposed(&stale(size.transposed(), random));
    }
    let mut walls = tiled(size, BARS, Cell::new(0, random.below(BARS[0].len())));
    let goal = Cell::new(size.height / 2 / BARS.len() * BARS.len(), 0);
    let start =
        Cell::new(goal.row - random.below(CORRIDOR_WIDTH), size.width - 1 - random.below(CORRIDOR_WIDTH));
    walls.clear(0..size.height, size.width - CORRIDOR_WIDTH..size.width);
    walls.stamp(goal.offset(-2, 0), &["#", "", "E.#", "", "#"]);
    crate_board(walls, start, goal)
}

/// Patterns to cross from corner to corner, found by search, where two frontiers first meet on a path that is
/// one tip longer than the best.
const JUNCTIONS: [Pattern; 5] = [
    &["......", "......", "......", "......", "..#...", "#....."],
    &["......", "#.....", "......", "......", ".#.#..", "#.....", "#....."],
    &[".....", ".....", "#....", ".....", "....#", ".....", ".....", ".#..."],
    &[".....", "#....", ".....", "#...#", ".....", "..#..", ".....", ".#..."],
    &[".....", ".....", ".....", "..#..", "....#", ".....", ".#...", "....."],
];
/// Stairs with one way down, from standing on the first cell to standing on the last.
const STAIRS: Pattern = &["...", " ...", "   ..", "   ..", "    ."];
/// The same, turned half round.
const EXIT_STAIRS: Pattern = &[".", "..", "..", " ...", "  ..."];

/// Equal stairs lead from both ends to a junction, so that the frontiers reach it together.
pub(super) fn meeting(size: Size, random: &mut Random) -> CrateBoard {
    let pattern = JUNCTIONS[random.below(JUNCTIONS.len())];
    let (junction, drop) = (extent(pattern), STAIRS.len() - 1);
    let spare = Size::new(size.height - junction.height, size.width - junction.width);
    let stairs = spare.height.min(spare.width) / (2 * drop) * drop;
    let start = random.cell(Size::new(spare.height - 2 * stairs + 1, spare.width - 2 * stairs + 1));
    let down = |from: Cell, cells: usize| Cell::new(from.row + cells, from.column + cells);
    let exit = down(Cell::new(start.row + junction.height - 1, start.column + junction.width - 1), stairs);
    let mut walls = solid(size);
    walls.stamp(down(start, stairs), pattern);
    for cells in (0..stairs).step_by(drop) {
        walls.stamp(down(start, cells), STAIRS);
        walls.stamp(down(exit, cells), EXIT_STAIRS);
    }
    crate_board(walls, start, down(exit, stairs))
}

/// Rooms where a search from both ends is likely to meet first on a path 2 costlier than the best. Annealing
/// found them, against searches that differ in whose turn it is, in what counts as meeting, and in their states
/// and ties. Searches that go by the smaller key fall into four groups that need different rooms, so there are
/// two rooms for each.
const MEETING_ROOMS: [Pattern; 8] = [
    &[
        "####...###",
        "####..####",
        "###..#.###",
        "###.....##",
        "##.#...###",
        "#........#",
        "..........",
        "#.........",
        ".....#....",
        "#S.#.#..E.",
    ],
    &[
        "##...#####",
        ".......###",
        "#..S......",
        "..........",
        "##.......#",
        "##.##.....",
        "#####....#",
        "#####...##",
        "#####....#",
        "#####.#..E",
    ],
    &[
        "#.....#.##",
        ".S.......#",
        "..........",
        "...#......",
        "#.##.##...",
        "#.#####...",
        "#.#.......",
        "#.####....",
        "#####..#E.",
        "####...###",
    ],
    &[
        "#...#.....",
        "S........#",
        "#........#",
        "#......#.#",
        "##.#......",
        "###..#.E.#",
        "###..#....",
        "###.....##",
        "###.##.###",
    ],
    &[
        "###..####",
        "#.....#.#",
        "S.......#",
        "........#",
        "..#.#....",
        ".........",
        "......E##",
        "#........",
        "#........",
    ],
    &[
        "#S...######",
        "##....#####",
        "...#..#####",
        "#......####",
        "#.##.....##",
        "###.....###",
        "#..........",
        "..##......#",
        "..##......#",
        "..#...##...",
        "####.####E.",
    ],
    &[
        "...S...###",
        "#.......##",
        "#.......##",
        ".....##...",
        "#.......#.",
        "##........",
        "###...E.##",
        "####...###",
    ],
    &[
        ".##.##.....",
        "......#..#.",
        "S..........",
        "....#.....#",
        "....#.....#",
        ".....#.....",
        "##.......##",
        "##..#....##",
        "##........#",
        "###...#...E",
        "########..#",
    ],
];

/// One room in solid boxes. A longer way to it would let the two sides drift apart by an amount that depends on
/// the program, and they would meet somewhere else.
pub(super) fn first_meeting(size: Size, random: &mut Random) -> CrateBoard {
    let room = MEETING_ROOMS[random.below(MEETING_ROOMS.len())];
    let Size { height, width } = extent(room);
    let corner = random.cell(Size::new(size.height - height + 1, size.width - width + 1));
    let mut walls = solid(size);
    walls.stamp(corner, room);
    let [start, goal] = [b'S', b'E'].map(|end| find_letter(corner, room, end).expect("a room has both ends"));
    crate_board(walls, start, goal)
}

fn find_letter(corner: Cell, pattern: &[&str], wanted: u8) -> Option<Cell> {
    letters(corner, pattern).find(|&(_, letter)| letter == wanted).map(|(cell, _)| cell)
}

/// A tunnel leads straight to the goal, but only by tipping the same way twice.
pub(super) fn no_repeat(size: Size, random: &mut Random) -> CrateBoard {
    let depth = random.within(2 * CORRIDOR_WIDTH..=size.height - CORRIDOR_WIDTH);
    CrateBoard::in_end_areas(
        gates(size, Size::new(depth, size.width), Size::new(1, CORRIDOR_WIDTH), random),
        random,
    )
}

/// The last two tips are both to the right, so the crate must roll into the alcove and back between them.
pub(super) fn undo(size: Size, random: &mut Random) -> CrateBoard {
    among_pillars(&[" ####", "...E#", "#..##", " ##  "], size, random)
}

/// The goal can be stood on only from the two cells before it, and the start is one of them.
pub(super) fn back_over_start(size: Size, random: &mut Random) -> CrateBoard {
    let row = if random.chance(0.5) { "S.E#" } else { ".SE#" };
    among_pillars(&["  # ", row, "  # "], size, random)
}

/// Puts `pattern` anywhere among pillars, with a corridor round it. Unless it has the start, that is far
/// away.
fn among_pillars(pattern: &[&str], size: Size, random: &mut Random) -> CrateBoard {
    let Size { height, width } = extent(pattern);
    let mut walls = pillars(size, random);
    let Cell { row, column } = random.cell(Size::new(
        size.height - height - 2 * CORRIDOR_WIDTH + 1,
        size.width - width - 2 * CORRIDOR_WIDTH + 1,
    ));
    walls.clear(row..row + height + 2 * CORRIDOR_WIDTH, column..column + width + 2 * CORRIDOR_WIDTH);
    let corner = Cell::new(row + CORRIDOR_WIDTH, column + CORRIDOR_WIDTH);
    walls.stamp(corner, pattern);
    let find = |wanted: u8| find_letter(corner, pattern, wanted);
    let far = end_area_corner(Cell::new(size.height - CORRIDOR_WIDTH, size.width - CORRIDOR_WIDTH), random);
    crate_board(walls, find(b'S').unwrap_or(far), find(b'E').unwrap_or_default())
}

pub(super) fn adjacent(size: Size, random: &mut Random) -> CrateBoard {
    let gap = random.within(1..=CORRIDOR_WIDTH.min(size.width - 1));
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
