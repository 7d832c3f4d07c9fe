//! `Grid` and `Path`.

use std::iter::zip;
use std::time::Duration;

use gridrace::engines::{self, Pathfinder};
use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

use crate::arguments::{self, Position, position, positions, to_array, value_error};
use crate::interrupt::interruptibly;

/// On a larger grid one path may take seconds, so it is worth the time to hand the search to another thread.
const MOST_CELLS_SEARCHED_IN_PLACE: usize = 1 << 20;

/// It takes about half this long to wake the other threads, so a short batch is done without them.
const TIME_IN_PLACE: Duration = Duration::from_micros(300);

/// Shortest paths on a 2-D array of costs. Any number of threads may share it.
///
/// A cost of 0 or infinity blocks its cell, and so does a mask. Any other is what it costs to enter the cell, for each
/// unit of the step's length. The array is copied.
///
/// connectivity: 8 neighbours, or 4.
/// cut_corners: whether a diagonal step may pass blocked cells: "never", "one" of the two beside it, or "always".
/// step_cost: a step pays for the cell that it will "enter", for the "mean" of its two cells, or for its "area".
/// diagonal: the length of a diagonal step, from 1 to 2. By default it is the square root of 2.
#[pyclass(frozen, module = "gridrace")]
pub(crate) struct Grid(Pathfinder);

#[pymethods]
impl Grid {
    #[new]
    #[pyo3(signature = (costs, connectivity = 8, cut_corners = "never", *, step_cost = "enter", diagonal = None))]
    fn new(
        costs: &Bound<'_, PyAny>,
        connectivity: i64,
        cut_corners: &str,
        step_cost: &str,
        diagonal: Option<f64>,
    ) -> PyResult<Self> {
        let rules = arguments::rules(connectivity, cut_corners, step_cost, diagonal)?;
        let (height, width, values) = arguments::costs(costs)?;
        costs.py().detach(|| Pathfinder::new(height, width, &values, rules)).map(Self).map_err(value_error)
    }

    /// The numbers of rows and of columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.0.size()
    }

    /// A shortest path between two cells, each (row, column). None if there is no path, or an end is blocked.
    fn path(&self, start: &Bound<'_, PyAny>, goal: &Bound<'_, PyAny>) -> PyResult<Option<Path>> {
        let (py, start, goal, (height, width)) =
            (start.py(), position(start)?, position(goal)?, self.0.size());
        let path = if height * width <= MOST_CELLS_SEARCHED_IN_PLACE {
            py.detach(|| self.0.path(start, goal))
        } else {
            interruptibly(py, |budget| self.0.path_within(start, goal, budget))?
        };
        Ok(path.map_err(value_error)?.map(|path| Path { path, cells: PyOnceLock::new() }))
    }

    /// The length of a shortest path from each start to its goal, or infinity where there is none.
    ///
    /// `starts` and `goals` have the shape (queries, 2). It uses all cores, and first prepares what so many queries repay.
    fn lengths<'py>(
        &self,
        starts: &Bound<'py, PyAny>,
        goals: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, starts, goals) = (starts.py(), positions("starts", starts)?, positions("goals", goals)?);
        if starts.len() != goals.len() {
            return Err(value_error(format!("there are {} starts and {} goals", starts.len(), goals.len())));
        }
        let queries = zip(starts, goals).collect_vec();
        let mut lengths =
            py.detach(|| self.0.lengths_at_hand(&queries, TIME_IN_PLACE)).map_err(value_error)?;
        if let rest @ [_, ..] = &queries[lengths.len()..] {
            lengths.extend(
                interruptibly(py, |budget| self.0.lengths_within(rest, budget))?.map_err(value_error)?,
            );
        }
        let lengths = lengths.into_iter().map(|own| own.unwrap_or(f64::INFINITY)).collect_vec();
        to_array(py, &[lengths.len()], &lengths)
    }

    /// Builds tables that make later queries quicker.
    ///
    /// With a number of `queries`, it builds what so many repay. Without, it builds the quickest, which on a grid of
    /// 512x512 may take 20 seconds and 400 MB.
    #[pyo3(signature = (queries = None))]
    fn prepare(&self, py: Python<'_>, queries: Option<i64>) -> PyResult<()> {
        let queries = queries
            .map_or(Ok(u64::MAX), u64::try_from)
            .map_err(|_| value_error("queries must be 0 or more"))?;
        interruptibly(py, |budget| self.0.prepare_within(queries, budget))?.map_err(value_error)
    }

    /// Changes the cost of one cell. That drops all that was prepared.
    fn set_cost(&self, cell: &Bound<'_, PyAny>, cost: f64) -> PyResult<()> {
        self.0.set_cost(position(cell)?, cost).map_err(value_error)
    }

    fn __repr__(&self) -> String {
        let (height, width) = self.0.size();
        format!("<gridrace.Grid of {height}x{width}>")
    }
}

/// A shortest path.
#[pyclass(frozen, module = "gridrace")]
pub(crate) struct Path {
    path: engines::Path,
    /// The list can take longer to make than the search, so it waits until it is asked for.
    cells: PyOnceLock<Py<PyList>>,
}

#[pymethods]
impl Path {
    /// The sum of what its steps cost.
    #[getter]
    fn length(&self) -> f64 {
        self.path.length
    }

    /// A list of (row, column), from the start to the goal, with both.
    #[getter]
    fn cells(&self, py: Python<'_>) -> PyResult<&Py<PyList>> {
        self.cells.get_or_try_init(py, || Ok(PyList::new(py, &self.path.cells)?.unbind()))
    }

    fn __repr__(&self) -> String {
        let engines::Path { length, cells } = &self.path;
        let [start, goal]: [Position; 2] = [cells[0], cells[cells.len() - 1]];
        format!("<gridrace.Path from {start:?} to {goal:?}, of length {length}>")
    }
}
