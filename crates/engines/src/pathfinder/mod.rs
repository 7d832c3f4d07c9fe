//! One call from a grid of costs to a path, for a program that only wants its paths.

mod error;
mod method;
mod prepared_map;
mod rules;
mod scaled_map;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

pub use gridrace_core::puzzles::octile::{Diagonals, StepCost};
use gridrace_core::puzzles::octile::{Octile, Step};
use gridrace_core::{Budget, Cell, Outcome, Size};
use parking_lot::RwLock;
use rayon::prelude::*;

pub use self::{error::GridError, rules::GridRules};
use self::{prepared_map::PreparedMap, scaled_map::ScaledMap};

/// A row and a column, from 0 at the top left.
type Position = (usize, usize);

/// Finds shortest paths on a grid of costs. Any number of threads may share it.
///
/// It chooses the engine, and moves to one that prepares more as the queries add up. Those that may take seconds to
/// prepare are used only after [`prepare`](Self::prepare), or for a batch of [`lengths`](Self::lengths) that repays them.
///
/// Costs with few digits are added exactly. Others are rounded, by at most one part in a million, or by at most
/// 0.000001 if they are below 1.
///
/// ```
/// use gridrace_engines::{Diagonals, GridRules, Pathfinder};
///
/// let rules = GridRules { diagonals: Diagonals::None, ..GridRules::default() };
/// let grid = Pathfinder::new(2, 3, &[1.0, 2.5, 1.0, 1.0, 1.0, 1.0], rules)?;
/// assert_eq!(grid.path((0, 0), (0, 2))?.unwrap().length, 3.5);
///
/// grid.set_cost((0, 1), 0)?;
/// assert_eq!(grid.path((0, 0), (0, 2))?.unwrap().cells, [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]);
/// # Ok::<(), gridrace_engines::GridError>(())
/// ```
pub struct Pathfinder {
    size: Size,
    rules: Octile,
    state: RwLock<GridState>,
}

struct GridState {
    /// In reading order, and 0 for a blocked cell.
    costs: Vec<f64>,
    /// None from a change until the next query, so that many changes cost no more than one.
    prepared: Option<Arc<PreparedMap>>,
}

/// A shortest path.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// The sum of what its steps cost. The start's own cost is no part of it, under the default rules.
    pub length: f64,
    /// Each as `(row, column)`, from the start to the goal, with both.
    pub cells: Vec<(usize, usize)>,
}

impl Pathfinder {
    /// A grid of `height` rows and `width` columns, with its `costs` row by row. A cost of 0 or infinity blocks its cell.
    pub fn new(
        height: usize,
        width: usize,
        costs: &[impl Into<f64> + Copy],
        rules: GridRules,
    ) -> Result<Self, GridError> {
        let size = Self::size_of(height, width)?;
        if costs.len() != size.area() {
            return Err(GridError::WrongCount(size, costs.len()));
        }
        let mut checked = Vec::with_capacity(costs.len());
        for (row, costs) in costs.chunks(width).enumerate() {
            for (column, &cost) in costs.iter().enumerate() {
                checked.push(checked_cost((row, column), cost.into())?);
            }
        }
        let grid = Self {
            size,
            rules: rules.try_into()?,
            state: RwLock::new(GridState { costs: checked, prepared: None }),
        };
        grid.prepared()?;
        Ok(grid)
    }

    /// Fails if no grid can have this size.
    #[doc(hidden)]
    pub fn size_of(height: usize, width: usize) -> Result<Size, GridError> {
        let size = Size::new(height, width);
        let is_allowed = height.min(width) > 0 && size.fits_in(Size::square(Octile::LONGEST_SIDE));
        if is_allowed { Ok(size) } else { Err(GridError::BadSize(size)) }
    }

    /// The height and the width.
    pub fn size(&self) -> (usize, usize) {
        (self.size.height, self.size.width)
    }

    /// A shortest path between two cells, each given as `(row, column)`. None if there is no path, or an end is blocked.
    pub fn path(&self, start: Position, goal: Position) -> Result<Option<Path>, GridError> {
        self.path_within(start, goal, Budget::default())
    }

    /// The length of a shortest path for each start and goal, found on all of rayon's threads.
    pub fn lengths(&self, queries: &[(Position, Position)]) -> Result<Vec<Option<f64>>, GridError> {
        self.lengths_within(queries, Budget::default())
    }

    /// Prepares what about so many `queries` repay. `u64::MAX` asks for the quickest answers, which on a grid of 512x512
    /// may take 20 seconds and 400 MB.
    pub fn prepare(&self, queries: u64) -> Result<(), GridError> {
        self.prepare_within(queries, Budget::default())
    }

