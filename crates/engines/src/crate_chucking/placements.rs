//! Sets of placements in one tile, and how they all move at once.
//!
//! A tile is 8x8 cells, a byte a row, so a word has a bit for each cell. A vector has four words: two for the vertical
//! axis, and then two for the horizontal one. Down and right are *high*, as they move a bit towards the high end of its
//! word, and up and left are *low*.
//!
//! A lying crate is known by its axis and its *anchor*, the cell just past its high end:
//!
//! ```text
//!     s # # a      It topples to # # from s or from the anchor a, and stands up on either.
//! ```
//!
//! So half of all topples and stands move no bit, and the other half move it by 3 cells. With the rolls, that makes
//! eight shifts, which are two vectors: one of all that moves high, and one of all that moves low.

use fearless_simd::{Simd, prelude::*, u64x4};
use gridrace_core::Direction;

/// The rows and columns of a tile.
pub(super) const SIDE: usize = 8;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// The cells between the two on which a lying crate can stand up, plus 1.
pub(super) const STRIDE: usize = 3;

/// A vector in memory.
pub(super) type Words = [u64; 4];

/// The direction of each word in a vector of topples. A vector of stands has the opposite ones.
pub(super) const TOPPLES: [Direction; 4] =
    [Direction::Down, Direction::Up, Direction::Right, Direction::Left];

/// The indices of the two vectors that move.
pub(super) const HIGH: usize = 0;
pub(super) const LOW: usize = 1;

/// The direction in which each of their words moves, and how far. Each axis has a topple and a roll that go high, and a
/// roll and a stand that go low.
pub(super) const MOVES: [[(Direction, usize); 4]; 2] = {
    use Direction::{Down, Left, Right, Up};
    [
        [(Down, STRIDE), (Right, 1), (Right, STRIDE), (Down, 1)],
        [(Left, 1), (Up, STRIDE), (Up, 1), (Left, STRIDE)],
    ]
};

/// The constant that has `word` for each of the [`MOVES`].
macro_rules! for_each_move {
    (|$direction:ident, $cells:ident| $word:expr) => {{
        let (mut words, mut index) = ([[0; 4]; 2], 0);
        while index < 8 {
            let ($direction, $cells) = MOVES[index / 4][index % 4];
            words[index / 4][index % 4] = $word;
            index += 1;
        }
        words
    }};
}

const fn bits(direction: Direction, cells: usize) -> u64 {
    (if direction.is_vertical() { SIDE * cells } else { cells }) as u64
}

/// The cells of a tile that are within `depth` of its edge towards `direction`.
const fn edge(direction: Direction, depth: usize) -> u64 {
    match direction {
        Direction::Up => !(u64::MAX << (depth * SIDE)),
        Direction::Down => !(u64::MAX >> (depth * SIDE)),
        Direction::Left => FIRST_COLUMN * !(0xff_u8 << depth) as u64,
        Direction::Right => FIRST_COLUMN * !(0xff_u8 >> depth) as u64,
    }
}

/// How far a move shifts a bit that stays in its tile.
const WITHIN: [Words; 2] = for_each_move!(|way, cells| bits(way, cells));
/// How far it shifts a bit, the other way, that leaves for the next tile.
const ACROSS: [Words; 2] = for_each_move!(|way, cells| bits(way, SIDE - cells));
/// The bits that leave.
pub(super) const LEAVING: [Words; 2] = for_each_move!(|way, cells| edge(way, cells));
/// Where they arrive in the next tile.
const ARRIVING: [Words; 2] = for_each_move!(|way, cells| edge(way.opposite(), cells));

/// For each axis, the anchors where the crate can lie on the `floor` of a tile. It needs the floor above and to the left.
#[inline(always)]
pub(super) fn anchors_on(floor: u64, above: u64, left: u64) -> [u64; 2] {
    let from_above = |rows: usize| floor << (rows * SIDE) | above >> ((SIDE - rows) * SIDE);
    let from_left = |columns: usize| {
        let arriving = edge(Direction::Left, columns);
        floor << columns & !arriving | left >> (SIDE - columns) & arriving
    };
    [from_above(1) & from_above(2), from_left(1) & from_left(2)]
}

/// For each word that moves `WAY`, that word of the `vertical` or the `horizontal` neighbour, whichever it moves along.
#[inline(always)]
pub(super) fn along_moves<S: Simd, const WAY: usize>(vertical: u64x4<S>, horizontal: u64x4<S>) -> u64x4<S> {
    const IS_VERTICAL: [Words; 2] =
        for_each_move!(|way, _cells| if way.is_vertical() { u64::MAX } else { 0 });
    select(load(vertical.simd, &IS_VERTICAL[WAY]), vertical, horizontal)
}

/// Where the words that move `WAY` land in a tile, from `here` in that tile and from `behind` in the tiles before it.
#[inline(always)]
pub(super) fn land<S: Simd, const WAY: usize>(here: u64x4<S>, behind: u64x4<S>) -> u64x4<S> {
    let (within, across) = (load(here.simd, &WITHIN[WAY]), load(here.simd, &ACROSS[WAY]));
    let (stayed, crossed) = match WAY {
        HIGH => (here << within, behind >> across),
        _ => (here >> within, behind << across),
    };
    select(load(here.simd, &ARRIVING[WAY]), crossed, stayed)
}

/// For each axis, the word `ONE` of `one` and then the word `OTHER` of `other`.
#[inline(always)]
pub(super) fn pair<S: Simd, const ONE: usize, const OTHER: usize>(
    one: u64x4<S>,
    other: u64x4<S>,
) -> u64x4<S> {
    // The compiler merges these into one shuffle. From arrays it would load the words one by one.
    let one = if ONE == 1 { one } else { other_word(one) };
    one.slide_within_blocks::<1>(if OTHER == 0 { other } else { other_word(other) })
}

/// The two words of each axis change places.
#[inline(always)]
pub(super) fn other_word<S: Simd>(words: u64x4<S>) -> u64x4<S> {
    words.slide_within_blocks::<1>(words)
}

/// The two axes change places.
#[inline(always)]
pub(super) fn other_axis<S: Simd>(words: u64x4<S>) -> u64x4<S> {
    words.slide::<2>(words)
}

/// The bits of `chosen` where `mask` is set, and of `other` elsewhere.
#[inline(always)]
pub(super) fn select<S: Simd>(mask: u64x4<S>, chosen: u64x4<S>, other: u64x4<S>) -> u64x4<S> {
    (chosen & mask) | (other & !mask)
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &Words) -> u64x4<S> {
    u64x4::load_array_ref(simd, words)
}

#[inline(always)]
pub(super) fn is_empty<S: Simd>(words: u64x4<S>) -> bool {
    words.simd_eq(0).all_true()
}
