//! The packed states of a board, and the Manhattan distance.

use super::walk::TileWalk;
use super::{MOST_CELLS, TileBoard, Tiles};
use crate::{Cell, Cost, Direction, PackedSpace, Shape, Size, Stored, Walk};

/// The state space of [`Tiles`].
pub type TileSpace = Stored<TileGraph>;

/// Tables have this many rows and columns, so that a masked index needs no bounds check.
pub(super) const PADDED: usize = 32;
/// Ends a list of cells.
pub(super) const NO_CELL: u8 = u8::MAX;

/// One board's graph. A state has 4 bits for each cell, or 5 on a board of more than 16 cells.
///
/// Here the goal always has tile 0 on cell 0, tile 1 on cell 1, and so on, row by row. A board whose blank ends last is
/// turned half round and its tiles are numbered backwards, so that one heuristic serves both goals.
#[derive(Clone, Default)]
pub struct TileGraph {
    size: Size,
    is_turned: bool,
    is_solvable: bool,
    start: u128,
    goal: u128,
    pub(super) costs: [u8; PADDED],
    /// For each cell, those beside it, in the papers' order of up, left, right and down.
    pub(super) neighbours: [[u8; 4]; PADDED],
    /// For each tile and cell, the cost of taking the tile straight from there to its home.
    pub(super) to_home: [[u8; PADDED]; PADDED],
    /// The same to the tile's cell at the start.
    to_start: [[u8; PADDED]; PADDED],
}

impl TileGraph {
    pub(super) fn new(rules: Tiles, board: &TileBoard) -> Self {
        let (size, cells, is_turned) = (board.size(), board.size().area(), rules.is_blank_last);
        let mut graph = Self { size, is_turned, is_solvable: rules.is_solvable(board), ..Self::default() };
        let renumber = |tile: u8| if is_turned && tile != 0 { cells as u8 - tile } else { tile };
        let mut tiles: Vec<u8> = board.tiles().iter().copied().map(renumber).collect();
        let mut ways = [Direction::Up, Direction::Left, Direction::Right, Direction::Down];
        if is_turned {
            tiles.reverse();
            ways.reverse();
        }
        (graph.start, graph.goal) = (graph.pack(tiles.iter().copied()), graph.pack(0..cells as u8));

        let places: Vec<Cell> = size.cells().collect();
        for (index, (&place, &tile)) in places.iter().zip(&tiles).enumerate() {
            let beside = ways.iter().map(|&way| place.step(way)).filter(|&next| size.contains(next));
            let mut beside = beside.map(|next| (next.row * size.width + next.column) as u8);
            graph.neighbours[index] = [(); 4].map(|()| beside.next().unwrap_or(NO_CELL));

            let cost = if rules.is_heavy { renumber(tile) } else { u8::from(tile != 0) };
            let tile = usize::from(tile);
            graph.costs[tile] = cost;
            for (cell, from) in places.iter().enumerate() {
                let cost_to = |to: Cell| cost * from.manhattan_distance(to) as u8;
                (graph.to_home[tile][cell], graph.to_start[tile][cell]) =
                    (cost_to(places[tile]), cost_to(place));
            }
        }
        graph
    }

    /// The height and width.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// What it costs to move each tile.
    #[inline]
    pub fn costs(&self) -> &[u8] {
        &self.costs[..self.size.area()]
    }

    /// The cells beside `cell`.
    #[inline]
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        self.neighbours[cell].into_iter().take_while(|&next| next != NO_CELL).map(usize::from)
    }

    /// The tile on each cell of `state`, row by row, and then zeros. A tile's number is that of its home cell.
    #[inline]
    pub fn tiles(&self, state: u128) -> [u8; MOST_CELLS] {
        fn unpack<const BITS: usize>(state: u128) -> [u8; MOST_CELLS] {
            std::array::from_fn(|cell| (state >> (BITS * cell)) as u8 % (1 << BITS))
        }
        if self.bits() == 4 { unpack::<4>(u128::from(state as u64)) } else { unpack::<5>(state) }
    }

    pub(super) fn pack(&self, tiles: impl DoubleEndedIterator<Item = u8>) -> u128 {
        tiles.rev().fold(0, |state, tile| state << self.bits() | u128::from(tile))
    }

    #[inline]
    fn bits(&self) -> usize {
        if self.size.area() <= 16 { 4 } else { 5 }
    }

    #[inline]
    pub(super) fn blank(&self, state: u128) -> usize {
        // Taking 1 from each field borrows first at the lowest that is 0.
        let ones = if self.bits() == 4 { u128::MAX / 15 } else { (u128::MAX >> 3) / 31 };
        let lowest_zero = (state.wrapping_sub(ones) & !state & ones << (self.bits() - 1)).trailing_zeros();
        if self.bits() == 4 { lowest_zero as usize / 4 } else { lowest_zero as usize / 5 }
    }

    /// The blank's cell as the user sees the board.
    pub(super) fn blank_on_board(&self, state: u128) -> Cell {
        let cell = if self.is_turned { self.size.area() - 1 - self.blank(state) } else { self.blank(state) };
        Cell::new(cell / self.size.width, cell % self.size.width)
    }

    #[inline]
    fn sum(&self, table: &[[u8; PADDED]; PADDED], state: u128) -> Cost {
        let tiles = self.tiles(state);
        let cost = |cell: usize| Cost::from(table[usize::from(tiles[cell]) % PADDED][cell]);
        if self.bits() == 4 { (0..16).map(cost).sum() } else { (0..MOST_CELLS).map(cost).sum() }
    }
}

impl PackedSpace for TileGraph {
    type Packed = u128;

    fn shape(&self) -> Shape {
        let arrangements = (1..=self.size.area()).fold(1, usize::saturating_mul);
        let shape = Shape::new(arrangements, 1..=self.costs.into_iter().fold(1, u8::max).into());
        shape.with_predecessors().with_to_goal().with_from_start().with_solvable(self.is_solvable)
    }

    fn bytes(&self) -> usize {
        (self.size.area() * self.bits()).div_ceil(8)
    }

    fn start(&self) -> u128 {
        self.start
    }

    #[inline]
    fn is_goal(&self, state: u128) -> bool {
        state == self.goal
    }

    #[inline]
    fn successors(&self, state: u128, mut visit: impl FnMut(u128, Cost)) {
        let (blank, bits) = (self.blank(state), self.bits());
        for cell in self.neighbours(blank) {
            let tile = (state >> (bits * cell)) & ((1 << bits) - 1);
            let next = state ^ tile << (bits * cell) ^ tile << (bits * blank);
            visit(next, self.costs[tile as usize % PADDED].into());
        }
    }

    #[inline]
    fn predecessors(&self, state: u128, visit: impl FnMut(u128, Cost)) {
        self.successors(state, visit);
    }

    fn goals(&self, mut visit: impl FnMut(u128)) {
        visit(self.goal);
    }

    #[inline]
    fn to_goal(&self, state: u128) -> Cost {
        self.sum(&self.to_home, state)
    }

    #[inline]
    fn from_start(&self, state: u128) -> Cost {
        self.sum(&self.to_start, state)
    }

    fn walk(space: &mut TileSpace) -> impl Walk {
        TileWalk::new(space)
    }
}