    /// Changes the cost of one cell. That drops all that was prepared, and the next query reads the whole grid again.
    pub fn set_cost(&self, cell: Position, cost: impl Into<f64>) -> Result<(), GridError> {
        let (Cell { row, column }, cost) = (self.cell(cell)?, checked_cost(cell, cost.into())?);
        let state = &mut *self.state.write();
        if std::mem::replace(&mut state.costs[row * self.size.width + column], cost) != cost {
            state.prepared = None;
        }
        Ok(())
    }

    /// As [`path`](Self::path), unless the `budget` runs out.
    #[doc(hidden)]
    pub fn path_within(
        &self,
        start: Position,
        goal: Position,
        budget: Budget,
    ) -> Result<Option<Path>, GridError> {
        let (ends, prepared) = ([self.cell(start)?, self.cell(goal)?], self.prepared()?);
        let mut cells = Vec::with_capacity(1 + start.0.abs_diff(goal.0) + start.1.abs_diff(goal.1));
        cells.push(start);
        let mut last = ends[0];
        let mut follow = |step: Step| {
            last = last.offset(step.delta().0, step.delta().1);
            cells.push((last.row, last.column));
            ControlFlow::Continue(())
        };
        let outcome = prepared.method_for(1, budget)?.solve(&prepared.map, ends, budget, Some(&mut follow));
        Ok(length(&prepared.map, outcome)?.map(|length| Path { length, cells }))
    }

    /// As [`lengths`](Self::lengths), unless the `budget` runs out.
    #[doc(hidden)]
    pub fn lengths_within(
        &self,
        queries: &[(Position, Position)],
        budget: Budget,
    ) -> Result<Vec<Option<f64>>, GridError> {
        let ends = queries.iter().map(|&(start, goal)| Ok([self.cell(start)?, self.cell(goal)?]));
        let (ends, prepared) = (ends.collect::<Result<Vec<_>, _>>()?, self.prepared()?);
        let (method, map) = (prepared.method_for(ends.len() as u64, budget)?, &prepared.map);
        let answer = |&ends: &[Cell; 2]| {
            // A lookup in a table is too short to look at the flag by itself.
            if budget.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                return Err(GridError::Stopped);
            }
            length(map, method.solve(map, ends, budget, None))
        };
        ends.par_iter().map(answer).collect()
    }

    /// The first of the [`lengths`](Self::lengths), as far as this thread can look them up in large tables within `time`.
    #[doc(hidden)]
    pub fn lengths_at_hand(
        &self,
        queries: &[(Position, Position)],
        time: Duration,
    ) -> Result<Vec<Option<f64>>, GridError> {
        /// The clock takes a good part of the time of one query.
        const QUERIES_BETWEEN_LOOKS: usize = 32;
        let (began, prepared) = (Instant::now(), self.prepared()?);
        let (ready, map) = (prepared.best(), &prepared.map);
        let has_time = |_: &_| ready.method.has_large_tables() && began.elapsed() < time;
        let answer = |&(start, goal): &(Position, Position)| {
            length(map, ready.solve(map, [self.cell(start)?, self.cell(goal)?], Budget::default(), None))
        };
        queries.chunks(QUERIES_BETWEEN_LOOKS).take_while(has_time).flatten().map(answer).collect()
    }

    /// As [`prepare`](Self::prepare), unless the `budget` runs out.
    #[doc(hidden)]
    pub fn prepare_within(&self, queries: u64, budget: Budget) -> Result<(), GridError> {
        self.prepared()?.prepare(|_| queries, budget)
    }

    fn cell(&self, (row, column): Position) -> Result<Cell, GridError> {
        let cell = Cell::new(row, column);
        if self.size.contains(cell) { Ok(cell) } else { Err(GridError::OffTheGrid((row, column), self.size)) }
    }

    /// A query keeps the state that it began with, whatever another thread changes meanwhile.
    fn prepared(&self) -> Result<Arc<PreparedMap>, GridError> {
        if let Some(prepared) = &self.state.read().prepared {
            return Ok(Arc::clone(prepared));
        }
        let GridState { costs, prepared } = &mut *self.state.write();
        let prepared = match prepared {
            Some(by_another_thread) => by_another_thread,
            None => {
                prepared.insert(Arc::new(PreparedMap::new(ScaledMap::new(self.size, costs, &self.rules)?)))
            }
        };
        Ok(Arc::clone(prepared))
    }
}

impl std::fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pathfinder").field("size", &self.size).finish_non_exhaustive()
    }
}

fn checked_cost(cell: Position, cost: f64) -> Result<f64, GridError> {
    match cost {
        f64::INFINITY => Ok(0.0),
        0.0 | 1e-100..=1e100 => Ok(cost),
        _ => Err(GridError::BadCost(cell, cost)),
    }
}

/// An engine that has been prepared declines no query.
fn length(map: &ScaledMap, outcome: Outcome) -> Result<Option<f64>, GridError> {
    Ok(outcome.map_err(|_| GridError::Stopped)?.cost().map(|cost| map.length(cost)))
}
