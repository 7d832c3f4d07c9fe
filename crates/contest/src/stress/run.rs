//! Runs a program on input after input, on every thread, until one fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_harness::{
    Board, Case, Culprit, FaultKind, JudgedRun, Rejection, Task, Test, ValidSizes, ValidatorCrash,
};
use gridrace_system::{Context, Execution, ProcessLimits, Program, unless_stopped};
use indicatif::ProgressBar;
use itertools::chain;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::{InputBoards, InputSchedule, PendingInput, Scale, StressReport};

/// A run that the deadline cuts short may be hanging if it has taken this much more than twice the slowest that passed.
const SUSPICIOUS_DELAY: Duration = Duration::from_millis(250);

/// It stops when its context does.
#[derive(Clone, Copy)]
pub(crate) struct StressRun<'a> {
    pub cx: &'a Context,
    pub task: &'a Task,
    pub program: &'a Program,
    pub limits: ProcessLimits,
    /// Whether a time limit ends the search, as any other failure does.
    pub stops_at_time_limit: bool,
}

/// What the threads of one stress run share.
struct SharedRun<'a> {
    stress: StressRun<'a>,
    /// With the number of inputs handed out.
    schedule: Mutex<(InputSchedule<'a>, usize)>,
    result: Mutex<StressReport>,
    /// By the wall clock, of the runs that passed.
    longest_run: Mutex<Duration>,
    /// Runs from this index on are cancelled. Earlier ones finish, so the failure does not depend on the threads.
    end: Arc<AtomicUsize>,
    progress: ProgressBar,
}

impl<'a> StressRun<'a> {
    pub(crate) fn run(self, schedule: InputSchedule<'a>) -> Result<StressReport> {
        let report = StressReport { wanted_size: schedule.wanted_size(), ..StressReport::default() };
        let shared = SharedRun {
            stress: self,
            result: Mutex::new(report),
            schedule: Mutex::new((schedule, 0)),
            longest_run: Mutex::default(),
            end: Arc::new(usize::MAX.into()),
            progress: self.cx.progress("runs", None),
        };
        // The first run is alone, so a program that always hangs costs one time limit and not two.
        if shared.step()? {
            let work = |_: rayon::BroadcastContext<'_>| {
                while shared.step().inspect_err(|_| _ = shared.end_at(0))? {}
                anyhow::Ok(())
            };
            rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
        }
        let (mut report, usual) = (shared.result.into_inner(), 2 * shared.longest_run.into_inner());
        report.not_run += shared.schedule.into_inner().0.left();
        report.unfinished.take_if(|run| run.execution.wall_time < usual + SUSPICIOUS_DELAY);
        Ok(report)
    }

    /// Runs the program once on `test`.
    pub(crate) fn try_on(&self, test: &Test) -> Result<JudgedRun> {
        JudgedRun::of(self.cx, self.program, test, self.limits)
    }

    /// As [`try_on`](Self::try_on), for `boards` that make a valid input. If a problem's reference fails on them,
    /// that is the run, and the program has none.
    pub(crate) fn try_boards(&self, boards: &[Board]) -> Result<JudgedRun> {
        let answered = self.task.answer(self.cx, Case::numbered(boards), None)?;
        answered.map_or_else(|run| Ok(*run), |test| self.try_on(&test))
    }

    /// Whether the program fails on each of `tests`, of which there must be one.
    pub(crate) fn fails_all(&self, tests: &[Test]) -> Result<bool> {
        let fails = |test| Ok(unless_stopped(self.try_on(test))?.is_some_and(|run| run.rejection.is_some()));
        let exception = tests.par_iter().map(fails).find_any(|fails| !matches!(fails, Ok(true)));
        exception.unwrap_or(Ok(!tests.is_empty()))
    }

    pub(crate) fn with_time_limit(self, time: Duration) -> Self {
        Self { limits: ProcessLimits { time, ..self.limits }, ..self }
    }
}

