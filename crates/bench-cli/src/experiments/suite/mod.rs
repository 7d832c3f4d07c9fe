//! A judge's test package: which tests go in it, how each solution does on them, and its time limit.

mod answer_kinds;
mod audit;
mod breaking;
mod matrix;
mod request;
mod selection;
mod solutions;
mod statement;
mod test_set;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

use answer_kinds::AnswerKind;
use matrix::Matrix;
pub(crate) use request::TestSuite;
use solutions::{built_in_solution, gather_solutions};
use statement::read_statement;
use test_set::TestSet;

use super::oracle::Oracle;
use super::stress::InputSource;
use crate::model::{SearchLimits, ValidSizes};
use crate::records::Gap;
use crate::records::package::{Helpers, Package, PackageTest, Solution, Statement, StatementBody};
use crate::system::interrupt;
use crate::system::output::tell;
use crate::system::process::Program;

impl TestSuite<'_> {
    /// `None` means that the user interrupted.
    pub(crate) fn run(&self) -> Result<Option<Package>> {
        let package = self.package();
        if interrupt::is_requested() { Ok(None) } else { package.map(Some) }
    }

    fn package(&self) -> Result<Package> {
        let Self { puzzle, folder, seed, .. } = *self;
        let contest = puzzle.contest("`suite`")?.limits;
        let (statement, mut faults) = self.statement()?;
        interrupt::catch();
        tell("Compiling the solutions...");
        puzzle.problem().map_or(Ok(()), |problem| problem.build())?;
        let scratch = TempDir::with_prefix("gridrace-").context("cannot make a temporary folder")?;
        let reference = match puzzle.problem() {
            Some(problem) => problem.reference.clone(),
            None => built_in_solution(puzzle, scratch.path())?,
        };
        let solutions = gather_solutions(self, &reference, scratch.path())?;
        let helpers = self.helpers(&reference)?;
        let format = puzzle.problem().map(|problem| &problem.format);
        let plan =
            format!("{:016x}", xxh3_64(format!("{seed} {format:?} {:?}", helpers.validator).as_bytes()));

        tell("Making the tests, and their answers...");
        let oracle = &Oracle::new(puzzle, SearchLimits::unbounded(self.vector_level));
        let source = &InputSource::up_to(oracle, contest, seed, contest.largest())?;
        let mut set = TestSet::gather(self, source, self.has_outdated_tests(&plan, &helpers))?;
        faults.append(&mut set.faults);
        let mut matrix = Matrix::new(self, oracle, set, solutions);
        matrix.fill()?;
        breaking::break_all(&mut matrix, source)?;
        let (tests, solutions, time_limit) = matrix.finish();
        let mut gaps: Vec<_> =
            AnswerKind::all_of(puzzle).filter_map(|kind| kind.gap(&tests, puzzle)).collect();
        gaps.extend(size_gap(&tests, source));
        gaps.extend(solutions.iter().filter_map(|solution| interpreter_gap(solution, time_limit.time)));
        let (puzzle, format, memory) = (Arc::clone(puzzle), folder.format, self.limits.memory);
        let mut package = Package {
            puzzle,
            format,
            statement,
            helpers,
            tests,
            solutions,
            time_limit,
            margins: folder.margins(),
            memory,
            seed,
            plan,
            faults,
            gaps,
        };
        package.faults.extend(audit::faults_of_helpers(&package, scratch.path())?);
        package.gaps.extend(audit::other_comparisons(&package, folder));
        audit::run_users_validators(&mut package, folder, scratch.path())?;
        Ok(package)
    }

    fn has_outdated_tests(&self, plan: &str, helpers: &Helpers) -> bool {
        self.folder.manifest.as_ref().is_some_and(|manifest| {
            // The first manifest's plan covers the validator's files as they were laid out then.
            let is_comparable = !manifest.is_first_version() || helpers.validator.is_none();
            manifest.seed != self.seed || is_comparable && manifest.plan != plan
        })
    }

    /// With a sentence for each of its faults.
    fn statement(&self) -> Result<(Statement, Vec<String>)> {
        let puzzle = self.puzzle;
        if let Some(problem) = puzzle.problem() {
            return read_statement(problem, self.folder);
        }
        let texts = puzzle.require(&puzzle.extras.kattis, "Kattis package", "`suite`")?;
        ensure!(
            puzzle.variant.is_empty(),
            "the package's statement and solution are for the default rules, so `suite` takes no flag that changes them"
        );
        let body = StatementBody::Latex(texts.statement.to_owned());
        Ok((Statement { body, language: "en".to_owned(), pictures: Vec::new() }, Vec::new()))
    }

    fn helpers(&self, reference: &Program) -> Result<Helpers> {
        Ok(match self.puzzle.problem() {
            Some(problem) => Helpers {
                reference: Some(reference.export()?),
                validator: problem.validator.as_ref().map(Program::export).transpose()?,
                checker: problem.checker.as_ref().map(|checker| checker.program.export()).transpose()?,
            },
            // A plug-in's solution may be in a language that gridrace cannot build.
            None => Helpers {
                reference: reference.export().ok().filter(|own| own.is_submission),
                ..Helpers::default()
            },
        })
    }
}

/// A validator that wants a rare shape may pass only tiny boards, which break no slow solution.
fn size_gap(tests: &[PackageTest], source: &InputSource<'_>) -> Option<Gap> {
    let sizes =
        tests.iter().flat_map(|own| &own.test.cases).map(|case| source.oracle.puzzle.size(&case.board));
    let (largest, wanted) = (sizes.max_by_key(|size| size.area())?, source.sizes.wanted());
    (!source.sizes.is_bound_clear && !ValidSizes::is_about(largest, wanted)).then(|| {
        Gap::partial(
            format!("no test has a board above {largest}, of up to {wanted}"),
            "give a large one to --add, or give the problem a `generator` of them",
        )
    })
}

/// PyPy is often many times faster, so a judge may accept a solution that is too slow under `python3`.
fn interpreter_gap(solution: &Solution, limit: Duration) -> Option<Gap> {
    (solution.is_slow(limit) && solution.program.as_ref().is_ok_and(Program::lacks_pypy)).then(|| {
        Gap::partial(format!("`{}` was timed without a judge's PyPy", solution.name), "install `pypy3`")
    })
}
