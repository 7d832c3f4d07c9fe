//! Runs a program on input after input, on every thread, until one fails.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::text::Input;
use indicatif::ProgressBar;
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::input_source::{InputBoards, Scale};
use super::schedule::{InputSchedule, PendingInput};
use crate::experiments::judging::judge;
use crate::experiments::oracle::Oracle;
use crate::model::{Board, ValidSizes, ValidatorCrash};
use crate::records::{Culprit, FaultKind, JudgedRun, Rejection, StressReport, Test};
use crate::system::deadline::{self, unless_stopped};
use crate::system::process::{Execution, Job, ProcessLimits, Program};
use crate::system::progress;

/// A run that the deadline cuts short may be hanging if it has taken this much more than twice the slowest that passed.
const SUSPICIOUS_DELAY: Duration = Duration::from_millis(250);

/// It stops at the [`deadline`].
#[derive(Clone, Copy)]
pub(crate) struct StressRun<'a> {
    pub(crate) oracle: &'a Oracle,
    pub(crate) program: &'a Program,
    pub(crate) limits: ProcessLimits,
    /// Whether a time limit ends the search, as any other failure does.
    pub(crate) stops_at_time_limit: bool,
}

/// What the threads of one stress run share.
struct SharedRun<'a> {
    stress: StressRun<'a>,
    /// With the number of inputs handed out.
    schedule: Mutex<(InputSchedule<'a>, usize)>,
    result: Mutex<StressReport>,
    /// By the wall clock, of the runs that passed.
    longest_run: Mutex<Duration>,
    /// Runs from this place on are cancelled. Earlier ones finish, so the failure does not depend on the threads.
    end: AtomicUsize,
    progress: ProgressBar,
}

