//! Slides tiles in place, and updates the Manhattan distance by the one tile that moved.

use super::graph::{NO_CELL, PADDED, TileSpace};
use crate::{Cost, PackedSpace, State, Walk};

pub(super) struct TileWalk<'a> {
    space: &'a mut TileSpace,
    /// The blank's cell keeps the tile that was last there.
    tiles: [u8; PADDED],
    costs: [u8; PADDED],
    to_home: [[u8; PADDED]; PADDED],
    /// For the blank's last cell and its cell now, where it may go next.
    onward: [[Cells; PADDED]; PADDED],
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    onward: Cells,
    blank: u16,
    manhattan: u16,
}

/// Up to four cells, each plus 1 in a byte, from the lowest.
#[derive(Clone, Copy, Default)]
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

impl Cells {
    /// `cells`, but for `left_out`.
    fn without(cells: [u8; 4], left_out: u8) -> Self {
        let kept = cells.into_iter().filter(|&cell| cell != NO_CELL && cell != left_out);
        Self(kept.rev().fold(0, |cells, cell| cells << 8 | u32::from(cell + 1)))
    }
}

impl<'a> TileWalk<'a> {
    pub(super) fn new(space: &'a mut TileSpace) -> Self {
        let (graph, mut onward) = (space.graph(), [[Cells::default(); PADDED]; PADDED]);
        for (last, row) in onward.iter_mut().enumerate().take(graph.size().area()) {
            graph
                .neighbours(last)
                .for_each(|now| row[now] = Cells::without(graph.neighbours[now], last as u8));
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
        let (blank, manhattan) = (graph.blank(graph.start()), graph.to_goal(graph.start()) as u16);
        Node { onward: Cells::without(graph.neighbours[blank], NO_CELL), blank: blank as u16, manhattan }
    }

    #[inline]
    fn moves(&mut self, node: Node) -> Cells {
        node.onward
    }

    #[inline]
    fn child(&self, node: Node, cell: usize) -> (Node, Cost) {
        let (blank, tile) = (usize::from(node.blank) % PADDED, usize::from(self.tiles[cell]) % PADDED);
        let manhattan =
            node.manhattan + u16::from(self.to_home[tile][blank]) - u16::from(self.to_home[tile][cell]);
        (Node { onward: self.onward[blank][cell], blank: cell as u16, manhattan }, self.costs[tile].into())
    }

    #[inline]
    fn to_goal(&self, node: Node) -> Cost {
        node.manhattan.into()
    }

    #[inline]
    fn make(&mut self, node: Node, cell: usize) {
        self.tiles[usize::from(node.blank) % PADDED] = self.tiles[cell];
    }

    #[inline]
    fn undo(&mut self, node: Node, cell: usize) {
        self.tiles[cell] = self.tiles[usize::from(node.blank) % PADDED];
    }

    #[inline]
    fn is_goal(&self, node: Node) -> bool {
        node.manhattan == 0
    }

    fn state(&mut self, node: Node) -> State {
        let (mut tiles, graph) = (self.tiles, self.space.graph());
        tiles[usize::from(node.blank)] = 0;
        let packed = graph.pack(tiles[..graph.size().area()].iter().copied());
        // A space with no room says that it is full, and the path is then not used.
        self.space.number(packed).unwrap_or(0)
    }
}
