//! Runs a program on input after input, on every thread, until one fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_harness::{Board, Culprit, Fault, FaultKind, JudgedRun, Task, Test, ValidSizes, ValidatorCrash};
use gridrace_system::{Context, Ending, Execution, ProcessLimits, Program, unless_stopped};
use indicatif::ProgressBar;
use itertools::chain;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::{InputName, InputSchedule, InputSource, Scale, StressReport};

/// Whether a run that the deadline cut short after `time` may be hanging, if the `longest` that passed took so long.
pub(crate) fn seems_to_hang(time: Duration, longest: Duration) -> bool {
    time >= 2 * longest + Duration::from_millis(250)
}

/// It stops when its context does.
#[derive(Clone, Copy)]
pub(crate) struct StressRun<'a> {
    pub cx: &'a Context,
    pub task: &'a Task,
    pub program: &'a Program,
    pub limits: ProcessLimits,
    pub purpose: Purpose,
}

/// What a search is after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// A fault of the program or of anything else. After a time limit it goes on, as a wrong answer would tell more.
    #[default]
    AnyFault,
    /// A fault of the program or of anything else, or a time limit.
    AnyFaultOrTimeLimit,
    /// A fault of the program. It skips an input on which another fails.
    OwnFault,
    /// A fault of the program, or a time limit. It skips an input on which another fails.
    OwnFaultOrTimeLimit,
    /// The same for a program that is known to be slow, so most of the time goes to the climb.
    KnownSlow,
}

impl Purpose {
    fn stops_at_time_limit(self) -> bool {
        !matches!(self, Self::AnyFault | Self::OwnFault)
    }

    /// The share of its time in which it climbs towards the slowest input, if nothing has failed by then.
    pub(crate) fn share_for_climbing(self) -> f64 {
        match self {
            Self::AnyFaultOrTimeLimit => 0.0,
            Self::AnyFault | Self::OwnFault => 0.3,
            Self::OwnFaultOrTimeLimit => 0.5,
            Self::KnownSlow => 0.8,
        }
    }
}

/// What the threads of one stress run share.
struct SharedRun<'a> {
    stress: StressRun<'a>,
    state: Mutex<State<'a>>,
    /// Runs from this index on are cancelled. Earlier ones finish, so the failure does not depend on the threads.
    end: Arc<AtomicUsize>,
    progress: ProgressBar,
}

#[derive(Default)]
struct State<'a> {
    given: std::vec::IntoIter<Test>,
    schedule: Option<InputSchedule<'a>>,
    handed_out: usize,
    report: StressReport,
    /// By the wall clock, of the runs that passed.
    longest_run: Duration,
}

