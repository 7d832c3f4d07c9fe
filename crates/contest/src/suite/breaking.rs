//! Searches for tests that break the wrong and slow solutions which pass the usual ones.

use anyhow::{Result, ensure};
use gridrace_harness::{FaultKind, OVERTIME, SearchPlan};
use gridrace_system::{Program, tell};
use itertools::Itertools;

use crate::{
    ASSORTED, Choice, Description, InputSchedule, InputSource, Matrix, PackageTest, Role, SlowestEnd,
    SlowestSearch, Solution, StressRun, TestOrigin, TestSuite,
};

/// The group of the tests that are found.
const FOUND: &str = "6-found";

pub(super) fn break_all(matrix: &mut Matrix<'_>) -> Result<()> {
    for row in 0..matrix.solutions.len() {
        let (solution, limit) = (&matrix.solutions[row], matrix.limit.time);
        let Ok(program) = &solution.program else { continue };
        let is_unbroken = solution.role == Role::Wrong && solution.is_finding(limit);
        let found = match solution.is_slow(limit) {
            _ if solution.fails_every_test(limit) => None,
            true => slower_input(matrix, solution, program)?,
            false if is_unbroken => breaking_input(matrix, solution, program)?,
            false => None,
        };
        found.map_or(Ok(()), |found| add(matrix, found))?;
    }
    Ok(())
}

/// It is not shrunk, as a larger input is likelier to break other programs too.
fn breaking_input(matrix: &Matrix<'_>, solution: &Solution, program: &Program) -> Result<Option<Choice>> {
    tell(format!("Searching for an input that breaks {}...", solution.name));
    let cx = &matrix.cx.within(matrix.suite.search_time);
    let stress = StressRun { cx, ..matrix.stress(program, matrix.limit.time) };
    let source = InputSource { cx, ..matrix.set.source.clone() };
    let report = stress.run(Some(InputSchedule::new(source, None, 0.0)), Vec::new())?;
    let Some(run) = report.failure.or(report.time_limit) else { return Ok(None) };
    let purpose =
        format!("Found by search: a known wrong solution gets \"{}\" here", run.fault().iter().join(""));
    let description = described(matrix, purpose, &["stress"], solution);
    let origin = format!("on an input of `{}`", description.arguments.join(" "));
    ensure!(run.other_culprit().is_none(), run.fatal().context(origin));
    Ok(Some(Choice { name: "found", description, boards: run.test.boards() }))
}

fn slower_input(matrix: &Matrix<'_>, solution: &Solution, program: &Program) -> Result<Option<Choice>> {
    let suite = matrix.suite;
    let slowest = solution.slowest().map(|(_, time)| time).filter(|&time| time < matrix.limit.safely_slow());
    let Some(slowest) = slowest.filter(|_| suite.task.format.editor.is_some()) else { return Ok(None) };
    tell(format!("Searching for an input that makes {} slower...", solution.name));
    let (limits, TestSuite { task, search_time: time, seed, .. }) =
        (matrix.stress(program, matrix.comfortably_slow()).limits, *suite);
    let plan = SearchPlan { task, files: &[], size: None, time, steps: None, seed };
    // A run that began in time may show the margin.
    let found = SlowestSearch { plan, program, limits, overtime: OVERTIME + limits.time }.run(matrix.cx)?;
    // A test that the solution passes anyway would only lengthen the package.
    let found = found.filter(|found| match &found.end {
        SlowestEnd::Finished(time) | SlowestEnd::StillRunning(time) => *time > slowest.max(matrix.limit.time),
        SlowestEnd::TimeLimit(_) => true,
        SlowestEnd::Failed(fault) => fault.kind != FaultKind::WrongAnswer,
    });
    let purpose = "Found by search: a known slow solution takes longest here".to_owned();
    let description = described(matrix, purpose, &["evolve", "--maximize", "time"], solution);
    Ok(found.map(|found| Choice { name: "slowest", description, boards: found.boards }))
}

fn described(matrix: &Matrix<'_>, purpose: String, verb: &[&str], solution: &Solution) -> Description {
    let suite = matrix.suite;
    let flags = suite.task.format.arguments(["--seed", &suite.seed.to_string(), "--program", &solution.name]);
    let arguments = verb.iter().map(|&word| word.to_owned()).chain(flags).collect();
    Description { group: FOUND, purpose, arguments }
}

/// In a new package it replaces a test that no solution needs. In one that has been saved, every name stays.
fn add(matrix: &mut Matrix<'_>, Choice { name, description, boards }: Choice) -> Result<()> {
    let test = matrix.set.answered(&boards)?;
    let limit = matrix.limit.time;
    let is_spare = |(index, own): &(usize, &PackageTest)| {
        let is_needed =
            |solution: &Solution| solution.failures(limit).any(|(broken_by, _)| broken_by == *index);
        let is_assorted = matches!(own.origin, TestOrigin::Generated(Description { group: ASSORTED, .. }));
        !matrix.suite.folder.is_continued && is_assorted && !matrix.solutions.iter().any(is_needed)
    };
    let spare = matrix.set.tests.iter().enumerate().rfind(is_spare);
    let spare = spare.and_then(|(index, own)| Some((index, own.number()?)));
    if let Some((index, _)) = spare {
        matrix.set.tests.remove(index);
        matrix.solutions.iter_mut().for_each(|solution| drop(solution.runs.remove(index)));
    }
    matrix.set.add(spare.map(|(_, number)| number), name, description, test);
    matrix.fill()
}
