//! A 4x4 board and its mirror image, each in one word, with the distance of each pattern in both.
//!
//! A move changes only the distance of its tile's pattern, as the blank stays within its region of every other.

use std::sync::Arc;

use gridrace_core::Direction;

use crate::tiles::orders::BITS;
use crate::tiles::partition::{Partition, mirrored, place_in};
use crate::tiles::pattern_table::{Entry, Index, PatternTable};
use crate::tiles::placements::{CellSet, cells_of};

pub(super) const SIDE: usize = 4;
pub(super) const CELLS: usize = SIDE * SIDE;
/// With fewer tiles in a pattern there would be more than [`MOST_PATTERNS`].
pub(super) const FEWEST_TILES: usize = 5;
const MOST_PATTERNS: usize = 3;
/// What the blank's cell gains in each of [`Direction::ALL`].
const STEPS: [isize; 4] = [-(SIDE as isize), SIDE as isize, -1, 1];

/// Where each cell is on the board itself, and on its mirror image.
const IMAGES: [[u8; CELLS]; 2] = {
    let (mut images, mut cell) = ([[0; CELLS]; 2], 0);
    while cell < CELLS {
        (images[0][cell], images[1][cell]) = (cell as u8, mirrored(cell, SIDE) as u8);
        cell += 1;
    }
    images
};

/// For each cell, a bit for each direction that stays on the board.
const WAYS: [u8; CELLS] = {
    let (mut ways, mut cell) = ([0; CELLS], 0);
    while cell < CELLS {
        let (row, column) = (cell / SIDE, cell % SIDE);
        ways[cell] = (row > 0) as u8
            | ((row < SIDE - 1) as u8) << 1
            | ((column > 0) as u8) << 2
            | ((column < SIDE - 1) as u8) << 3;
        cell += 1;
    }
    ways
};

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// Four bits for each cell, of the board and of its image.
    boards: [u64; 2],
    /// Two bits for each move so far, the last in the lowest. No board needs more than 80 moves.
    trail: [u64; 3],
    /// From the lowest, a byte for each pattern's distance on the board and one for the moves so far. Then the same for
    /// the image, and a byte with the blank's cell below a bit for each direction that is worth trying.
    bytes: u64,
}

/// Where in [`Node::bytes`] the parts begin.
const MOVES_SHIFT: u32 = 24;
const IMAGE_SHIFT: u32 = 32;
const BLANK_SHIFT: u32 = 56;
const WAYS_SHIFT: u32 = 60;

impl Node {
    #[inline]
    fn sums(&self) -> [u8; 2] {
        // The third byte of each half of the product is the sum of that half's first three.
        let sums = (self.bytes & 0x00ff_ffff_00ff_ffff).wrapping_mul(0x01_0101);
        [(sums >> 16) as u8, (sums >> (IMAGE_SHIFT + 16)) as u8]
    }

    #[inline]
    pub(super) fn to_goal(self) -> u8 {
        self.sums()[0].max(self.sums()[1])
    }

    /// Tells better than the larger sum alone which of two nodes is nearer to the goal.
    #[inline]
    pub(super) fn both_sums(&self) -> u8 {
        self.sums()[0] + self.sums()[1]
    }

    #[inline]
    pub(super) fn moves(&self) -> u8 {
        (self.bytes >> MOVES_SHIFT) as u8
    }

    /// No path through it is shorter.
    #[inline]
    pub(super) fn estimate(&self) -> u8 {
        self.moves() + self.to_goal()
    }

    /// As indices of [`Direction::ALL`].
    #[inline]
    pub(super) fn ways(&self) -> impl Iterator<Item = usize> + use<> {
        cells_of((self.bytes >> WAYS_SHIFT) as u32)
    }

    #[inline]
    fn blank(&self) -> usize {
        (self.bytes >> BLANK_SHIFT) as usize % CELLS
    }

    #[inline]
    fn set_blank(&mut self, blank: usize, ways: u8) {
        self.bytes = (self.bytes % (1 << BLANK_SHIFT))
            | ((blank as u64) << BLANK_SHIFT)
            | u64::from(ways) << WAYS_SHIFT;
    }

    #[inline]
    pub(super) fn board(&self) -> u64 {
        self.boards[0]
    }

    /// The child's distances are its parent's until it is [looked up](Tables::look_up).
    #[inline(always)]
    pub(super) fn child(&self, way: usize) -> Self {
        let (from, [low, middle, high]) = (self.blank(), self.trail);
        let to = from.wrapping_add_signed(STEPS[way % 4]) % CELLS;
        let slide = |board: u64, image: &[u8; CELLS]| {
            let tile = board >> (4 * image[to]) & 15;
            board ^ (tile << (4 * image[from]) | tile << (4 * image[to]))
        };
        let boards = [slide(self.boards[0], &IMAGES[0]), slide(self.boards[1], &IMAGES[1])];
        let trail = [low << 2 | way as u64, middle << 2 | low >> 62, high << 2 | middle >> 62];
        let mut child = Self { boards, trail, bytes: self.bytes + (1 << MOVES_SHIFT) };
        child.set_blank(to, WAYS[to] & !(1 << (way ^ 1)));
        child
    }

