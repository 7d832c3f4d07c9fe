//! `check`: holds a Python function to shortest paths, and shrinks a map on which it fails.
//!
//! The function is only ever called on the caller's thread, as a test's fixtures and Ctrl-C expect.

mod maps;
mod trial;

use std::collections::VecDeque;
use std::mem::discriminant;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gridrace::Guarantee;
use gridrace::generators::{OctileEditor, shrink};
use gridrace::puzzles::octile::Query;
use pyo3::prelude::*;

use self::trial::{Failure, Trial};
use crate::arguments::{self, value_error};

const SHRINKING_TIME: Duration = Duration::from_secs(20);

/// Tests `find_path(costs, start, goal)` on `count` maps, and raises AssertionError with a shrunk map if it is wrong.
///
/// `costs` is a 2-D array of whole numbers, in which 0 is blocked. The ends are (row, column), and never blocked. The
/// function must give every cell of a shortest path, with both ends, or None if there is no path.
///
/// The rules are given as to `Grid`. Cells cost 1, or from 1 to 9 if `weighted`. A path may be `within` so many times
/// the shortest. The maps follow from `seed`.
#[pyfunction]
#[pyo3(signature = (
    find_path, connectivity = 8, cut_corners = "never", *, step_cost = "enter", diagonal = None, weighted = false,
    within = 1.0, count = 3000, seed = 1
))]
#[expect(clippy::too_many_arguments, reason = "Python names them")]
pub(crate) fn check(
    find_path: &Bound<'_, PyAny>,
    connectivity: i64,
    cut_corners: &str,
    step_cost: &str,
    diagonal: Option<f64>,
    weighted: bool,
    within: f64,
    count: i64,
    seed: u64,
) -> PyResult<()> {
    let demands = [
        (find_path.is_callable(), "find_path must be a function"),
        (within >= 1.0, "within must be 1 or more"),
        (count >= 1, "count must be 1 or more"),
    ];
    demands
        .into_iter()
        .try_for_each(|(holds, demand)| if holds { Ok(()) } else { Err(value_error(demand)) })?;
    let rules = arguments::rules(connectivity, cut_corners, step_cost, diagonal)?;
    let trial = Trial::new(find_path, rules, Guarantee::of_factor(within))?;
    // A start that is the goal comes last, so that a slip on so trivial a query does not hide a fault in the search.
    let (mut queries, mut trivial) = (maps::queries(weighted, count as usize, seed).fuse(), VecDeque::new());
    let mut next = || {
        for query in &mut queries {
            if !stays_put(&query) {
                return Some(query);
            }
            trivial.push_back(query);
        }
        trivial.pop_front()
    };
    while let Some(query) = next() {
        if let Some(failure) = trial.run(&query)? {
            let diagonal = diagonal.map_or("None".to_owned(), |length| length.to_string());
            let rules = format!(
                "connectivity={connectivity}, cut_corners={cut_corners:?}, step_cost={step_cost:?}, diagonal={diagonal}"
            );
            return Err(shrunk(&trial, query, failure)?.into_error(find_path.py(), &rules));
        }
    }
    Ok(())
}

fn stays_put(query: &Query) -> bool {
    query.start() == query.goal()
}

/// The same kind of failure as `first`, on the simplest map that is found.
fn shrunk(trial: &Trial<'_, '_>, query: Query, first: Failure) -> PyResult<Failure> {
    let (began, kind, mut best) = (Instant::now(), discriminant(&first.mistake), Ok(first));
    let stayed_put = stays_put(&query);
    shrink(&OctileEditor::default(), query, |simpler| {
        if best.is_err() || began.elapsed() > SHRINKING_TIME {
            return ControlFlow::Break(());
        }
        if stays_put(simpler) != stayed_put {
            return ControlFlow::Continue(false);
        }
        let outcome = trial.run(simpler).transpose();
        let outcome =
            outcome.filter(|own| own.as_ref().map_or(true, |failure| discriminant(&failure.mistake) == kind));
        ControlFlow::Continue(outcome.map(|outcome| best = outcome).is_some())
    });
    best
}
