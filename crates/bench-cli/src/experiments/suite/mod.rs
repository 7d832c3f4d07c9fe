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
use selection::{SecretTest, select_tests};
use writing::Destination;

use super::oracle::Oracle;
use super::stress::{InputSource, StressRun};
use crate::model::{AnyPuzzle, KattisPackage, SearchLimits};
use crate::records::{JudgedRun, Submission, Test};
use crate::system::interrupt;
use crate::system::process::{ProcessLimits, Program};

pub(crate) struct TestSuite<'a> {
    pub(crate) puzzle: &'a Arc<AnyPuzzle>,
    /// Every puzzle's package, to tell the files that an earlier run wrote from the user's edits.
    pub(crate) known_packages: &'a [KattisPackage],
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
        let samples = oracle.samples()?;
        let wrong = self.wrong.iter().map(stress).collect_vec();
        let mut submissions = Vec::new();
        for (wrong, run) in wrong.iter().zip(break_all(&wrong, &mut tests, &source, self.search_time)?) {
            let all = samples.iter().chain(tests.iter().map(|secret| &secret.test)).collect_vec();
            let decisive = match run {
                Some(run) => Some((Destination::stem(run.place, &tests[run.place]), run)),
                // A sample breaks it as surely as a secret test.
                None => decisive_run(*wrong, &samples, &[])?.filter(|(_, run)| run.fault.is_some()),
            };
            submissions.push(Submission {
                command: wrong.program.to_string(),
                must_pass: false,
                is_not_running: decisive.is_some() && wrong.fails_all(&all)?,
                decisive,
            });
        }
        for program in self.accepted {
            let decisive = decisive_run(stress(program), &samples, &tests)?;
            submissions.push(Submission {
                command: program.to_string(),
                must_pass: true,
                is_not_running: false,
                decisive,
            });
        }
        if interrupt::is_requested() {
            return Ok(None);
        }
        destination.write(puzzle, package, &tests, limits, self.known_packages)?;
        Ok(Some(submissions))
    }
}

/// The name and run of the first sample or test that the program fails, or else of its slowest.
fn decisive_run(
    stress: StressRun<'_>,
    samples: &[Test],
    tests: &[SecretTest],
) -> Result<Option<(String, JudgedRun)>> {
    let report = run_on(stress, samples.iter().chain(tests.iter().map(|secret| &secret.test)))?;
    let name = |place: usize| match place.checked_sub(samples.len()) {
        None => format!("data/sample/{}", place + 1),
        Some(place) => Destination::stem(place, &tests[place]),
    };
    Ok(report.failure.or(report.time_limit).or(report.slowest).map(|run| (name(run.place), run)))
}
