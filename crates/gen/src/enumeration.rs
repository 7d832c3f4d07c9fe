//! Every board of a size, by number.

use std::sync::Arc;

use gridrace_core::puzzles::crate_chucking::CrateBoard;
use gridrace_core::puzzles::octile::{Ground, Map, Query};
use gridrace_core::puzzles::sliding::SlidingBoard;
use gridrace_core::{BitGrid, Cell, Size};

/// Numbers every board of each size, so that they can be counted up front and shared out among threads.
#[derive(Clone)]
pub struct Enumeration<B> {
    count: Arc<dyn Fn(Size) -> Option<u64> + Send + Sync>,
    board: Arc<dyn Fn(Size, u64) -> B + Send + Sync>,
}

impl<B: 'static> Enumeration<B> {
    /// `count` says how many boards have exactly a size, or `None` if that overflows. `board` makes the one
    /// with a number below the count.
    pub fn new(
        count: impl Fn(Size) -> Option<u64> + Send + Sync + 'static,
        board: impl Fn(Size, u64) -> B + Send + Sync + 'static,
    ) -> Self {
        Self { count: Arc::new(count), board: Arc::new(board) }
    }

    /// The same boards, each passed through `convert`.
    pub fn map<C: 'static>(self, convert: impl Fn(B) -> C + Send + Sync + 'static) -> Enumeration<C> {
        let Self { count, board } = self;
        Enumeration { count, board: Arc::new(move |size, number| convert(board(size, number))) }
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
    octile_enumeration_of(vec![Ground::PLAIN])
}

/// As [`octile_enumeration`], where each open cell has any of the `passable` kinds of ground.
pub fn octile_enumeration_of(passable: Vec<Ground>) -> Enumeration<Query> {
    let kinds = passable.len();
    // The ways to place so many ends on different cells, and any ground on the rest.
    let with_ends = move |size: Size, ends: usize| {
        let Some(rest) = size.area().checked_sub(ends) else { return Some(0) };
        let grounds = (kinds as u64 + 1).checked_pow(u32::try_from(rest).ok()?)?;
        (1..=ends).try_fold(grounds, |ways, end| ways.checked_mul(((rest + end) * kinds) as u64))
    };
    let count = move |size| with_ends(size, 2)?.checked_add(with_ends(size, 1)?);
    Enumeration::new(count, move |size, number| {
        let among_distinct = with_ends(size, 1).and_then(|equal| number.checked_sub(equal));
        let mut choices = Choices::new(size, among_distinct.unwrap_or(number));
        let start = choices.take_cell();
        let goal = if among_distinct.is_some() { choices.take_cell() } else { start };
        let mut ground =
            |cell| passable.get(choices.take(kinds + usize::from(cell != start && cell != goal)));
        let cells: Vec<_> =
            size.cells().map(|cell| ground(cell).copied().unwrap_or(Ground::Blocked)).collect();
        let map = Map::from_fn(size, |cell| cells[cell.row * size.width + cell.column]);
        Query::new(Arc::new(map), start, goal).expect("both ends are on the map")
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
