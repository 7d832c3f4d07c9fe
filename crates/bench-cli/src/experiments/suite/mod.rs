//! A judge's test package: which tests go in it, and its files in Kattis's legacy format.

mod breaking;
mod selection;
mod writing;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_core::VectorLevel;
use itertools::Itertools;

use breaking::{break_all, run_on};
pub(crate) use selection::MOST_TESTS;
use selection::select_tests;
use writing::Destination;

use super::oracle::Oracle;
use super::stress::{InputSource, StressRun};
use crate::model::{AnyPuzzle, SearchLimits};
use crate::records::{JudgedRun, Submission};
use crate::system::interrupt;
use crate::system::process::{ProcessLimits, Program};

pub(crate) struct TestSuite<'a> {
    pub(crate) puzzle: &'a Arc<AnyPuzzle>,
    pub(crate) accepted: &'a [Program],
    pub(crate) wrong: &'a [Program],
    pub(crate) limits: ProcessLimits,
    /// For each wrong program that passes the usual tests.
    pub(crate) search_time: Duration,
    pub(crate) seed: u64,
    pub(crate) vector_level: VectorLevel,
}

impl TestSuite<'_> {
    /// Writes the package to `folder`, and says how each program did on it. `None` means that the user
    /// interrupted, and nothing was written.
    pub(crate) fn write(&self, folder: &Path, force: bool) -> Result<Option<Vec<Submission>>> {
        let Self { puzzle, limits, seed, .. } = *self;
        let package = puzzle.require(&puzzle.extras.kattis, "Kattis package", "`suite`")?;
        ensure!(puzzle.variant.is_empty(), "the package's statement and solution are for the default rules");
        let contest = puzzle.contest("`suite`")?.limits;
        let oracle = &Oracle::new(puzzle, SearchLimits::unbounded(self.vector_level));
        let source = InputSource::new(oracle, contest, seed, contest.largest())?;
        interrupt::catch();
        let destination = Destination::open(folder, force)?;
        let mut tests = match select_tests(&source, package) {
            _ if interrupt::is_requested() => return Ok(None),
            tests => tests?,
        };
        let stress =
            |program| StressRun { oracle, program, limits, deadline: None, stops_at_time_limit: true };
        let mut runs =
            break_all(&self.wrong.iter().map(stress).collect_vec(), &mut tests, &source, self.search_time)?;
        for program in self.accepted {
            let result = run_on(stress(program), &tests)?;
            runs.push(result.failure.or(result.time_limit).or(result.slowest));
        }
        if interrupt::is_requested() {
            return Ok(None);
        }
        destination.write(puzzle, package, &tests, limits)?;
        let submission = |(place, (program, run)): (usize, (&Program, Option<JudgedRun>))| Submission {
            command: program.to_string(),
            must_pass: place >= self.wrong.len(),
            decisive: run.map(|run| (Destination::stem(run.place, &tests[run.place]), run)),
        };
        Ok(Some(self.wrong.iter().chain(self.accepted).zip(runs).enumerate().map(submission).collect()))
    }
}
