//! Slides tiles in place, and updates the Manhattan distance by the one tile that moved.

use super::graph::{NO_CELL, PADDED, TileGraph, TileSpace};
use crate::{Cost, PackedSpace, State, Walk};

pub(super) struct TileWalk<'a> {
    space: &'a mut TileSpace,
    /// The blank's cell keeps the tile that was last there.
    tiles: [u8; PADDED],
    costs: [u8; PADDED],
    to_home: [[u8; PADDED]; PADDED],
    /// For the blank's last cell and its cell now, the `cells` of that node.
    onward: [[u64; PADDED]; PADDED],
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The blank's cell in the lowest byte, and above that the [`Cells`] that it may go to.
    cells: u64,
    manhattan: Cost,
}

impl Node {
    #[inline]
    fn blank(self) -> usize {
        self.cells as usize % PADDED
    }
}

/// Up to four cells, each plus 1 in a byte, from the lowest.
pub(super) struct Cells(u32);

impl Iterator for Cells {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let cells = self.0;
        self.0 >>= 8;
        (cells != 0).then(|| (cells - 1) as usize % PADDED)
    }
}

fn cells_of_node(graph: &TileGraph, blank: usize, last: u8) -> u64 {
    let onward = graph.neighbours[blank].into_iter().filter(|&cell| cell != NO_CELL && cell != last);
    onward.rev().fold(0, |cells, cell| cells << 8 | u64::from(cell + 1)) << 8 | blank as u64
}

impl<'a> TileWalk<'a> {
    pub(super) fn new(space: &'a mut TileSpace) -> Self {
        let (graph, mut onward) = (space.graph(), [[0; PADDED]; PADDED]);
        for (last, row) in onward.iter_mut().enumerate().take(graph.size().area()) {
            graph.neighbours(last).for_each(|now| row[now] = cells_of_node(graph, now, last as u8));
        }
        let start = graph.tiles(graph.start());
        let tiles = std::array::from_fn(|cell| start.get(cell).copied().unwrap_or(0));
        Self { tiles, costs: graph.costs, to_home: graph.to_home, onward, space }
    }
}

/// A move is the cell that the blank goes to.
impl Walk for TileWalk<'_> {
    type Node = Node;
    type Move = usize;
    type Moves = Cells;

    fn start(&mut self) -> Node {
        let graph = self.space.graph();
        Node {
            cells: cells_of_node(graph, graph.blank(graph.start()), NO_CELL),
            manhattan: graph.to_goal(graph.start()),
        }
    }

    #[inline]
    fn moves(&mut self, node: Node) -> Cells {
        Cells((node.cells >> 8) as u32)
    }

    #[inline]
    fn child(&self, node: Node, cell: usize) -> (Node, Cost) {
        let (blank, tile) = (node.blank(), usize::from(self.tiles[cell]) % PADDED);
        let manhattan =
            node.manhattan + Cost::from(self.to_home[tile][blank]) - Cost::from(self.to_home[tile][cell]);
        (Node { cells: self.onward[blank][cell], manhattan }, self.costs[tile].into())
    }

    #[inline]
    fn to_goal(&self, node: Node) -> Cost {
        node.manhattan
    }

    #[inline]
    fn make(&mut self, node: Node, cell: usize) {
        self.tiles[node.blank()] = self.tiles[cell];
    }

    #[inline]
    fn undo(&mut self, node: Node, cell: usize) {
        self.tiles[cell] = self.tiles[node.blank()];
    }

    #[inline]
    fn is_goal(&self, node: Node) -> bool {
        node.manhattan == 0
    }

    fn state(&mut self, node: Node) -> State {
        let (mut tiles, graph) = (self.tiles, self.space.graph());
        tiles[node.blank()] = 0;
        let packed = graph.pack(tiles[..graph.size().area()].iter().copied());
        // A space with no room says that it is full, and the path is then not used.
        self.space.number(packed).unwrap_or(0)
    }
}