impl SharedRun<'_> {
    /// Says whether `index` is the earliest end so far.
    fn end_at(&self, index: usize) -> bool {
        index < self.end.fetch_min(index, Ordering::Relaxed)
    }

    fn is_past_end(&self, index: usize) -> bool {
        index >= self.end.load(Ordering::Relaxed)
    }

    /// Tries the next input. Says whether to go on.
    fn step(&self) -> Result<bool> {
        let needed = self.result.lock().has_reached_size().then(|| 2 * *self.longest_run.lock());
        let (pending, index) = {
            let (schedule, handed_out) = &mut *self.schedule.lock();
            let is_wanted = !self.stress.cx.must_stop() && !self.is_past_end(*handed_out);
            let Some(pending) = is_wanted.then(|| schedule.next(needed)).flatten() else { return Ok(false) };
            *handed_out += 1;
            (pending, *handed_out - 1)
        };
        let started = Instant::now();
        let run = match unless_stopped(self.valid_input(&pending)).map(Option::flatten) {
            Ok(None) => None,
            Ok(Some(input)) => unless_stopped(self.try_input(&input, &pending, index))?
                .map(|run| JudgedRun { sources: input.sources, ..run }),
            Err(error) => Some(self.run_of(error.downcast()?)?),
        };
        self.schedule.lock().0.add_time(&pending, started.elapsed());
        self.progress.inc(1);
        match run {
            Some(run) => self.record(run, index),
            None => self.result.lock().not_run += usize::from(matches!(pending, PendingInput::Given(_))),
        }
        Ok(true)
    }

    /// Makes the input, unless a problem's validator passes none of its boards.
    fn valid_input(&self, pending: &PendingInput) -> Result<Option<InputBoards>> {
        let (drawn, StressRun { cx, task, .. }) = (pending.draw()?, self.stress);
        let PendingInput::Generated(source, scale, index) = pending else { return Ok(Some(drawn)) };
        // A puzzle's family may have a shape of its own, such as a thin one, which the user then asked for.
        let is_whole_family = *scale == Scale::Large && *index < source.families.len() as u64;
        if source.is_restricted && task.has_quick_answers() && is_whole_family {
            let (largest, wanted) =
                (task.format.largest(&Case::numbered(&drawn.boards)), &mut self.result.lock().wanted_size);
            *wanted = wanted.iter().copied().chain([largest]).min_by_key(|size| size.area());
        }
        let (first, valid) = (drawn.boards[0].clone(), drawn.made_valid(cx, &task.format)?);
        if !valid.boards.is_empty() {
            return Ok(Some(valid));
        }
        let is_first = self.result.lock().rejected.is_none();
        let why = if is_first { task.format.rejection(cx, &[first])? } else { None };
        self.result.lock().rejected.get_or_insert((0, why.unwrap_or_default())).0 += 1;
        Ok(None)
    }

    fn run_of(&self, ValidatorCrash { input, execution }: ValidatorCrash) -> Result<JudgedRun> {
        let rejection = Rejection::new(Culprit::Validator, FaultKind::Crash, None);
        Ok(JudgedRun::new(Test::of_text(&self.stress.task.format, &input)?, execution, Some(rejection)))
    }

    fn try_input(&self, input: &InputBoards, pending: &PendingInput, index: usize) -> Result<JudgedRun> {
        let end = Arc::clone(&self.end);
        let cx = &self.stress.cx.until(move || index >= end.load(Ordering::Relaxed));
        let test = match self.stress.task.answer(cx, Case::numbered(&input.boards), input.answers.as_ref())? {
            Ok(test) => test,
            Err(run) => return Ok(*run),
        };
        // A second time limit would tell nothing new, so generated inputs then get less time.
        let is_shortened =
            self.result.lock().time_limit.is_some() && matches!(pending, PendingInput::Generated(..));
        let (limit, started) = (self.stress.limits.time / if is_shortened { 4 } else { 1 }, Instant::now());
        let run = StressRun { cx, ..self.stress }.with_time_limit(limit).try_on(&test);
        if run.is_err() && !self.is_past_end(index) {
            let mut cut_short = JudgedRun::new(test, Execution::unfinished(started.elapsed()), None);
            cut_short.sources.clone_from(&input.sources);
            let longest = &mut self.result.lock().unfinished;
            *longest = chain(longest.take(), [cut_short]).max_by_key(|run| run.execution.wall_time);
        }
        run
    }

    fn record(&self, run: JudgedRun, index: usize) {
        let sizes = run.test.cases.iter().map(|case| self.stress.task.format.size(&case.board));
        let result = &mut *self.result.lock();
        match run.fault() {
            None => {
                let (passed, longest) = (&mut result.passed, &mut *self.longest_run.lock());
                passed.inputs += 1;
                passed.boards += sizes.len() as u64;
                passed.sources.extend(run.sources.iter().cloned());
                let largest = run.test.largest();
                passed.largest = std::cmp::max_by_key(largest, passed.largest, |size| size.area());
                passed.large_inputs +=
                    u64::from(result.wanted_size.is_some_and(|wanted| ValidSizes::is_about(largest, wanted)));
                passed.peak_memory = passed.peak_memory.max(run.execution.peak_memory);
                *longest = run.execution.wall_time.max(*longest);
                result.slowest = chain([run], result.slowest.take()).max_by_key(|run| run.execution.cpu_time);
            }
            Some(FaultKind::TimeLimit) => {
                if self.stress.stops_at_time_limit {
                    self.end_at(index);
                }
                let side = sizes.map(|size| size.height.max(size.width)).max().unwrap_or(0);
                self.schedule.lock().0.halve_side(side);
                result.time_limit.get_or_insert(run);
            }
            Some(_) if self.end_at(index) => result.failure = Some(run),
            Some(_) => {}
        }
    }
}
