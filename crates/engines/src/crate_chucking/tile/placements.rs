//! Sets of placements in one tile, and how they all move at once.
//!
//! A tile is 8x8 cells, a byte a row, so a word has a bit for each cell. Each half of a vector has two words for the
//! vertical axis, and then two for the horizontal one. Down and right are *high*, as they move a bit towards the high end of
//! its word, and up and left are *low*.
//!
//! A lying crate is known by its axis and its *anchor*, the cell just past its high end:
//!
//! ```text
//!     s # # a      It topples to # # from s or from the anchor a, and stands up on either.
//! ```
//!
//! So half of all topples and stands move no bit, and the other half move it by 3 cells. With the rolls, that makes
//! eight shifts, which are one vector: a half that moves high, and a half that moves low.

use fearless_simd::{Simd, prelude::*, u64x8};
use gridrace_core::Direction::{self, Down, Left, Right, Up};

use super::vectors::{
    Halves, is_wide, load_halves, pair, select, shift_apart, shuffle, swap_pairs, swap_words,
};

/// The rows and columns of a tile.
pub(crate) const SIDE: usize = 8;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// The cells between the two on which a lying crate can stand up, plus 1.
pub(crate) const STRIDE: usize = 3;

/// A set of states. The first half is the cells that the crate [topples](TOPPLES) from. The second has, for each axis,
/// the anchors where it may roll and those where it may stand up.
pub(crate) type States<S> = u64x8<S>;

/// The words of [`States`] whose tips move a bit, in the order of [`MOVES`].
pub(crate) type Moves<S> = u64x8<S>;

/// The direction of each word of topples. The words of stands have the opposite ones.
pub(crate) const TOPPLES: [Direction; 4] = [Down, Up, Right, Left];

/// The direction in which each word moves, and how far. Each axis has a topple and a roll that go high, and a roll and a
/// stand that go low.
pub(crate) const MOVES: [[(Direction, usize); 4]; 2] = [
    [(Down, STRIDE), (Right, 1), (Right, STRIDE), (Down, 1)],
    [(Left, 1), (Up, STRIDE), (Up, 1), (Left, STRIDE)],
];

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
        Up => !(u64::MAX << (depth * SIDE)),
        Down => !(u64::MAX >> (depth * SIDE)),
        Left => FIRST_COLUMN * !(0xff_u8 << depth) as u64,
        Right => FIRST_COLUMN * !(0xff_u8 >> depth) as u64,
    }
}

/// How far a move shifts a bit that stays in its tile.
const WITHIN: Halves = for_each_move!(|way, cells| bits(way, cells));
/// How far it shifts a bit, the other way, that leaves for the next tile.
const ACROSS: Halves = for_each_move!(|way, cells| bits(way, SIDE - cells));
/// The bits that leave.
pub(crate) const LEAVING: Halves = for_each_move!(|way, cells| edge(way, cells));
/// Where they arrive in the next tile.
const ARRIVING: Halves = for_each_move!(|way, cells| edge(way.opposite(), cells));
/// All ones in the words that move down or up.
const VERTICAL: Halves = for_each_move!(|way, _cells| if way.is_vertical() { u64::MAX } else { 0 });

/// For each axis, the anchors where the crate can lie on the `floor` of a tile. It needs the floor above and to the left.
#[inline(always)]
pub(crate) fn anchors_on(floor: u64, above: u64, left: u64) -> [u64; 2] {
    let from_above = |rows: usize| floor << (rows * SIDE) | above >> ((SIDE - rows) * SIDE);
    let from_left = |columns: usize| {
        let arriving = edge(Left, columns);
        floor << columns & !arriving | left >> (SIDE - columns) & arriving
    };
    [from_above(1) & from_above(2), from_left(1) & from_left(2)]
}

/// The words of `states` that move, before they do.
#[inline(always)]
pub(crate) fn moves_of<S: Simd>(states: States<S>) -> Moves<S> {
    if is_wide::<S>() {
        return shuffle(states, states, [0, 4, 2, 6, 4, 5, 6, 7]);
    }
    let (topples, lying) = states.split();
    pair::<S, 0, 0>(topples, lying).combine(lying)
}

/// Takes each word from the vector for the direction in which it moves.
#[inline(always)]
pub(crate) fn by_direction<S: Simd>([down, right, up, left]: [Moves<S>; 4]) -> Moves<S> {
    let vertical = load_halves(down.simd, &VERTICAL);
    let high = load_halves(down.simd, &[[u64::MAX; 4], [0; 4]]);
    select(high, select(vertical, down, right), select(vertical, up, left))
}

/// Where moves land in a tile, from `here` in that tile and from the tiles above it, to its left, below it and to its
/// right.
#[inline(always)]
pub(crate) fn land<S: Simd>(here: Moves<S>, around: [Moves<S>; 4]) -> Moves<S> {
    let (stayed, crossed) =
        (shift_apart::<S, true>(here, &WITHIN), shift_apart::<S, false>(by_direction(around), &ACROSS));
    select(load_halves(here.simd, &ARRIVING), crossed, stayed)
}

/// The moves from the tiles round a tile that can lead to one of its `states`, each as the bit that it leaves from.
#[inline(always)]
pub(crate) fn moves_towards<S: Simd>(states: States<S>) -> Moves<S> {
    let (topples, lying) = states.split();
    let along = topples | swap_words(topples);
    // A stand that goes low may be followed by the topple that goes high, and by those across.
    let stands = topples | swap_pairs(along);
    let landing = lying.combine(pair::<S, 1, 0>(lying, stands));
    shift_apart::<S, true>(landing & load_halves(states.simd, &ARRIVING), &ACROSS)
}
