//! The sliding-tile puzzle: the 8-, 15- and 24-puzzles, and the oblong ones between them.

mod board;
mod graph;
mod reader;
mod walk;

use std::io::{self, Write};
use std::ops::ControlFlow;

pub use board::{LONGEST_SIDE, MOST_CELLS, SHORTEST_SIDE, TileBoard};
pub use graph::{TileGraph, TileSpace};

use crate::text::{Boards, Input};
use crate::{Answer, Cell, Cost, Direction, Puzzle, Sink, Size, State};

/// The rules of the sliding-tile puzzle. By default they are the papers': the blank ends at the top left, and a move
/// costs 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tiles {
    /// Whether the blank ends at the bottom right, as in the toy.
    pub is_blank_last: bool,
    /// Whether a move costs the number of its tile.
    pub is_heavy: bool,
}

impl Tiles {
    /// The solved board of `size`.
    ///
    /// # Panics
    /// If no board has that size.
    pub fn goal(self, size: Size) -> TileBoard {
        let mut tiles: Vec<u8> = (0..size.area() as u8).collect();
        tiles.rotate_left(usize::from(self.is_blank_last));
        TileBoard::new(size, &tiles).expect("a board can have this size")
    }

    /// Whether the goal can be reached from `board`. A move swaps two cells and takes the blank one step, so the
    /// parity of the permutation must be that of the blank's distance from home. That is also enough.
    pub fn is_solvable(self, board: &TileBoard) -> bool {
        let goal = self.goal(board.size());
        let inversions = |board: &TileBoard| -> usize {
            let tiles = board.tiles();
            (0..tiles.len())
                .map(|cell| tiles[..cell].iter().filter(|&&tile| tile > tiles[cell]).count())
                .sum()
        };
        let parity = |board: &TileBoard| (inversions(board) + board.blank().row + board.blank().column) % 2;
        parity(board) == parity(&goal)
    }

    /// Whether `board` can be solved, and its tiles are nearly as far from home as on a random board, where the mean is
    /// about a third of each side.
    pub fn is_scrambled(self, board: &TileBoard) -> bool {
        let Size { height, width } = board.size();
        5 * self.manhattan(board) >= height * width * (height + width) && self.is_solvable(board)
    }

    /// The steps that the tiles of `board` are from their homes, in all.
    pub fn manhattan(self, board: &TileBoard) -> usize {
        let (size, first_tile) = (board.size(), u8::from(self.is_blank_last));
        let tiles = size.cells().zip(board.tiles()).filter(|&(_, &tile)| tile != 0);
        let steps = |(cell, &tile): (Cell, &u8)| {
            let home = usize::from(tile - first_tile);
            cell.row.abs_diff(home / size.width) + cell.column.abs_diff(home % size.width)
        };
        tiles.map(steps).sum()
    }
}

/// A move is named by the way that the blank goes.
impl Puzzle for Tiles {
    type Board = TileBoard;
    type Position = TileBoard;
    type Move = Direction;
    type Space = TileSpace;

    fn read(&self, input: Input) -> Boards<TileBoard> {
        reader::read(*self, input)
    }

    fn write(&self, board: &TileBoard, out: &mut dyn Write) -> io::Result<()> {
        let Size { height, width } = board.size();
        let digits = if board.size().area() > 10 { 2 } else { 1 };
        writeln!(out, "{height} {width}")?;
        for row in board.tiles().chunks(width) {
            let tiles: Vec<String> = row.iter().map(|tile| format!("{tile:digits$}")).collect();
            writeln!(out, "{}", tiles.join(" "))?;
        }
        Ok(())
    }

    /// Tables depend only on the size.
    fn map_key(&self, board: &TileBoard) -> Option<u64> {
        Some((board.size().height << 4 | board.size().width) as u64)
    }

    fn without_query(&self, board: &TileBoard) -> Option<TileBoard> {
        Some(self.goal(board.size()))
    }

    fn resemblance(&self, head: &[u8]) -> usize {
        reader::resemblance(head)
    }

    fn size(&self, board: &TileBoard) -> Size {
        board.size()
    }

    fn format_answer(&self, answer: Answer) -> String {
        answer.cost().map_or_else(|| "unsolvable".to_owned(), |cost| cost.to_string())
    }

    fn start(&self, board: &TileBoard) -> TileBoard {
        *board
    }

    fn moves(&self, _: &TileBoard, _: &TileBoard, visit: impl FnMut(Direction)) {
        Direction::ALL.into_iter().for_each(visit);
    }

    fn apply(&self, _: &TileBoard, position: &mut TileBoard, way: Direction) -> Result<Cost, &'static str> {
        let tile = position.slide(way).ok_or("the blank would leave the board")?;
        Ok(if self.is_heavy { tile.into() } else { 1 })
    }

    fn is_solved(&self, _: &TileBoard, position: &TileBoard) -> bool {
        let (tiles, first_tile) = (position.tiles(), u8::from(self.is_blank_last));
        (first_tile..).zip(tiles).all(|(wanted, &tile)| tile == wanted % tiles.len() as u8)
    }

    fn brute_force_limit(&self) -> usize {
        9
    }

    fn load(&self, board: &TileBoard, space: &mut TileSpace) {
        space.load(TileGraph::new(*self, board));
    }

    fn spell(&self, space: &mut TileSpace, path: &[State], moves: Sink<'_, Direction>) -> ControlFlow<()> {
        let blank = |state| space.graph().blank_on_board(space.packed(state));
        let way = |edge: &[State]| {
            Direction::ALL.into_iter().find(|&way| blank(edge[0]).step(way) == blank(edge[1]))
        };
        // Two states that are no move apart must fail the replay, and they do if the path ends there.
        path.windows(2).map_while(way).try_for_each(moves)
    }
}
