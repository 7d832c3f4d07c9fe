//! The boards that the engines were given last, for a fault that needs earlier boards to show.

use std::collections::VecDeque;

use gridrace_harness::{Board, BoardFormat};

/// What a [`History`] keeps.
const MOST_BOARDS: usize = 1 << 16;
const MOST_CELLS: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct History {
    /// The oldest first, each with the cells that it keeps in memory.
    boards: VecDeque<(Board, usize)>,
    cells: usize,
}

impl History {
    pub(crate) fn add(&mut self, format: &BoardFormat, board: &Board) {
        let is_on_last_map = self.boards.back().is_some_and(|(last, _)| format.share_a_map(last, board));
        let cells = if is_on_last_map { 0 } else { format.size(board).area() };
        self.boards.push_back((board.clone(), cells));
        self.cells += cells;
        while self.boards.len() > MOST_BOARDS || self.cells > MOST_CELLS {
            self.cells -= self.boards.pop_front().map_or(0, |(_, cells)| cells);
        }
    }

    pub(crate) fn boards(&self) -> Vec<Board> {
        self.boards.iter().map(|(board, _)| board.clone()).collect()
    }
}
