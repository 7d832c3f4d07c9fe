//! The [canonical search](super::canonical) with no jumps. Among scattered obstacles a scan finds a jump point
//! every few cells, most of them far off the way, and single steps are faster.

use gridrace_core::puzzles::octile::Query;
use gridrace_core::{Cell, Cost, State};

use super::canonical::{Arrival, SearchNodes};
use super::grid::Grid;
use super::steps::{ahead, each};

/// A state has its cell's row in the high bits and its column in the low ones, so no division is needed.
pub(super) struct EveryCell<'a> {
    query: &'a Query,
    grid: Grid<'a>,
    column_bits: u32,
    /// What each step adds to a state and to an index, and what it costs.
    steps: [(State, usize, Cost); 8],
}

impl<'a> EveryCell<'a> {
    #[inline]
    pub(super) fn new(query: &'a Query, &grid: &Grid<'a>) -> Self {
        let (width, metric) = (grid.size.width, grid.metric);
        let pitch = width.next_power_of_two();
        let steps = std::array::from_fn(|step| {
            let Cell { row, column, .. } = ahead(Cell::new(0, 0), step, 1);
            let offset = |pitch: usize| row.wrapping_mul(pitch).wrapping_add(column);
            (offset(pitch) as State, offset(width), metric.cost(step / 4, 1 - step / 4))
        });
        Self { query, grid, column_bits: pitch.ilog2(), steps }
    }

    #[inline(always)]
    fn state(&self, cell: Cell) -> State {
        (cell.row << self.column_bits | cell.column) as State
    }
}

impl SearchNodes for EveryCell<'_> {
    fn count(&self) -> usize {
        self.grid.size.height << self.column_bits
    }

    fn ends(&self) -> [State; 2] {
        [self.query.start(), self.query.goal()].map(|end| self.state(end))
    }

    #[inline(always)]
    fn cell(&self, state: State) -> Cell {
        Cell::new((state >> self.column_bits) as usize, (state & !(State::MAX << self.column_bits)) as usize)
    }

    #[inline(always)]
    fn successors(&mut self, from: Cell, steps: u8, mut visit: impl FnMut(&Self, Arrival)) {
        let (state, index) = (self.state(from), self.grid.index_of(from));
        for step in each(steps) {
            let (to_state, to_index, distance) = self.steps[step % 8];
            visit(
                self,
                Arrival {
                    state: state.wrapping_add(to_state),
                    index: index.wrapping_add(to_index),
                    distance,
                    last_step: step,
                },
            );
        }
    }
}