impl<'a> StressRun<'a> {
    pub(crate) fn run(self, schedule: InputSchedule<'a>) -> Result<StressReport> {
        let shared = SharedRun {
            stress: self,
            result: Mutex::new(StressReport {
                wanted_size: schedule.wanted_size(),
                ..StressReport::default()
            }),
            schedule: Mutex::new((schedule, 0)),
            longest_run: Mutex::default(),
            end: AtomicUsize::new(usize::MAX),
            progress: progress::bar("runs", None),
        };
        // The first run is alone, so a program that always hangs costs one time limit and not two.
        if shared.step()? {
            let work = |_: rayon::BroadcastContext<'_>| {
                while shared.step().inspect_err(|_| shared.end_at(0))? {}
                anyhow::Ok(())
            };
            rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
        }
        let (mut report, usual) = (shared.result.into_inner(), 2 * shared.longest_run.into_inner());
        report.not_run += shared.schedule.into_inner().0.left();
        report.unfinished.take_if(|run| run.execution.wall_time < usual + SUSPICIOUS_DELAY);
        Ok(report)
    }

    /// Runs the program once on `test`, unless it has to stop or the run `is_unwanted` first.
    pub(crate) fn try_on(&self, test: &Test, is_unwanted: &dyn Fn() -> bool) -> Result<Option<JudgedRun>> {
        let is_cancelled = &|| deadline::must_stop() || is_unwanted();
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
        let rejection = unless_stopped(judge(test, execution.ending, &execution.stdout))?;
        Ok(rejection.map(|rejection| JudgedRun::new(test.clone(), execution, rejection)))
    }

    /// As [`try_on`](Self::try_on), for `boards` that make a valid input. If a problem's reference fails on them,
    /// that is the run, and the program has none.
    pub(super) fn try_boards(&self, boards: &[Board]) -> Result<Option<JudgedRun>> {
        match self.oracle.answer(boards, None, &deadline::must_stop)? {
            Some(Ok(test)) => self.try_on(&test, &|| false),
            failed => Ok(failed.and_then(Result::err).map(|run| *run)),
        }
    }

    /// Whether the program fails on each of `tests`, of which there must be one.
    pub(super) fn fails_all(&self, tests: &[Test]) -> Result<bool> {
        let fails = |test| Ok(self.try_on(test, &|| false)?.is_some_and(|run| run.rejection.is_some()));
        tests
            .par_iter()
            .map(fails)
            .find_any(|fails| !matches!(fails, Ok(true)))
            .unwrap_or(Ok(!tests.is_empty()))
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
    fn step(&self) -> Result<bool> {
        let needed = self.result.lock().has_reached_size().then(|| 2 * *self.longest_run.lock());
        let (pending, place) = {
            let (schedule, handed_out) = &mut *self.schedule.lock();
            let is_wanted = !deadline::must_stop() && !self.is_past_end(*handed_out);
            let Some(pending) = is_wanted.then(|| schedule.next(needed)).flatten() else { return Ok(false) };
            *handed_out += 1;
            (pending, *handed_out - 1)
        };
        let started = Instant::now();
        let run = match unless_stopped(self.valid_input(&pending)).map(Option::flatten) {
            Ok(None) => None,
            Ok(Some(input)) => self
                .try_input(&input, &pending, place)?
                .map(|run| JudgedRun { sources: input.sources, ..run }),
            Err(error) => Some(self.run_of(error.downcast()?)?),
        };
        self.schedule.lock().0.add_time(&pending, started.elapsed());
        self.progress.inc(1);
        match run {
            Some(run) => self.record(JudgedRun { place, ..run }),
            None => self.result.lock().not_run += usize::from(matches!(pending, PendingInput::Given(_))),
        }
        Ok(true)
    }

    /// Makes the input, unless a problem's validator passes none of its boards.
    fn valid_input(&self, pending: &PendingInput) -> Result<Option<InputBoards>> {
        let (drawn, puzzle) = (pending.draw()?, &self.stress.oracle.puzzle);
        let PendingInput::Generated(source, scale, index) = pending else { return Ok(Some(drawn)) };
        let largest = drawn.boards.iter().map(|board| puzzle.size(board)).max_by_key(|size| size.area());
        // A puzzle's family may have a shape of its own, such as a thin one, which the user then asked for.
        if source.is_restricted
            && puzzle.problem().is_none()
            && *scale == Scale::Large
            && *index < source.families.len() as u64
        {
            let wanted = &mut self.result.lock().wanted_size;
            *wanted = wanted.iter().copied().chain(largest).min_by_key(|size| size.area());
        }
        let Some(problem) = puzzle.problem() else { return Ok(Some(drawn)) };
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

    fn run_of(&self, ValidatorCrash { input, execution }: ValidatorCrash) -> Result<JudgedRun> {
        let cases = self.stress.oracle.puzzle.methods.read(Input::text(input.clone())).try_collect()?;
        let rejection = Rejection::new(Culprit::Validator, FaultKind::Crash, None);
        Ok(JudgedRun::new(Test::unanswered(input, cases), execution, Some(rejection)))
    }

    fn try_input(
        &self,
        input: &InputBoards,
        pending: &PendingInput,
        place: usize,
    ) -> Result<Option<JudgedRun>> {
        let is_unwanted = &|| self.is_past_end(place);
        let is_cancelled = &|| deadline::must_stop() || is_unwanted();
        let test = match self.stress.oracle.answer(&input.boards, input.answers.as_ref(), is_cancelled)? {
            Some(Ok(test)) => test,
            failed => return Ok(failed.and_then(Result::err).map(|run| *run)),
        };
        // A second time limit would tell nothing new, so generated inputs then get less time.
        let is_shortened =
            self.result.lock().time_limit.is_some() && matches!(pending, PendingInput::Generated(..));
        let (limit, started) = (self.stress.limits.time / if is_shortened { 4 } else { 1 }, Instant::now());
        let run = self.stress.with_time_limit(limit).try_on(&test, is_unwanted)?;
        if run.is_none() && !is_unwanted() {
            let cut_short = JudgedRun::new(test, Execution::unfinished(started.elapsed()), None);
            let longest = &mut self.result.lock().unfinished;
            let cut_short = JudgedRun { sources: input.sources.clone(), ..cut_short };
            *longest =
                longest.take().into_iter().chain([cut_short]).max_by_key(|run| run.execution.wall_time);
        }
        Ok(run)
    }

    fn record(&self, run: JudgedRun) {
        let sizes = run.test.cases.iter().map(|case| self.stress.oracle.puzzle.size(&case.board));
        let result = &mut *self.result.lock();
        match run.fault() {
            None => {
                let (passed, longest) = (&mut result.passed, &mut *self.longest_run.lock());
                passed.inputs += 1;
                passed.boards += sizes.len() as u64;
                passed.sources.extend(run.sources.iter().cloned());
                let largest = sizes.max_by_key(|size| size.area()).unwrap_or_default();
                passed.largest = std::cmp::max_by_key(largest, passed.largest, |size| size.area());
                passed.large_inputs +=
                    u64::from(result.wanted_size.is_some_and(|wanted| ValidSizes::is_about(largest, wanted)));
                passed.peak_memory = passed.peak_memory.max(run.execution.peak_memory);
                *longest = run.execution.wall_time.max(*longest);
                result.slowest =
                    [run].into_iter().chain(result.slowest.take()).max_by_key(|run| run.execution.cpu_time);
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
