//! Runs a program on input after input, on every thread, until one fails.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use parking_lot::{Mutex, RwLock};
use rayon::prelude::*;

use super::input_source::InputBoards;
use super::schedule::{InputSchedule, PendingInput};
use crate::experiments::judging::{judge, judged_run};
use crate::experiments::oracle::Oracle;
use crate::model::Board;
use crate::records::{FaultKind, JudgedRun, StressReport, Test};
use crate::system::process::{Job, ProcessLimits, Program};
use crate::system::{interrupt, progress};

#[derive(Clone, Copy)]
pub(crate) struct StressRun<'a> {
    pub(crate) oracle: &'a Oracle,
    pub(crate) program: &'a Program,
    pub(crate) limits: ProcessLimits,
    pub(crate) deadline: Option<Instant>,
    /// Whether a time limit ends the search, as any other failure does.
    pub(crate) stops_at_time_limit: bool,
}

/// What the threads of one stress run share.
struct SharedRun<'a> {
    stress: StressRun<'a>,
    /// With the number of inputs handed out.
    schedule: Mutex<(InputSchedule<'a>, usize)>,
    result: Mutex<StressReport>,
    /// Runs from this place on are cancelled. Earlier ones finish, so the failure does not depend on the threads.
    end: AtomicUsize,
    /// Every run holds this for reading, and one that must be alone holds it for writing.
    solo_run_lock: RwLock<()>,
    progress: ProgressBar,
}

