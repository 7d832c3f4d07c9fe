//! A judge's test package: which tests go in it, how each solution does on them, and its time limit.

mod answer_kinds;
mod audit;
mod breaking;
mod matrix;
mod package;
mod request;
mod selection;
mod solutions;
mod statement;
mod test_set;
mod writing;

use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_harness::{Gap, ValidSizes};
use gridrace_system::{Context, Program, files, tell};
use itertools::Itertools;

use crate::InputSource;

pub(crate) use self::{answer_kinds::*, matrix::*, selection::*, statement::*, test_set::*};
pub use self::{package::*, request::*, writing::*};
use crate::Problem;

impl TestSuite<'_> {
    /// `None` means that the user interrupted.
    pub fn run(&self, cx: &Context) -> Result<Option<Package>> {
        let package = self.package(cx);
        if cx.is_interrupted() { Ok(None) } else { package.map(Some) }
    }

    fn package(&self, cx: &Context) -> Result<Package> {
        let Self { task, materials, folder, seed, .. } = *self;
        let variant = "the package's statement and solution are for the default rules, so `suite` takes no flag that changes them";
        ensure!(task.format.flags.variant.is_empty(), variant);
        // A folder that cannot be written should show before the long work.
        folder.draft()?;
        let (statement, mut faults) = materials.statement(cx, folder)?;
        cx.catch_interrupts();

        tell("Compiling the solutions...");
        task.answers.build(cx)?;
        let scratch = files::scratch_folder()?;
        let reference = materials.reference(scratch.path())?;
        let solutions = self.solutions(cx, &reference, scratch.path())?;
        let helpers = materials.helpers(cx, &reference)?;

        tell("Making the tests, and their answers...");
        let (plan, source) = (materials.plan(seed, &helpers), &InputSource::up_to(cx, task, seed, None)?);
        let mut set = TestSet::new(self, source, self.has_outdated_tests(&plan))?;
        faults.append(&mut set.faults);
        let mut matrix = Matrix::new(self, set, solutions);
        matrix.fill()?;
        breaking::break_all(&mut matrix)?;

        let (tests, solutions, time_limit) = matrix.finish();
        let mut gaps = AnswerKind::all_of(task).filter_map(|kind| kind.gap(&tests, task)).collect_vec();
        gaps.extend(size_gap(&tests, source));
        gaps.extend(Problem::of(task).and_then(Problem::guess_gap));
        gaps.extend(solutions.iter().filter_map(|solution| interpreter_gap(solution, time_limit.time)));
        let mut package = Package {
            task: task.clone(),
            format: folder.format,
            statement,
            comparison: Problem::of(task).map(|problem| problem.comparison).unwrap_or_default(),
            format_validator: materials.format_validator(),
            output_validator: materials.output_validator(&helpers),
            helpers,
            tests,
            solutions,
            time_limit,

            memory: self.limits.memory,
            seed,
            plan,
            faults,
            gaps,
        };
        package.faults.extend(audit::faults_of_helpers(cx, &package)?);
        package.gaps.extend(audit::other_comparisons(&package, folder));
        audit::run_validators(cx, &mut package, folder)?;
        Ok(package)
    }

    fn has_outdated_tests(&self, plan: &str) -> bool {
        self.folder.manifest.as_ref().is_some_and(|manifest| {
            // The first manifest's plan covers a problem as that release held it in memory.
            let is_comparable = !manifest.is_first_version() || Problem::of(self.task).is_none();
            manifest.seed != self.seed || is_comparable && manifest.plan != plan
        })
    }
}

/// A validator that wants a rare shape may pass only tiny boards, which break no slow solution.
fn size_gap(tests: &[PackageTest], source: &InputSource<'_>) -> Option<Gap> {
    let (largest, wanted) =
        (tests.iter().map(|own| own.test.largest()).max_by_key(|size| size.area())?, source.sizes.wanted);
    let remedy = "give a large one to --add, or give the problem a `generator` of them";
    let gap = Gap::partial(format!("no test has a board above {largest}, of up to {wanted}"), remedy);
    (!source.sizes.is_bound_clear && !ValidSizes::is_about(largest, wanted)).then_some(gap)
}

/// PyPy is often many times faster, so a judge may accept a solution that is too slow under `python3`.
fn interpreter_gap(solution: &Solution, limit: Duration) -> Option<Gap> {
    (solution.is_slow(limit) && solution.program.as_ref().is_ok_and(Program::lacks_pypy)).then(|| {
        Gap::partial(format!("`{}` was timed without a judge's PyPy", solution.name), "install `pypy3`")
    })
}
