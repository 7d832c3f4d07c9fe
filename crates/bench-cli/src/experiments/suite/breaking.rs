//! Searches for tests that break the wrong and slow solutions which pass the usual ones.

use anyhow::Result;

use super::matrix::Matrix;
use super::selection::ASSORTED;
use crate::experiments::evolve::{OVERTIME, SlowestSearch};
use crate::experiments::oracle::fatal;
use crate::experiments::stress::{InputSchedule, InputSource};
use crate::model::Board;
use crate::records::SlowestEnd;
use crate::records::package::{Description, PackageTest, Role, Solution, TestOrigin};
use crate::system::deadline::Deadline;
use crate::system::output::tell;
use crate::system::process::{Ending, Program};

/// The group of the tests that are found.
const FOUND: &str = "6-found";

/// The boards of a test, the end of its name, and how it was found.
type Found = (Vec<Board>, &'static str, Description);

pub(super) fn break_all(matrix: &mut Matrix<'_>, source: &InputSource<'_>) -> Result<()> {
    for row in 0..matrix.solutions.len() {
        let (solution, limit) = (&matrix.solutions[row], matrix.limit.time);
        let Ok(program) = &solution.program else { continue };
        let found = if solution.fails_every_test(limit) {
            None
        } else if solution.is_slow(limit) {
            slower_input(matrix, solution, program)?
        } else if solution.role == Role::Wrong && solution.is_finding(limit) {
            breaking_input(matrix, solution, program, source)?
        } else {
            None
        };
        if let Some(found) = found {
            add(matrix, found)?;
        }
    }
    Ok(())
}

/// It is not shrunk, as a larger input is likelier to break other programs too.
fn breaking_input(
    matrix: &Matrix<'_>,
    solution: &Solution,
    program: &Program,
    source: &InputSource<'_>,
) -> Result<Option<Found>> {
    tell(format!("Searching for an input that breaks {}...", solution.name));
    let _deadline = Deadline::after(matrix.suite.search_time);
    let report =
        matrix.stress(program, matrix.limit.time).run(InputSchedule::generated(source.clone(), None))?;
    let Some(run) = report.failure.or(report.time_limit) else { return Ok(None) };
    if run.other_culprit().is_some() {
        return Err(fatal(&run).context(format!(
            "on an input of `{}`",
            described(matrix, String::new(), &["stress"], solution).arguments.join(" ")
        )));
    }
    let purpose = |fault| format!("Found by search: a known wrong solution gets \"{fault}\" here");
    Ok(run
        .fault()
        .map(|fault| (run.test.boards(), "found", described(matrix, purpose(fault), &["stress"], solution))))
}

fn slower_input(matrix: &Matrix<'_>, solution: &Solution, program: &Program) -> Result<Option<Found>> {
    let suite = matrix.suite;
    let slowest = solution.slowest().map(|(_, time)| time).filter(|&time| time < matrix.safely_slow());
    let Some(slowest) = slowest.filter(|_| suite.puzzle.extras.editor.is_some()) else { return Ok(None) };
    tell(format!("Searching for an input that makes {} slower...", solution.name));
    let (puzzle, limits) = (suite.puzzle, matrix.stress(program, matrix.comfortably_slow()).limits);
    // A run that began in time may show the margin.
    let (time, overtime, seed) = (suite.search_time, OVERTIME + limits.time, suite.seed);
    let found =
        SlowestSearch { puzzle, program, limits, files: &[], size: None, time, overtime, steps: None, seed }
            .run()?;
    // A test that the solution passes anyway would only lengthen the package.
    let found = found.filter(|found| match &found.end {
        SlowestEnd::Finished(time) | SlowestEnd::StillRunning(time) => *time > slowest.max(matrix.limit.time),
        SlowestEnd::Failed(run) => run.ending != Ending::Exit(0),
    });
    let purpose = "Found by search: a known slow solution takes longest here".to_owned();
    Ok(found.map(|found| {
        (found.boards, "slowest", described(matrix, purpose, &["evolve", "--maximize", "time"], solution))
    }))
}

fn described(matrix: &Matrix<'_>, purpose: String, verb: &[&str], solution: &Solution) -> Description {
    let suite = matrix.suite;
    let flags = suite.puzzle.arguments(["--seed", &suite.seed.to_string(), "--program", &solution.name]);
    Description {
        group: FOUND,
        purpose,
        arguments: verb.iter().map(|&word| word.to_owned()).chain(flags).collect(),
    }
}

/// In a new package it replaces a test that no solution needs. In one that has been saved, every name stays.
fn add(matrix: &mut Matrix<'_>, (boards, name, description): Found) -> Result<()> {
    let test = matrix.set.answered(&boards, None)?;
    let limit = matrix.limit.time;
    let is_spare = |(place, own): &(usize, &PackageTest)| {
        let is_needed =
            |solution: &Solution| solution.failures(limit).any(|(broken_by, _)| broken_by == *place);
        let is_assorted = matches!(own.origin, TestOrigin::Generated(Description { group: ASSORTED, .. }));
        !matrix.suite.folder.is_continued && is_assorted && !matrix.solutions.iter().any(is_needed)
    };
    let spare = matrix
        .set
        .tests
        .iter()
        .enumerate()
        .rfind(is_spare)
        .and_then(|(place, own)| Some((place, own.number()?)));
    if let Some((place, _)) = spare {
        matrix.set.tests.remove(place);
        matrix.solutions.iter_mut().for_each(|solution| drop(solution.runs.remove(place)));
    }
    matrix.set.add(spare.map(|(_, number)| number), name, description, (test, false));
    matrix.fill()
}
