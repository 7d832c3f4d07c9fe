//! The tuned engine for the 15-puzzle: IDA* on pattern databases, a batch of nodes at a time.
//!
//! With large tables a board takes only some thousands of nodes, and nearly all the time would go to waiting for
//! memory. So the search takes a batch of nodes from the top of its stack, works out the table index of every child,
//! and only then reads the tables. Those reads do not depend on each other, so they overlap.
//!
//! A node is the board and its mirror image, each in one word, with the distance of each pattern in both. A move
//! changes only the pattern of its tile, as the blank stays within its region of every other.
//!
//! **It is exact** because both sums are lower bounds, and an iteration tries every path within its bound, in whatever
//! order. Every path to the goal has the parity of the sums, so the bound rises by 2.

use std::sync::Arc;

use gridrace_core::puzzles::tiles::{TileBoard, TileSpace, Tiles};
use gridrace_core::{
    Answer, Cost, Direction, Engine, Observer, Outcome, Parameter, Preparation, Prepared, Puzzle, Run, Sink,
    Size, Space, Stop,
};

use super::orders::{BITS, MOST_TILES};
use super::partition::{Partition, mirrored, place_in};
use super::pattern_table::{Index, PatternTable};
use super::placements::CellSet;

const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;
/// With fewer tiles in a pattern there would be more than [`MOST_PATTERNS`].
const FEWEST_TILES: usize = 5;
const MOST_PATTERNS: usize = 3;
/// The nodes that are expanded together.
const BATCH: usize = 32;
/// What the blank's cell gains in each of [`Direction::ALL`].
const STEPS: [i8; 4] = [-(SIDE as i8), SIDE as i8, -1, 1];

/// IDA* for 4x4 boards on which every move costs 1. `TILES` is the default for the most tiles in a pattern.
///
/// - **Time:** to prepare, that of a [`PatternDatabase`](super::PatternDatabase) of as many tiles.
/// - **Memory:** its tables, and a stack of a few thousand nodes.
pub struct Fifteen<const TILES: usize = MOST_TILES> {
    tiles: usize,
    tables: Option<Tables>,
    space: TileSpace,
    stack: Vec<Node>,
    children: Vec<Child>,
}

