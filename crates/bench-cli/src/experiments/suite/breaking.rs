//! Makes sure that the tests break the programs that are known to be wrong.

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::selection::{MOST_TESTS, SecretTest};
use crate::experiments::stress::{InputBoards, InputSchedule, InputSource, StressRun};
use crate::records::{JudgedRun, StressReport, Test};

/// Runs a program on `tests` until one breaks it. A run's place is its test's.
pub(super) fn run_on<'t>(
    stress: StressRun<'_>,
    tests: impl IntoIterator<Item = &'t Test>,
) -> Result<StressReport> {
    let input = |test: &Test| InputBoards::from_source("the package", test.boards());
    stress.run(InputSchedule::given(tests.into_iter().map(input).collect()))
}

/// For each of `programs`, the run on one of `tests` that breaks it. A program that passes them all is
/// stress-tested for up to `search_time`, and what breaks it replaces a test that no other program needs.
pub(super) fn break_all(
    programs: &[StressRun<'_>],
    tests: &mut [SecretTest],
    source: &InputSource<'_>,
    search_time: Duration,
) -> Result<Vec<Option<JudgedRun>>> {
    let failure = |result: StressReport| result.failure.or(result.time_limit);
    let mut failures: Vec<_> = programs
        .iter()
        .map(|&program| run_on(program, tests.iter().map(|secret| &secret.test)).map(failure))
        .try_collect()?;
    for (turn, &program) in programs.iter().enumerate() {
        let is_unneeded = |place: &usize| failures.iter().flatten().all(|run| run.place != *place);
        let Some(place) = (0..MOST_TESTS).rev().find(is_unneeded).filter(|_| failures[turn].is_none()) else {
            continue;
        };
        let search = StressRun { deadline: Some(Instant::now() + search_time), ..program };
        let found = failure(search.run(InputSchedule::generated(source.clone(), None, search_time))?);
        let Some(run @ JudgedRun { fault: Some(fault), .. }) = found else { continue };
        // It is not shrunk, as a larger input is likelier to break other programs too.
        let purpose = format!("Found by search: a known wrong solution gets \"{fault}\" here");
        tests[place] = SecretTest { name: "found", purpose, test: run.test.clone() };
        failures[turn] = Some(JudgedRun { place, ..run });
        for (&other, found) in programs.iter().zip(&mut failures).filter(|(_, found)| found.is_none()) {
            *found = failure(run_on(other, [&tests[place].test])?).map(|run| JudgedRun { place, ..run });
        }
    }
    Ok(failures)
}