impl<'a> StressRun<'a> {
    pub(crate) fn run(self, schedule: InputSchedule<'a>) -> Result<StressReport> {
        let shared = SharedRun {
            stress: self,
            schedule: Mutex::new((schedule, 0)),
            result: Mutex::default(),
            end: AtomicUsize::new(usize::MAX),
            solo_run_lock: RwLock::default(),
            progress: progress::bar("runs", None),
        };
        // The first run is alone, so a program that always hangs costs one time limit and not two.
        if shared.step(true)? {
            let work = |threads: rayon::BroadcastContext<'_>| {
                while shared.step(threads.num_threads() == 1).inspect_err(|_| shared.end_at(0))? {}
                anyhow::Ok(())
            };
            rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
        }
        let mut report = shared.result.into_inner();
        report.not_run += shared.schedule.into_inner().0.left();
        Ok(report)
    }

    pub(super) fn is_over(&self) -> bool {
        interrupt::is_requested() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Runs the program once on `test`, unless the search ends or the run `is_unwanted` first.
    pub(crate) fn try_on(&self, test: Test, is_unwanted: &dyn Fn() -> bool) -> Result<Option<JudgedRun>> {
        let is_cancelled = &|| self.is_over() || is_unwanted();
        // A problem's output may be long, and with a checker, longer than the reference's.
        let output = self
            .limits
            .output
            .max(8 * (test.answers.len() + test.checker.as_ref().map_or(0, |_| test.input.len())));
        let job = Job {
            input: test.input.as_bytes(),
            limits: ProcessLimits { output, ..self.limits },
            is_cancelled,
        };
        let Some(execution) = self.program.run_job(&job)? else { return Ok(None) };
        let rejection = judge(&test, execution.ending, &execution.stdout)?;
        Ok(Some(judged_run(test, execution, rejection)))
    }

    /// As [`try_on`](Self::try_on), for `boards` that make a valid input. If a problem's reference fails on them,
    /// that is the run, and the program has none.
    pub(super) fn try_boards(
        &self,
        boards: &[Board],
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Option<JudgedRun>> {
        match self.oracle.answer(boards, &|| self.is_over() || is_unwanted())? {
            Some(Ok(test)) => self.try_on(test, is_unwanted),
            failed => Ok(failed.and_then(Result::err).map(|run| *run)),
        }
    }

    /// Whether the program fails on each of `tests`, of which there must be one.
    pub(super) fn fails_all(&self, tests: Vec<Test>) -> Result<bool> {
        let has_tests = !tests.is_empty();
        let fails = |test| Ok(self.try_on(test, &|| false)?.is_some_and(|run| run.fault.is_some()));
        tests.into_par_iter().map(fails).find_any(|fails| !matches!(fails, Ok(true))).unwrap_or(Ok(has_tests))
    }

    pub(crate) fn with_time_limit(self, time: Duration) -> Self {
        Self { limits: ProcessLimits { time, ..self.limits }, ..self }
    }
}

impl SharedRun<'_> {
    fn end_at(&self, place: usize) {
        self.end.fetch_min(place, Ordering::Relaxed);
    }

    fn is_past_end(&self, place: usize) -> bool {
        place >= self.end.load(Ordering::Relaxed)
    }

    /// Tries the next input. Says whether to go on.
    fn step(&self, is_alone: bool) -> Result<bool> {
        let (pending, place) = {
            let (schedule, handed_out) = &mut *self.schedule.lock();
            let is_wanted = !self.stress.is_over() && !self.is_past_end(*handed_out);
            let Some(pending) = is_wanted.then(|| schedule.next()).flatten() else { return Ok(false) };
            *handed_out += 1;
            (pending, *handed_out - 1)
        };
        let started = Instant::now();
        let run = self.try_input(&pending, place, is_alone)?;
        self.schedule.lock().0.add_time(&pending, started.elapsed());
        self.progress.inc(1);
        match run {
            Some(run) => self.record(run),
            None if matches!(pending, PendingInput::Given(_)) => self.result.lock().not_run += 1,
            None if self.stress.is_over() => {
                let longest = &mut self.result.lock().longest_cut_short;
                *longest = started.elapsed().max(*longest);
            }
            None => {}
        }
        Ok(true)
    }

    /// Makes the input, unless a problem's validator passes none of its boards.
    fn valid_input(&self, pending: &PendingInput) -> Result<Option<InputBoards>> {
        let (drawn, puzzle) = (pending.draw(), &self.stress.oracle.puzzle);
        let (PendingInput::Generated(..), Some(problem)) = (pending, puzzle.problem()) else {
            return Ok(Some(drawn));
        };
        let first = drawn.boards[0].clone();
        let valid = drawn.made_valid(puzzle)?;
        if !valid.boards.is_empty() {
            return Ok(Some(valid));
        }
        let is_first = self.result.lock().rejected.is_none();
        let why = if is_first { problem.rejection(&[first])? } else { None };
        self.result.lock().rejected.get_or_insert((0, why.unwrap_or_default())).0 += 1;
        Ok(None)
    }

    /// A time limit beside other runs may be their fault, so the first is confirmed by a run alone.
    fn try_input(&self, pending: &PendingInput, place: usize, is_alone: bool) -> Result<Option<JudgedRun>> {
        let Some(InputBoards { boards, sources }) = self.valid_input(pending)? else { return Ok(None) };
        let has_time_limit = || self.result.lock().time_limit.is_some();
        let try_within = |time| {
            let run = self.stress.with_time_limit(time).try_boards(&boards, &|| self.is_past_end(place))?;
            anyhow::Ok(run.map(|run| JudgedRun { place, sources: sources.clone(), ..run }))
        };
        let limit = self.stress.limits.time;
        let run = {
            let _shared = self.solo_run_lock.read();
            // A second time limit would tell nothing new, so generated inputs then get less time.
            let is_shortened = has_time_limit() && matches!(pending, PendingInput::Generated(..));
            try_within(if is_shortened { limit / 4 } else { limit })?
        };
        let is_slow = |run: &JudgedRun| run.fault == Some(FaultKind::TimeLimit);
        if !run.as_ref().is_some_and(is_slow) || is_alone || has_time_limit() {
            return Ok(run);
        }
        let _alone = self.solo_run_lock.write();
        if has_time_limit() {
            return Ok(run);
        }
        let again = try_within(limit)?;
        match &again {
            // Recorded before other runs go on, or the next slow run would be tried alone too.
            Some(again) if is_slow(again) => self.record(again.clone()),
            Some(_) => {}
            None => self.result.lock().unconfirmed = run,
        }
        Ok(again)
    }

    fn record(&self, run: JudgedRun) {
        let sizes = run.test.cases.iter().map(|case| self.stress.oracle.puzzle.size(&case.board));
        let result = &mut *self.result.lock();
        match run.fault {
            None => {
                let passed = &mut result.passed;
                passed.inputs += 1;
                passed.boards += sizes.len() as u64;
                passed.sources.extend(run.sources.iter().cloned());
                passed.largest =
                    sizes.chain([passed.largest]).max_by_key(|size| size.area()).unwrap_or_default();
                passed.peak_memory = passed.peak_memory.max(run.execution.peak_memory);
                result.slowest =
                    [run].into_iter().chain(result.slowest.take()).max_by_key(|run| run.execution.wall_time);
            }
            Some(FaultKind::TimeLimit) => {
                if self.stress.stops_at_time_limit {
                    self.end_at(run.place);
                }
                let side = sizes.map(|size| size.height.max(size.width)).max().unwrap_or(0);
                self.schedule.lock().0.halve_side(side);
                result.time_limit.get_or_insert(run);
            }
            Some(_) => {
                self.end_at(run.place);
                result.failure = result.failure.take().into_iter().chain([run]).min_by_key(|run| run.place);
            }
        }
    }
}
