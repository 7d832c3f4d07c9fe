//! Makes sure that the tests break the programs that are known to be wrong.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::selection::{MOST_TESTS, SecretTest};
use crate::experiments::stress::{InputSchedule, InputSource, JudgedRun, StressResult, StressRun};
use crate::system::process::RunVerdict;

/// Runs a program on `tests` until one breaks it. A trial's place is its test's.
fn run_on(hunt: StressRun<'_>, tests: &[SecretTest]) -> Result<StressResult> {
    hunt.run(InputSchedule::given(tests.iter().map(|secret| secret.test.draw.clone()).collect()))
}

/// The run that breaks the program, or else its slowest. Neither, if the user interrupted.
pub(crate) fn first_failure(hunt: StressRun<'_>, tests: &[SecretTest]) -> Result<Option<JudgedRun>> {
    run_on(hunt, tests).map(|haul| haul.failure.or(haul.time_limit).or(haul.slowest))
}

/// For each of `hunts`, the place of a test that breaks its program, and how. A program that passes all of
/// `tests` is searched for up to `length`, and what breaks it takes the place of a test that nothing needs.
pub(crate) fn break_all(
    hunts: &[StressRun<'_>],
    tests: &mut [SecretTest],
    draws: &InputSource<'_>,
    length: Duration,
) -> Result<Vec<Option<(usize, RunVerdict)>>> {
    let breaker = |hunt, tests: &[SecretTest]| {
        let haul = run_on(hunt, tests)?;
        anyhow::Ok(haul.failure.or(haul.time_limit).map(|trial| (trial.place, trial.verdict)))
    };
    let mut breakers: Vec<_> = hunts.iter().map(|&hunt| breaker(hunt, tests)).collect::<Result<_>>()?;
    for (turn, &hunt) in hunts.iter().enumerate() {
        let is_spare = |place: &usize| breakers.iter().flatten().all(|breaker| breaker.0 != *place);
        let Some(place) = (0..MOST_TESTS).rev().find(is_spare).filter(|_| breakers[turn].is_none()) else {
            continue;
        };
        let Some(trial) = search(hunt, draws, length)? else { continue };
        let purpose = format!("Found by search: a known wrong solution gets \"{}\" here", trial.verdict);
        tests[place] = SecretTest { name: "found".to_owned(), purpose, test: trial.test };
        breakers[turn] = Some((place, trial.verdict));
        for (other, found) in hunts.iter().zip(&mut breakers).filter(|pair| pair.1.is_none()) {
            *found = breaker(*other, &tests[place..=place])?.map(|(_, verdict)| (place, verdict));
        }
    }
    Ok(breakers)
}

/// The failure is kept as it was met: a larger input is the likelier to break other programs too.
fn search(hunt: StressRun<'_>, draws: &InputSource<'_>, length: Duration) -> Result<Option<JudgedRun>> {
    let hunt = StressRun { deadline: Some(Instant::now() + length), ..hunt };
    let haul = hunt.run(InputSchedule::generated(draws.clone(), None, length))?;
    Ok(haul.failure.or(haul.time_limit))
}
