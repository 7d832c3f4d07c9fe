//! Sets of placements and tips in one tile, and what all the tips of a set do at once.
//!
//! A placement is a pose and the first cell under the crate. A tile is 8x8 cells, a byte a row, so a word
//! holds a tile's placements of one pose, and four lanes hold them all, with one to spare.
//!
//! Up and Left both move a bit towards the low end of its word, and Down and Right towards the high end. So
//! each of these *pairs* shares a vector, and the same shifts move both its halves:
//!
//! ```text
//! pair 0:  [ Up:   standing, along row, along column, empty | Left:  standing, ... ]
//! pair 1:  [ Down: standing, along row, along column, empty | Right: standing, ... ]
//! ```

use fearless_simd::{Simd, prelude::*, u64x4, u64x8};
use gridrace_core::Direction;
use gridrace_core::puzzles::crate_chucking::Pose;

/// The rows and columns of a tile.
pub(super) const SIDE: usize = 8;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// The directions of each pair: the vertical one, then the horizontal one.
pub(super) const PAIRS: [[Direction; 2]; 2] =
    [[Direction::Up, Direction::Left], [Direction::Down, Direction::Right]];

/// A set of placements in memory. `Pose as usize` is a pose's lane.
pub(super) type Placements = [u64; 4];

/// A set of tips in memory: for each direction of each pair, the placements that tip that way.
pub(super) type Tips = [[u64; 8]; 2];

/// A set of placements for each direction, as [`Tips`] has, in registers.
pub(super) type TipVectors<S> = [u64x8<S>; 2];

/// `[of(0), of(1)]` for the two pairs. Unlike a closure it is sure to be inlined, and so to be compiled for
/// the vector level of the function that it stands in.
macro_rules! each_pair {
    ($pair:ident => $of:expr) => {
        [
            {
                let $pair = 0;
                $of
            },
            {
                let $pair = 1;
                $of
            },
        ]
    };
}
pub(super) use each_pair;

/// The constant [`Tips`] that has `word` for each `direction` and `pose`.
macro_rules! tips_from {
    (|$direction:ident, $pose:ident| $word:expr) => {
        const {
            let (mut tips, mut index) = ([[0; 8]; 2], 0);
            while index < 4 * Pose::ALL.len() {
                let ($direction, $pose) = (Direction::ALL[index % 4], Pose::ALL[index / 4]);
                let (pair, lane) = $crate::crate_chucking::placements::locate($direction, $pose);
                tips[pair][lane] = $word;
                index += 1;
            }
            tips
        }
    };
}
pub(super) use tips_from;

/// The pair and the lane of the tips in `direction` from `pose`.
pub(super) const fn locate(direction: Direction, pose: Pose) -> (usize, usize) {
    let pair = matches!(direction, Direction::Down | Direction::Right) as usize;
    (pair, if direction.is_vertical() { 0 } else { 4 } + pose as usize)
}

/// The word of `tips` for `direction` and `pose`.
#[inline(always)]
pub(super) fn word(tips: &Tips, direction: Direction, pose: Pose) -> u64 {
    let (pair, lane) = locate(direction, pose);
    tips[pair][lane]
}

/// The cells that a tip moves the crate's first cell by.
const fn steps(direction: Direction, pose: Pose) -> u64 {
    let (_, rows, columns) = pose.tipped(direction);
    (rows + columns).unsigned_abs() as u64
}

const fn bits_per_step(direction: Direction) -> u64 {
    if direction.is_vertical() { SIDE as u64 } else { 1 }
}

/// The cells of a tile that are within `depth` of its edge towards `direction`.
const fn edge(direction: Direction, depth: u64) -> u64 {
    match direction {
        Direction::Up => !(u64::MAX << (depth * SIDE as u64)),
        Direction::Down => !(u64::MAX >> (depth * SIDE as u64)),
        Direction::Left => FIRST_COLUMN * !(0xff_u8 << depth) as u64,
        Direction::Right => FIRST_COLUMN * !(0xff_u8 >> depth) as u64,
    }
}

/// How far a tip moves a bit that stays in its tile.
const WITHIN: Tips = tips_from!(|way, pose| steps(way, pose) * bits_per_step(way));
/// How far it moves a bit, the other way, that leaves for the next tile.
const ACROSS: Tips = tips_from!(|way, pose| (SIDE as u64 - steps(way, pose)) * bits_per_step(way));
/// The bits that leave.
const LEAVING: Tips = tips_from!(|way, pose| edge(way, steps(way, pose)));
/// Where they arrive in the next tile.
const ARRIVING: Tips = tips_from!(|way, pose| edge(way.opposite(), steps(way, pose)));
/// Rows fall off the end of a word by themselves, but columns wrap into the next row. This is where, for the
/// bits that stay in their tile and for those that cross into the next.
const WRAPPED: [Tips; 2] = [
    tips_from!(|way, pose| if way.is_vertical() { 0 } else { edge(way.opposite(), steps(way, pose)) }),
    tips_from!(|way, pose| if way.is_vertical() { 0 } else { !edge(way.opposite(), steps(way, pose)) }),
];

