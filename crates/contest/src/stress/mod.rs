//! Looks for an input on which someone's program fails, and makes it small.
//!
//! An `InputSource` makes boards, the task turns them into tests with answers, and a `StressRun` runs the program on
//! those. [`StressTest`] is the whole experiment.

mod climbing;
mod folder;
mod growth;
mod hardening;
mod input_name;
mod input_source;
mod report;
mod run;
mod schedule;
mod shrinking;
mod validity;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_core::Size;
use gridrace_harness::{BoardFile, Gap, Shard, Task, Test, Verdict};
use gridrace_system::{Context, ProcessLimits, Program, unless_stopped};
use itertools::{Itertools, chain};

pub(crate) use self::{folder::*, schedule::*};
pub use self::{growth::*, input_name::*, input_source::*, report::*, run::*};
use crate::Problem;

pub(crate) const ALL_REJECTED_REMEDY: &str =
    "run it on the output of `gridrace gen` to see why, or give the problem a `generator`";

/// However short `--time-limit` is, a problem's reference gets this long. It is often the slower program.
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct StressTest<'a> {
    pub task: &'a Task,
    pub program: &'a Program,
    pub limits: ProcessLimits,
    /// The inputs. With no files they are generated from `seed`, up to `size`, from `families` or else from all.
    pub files: &'a [BoardFile],
    /// These come before the generated inputs.
    pub samples: &'a [BoardFile],
    pub families: &'a [String],
    pub size: Option<Size>,
    pub seed: u64,
    pub shard: Option<Shard>,
    /// For the search and the shrinking together.
    pub time: Duration,
    pub purpose: Purpose,
}

impl<'a> StressTest<'a> {
    /// For any fault on `files`, or without them on inputs of every family and size.
    pub fn new(
        task: &'a Task,
        program: &'a Program,
        limits: ProcessLimits,
        files: &'a [BoardFile],
        seed: u64,
        time: Duration,
    ) -> Self {
        let (size, shard, purpose) = (None, None, Purpose::AnyFault);
        Self { task, program, limits, files, samples: &[], families: &[], size, seed, shard, time, purpose }
    }

    /// Saves the inputs that the report names in `folder`, which may hold other work only with `force`.
    pub fn run(&self, cx: &Context, folder: &Path, force: bool) -> Result<StressReport> {
        let (task, seed) = (&self.ready_task(cx, "`stress`")?, self.files.is_empty().then_some(self.seed));
        let (cx, Self { program, limits, purpose, .. }) = (&cx.within(self.time), *self);
        let stress = StressRun { cx, task, program, limits, purpose };
        let source = |seed| InputSource::up_to(cx, task, seed, self.size)?.only(self.families);
        let inputs = self.given_inputs(cx).and_then(|given| Ok((seed.map(source).transpose()?, given)));
        let Some((source, given)) = unless_stopped(inputs)? else {
            return Ok(StressReport { not_run: self.files.len(), ..StressReport::default() });
        };
        let folder = StressFolder::open(cx, folder, force)?;
        cx.catch_interrupts();
        // A climb edits boards, and the user who names families wants only theirs.
        let share = if self.families.is_empty() && task.format.editor.is_some() {
            purpose.share_for_climbing()
        } else {
            0.0
        };
        let mut report = stress
            .run(source.clone().map(|source| InputSchedule::new(source, self.shard, share)), given.clone())?;
        if let Some(source) = source.filter(|_| share > 0.0) {
            stress.climb(&source, self.shard, &mut report)?;
        }
        if report.passed.inputs == 0 && report.failure.iter().any(|run| run.other_culprit().is_none()) {
            let answered =
                given.into_iter().filter(|_| self.files.is_empty()).map(|test| task.answer(cx, test));
            let samples = chain(task.samples()?, answered.flatten().flatten()).collect_vec();
            report.fails_samples = stress.fails_all(&samples)?;
        }

        stress.shrink(&mut report, seed)?;
        folder.save(&mut report, &self.files.iter().map(BoardFile::path).collect_vec());
        Ok(report)
    }

    /// Shrinks the input of the one file, a time limit too. The report has no failure if the program passes.
    pub fn shrink(&self, cx: &Context) -> Result<StressReport> {
        let (task, inputs) = (&self.ready_task(cx, "`shrink`")?, self.given_inputs(cx)?);
        let (cx, Self { program, limits, .. }) = (&cx.within(self.time), *self);
        let stress = StressRun { cx, task, program, limits, purpose: Purpose::AnyFaultOrTimeLimit };
        ensure!(!inputs.is_empty(), "there is no board to run the program on");
        cx.catch_interrupts();
        let mut report = stress.run(None, inputs)?;

        stress.shrink(&mut report, Some(self.seed)).map(|()| report)
    }

    /// Compiles whatever needs it first, so that the run's time is all for testing.
    fn ready_task(&self, cx: &Context, verb: &str) -> Result<Task> {
        self.task.format.require_contest(verb)?;
        let (program, answers) = rayon::join(|| self.program.build(cx), || self.task.answers.build(cx));
        program?;
        answers.map(|()| self.task.with_reference_time(Some(self.limits.time.max(LEAST_REFERENCE_TIME))))
    }

    /// This shard's inputs.
    fn given_inputs(&self, cx: &Context) -> Result<Vec<Test>> {
        let (format, mut inputs) = (&self.task.format, Vec::new());
        for file in chain(self.files, self.samples) {
            let cases = file.contest_cases(format, "`stress`")?;
            inputs.extend(Test::of_file(file, format, &format.inputs_of_file(cx, file.name(), &cases)?)?);
        }
        let own = (0..).zip(inputs).filter(|(number, _)| self.shard.is_none_or(|shard| shard.has(*number)));
        Ok(own.map(|(_, input)| input).collect())
    }

    pub fn verdict(&self, cx: &Context, report: &StressReport) -> Verdict {
        let verdict = match &report.failure {
            None => Verdict::new(report.coverage(&self.task.format), "no failure", false),
            Some(run) => {
                let aside =
                    run.other_culprit().map_or("", |_| ". That says nothing of the program under test");
                let outcome = format!("{} on {}{aside}", fault_name(run), boards_in(run));
                Verdict::new("Failed".to_owned(), &outcome, true)
            }
        };
        let has_passed_nothing = report.passed.inputs == 0 && report.failure.is_none();
        let nothing = has_passed_nothing.then(|| self.why_nothing_passed(report));
        let gap = cx.is_interrupted().then(Gap::interrupted).or(nothing);
        let guesses = Problem::of(self.task).filter(|_| self.files.is_empty()).and_then(Problem::guess_gap);
        verdict.with_gaps(chain!(gap, guesses, report.gaps()))
    }

    fn why_nothing_passed(&self, report: &StressReport) -> Gap {
        if report.rejected.is_some() {
            Gap::essential("the validator rejected every input", ALL_REJECTED_REMEDY)
        } else if report.not_run > 0 || self.files.is_empty() {
            out_of_time()
        } else if self.shard.is_some() {
            Gap::incidental("this shard has no inputs, so only the others test anything")
        } else {
            Gap::essential("there is no board to run the program on", "give files that have some")
        }
    }
}
