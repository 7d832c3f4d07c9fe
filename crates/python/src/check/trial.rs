//! Calls the user's function on one map, and judges what it gives.

use gridrace::engines::{GridRules, Pathfinder};
use gridrace::puzzles::octile::{Octile, Query, Step};
use gridrace::{Answer, Cell, Cost, Guarantee, Puzzle};
use itertools::Itertools;
use pyo3::exceptions::{PyAssertionError, PyException};
use pyo3::prelude::*;

use crate::arguments::{Position, to_array, value_error};

/// A path is read no further than this many cells for each of the map's, as a generator may never end.
const MOST_VISITS: usize = 100;
/// A message shows this many cells of a path.
const CELLS_SHOWN: usize = 60;

/// As the function gave it, so it may be off the map.
type GivenCell = (i64, i64);

pub(super) struct Trial<'a, 'py> {
    find_path: &'a Bound<'py, PyAny>,
    rules: GridRules,
    literal_rules: Octile,
    guarantee: Guarantee,
}

/// Each text is a sentence about the function, without its subject.
pub(super) enum Mistake {
    Raised(PyErr),
    Unreadable(PyErr),
    MissedThePath,
    WrongEnd(&'static str),
    IllegalStep(String),
    TooLong(String),
}

pub(super) struct Failure {
    pub(super) mistake: Mistake,
    /// The map and the ends, as Python.
    case: String,
    given: Vec<GivenCell>,
    shortest: Option<Vec<GivenCell>>,
}

impl<'a, 'py> Trial<'a, 'py> {
    pub(super) fn new(
        find_path: &'a Bound<'py, PyAny>,
        rules: GridRules,
        guarantee: Guarantee,
    ) -> PyResult<Self> {
        Ok(Self { find_path, rules, literal_rules: rules.try_into().map_err(value_error)?, guarantee })
    }

    /// It fails on Ctrl-C, and on any other exception that is not meant to be caught.
    pub(super) fn run(&self, query: &Query) -> PyResult<Option<Failure>> {
        let (py, size) = (self.find_path.py(), query.map().size());
        py.check_signals()?;
        let costs = size
            .cells()
            .map(|cell| query.map().ground(cell).cost().map_or(0.0, |own| own.get()))
            .collect_vec();
        let [start, goal] = [query.start(), query.goal()].map(|end| (end.row, end.column));
        let shortest = Pathfinder::new(size.height, size.width, &costs, self.rules)
            .and_then(|own| own.path(start, goal));
        let shortest =
            shortest.map_err(value_error)?.map(|path| path.cells.into_iter().map(as_given).collect_vec());

        let array = to_array(py, &[size.height, size.width], &costs)?.call_method1("astype", ("int64",))?;
        let called = self.find_path.call1((array, start, goal)).map_err(Mistake::Raised);
        let (given, mistake) =
            match called.and_then(|path| cells_of(&path, size.area()).map_err(Mistake::Unreadable)) {
                Ok(given) => (given.clone(), self.judge(query, &given, shortest.as_deref()).err()),
                Err(Mistake::Raised(error) | Mistake::Unreadable(error))
                    if !error.is_instance_of::<PyException>(py) =>
                {
                    return Err(error);
                }
                Err(mistake) => (Vec::new(), Some(mistake)),
            };
        Ok(mistake.map(|mistake| {
            let rows =
                costs.chunks(size.width).map(|row| format!("    [{}],\n", row.iter().join(", "))).join("");
            let case = format!("costs = np.array([\n{rows}])\nstart, goal = {start:?}, {goal:?}");
            Failure { mistake, case, given, shortest }
        }))
    }