    pub(super) fn path(self) -> impl Iterator<Item = Direction> {
        let way = move |back: usize| Direction::ALL[(self.trail[back / 32] >> (back % 32 * 2) & 3) as usize];
        (0..self.moves().into()).rev().map(way)
    }
}

/// For one view of a child: the pattern that moved, and the steps by which its distance is found.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    index: Index,
    entry: Entry<'a>,
    pattern: u8,
    distance: u8,
}

impl Lookup<'_> {
    pub(super) const NONE: Self = Self { index: Index::FIRST, entry: Entry::NONE, pattern: 0, distance: 0 };
}

pub(super) struct Tables {
    partition: Arc<Partition>,
    pattern_of_tile: [u8; CELLS],
    /// For each pattern and each byte of a board, what its two cells add.
    pairs: Vec<[Pair; 256]>,
}

/// The tiles of one pattern on two cells: which cells they are on, and their order.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Pair {
    set: u8,
    order: u8,
    /// The factor that makes room for that order after those before.
    room: u8,
}

impl Pair {
    fn new(pattern: CellSet, byte: usize) -> Self {
        let places = [byte % CELLS, byte / CELLS].map(|tile| place_in(pattern, tile));
        let add = |Self { set, order, room }, (cell, place): (u8, u32)| Self {
            set: set | 1 << cell,
            order: order << BITS | place as u8,
            room: room << BITS,
        };
        let tiles = (0..).zip(places).filter_map(|(cell, place)| Some((cell, place?)));
        tiles.fold(Self { set: 0, order: 0, room: 1 }, add)
    }
}

impl Tables {
    pub(super) fn new(partition: Arc<Partition>) -> Self {
        let patterns = || partition.patterns.iter().map(|&(pattern, _)| pattern);
        assert!(patterns().count() <= MOST_PATTERNS);
        let pattern_of = |tile| patterns().position(|pattern| pattern >> tile & 1 == 1).unwrap_or(0) as u8;
        let pairs = patterns().map(|pattern| std::array::from_fn(|byte| Pair::new(pattern, byte))).collect();
        Self { pattern_of_tile: std::array::from_fn(pattern_of), pairs, partition }
    }

    #[inline]
    fn table(&self, pattern: usize) -> &PatternTable {
        &self.partition.patterns[pattern].1
    }

    #[inline(always)]
    fn index(&self, pattern: usize, board: u64, blank: u8) -> Index {
        let (pairs, mut set, mut order) = (&self.pairs[pattern], 0, 0);
        for (index, byte) in board.to_le_bytes().into_iter().enumerate() {
            let pair = &pairs[usize::from(byte)];
            set |= CellSet::from(pair.set) << (2 * index);
            order = order * u32::from(pair.room) + u32::from(pair.order);
        }
        self.table(pattern).index(set, order, blank.into())
    }

    pub(super) fn root(&self, tiles: &[u8]) -> Node {
        let (blank, mut root) =
            (tiles.iter().position(|&tile| tile == 0).expect("a board has a blank"), Node::default());
        root.set_blank(blank, WAYS[blank]);
        for (view, image) in IMAGES.iter().enumerate() {
            let place =
                |(cell, &tile): (usize, &u8)| u64::from(image[usize::from(tile)]) << (4 * image[cell]);
            root.boards[view] = tiles.iter().enumerate().map(place).sum();
            for pattern in 0..self.pairs.len() {
                let distance = self
                    .table(pattern)
                    .entry(self.index(pattern, root.boards[view], image[blank]))
                    .distance();
                root.bytes |= u64::from(distance) << shift_of(view, pattern);
            }
        }
        root
    }

    /// Gives each of `children` the distance of the pattern whose tile has just moved, in both views.
    ///
    /// The loops that read the large tables are short and have no branch that can miss, so many reads overlap.
    pub(super) fn look_up<'a>(&'a self, children: &mut [Node], lookups: &mut [[Lookup<'a>; 2]]) {
        let lookups = &mut lookups[..children.len()];
        for (child, both) in children.iter().zip(lookups.iter_mut()) {
            let moved = child.blank().wrapping_add_signed(-STEPS[child.trail[0] as usize % 4]) % CELLS;
            for (view, lookup) in both.iter_mut().enumerate() {
                let (board, image) = (child.boards[view], &IMAGES[view]);
                lookup.pattern = self.pattern_of_tile[(board >> (4 * image[moved])) as usize % CELLS];
                lookup.index = self.index(lookup.pattern.into(), board, image[child.blank()]);
            }
        }
        for lookup in lookups.as_flattened_mut() {
            lookup.entry = self.table(lookup.pattern.into()).entry(lookup.index);
        }
        for lookup in lookups.as_flattened_mut() {
            lookup.distance = lookup.entry.distance();
        }
        for (child, both) in children.iter_mut().zip(lookups) {
            for (view, lookup) in both.iter().enumerate() {
                let shift = shift_of(view, lookup.pattern.into());
                child.bytes = child.bytes & !(0xff << shift) | u64::from(lookup.distance) << shift;
            }
        }
    }
}

#[inline]
fn shift_of(view: usize, pattern: usize) -> u32 {
    IMAGE_SHIFT * view as u32 + u8::BITS * pattern as u32
}
