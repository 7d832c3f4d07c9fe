//! Every board of a size, by number.

use std::sync::Arc;

use gridrace_core::puzzles::crate_chucking::CrateBoard;
use gridrace_core::puzzles::octile::Query;
use gridrace_core::puzzles::sliding::SlidingBoard;
use gridrace_core::{BitGrid, Cell, Size};

use crate::land_query::land_query;

/// Numbers every board of each size, so that they can be counted up front and shared out among threads.
#[derive(Clone)]
pub struct Enumeration<B> {
    count: fn(Size) -> Option<u64>,
    board: Arc<dyn Fn(Size, u64) -> B + Send + Sync>,
}

impl<B: 'static> Enumeration<B> {
    /// `count` says how many boards have exactly a size, or `None` if that overflows. `board` makes the one
    /// with a number below the count.
    pub fn new(
        count: fn(Size) -> Option<u64>,
        board: impl Fn(Size, u64) -> B + Send + Sync + 'static,
    ) -> Self {
        Self { count, board: Arc::new(board) }
    }

    /// The same boards, each passed through `convert`.
    pub fn map<C: 'static>(self, convert: impl Fn(B) -> C + Send + Sync + 'static) -> Enumeration<C> {
        Enumeration::new(self.count, move |size, number| convert((self.board)(size, number)))
    }

    /// How many boards have exactly `size`, unless that overflows.
    pub fn count(&self, size: Size) -> Option<u64> {
        (self.count)(size)
    }

    /// The board of `size` with `number`, which must be below the count.
    pub fn board(&self, size: Size, number: u64) -> B {
        (self.board)(size, number)
    }
}

/// Every start and goal, with every set of boxes.
pub fn crate_enumeration() -> Enumeration<CrateBoard> {
    Enumeration::new(with_distinct_ends, |size, number| {
        let mut choices = Choices::new(size, number);
        let (start, goal) = (choices.take_cell(), choices.take_cell());
        CrateBoard::new(choices.walls(), start, goal).expect("the start and the goal are different cells")
    })
}

/// Every king and pair of open squares, with every set of obstacles, from the contest's least size of 3x3.
pub fn sliding_enumeration() -> Enumeration<SlidingBoard> {
    let count = |size: Size| {
        if size.height.min(size.width) < 3 {
            return Some(0);
        }
        let (kings, rest) = (((size.height - 1) * (size.width - 1)) as u64, size.area() as u64 - 4);
        wall_sets(rest - 2)?.checked_mul(kings * (rest * (rest - 1) / 2))
    };
    Enumeration::new(count, |size, number| {
        let mut choices = Choices::new(size, number);
        let king = Cell::new(choices.take(size.height - 1), choices.take(size.width - 1));
        choices
            .cells
            .retain(|cell| cell.row.wrapping_sub(king.row) > 1 || cell.column.wrapping_sub(king.column) > 1);
        let open = choices.take_pair();
        SlidingBoard::new(choices.walls(), king, open)
            .expect("the king and the open squares are different cells")
    })
}

/// Every set of blocked cells, with every start and goal on open cells. The two may be the same cell.
pub fn octile_enumeration() -> Enumeration<Query> {
    fn with_equal_ends(size: Size) -> Option<u64> {
        let cells = size.area() as u64;
        wall_sets(cells.saturating_sub(1))?.checked_mul(cells)
    }
    let count = |size| with_distinct_ends(size)?.checked_add(with_equal_ends(size)?);
    Enumeration::new(count, |size, number| {
        let among_distinct = with_equal_ends(size).and_then(|equal| number.checked_sub(equal));
        let mut choices = Choices::new(size, among_distinct.unwrap_or(number));
        let start = choices.take_cell();
        let goal = if among_distinct.is_some() { choices.take_cell() } else { start };
        land_query(choices.walls(), start, goal)
    })
}

/// The ways to place a start and a goal on different cells, and walls on the rest.
fn with_distinct_ends(size: Size) -> Option<u64> {
    match size.area() as u64 {
        0 | 1 => Some(0),
        cells => wall_sets(cells - 2)?.checked_mul(cells * (cells - 1)),
    }
}

fn wall_sets(cells: u64) -> Option<u64> {
    1u64.checked_shl(u32::try_from(cells).ok()?)
}

/// A board's number, read as mixed-radix digits, in whatever base each choice needs.
struct Choices {
    size: Size,
    number: u64,
    /// The cells that no piece has taken.
    cells: Vec<Cell>,
}

impl Choices {
    fn new(size: Size, number: u64) -> Self {
        Self { size, number, cells: size.cells().collect() }
    }

    fn take(&mut self, options: usize) -> usize {
        let choice = self.number % options as u64;
        self.number /= options as u64;
        choice as usize
    }

    fn take_cell(&mut self) -> Cell {
        let choice = self.take(self.cells.len());
        self.cells.remove(choice)
    }

    fn take_pair(&mut self) -> [Cell; 2] {
        let (mut earlier, mut later) = (self.take(self.cells.len() * (self.cells.len() - 1) / 2), 1);
        while earlier >= later {
            (earlier, later) = (earlier - later, later + 1);
        }
        [self.cells.remove(later), self.cells.remove(earlier)]
    }

    fn walls(self) -> BitGrid {
        let mut walls = BitGrid::new(self.size);
        self.cells.iter().enumerate().for_each(|(bit, &cell)| walls.set(cell, self.number >> bit & 1 == 1));
        walls
    }
}