    /// No cells means that there is no path.
    fn judge(
        &self,
        query: &Query,
        given: &[GivenCell],
        shortest: Option<&[GivenCell]>,
    ) -> Result<(), Mistake> {
        if given.is_empty() {
            return shortest.map_or(Ok(()), |_| Err(Mistake::MissedThePath));
        }
        let own = Answer::Solved(self.replay(query, given)?);
        let best =
            Answer::Solved(self.replay(query, shortest.expect("a legal path has shown that there is one"))?);
        if self.guarantee.admits(own, best) {
            return Ok(());
        }
        let [own, best] = [own, best].map(|answer| self.literal_rules.format_answer(answer));
        let [own, best] = [&own, &best].map(|text| text.trim_end_matches('0').trim_end_matches('.'));
        let factor = self.guarantee.factor();
        let allowed =
            if factor > 1.0 { format!(", and `within` allows {factor} times that") } else { String::new() };
        Err(Mistake::TooLong(format!("gave a path of length {own}, but the shortest has {best}{allowed}")))
    }

    /// The cost of a path that is not empty, under the literal rules.
    fn replay(&self, query: &Query, cells: &[GivenCell]) -> Result<Cost, Mistake> {
        let is_at = |given: Option<&GivenCell>, cell: Cell| given == Some(&as_given((cell.row, cell.column)));
        if !is_at(cells.first(), query.start()) {
            return Err(Mistake::WrongEnd("begin at the start"));
        }
        let (mut at, mut cost) = (query.start(), 0);
        for (from, to) in cells.iter().tuple_windows() {
            let is_taken =
                |step: &Step| (from.0 + step.delta().0 as i64, from.1 + step.delta().1 as i64) == *to;
            let step = Step::ALL.into_iter().find(is_taken).ok_or("the cells are not neighbours");
            let illegal =
                |why| Mistake::IllegalStep(format!("steps from {from:?} to {to:?}, which is illegal: {why}"));
            cost += step.and_then(|step| self.literal_rules.apply(query, &mut at, step)).map_err(illegal)?;
        }
        if is_at(cells.last(), query.goal()) { Ok(cost) } else { Err(Mistake::WrongEnd("end at the goal")) }
    }
}

fn as_given((row, column): Position) -> GivenCell {
    (row as i64, column as i64)
}

/// `path` is None, or anything that yields pairs of whole numbers.
fn cells_of(path: &Bound<'_, PyAny>, area: usize) -> PyResult<Vec<GivenCell>> {
    if path.is_none() {
        return Ok(Vec::new());
    }
    let pair = |cell: PyResult<Bound<'_, PyAny>>| {
        let numbers: Vec<i64> = cell?.try_iter()?.take(3).map(|number| number?.extract()).try_collect()?;
        numbers.into_iter().collect_tuple().ok_or_else(|| value_error("a cell has two numbers"))
    };
    path.try_iter()?.take(MOST_VISITS * area).map(pair).collect()
}

impl Failure {
    /// `rules` are the arguments that gave them.
    pub(super) fn into_error(self, py: Python<'_>, rules: &str) -> PyErr {
        let (what, cause) = match self.mistake {
            Mistake::Raised(error) => (format!("raised {error}"), Some(error)),
            Mistake::Unreadable(error) => {
                (format!("gave neither None nor a list of (row, column): {error}"), Some(error))
            }
            Mistake::MissedThePath => ("found no path, but there is one".to_owned(), None),
            Mistake::WrongEnd(end) => (format!("gave a path that does not {end}"), None),
            Mistake::IllegalStep(text) | Mistake::TooLong(text) => (text, None),
        };
        let shown = |cells: &[GivenCell]| match cells.split_at_checked(CELLS_SHOWN) {
            Some((first, [_, ..])) => format!("{first:?} and so on"),
            _ => format!("{cells:?}"),
        };
        let given = if self.given.is_empty() {
            String::new()
        } else {
            format!("# Its path: {}\n", shown(&self.given))
        };
        let shortest = self
            .shortest
            .map_or("There is no path.".to_owned(), |own| format!("A shortest path: {}", shown(&own)));
        let error = PyAssertionError::new_err(format!(
            "find_path {what}.\n\n{}\n{given}# {shortest}\n# The rules: {rules}",
            self.case
        ));
        error.set_cause(py, cause);
        error
    }
}
