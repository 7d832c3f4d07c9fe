//! Families that depend on how the king and the open squares move.

use gridrace_core::puzzles::sliding::SlidingBoard;
use gridrace_core::{BitGrid, Cell, Size};

use super::drawing::{CORRIDOR_WIDTH, DrawWalls, Pattern, WallLayout, extent, noise, pillars, tiled};
use super::layouts::gates;
use super::pieces::{FamilyBoard, open_squares, sliding_board};
use crate::Random;

/// A king that passes one of these blocks is first labelled through a walk round it, and then improved.
const BLOCKS: Pattern = &["......", "......", "......", "......", "...##.", "...##."];

pub(super) fn stale(size: Size, random: &mut Random) -> SlidingBoard {
    let mut walls = tiled(size, BLOCKS, Cell::new(random.below(2), 0));
    walls.clear_round(Cell::new(size.height - 1, size.width - 1), 2 * CORRIDOR_WIDTH - 1);
    SlidingBoard::in_end_areas(WallLayout::across(walls), random)
}

/// The frontiers meet first in a door that the king plugs. Each step through it sends the open squares round
/// by the gate, which costs more than taking the king there.
pub(super) fn meeting(size: Size, random: &mut Random) -> SlidingBoard {
    // With a shallower field the frontiers would reach the gate first, and with a deeper the door is best.
    let width = size.width.min((size.height - CORRIDOR_WIDTH) * 3 / 2);
    let field = Size::new(width * 2 / 3 - 1, width);
    SlidingBoard::in_end_areas(gates(size, field, Size::new(2, 1), random), random)
}

/// Corridors, for a king that goes right, where the way of fewest king steps is not the cheapest: each copy
/// offers ways round that take more steps and fewer moves. A search found them, scored on SPFA with a plain
/// queue and with small labels first, in several orders of moves.
const SLALOMS: [Pattern; 2] = [
    &[".....#..", ".....#..", "........", "........", ".#......", ".#......"],
    &[".........", ".........", ".....##..", ".........", "#........", "##.......", "#........"],
];

/// A snake of slaloms leads to an open field. SPFA finds paths in order of their steps, so each way round sends
/// one more wave of better labels over all that lies beyond it. The field has the most states to a cell.
pub(super) fn spfa(size: Size, random: &mut Random) -> SlidingBoard {
    let Size { height, width } = size;
    let slalom = SLALOMS[random.below(SLALOMS.len())];
    let tile = extent(slalom);
    let corridors = height * 3 / 4 / (tile.height + 1);
    let mut walls = BitGrid::new(size);
    for corridor in 0..corridors {
        let fence = height - (corridors - corridor) * (tile.height + 1);
        // The corridor below the field leads right, away from the goal.
        let column = |along: usize| if corridor % 2 == 0 { along } else { width - 1 - along };
        let phase = random.below(tile.width);
        for along in 0..width - CORRIDOR_WIDTH {
            walls.set(Cell::new(fence, column(along)), true);
        }
        for along in CORRIDOR_WIDTH..width - CORRIDOR_WIDTH {
            for (row, line) in (fence + 1..).zip(slalom) {
                walls.set(
                    Cell::new(row, column(along)),
                    line.as_bytes()[(along + phase) % tile.width] == b'#',
                );
            }
        }
    }
    let start =
        Cell::new(height - CORRIDOR_WIDTH, if corridors % 2 == 1 { 0 } else { width - CORRIDOR_WIDTH });
    SlidingBoard::in_end_areas(WallLayout { walls, start }, random)
}

/// The king can only go up, and the open square that is read first is the one on the right.
pub(super) fn pairing(size: Size, random: &mut Random) -> SlidingBoard {
    let king = Cell::new(
        random.within(CORRIDOR_WIDTH..=size.height - CORRIDOR_WIDTH),
        random.within(CORRIDOR_WIDTH..=size.width - CORRIDOR_WIDTH - 1),
    );
    let mut walls = pillars(size, random);
    walls.clear_round(king, 2 * CORRIDOR_WIDTH);
    walls.stamp(king.offset(0, -1), &["#XX#", " XX", " #"]);
    let [right, left] = [(); 2].map(|()| random.below(CORRIDOR_WIDTH) as isize);
    sliding_board(walls, king, [king.offset(-2, 1 + right), king.offset(-1, -left)])
}

/// The king is one column off the diagonal, so only by going left first can it turn at every step. Going up
/// first is 2 cheaper as far as the square that both ways share, and 4 costlier after it.
pub(super) fn two_sides(size: Size, random: &mut Random) -> SlidingBoard {
    let farthest = (size.height - 2).min(size.width - 3);
    let row = random.within(farthest.div_ceil(2)..=farthest);
    let mut walls = noise(size, random.percent(0..=15), random);
    (0..=row).for_each(|step| walls.clear_round(Cell::new(step, step + 1), 2));
    let king = Cell::new(row, row + 1);
    sliding_board(walls, king, [king.offset(-1, -2), king.offset(-1, 0)])
}

pub(super) fn solved(size: Size, random: &mut Random) -> SlidingBoard {
    let corner = Cell::default();
    sliding_board(
        noise(size, random.percent(0..=100), random),
        corner,
        open_squares(corner, corner, size, random),
    )
}

/// Obstacles hold the king, or an open square, or the goal.
pub(super) fn boxed_in(size: Size, random: &mut Random) -> SlidingBoard {
    let king = Cell::new(size.height - 2, size.width - 2);
    let mut open = [Cell::new(0, size.width - 1), Cell::new(size.height - 1, 0)];
    let mut walls = noise(size, random.percent(0..=10), random);
    match random.below(3) {
        0 => walls.stamp(king.offset(-1, -1), &[" #", "#"]),
        1 => walls.stamp(open[0].offset(0, -1), &["#", " #"]),
        _ => {
            walls.set(random.cell(Size::square(2)), true);
            open = open_squares(king, Cell::new(2, 0), Size::new(size.height - 2, size.width), random);
        }
    }
    sliding_board(walls, king, open)
}