/// Where the crate fits, given the floor of a tile and of those to its right and below it.
#[inline(always)]
pub(super) fn fitting(floor: u64, right: u64, below: u64) -> Placements {
    let last_column = edge(Direction::Right, 1);
    let next_in_row = (floor >> 1 & !last_column) | (right << (SIDE - 1) & last_column);
    let next_in_column = floor >> SIDE | below << (64 - SIDE);
    [floor, floor & next_in_row, floor & next_in_column, 0]
}

/// Where tips land in a tile, from `here` in that tile and from `behind` in the tile before it.
#[inline(always)]
pub(super) fn land<S: Simd>(simd: S, here: TipVectors<S>, behind: TipVectors<S>) -> TipVectors<S> {
    let (within, across, arriving) = (load(simd, &WITHIN), load(simd, &ACROSS), load(simd, &ARRIVING));
    let stayed = [here[0] >> within[0], here[1] << within[1]];
    let crossed = [behind[0] << across[0], behind[1] >> across[1]];
    each_pair!(pair => {
        let moved = if has_whole_pairs::<S>() {
            select(arriving[pair], crossed[pair], stayed[pair])
        } else {
            (stayed[pair] & !load(simd, &WRAPPED[0])[pair]) | (crossed[pair] & !load(simd, &WRAPPED[1])[pair])
        };
        let moved = moved.to_array();
        // A vertical tip swaps standing with lying along a column, and a horizontal one with along a row.
        let turned = [moved[2], moved[1], moved[0], moved[3], moved[5], moved[4], moved[6], moved[7]];
        u64x8::load_array(simd, turned)
    })
}

/// Those of `tips` that lead into the next tile.
#[inline(always)]
pub(super) fn leaving<S: Simd>(simd: S, tips: TipVectors<S>) -> TipVectors<S> {
    let leaving = load(simd, &LEAVING);
    each_pair!(pair => tips[pair] & leaving[pair])
}

/// Whether a register holds a whole pair. If not, the compiler treats the halves apart.
#[inline(always)]
fn has_whole_pairs<S: Simd>() -> bool {
    S::u64s::LEN == 8
}

/// The placements of `pair` with its vertical and horizontal halves exchanged.
#[inline(always)]
pub(super) fn other_axis<S: Simd>(pair: u64x8<S>) -> u64x8<S> {
    let (vertical, horizontal) = pair.split();
    horizontal.combine(vertical)
}

/// The vector of a pair, from its halves.
#[inline(always)]
pub(super) fn join<S: Simd>(simd: S, vertical: &Placements, horizontal: &Placements) -> u64x8<S> {
    u64x4::load_array_ref(simd, vertical).combine(u64x4::load_array_ref(simd, horizontal))
}

/// The bits of `chosen` where `mask` is set, and of `other` elsewhere.
#[inline(always)]
pub(super) fn select<S: Simd>(mask: u64x8<S>, chosen: u64x8<S>, other: u64x8<S>) -> u64x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = mask.simd.level().as_avx512() {
        // With a constant mask the compiler would take two instructions.
        fearless_simd::kernel!(
            #[inline(always)]
            fn select(avx512: Avx512, mask: [u64; 8], chosen: [u64; 8], other: [u64; 8]) -> [u64; 8] {
                let vector = |words| u64x8::load_array(avx512, words).into();
                let bits = std::arch::x86_64::_mm512_ternarylogic_epi64::<0xca>(
                    vector(mask),
                    vector(chosen),
                    vector(other),
                );
                u64x8::simd_from(avx512, bits).to_array()
            }
        );
        return u64x8::load_array(
            mask.simd,
            select(avx512, mask.to_array(), chosen.to_array(), other.to_array()),
        );
    }
    (chosen & mask) | (other & !mask)
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, tips: &Tips) -> TipVectors<S> {
    each_pair!(pair => u64x8::load_array_ref(simd, &tips[pair]))
}

#[inline(always)]
pub(super) fn store<S: Simd>(tips: TipVectors<S>, destination: &mut Tips) {
    each_pair!(pair => tips[pair].store_array(&mut destination[pair]));
}

#[inline(always)]
pub(super) fn to_words<S: Simd>(tips: TipVectors<S>) -> Tips {
    each_pair!(pair => tips[pair].to_array())
}

#[inline(always)]
pub(super) fn is_empty<S: Simd>(tips: TipVectors<S>) -> bool {
    let any = tips[0] | tips[1];
    if has_whole_pairs::<S>() {
        return any.simd_eq(0).all_true();
    }
    let (vertical, horizontal) = any.split();
    (vertical | horizontal).simd_eq(0).all_true()
}

#[inline(always)]
pub(super) fn count<S: Simd>(tips: TipVectors<S>) -> u64 {
    (tips[0].count_ones() + tips[1].count_ones()).reduce_sum()
}