impl<const TILES: usize> Default for Fifteen<TILES> {
    fn default() -> Self {
        Self {
            tiles: TILES,
            tables: None,
            space: TileSpace::default(),
            stack: Vec::new(),
            children: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Four bits for each cell, of the board and of its mirror image.
    boards: [u64; 2],
    /// For each of the two, a byte for each pattern's distance.
    distances: [u32; 2],
    /// Two bits for each move so far, the last in the lowest. No board needs more than 80 moves.
    trail: [u64; 3],
    blank: u8,
    /// A bit for each direction that is worth trying.
    ways: u8,
    moves: u8,
}

/// A node whose distances are still its parent's.
#[derive(Clone, Copy, Default)]
struct Child {
    node: Node,
    /// For the board and its image, the pattern that moved, and where its distance is.
    lookups: [(u8, Index); 2],
}

struct Tables {
    partition: Arc<Partition>,
    pattern_of_tile: [u8; CELLS],
    /// For each pattern and each byte of a board, what its two cells add.
    pairs: Vec<[Pair; 256]>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Pair {
    set: u8,
    order: u8,
    order_bits: u8,
}

impl Pair {
    fn new(pattern: CellSet, byte: usize) -> Self {
        let places = [byte % CELLS, byte / CELLS].map(|tile| place_in(pattern, tile));
        let add = |own: Self, (cell, place): (u8, u32)| Self {
            set: own.set | 1 << cell,
            order: own.order << BITS | place as u8,
            order_bits: own.order_bits + BITS as u8,
        };
        (0..).zip(places).filter_map(|(cell, place)| Some((cell, place?))).fold(Self::default(), add)
    }
}

impl Tables {
    fn new(partition: Arc<Partition>) -> Self {
        let patterns = || partition.patterns.iter().map(|&(pattern, _)| pattern);
        assert!(patterns().count() <= MOST_PATTERNS);
        let pattern_of = |tile| patterns().position(|pattern| pattern >> tile & 1 == 1).unwrap_or(0) as u8;
        let pairs = patterns().map(|pattern| std::array::from_fn(|byte| Pair::new(pattern, byte))).collect();
        Self { pattern_of_tile: std::array::from_fn(pattern_of), pairs, partition }
    }

    #[inline]
    fn table(&self, pattern: u8) -> &PatternTable {
        &self.partition.patterns[usize::from(pattern)].1
    }

    #[inline]
    fn index(&self, pattern: u8, board: u64, blank: usize) -> Index {
        let (pairs, mut set, mut order) = (&self.pairs[usize::from(pattern)], 0, 0);
        for (index, byte) in board.to_le_bytes().into_iter().enumerate() {
            let pair = pairs[usize::from(byte)];
            set |= CellSet::from(pair.set) << (2 * index);
            order = order << pair.order_bits | u32::from(pair.order);
        }
        self.table(pattern).index(set, order, blank)
    }

    fn root(&self, tiles: &[u8]) -> Node {
        let blank = tiles.iter().position(|&tile| tile == 0).expect("a board has a blank");
        let mut root = Node { blank: blank as u8, ways: WAYS[blank], ..Node::default() };
        for (view, image) in IMAGES.iter().enumerate() {
            let place =
                |(cell, &tile): (usize, &u8)| u64::from(image[usize::from(tile)]) << (4 * image[cell]);
            root.boards[view] = tiles.iter().enumerate().map(place).sum();
            for pattern in 0..self.pairs.len() as u8 {
                let distance =
                    self.table(pattern).distance(self.index(pattern, root.boards[view], image[blank].into()));
                root.distances[view] |= u32::from(distance) << (8 * pattern);
            }
        }
        root
    }

    #[inline]
    fn child(&self, parent: &Node, way: usize) -> Child {
        let (from, to) = (
            usize::from(parent.blank) % CELLS,
            parent.blank.wrapping_add_signed(STEPS[way]) as usize % CELLS,
        );
        let [low, middle, high] = parent.trail;
        let trail = [low << 2 | way as u64, middle << 2 | low >> 62, high << 2 | middle >> 62];
        let ways = WAYS[to] & !(1 << (way ^ 1));
        let mut node = Node { trail, blank: to as u8, ways, moves: parent.moves + 1, ..*parent };
        let mut slide = |view: usize| {
            let (board, from, to) = (&mut node.boards[view], IMAGES[view][from], IMAGES[view][to]);
            let tile = *board >> (4 * to) & 15;
            *board ^= tile << (4 * from) | tile << (4 * to);
            let pattern = self.pattern_of_tile[tile as usize];
            (pattern, self.index(pattern, *board, to.into()))
        };
        let lookups = [slide(0), slide(1)];
        Child { node, lookups }
    }
}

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

impl Node {
    #[inline]
    fn to_goal(self) -> u8 {
        // The product has the sum of the four bytes in its highest.
        let [own, image] = self.distances.map(|bytes| (bytes.wrapping_mul(0x0101_0101) >> 24) as u8);
        own.max(image)
    }

    fn path(self) -> impl Iterator<Item = Direction> {
        let way = move |back: usize| Direction::ALL[(self.trail[back / 32] >> (back % 32 * 2) & 3) as usize];
        (0..self.moves.into()).rev().map(way)
    }
}

/// The goal, if it is within `bound` moves of the nodes on the `stack`.
fn search_within(
    bound: u8,
    tables: &Tables,
    (stack, children): (&mut Vec<Node>, &mut Vec<Child>),
    run: &mut Run<impl Observer>,
) -> Result<Option<Node>, Stop> {
    while !stack.is_empty() {
        let first = stack.len().saturating_sub(BATCH);
        run.expand_many((stack.len() - first) as u64)?;
        children.clear();
        for parent in &stack[first..] {
            let mut ways = parent.ways;
            while ways != 0 {
                run.generate();
                children.push(tables.child(parent, ways.trailing_zeros() as usize % 4));
                ways &= ways - 1;
            }
        }
        // This loop is kept short and free of branches, so that many of its reads are under way at once.
        for Child { node, lookups } in children.iter_mut() {
            for (distances, &(pattern, index)) in node.distances.iter_mut().zip(&*lookups) {
                let distance = u32::from(tables.table(pattern).distance(index));
                *distances = *distances & !(0xff << (8 * pattern)) | distance << (8 * pattern);
            }
        }
        // About half the children are cut off, at random. So each is written, and is kept by counting it.
        stack.resize(first + children.len(), Node::default());
        let mut length = first;
        for &Child { node, .. } in children.iter() {
            if node.to_goal() == 0 {
                return Ok(Some(node));
            }
            stack[length] = node;
            length += usize::from(node.moves + node.to_goal() <= bound);
        }
        stack.truncate(length);
    }
    Ok(None)
}

fn check_fit(rules: &Tiles, board: &TileBoard) -> Result<(), Stop> {
    match board.size() == Size::square(SIDE) && !rules.is_heavy {
        true => Ok(()),
        false => Err(Stop::declined("it is for 4x4 boards on which every move costs 1")),
    }
}

impl<const TILES: usize> Engine<Tiles> for Fifteen<TILES> {
    fn solve(
        &mut self,
        rules: &Tiles,
        board: &TileBoard,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Direction>>,
    ) -> Outcome {
        check_fit(rules, board)?;
        let Self { tables, space, stack, children, .. } = self;
        let tables = tables.as_ref().ok_or_else(|| Stop::declined("its tables have not been prepared"))?;
        rules.load(board, space);
        if space.shape().is_solvable() == Some(false) {
            return Ok(Answer::Unsolvable);
        }
        let root = tables.root(&space.graph().tiles(space.packed(space.start()))[..CELLS]);
        let (mut bound, mut goal) = (root.to_goal(), Some(root).filter(|root| root.to_goal() == 0));
        let goal = loop {
            if let Some(goal) = goal {
                break goal;
            }
            run.lower_bound(bound.into());
            stack.clear();
            stack.push(root);
            goal = search_within(bound, tables, (stack, children), run)?;
            bound += 2;
        };
        // The space turns a board whose blank ends last half round.
        let mut path = goal.path().map(|way| if rules.is_blank_last { way.opposite() } else { way });
        let _ = moves.map(|moves| path.try_for_each(moves));
        Ok(Answer::Solved(Cost::from(goal.moves)))
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "The most tiles in a pattern; fewer make smaller tables and a slower search";
        vec![Parameter::whole("tiles", help, &mut self.tiles, FEWEST_TILES..=MOST_TILES)]
    }

    fn prepare(&mut self, rules: &Tiles, goal: &TileBoard, run: &mut Run<impl Observer>) -> Preparation {
        check_fit(rules, goal)?;
        Partition::prepare(goal.size(), self.tiles, run)
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.tables = Some(Tables::new(prepared.table()));
    }

    fn memory(&self) -> usize {
        self.stack.capacity() * size_of::<Node>() + self.children.capacity() * size_of::<Child>()
    }
}
