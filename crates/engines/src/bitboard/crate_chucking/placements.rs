//! Sets of placements in one tile, and what a tip does to a whole set at once.
//!
//! A placement is a pose and the first cell under the crate. A tile is 8x8 cells, a byte a row, so a word
//! holds a tile's placements of one pose, and a vector holds them all. The fourth lane stays empty.

use fearless_simd::{Simd, prelude::*, u64x4};
use gridrace_core::Direction;
use gridrace_core::puzzles::crate_chucking::Pose;

/// The rows and columns of a tile.
pub(super) const SIDE: usize = 8;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// A set of placements in memory. `Pose as usize` is a pose's lane.
pub(super) type Placements = [u64; 4];

/// A set of tips: for each of [`Direction::ALL`], the placements that tip that way.
pub(super) type Tips = [Placements; 4];

/// The crate standing on each of `cells`.
#[inline(always)]
pub(super) fn standing(cells: u64) -> Placements {
    [cells, 0, 0, 0]
}

/// Where the crate fits, given the floor of a tile and of those to its right and below it.
#[inline(always)]
pub(super) fn fitting(floor: u64, right: u64, below: u64) -> Placements {
    let last_column = FIRST_COLUMN << (SIDE - 1);
    let next_in_row = (floor >> 1 & !last_column) | (right << (SIDE - 1) & last_column);
    let next_in_column = floor >> SIDE | below << (64 - SIDE);
    [floor, floor & next_in_row, floor & next_in_column, 0]
}

#[inline(always)]
pub(super) fn count(tips: &Tips) -> u64 {
    tips.as_flattened().iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, set: &Placements) -> u64x4<S> {
    u64x4::load_array_ref(simd, set)
}

#[inline(always)]
pub(super) fn store<S: Simd>(set: u64x4<S>, destination: &mut Placements) {
    set.store_array(destination);
}

/// A tip in one direction, as shifts and masks with a lane for each pose before it.
#[derive(Clone, Copy)]
pub(super) struct Tip {
    direction: Direction,
    /// How far a bit moves if it stays in its tile.
    within: [u64; 4],
    /// How far it moves, the other way, if it leaves for the next tile.
    across: [u64; 4],
    /// The bits that leave.
    leaving: [u64; 4],
}

/// In the order of [`Direction::ALL`].
pub(super) const TIPS: [Tip; 4] = [
    Tip::new(Direction::Up),
    Tip::new(Direction::Down),
    Tip::new(Direction::Left),
    Tip::new(Direction::Right),
];

impl Tip {
    const fn new(direction: Direction) -> Self {
        let mut tip = Self { direction, within: [0; 4], across: [0; 4], leaving: [0; 4] };
        let bits_per_step = if direction.is_vertical() { SIDE } else { 1 };
        let mut lane = 0;
        while lane < Pose::ALL.len() {
            let (_, rows, columns) = Pose::ALL[lane].tipped(direction);
            let steps = (rows + columns).unsigned_abs();
            tip.within[lane] = (steps * bits_per_step) as u64;
            tip.across[lane] = ((SIDE - steps) * bits_per_step) as u64;
            tip.leaving[lane] = match direction {
                Direction::Up => !(u64::MAX << (steps * SIDE)),
                Direction::Down => !(u64::MAX >> (steps * SIDE)),
                Direction::Left => FIRST_COLUMN * !(0xff_u8 << steps) as u64,
                Direction::Right => FIRST_COLUMN * !(0xff_u8 >> steps) as u64,
            };
            lane += 1;
        }
        tip
    }

    /// Where this tip lands in a tile, from `here` in that tile and from `behind` in the one before it.
    #[inline(always)]
    pub(super) fn land<S: Simd>(&self, simd: S, here: u64x4<S>, behind: u64x4<S>) -> u64x4<S> {
        let within = load(simd, &self.within);
        let across = load(simd, &self.across);
        let leaving = load(simd, &self.leaving);
        // Rows fall off the end of a word by themselves, but columns would wrap into the next row.
        let moved = match self.direction {
            Direction::Up => here >> within | behind << across,
            Direction::Down => here << within | behind >> across,
            Direction::Left => (here & !leaving) >> within | (behind & leaving) << across,
            Direction::Right => (here & !leaving) << within | (behind & leaving) >> across,
        };
        let [standing, along_row, along_column, empty] = moved.to_array();
        let turned = if self.direction.is_vertical() {
            [along_column, along_row, standing, empty]
        } else {
            [along_row, standing, along_column, empty]
        };
        load(simd, &turned)
    }

    /// Those of `set` that this tip takes into the next tile.
    #[inline(always)]
    pub(super) fn spill<S: Simd>(&self, simd: S, set: u64x4<S>) -> u64x4<S> {
        set & load(simd, &self.leaving)
    }
}

#[inline(always)]
pub(super) fn union<S: Simd>([a, b, c, d]: [u64x4<S>; 4]) -> u64x4<S> {
    (a | b) | (c | d)
}

#[inline(always)]
pub(super) fn is_empty<S: Simd>(set: u64x4<S>) -> bool {
    set.simd_eq(0).all_true()
}

/// `[of(0), of(1), of(2), of(3)]` for the four directions. Unlike a closure it is sure to be inlined, and
/// so to be compiled for the vector level of the function that it stands in.
macro_rules! each_direction {
    ($way:ident => $of:expr) => {
        [
            {
                let $way = 0;
                $of
            },
            {
                let $way = 1;
                $of
            },
            {
                let $way = 2;
                $of
            },
            {
                let $way = 3;
                $of
            },
        ]
    };
}
pub(super) use each_direction;
