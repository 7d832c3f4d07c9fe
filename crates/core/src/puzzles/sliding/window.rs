//! Measures short walks in the 8x8 squares round the king, held in one word.
//!
//! A walk from one side of the king to another that leaves the window has at least 8 steps. So the first 8
//! layers of a flood inside it give true distances.

use super::floor::Floor;
use crate::Direction;

const EXACT_LAYERS: u32 = 8;
/// The least distance from one side of the king to the farther square of another, which is round a free corner.
const NEAREST_SIDE: u32 = 3;

/// The window has a byte for each column, and the king in rows and columns 3 and 4.
const fn bit(row: u32, column: u32) -> u64 {
    1 << (8 * column + row)
}

const KING: u64 = bit(3, 3) | bit(3, 4) | bit(4, 3) | bit(4, 4);
const SIDES: [u64; 4] =
    [bit(2, 3) | bit(2, 4), bit(5, 3) | bit(5, 4), bit(3, 2) | bit(4, 2), bit(3, 5) | bit(4, 5)];
/// The twelve squares round the king.
const RING: u64 = 0x0000_3c3c_3c3c_0000 & !KING;
const TOP_ROW: u64 = 0x0101_0101_0101_0101;

/// What the window says of one side of the king.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WindowDistance {
    /// An obstacle is on it, or the walk starts there.
    Blocked,
    /// The farther of its squares is at this distance.
    Near(u32),
    /// It is far, or cannot be reached.
    Unknown,
}

/// The distances from each side, if the whole [`RING`] is free.
const IN_THE_OPEN: [[WindowDistance; 4]; 4] = {
    use WindowDistance::{Blocked, Near};
    let (next, opposite) = (Near(NEAREST_SIDE), Near(5));
    [
        [Blocked, opposite, next, next],
        [opposite, Blocked, next, next],
        [next, next, Blocked, opposite],
        [next, next, opposite, Blocked],
    ]
};

/// The distance from side `from` of the king to each side, as far as the window shows it.
#[inline]
pub(super) fn window_distances(floor: &Floor, king: usize, from: Direction) -> [WindowDistance; 4] {
    let rows = (0..8).map(|row| floor.eight_free_flags(floor.offset(king, row - 3, -3)) << row);
    let free = rows.sum::<u64>() & !KING;
    if free & RING == RING {
        return IN_THE_OPEN[from as usize];
    }
    let mut reached = SIDES[from as usize];
    let sides = SIDES.map(|side| if free & side == side { side & !reached } else { 0 });
    let wanted: u64 = sides.into_iter().sum();

    let grow = |set: u64| set | ((set << 1) & !TOP_ROW | (set & !TOP_ROW) >> 1 | set << 8 | set >> 8) & free;
    (1..NEAREST_SIDE).for_each(|_| reached = grow(reached));
    let mut distances = [NEAREST_SIDE; 4];
    for _ in NEAREST_SIDE..=EXACT_LAYERS {
        reached = grow(reached);
        if wanted & !reached == 0 {
            break;
        }
        for (distance, side) in distances.iter_mut().zip(sides) {
            *distance += u32::from(side & !reached != 0);
        }
    }
    std::array::from_fn(|side| match sides[side] {
        0 => WindowDistance::Blocked,
        squares if squares & !reached == 0 => WindowDistance::Near(distances[side]),
        _ => WindowDistance::Unknown,
    })
}
