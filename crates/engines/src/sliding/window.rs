//! Measures a walk in the 32x32 squares round the king, held in four vectors.
//!
//! Row `r` is lane `r / 4` of vector `r % 4`, so the rows above and below a vector are mostly just another
//! vector, and a whole layer of the flood takes some thirty instructions and no memory.
//!
//! A walk that leaves the window takes 15 steps to get out and 15 to get back. So the first 30 layers are
//! those of a flood over the whole board.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use gridrace_core::{Cell, Cost, Direction};

use super::padded_grid::PaddedGrid;

const SIDE: usize = 32;
const EXACT_LAYERS: u32 = 30;
/// The least that a step can cost when the window does not measure its walk.
pub(super) const WINDOW_BOUND: Cost = 2 * (EXACT_LAYERS as Cost + 1) + 1;
/// The king's top row and left column.
const KING: usize = SIDE / 2 - 1;

/// Rows in the order that the vectors hold them.
type Lanes = [[u32; 8]; 4];

/// The rectangle of `height` by `width` squares whose top-left one is at `top` and `left`.
const fn rectangle(top: usize, left: usize, height: usize, width: usize) -> Lanes {
    let (mut lanes, mut row) = ([[0; 8]; 4], top);
    while row < top + height {
        lanes[row % 4][row / 4] = ((1 << width) - 1) << left;
        row += 1;
    }
    lanes
}

const UNDER_KING: Lanes = rectangle(KING, KING, 2, 2);
static SIDES: [Lanes; 4] = [
    rectangle(KING - 1, KING, 1, 2),
    rectangle(KING + 2, KING, 1, 2),
    rectangle(KING, KING - 1, 2, 1),
    rectangle(KING, KING + 2, 2, 1),
];

#[inline(always)]
fn vectors<S: Simd>(simd: S, lanes: &Lanes) -> [u32x8<S>; 4] {
    let [a, b, c, d] = lanes;
    [
        u32x8::from_slice(simd, a),
        u32x8::from_slice(simd, b),
        u32x8::from_slice(simd, c),
        u32x8::from_slice(simd, d),
    ]
}

/// The moves that take both open squares from side `from` of the king to side `to`, if the window can tell.
#[inline(always)]
pub(super) fn walk<S: Simd>(
    simd: S,
    floor: &PaddedGrid,
    king: Cell,
    from: Direction,
    to: Direction,
) -> Option<u32> {
    let mut free = UNDER_KING;
    for (index, row) in floor.window::<SIDE>(king).into_iter().enumerate() {
        free[index % 4][index / 4] ^= row;
    }
    let (free, target) = (vectors(simd, &free), vectors(simd, &SIDES[to as usize]));
    let mut reached = vectors(simd, &SIDES[from as usize]);
    for layer in 1..=EXACT_LAYERS {
        let [a, b, c, d] = reached;
        let rows = [d.shift_elements_right::<1>(0), a, b, c, d, a.shift_elements_left::<1>(0)];
        let mut missing = u32x8::splat(simd, 0);
        for index in 0..4 {
            let (above, row, below) = (rows[index], rows[index + 1], rows[index + 2]);
            reached[index] = (row | row << 1 | row >> 1 | above | below) & free[index];
            missing |= target[index] & !reached[index];
        }
        if missing.simd_eq(0).all_true() {
            return Some(2 * layer);
        }
    }
    None
}