impl<'a> StressRun<'a> {
    /// On the inputs that are `given`, and then on those of any `schedule`.
    pub(crate) fn run(self, schedule: Option<InputSchedule<'a>>, given: Vec<Test>) -> Result<StressReport> {
        let mut state = State { given: given.into_iter(), schedule, ..State::default() };
        state.report.wanted_size = state.schedule.as_ref().map(|own| own.source.sizes.wanted);
        let (end, progress) = (Arc::new(usize::MAX.into()), self.cx.progress("runs", None));
        let shared = SharedRun { stress: self, state: Mutex::new(state), end, progress };
        // The first run is alone, so a program that always hangs costs one time limit and not two.
        if shared.step()? {
            let work = |_: rayon::BroadcastContext<'_>| {
                while shared.step().inspect_err(|_| _ = shared.end_at(0))? {}
                anyhow::Ok(())
            };
            rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
        }
        let State { mut report, given, longest_run, .. } = shared.state.into_inner();
        report.not_run += given.len();
        report.unfinished.take_if(|run| !seems_to_hang(run.execution.wall_time, longest_run));
        Ok(report)
    }

    /// Runs the program once on `test`.
    pub(crate) fn try_on(&self, test: &Test) -> Result<JudgedRun> {
        JudgedRun::of(self.cx, self.program, test, self.limits)
    }

    /// As [`try_on`](Self::try_on), for `boards` that make a valid input. If a problem's reference fails on them,
    /// that is the run, and the program has none.
    pub(crate) fn try_boards(&self, boards: &[Board]) -> Result<JudgedRun> {
        let answered = self.task.answer(self.cx, Test::of_boards(&self.task.format, boards))?;
        answered.map_or_else(|run| Ok(*run), |test| self.try_on(&test))
    }

    /// The run of a program that is known to exceed the limit of `time` on `boards`.
    pub(crate) fn timed_out(&self, boards: &[Board], time: Duration) -> Result<JudgedRun> {
        let answered = self.task.answer(self.cx, Test::of_boards(&self.task.format, boards))?;
        let execution =
            Execution { ending: Ending::TimeLimit, cpu_time: time, wall_time: time, ..Execution::default() };
        let fault = Fault::new(Culprit::Program, FaultKind::TimeLimit, "");
        Ok(answered.map_or_else(|run| *run, |test| JudgedRun::new(test, execution, Some(fault))))
    }

    /// Whether `run` shows a fault in another than the program, which the search is not after.
    pub(crate) fn skips(&self, run: &JudgedRun) -> bool {
        run.other_culprit().is_some()
            && !matches!(self.purpose, Purpose::AnyFault | Purpose::AnyFaultOrTimeLimit)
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
        let mut state = self.state.lock();
        let needed = state.report.has_reached_size().then(|| 2 * state.longest_run);
        let may_climb = state.report.has_reached_size() && state.report.time_limit.is_none();
        let (index, started) = (state.handed_out, Instant::now());
        if self.stress.cx.must_stop() || self.is_past_end(index) {
            return Ok(false);
        }
        let given = state.given.next();
        let schedule =
            state.schedule.as_mut().filter(|own| given.is_none() && !(may_climb && own.is_time_to_climb()));
        let generated = schedule.and_then(|own| Some((own.next(needed)?, own.source.clone())));
        state.handed_out += usize::from(generated.is_some() || given.is_some());
        // An input takes long to make, so that is done outside the lock.
        drop(state);
        let input = match &generated {
            Some((name, source)) => self.valid_input(source, *name),
            None if given.is_none() => return Ok(false),
            None => Ok(given),
        };
        let run = match unless_stopped(input).map(Option::flatten) {
            Ok(None) => None,
            Ok(Some(input)) => unless_stopped(self.try_input(input, index))?,
            Err(error) => {
                let ValidatorCrash { input, execution } = error.downcast()?;
                let fault = Fault::new(Culprit::Validator, FaultKind::Crash, "");
                Some(JudgedRun::new(Test::of_text(&self.stress.task.format, &input)?, execution, Some(fault)))
            }
        };
        self.progress.inc(1);
        let state = &mut *self.state.lock();
        match state.schedule.as_mut().zip(generated) {
            Some((schedule, (name, _))) => schedule.add_time(name.scale, started.elapsed()),
            None => state.report.not_run += usize::from(run.is_none()),
        }
        run.into_iter().for_each(|run| self.record(state, run, index));
        Ok(true)
    }

    /// Makes the input, unless a problem's validator passes none of its boards.
    fn valid_input(
        &self,
        source: &InputSource,
        InputName { scale, index }: InputName,
    ) -> Result<Option<Test>> {
        let (drawn, StressRun { cx, task, .. }) = (source.draw(scale, index)?, self.stress);
        // A puzzle's family may have a shape of its own, such as a thin one, which the user then asked for.
        let is_whole_family = scale == Scale::Large && index < source.families.len() as u64;
        if source.is_restricted && task.has_quick_answers() && is_whole_family {
            let wanted = &mut self.state.lock().report.wanted_size;
            *wanted = chain(*wanted, [task.format.largest(&drawn)]).min_by_key(|size| size.area());
        }
        let (first, valid) = (drawn[0].board.clone(), source.made_valid(drawn, scale, index)?);
        if !valid.is_empty() {
            return Ok(Some(Test::new(&task.format, valid)));
        }
        let is_first = self.state.lock().report.rejected.is_none();
        let why = if is_first { task.format.rejection(cx, &[first])? } else { None };
        self.state.lock().report.rejected.get_or_insert((0, why.unwrap_or_default())).0 += 1;
        Ok(None)
    }

    fn try_input(&self, input: Test, index: usize) -> Result<JudgedRun> {
        let end = Arc::clone(&self.end);
        let cx = &self.stress.cx.until(move || index >= end.load(Ordering::Relaxed));
        let test = match self.stress.task.answer(cx, input)? {
            Ok(test) => test,
            Err(run) => return Ok(*run),
        };
        // A second time limit would tell nothing new, so generated inputs then get less time.
        let is_shortened = Some(self.state.lock())
            .is_some_and(|own| own.report.time_limit.is_some() && own.schedule.is_some());
        let (limit, started) = (self.stress.limits.time / if is_shortened { 4 } else { 1 }, Instant::now());
        let run = StressRun { cx, ..self.stress }.with_time_limit(limit).try_on(&test);
        if run.is_err() && !self.is_past_end(index) {
            let execution = Execution { wall_time: started.elapsed(), ..Execution::default() };
            let longest = &mut self.state.lock().report.unfinished;
            *longest = chain(longest.take(), [JudgedRun::new(test, execution, None)])
                .max_by_key(|run| run.execution.wall_time);
        }
        run
    }

    fn record(&self, state: &mut State, run: JudgedRun, index: usize) {
        let sizes = run.test.cases.iter().map(|case| self.stress.task.format.size(&case.board));
        let State { report: result, schedule, longest_run: longest, .. } = state;
        match run.fault() {
            None => {
                let passed = &mut result.passed;
                passed.inputs += 1;
                passed.boards += sizes.len() as u64;
                passed.sources.extend(run.test.cases.iter().filter_map(|case| case.source.clone()));
                let largest = run.test.largest();
                passed.largest = std::cmp::max_by_key(largest, passed.largest, |size| size.area());
                passed.large_inputs +=
                    u64::from(result.wanted_size.is_some_and(|wanted| ValidSizes::is_about(largest, wanted)));
                passed.peak_memory = passed.peak_memory.max(run.execution.peak_memory);
                *longest = run.execution.wall_time.max(*longest);
                result.slowest = chain([run], result.slowest.take()).max_by_key(|run| run.execution.cpu_time);
            }
            Some(_) if self.stress.skips(&run) => _ = result.skipped.get_or_insert(run),
            Some(FaultKind::TimeLimit) => {
                if self.stress.purpose.stops_at_time_limit() {
                    self.end_at(index);
                }
                let side = sizes.map(|size| size.height.max(size.width)).max().unwrap_or(0);
                schedule.iter_mut().for_each(|schedule| schedule.halve_side(side));
                result.time_limit.get_or_insert(run);
            }
            Some(_) if self.end_at(index) => result.failure = Some(run),
            Some(_) => {}
        }
    }
}
