//! Times two external engines against each other, by their own clocks.
//!
//! Where a process lies in memory, and how it seeds its hashes, can shift all of its times by some percent. So both
//! processes are replaced as often as their start allows, and no one of them colours all the pairs.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use gridrace_harness::{
    AnyPuzzle, ExternalEngine, ExternalTimer, FaultKind, Finding, MAP_TIME, NoSample, Sample, Sampled,
    SearchLimits, Test, Timer, Workload,
};
use gridrace_system::{Context, tell_end_of, with_queueing};

use crate::{Clock, Comparison, NEW, OLD, SIDES};

/// Both processes are replaced once they have lived this many times as long as they took to start, and at least so long.
const LIFE: (u32, Duration) = (3, Duration::from_millis(300));

/// An answer that comes this many times as fast as it first did in the same process may have been remembered.
const GAIN_OF_A_CACHE: u32 = 10;

/// The processes of OLD and NEW, which all rows share.
pub struct EnginePair {
    engines: RefCell<[ExternalEngine; 2]>,
    /// How often the processes have been replaced, and when they last were.
    generation: Cell<(u64, Instant)>,
    /// How long these took to start and to read their first map.
    start_times: Cell<[Option<Duration>; 2]>,
    /// Whether one side has run, and the other is still to. The processes are replaced only between pairs.
    is_within_pair: Cell<bool>,
    /// Once one side has lacked a time of its own, the round trips of both count.
    uses_round_trips: Cell<bool>,
    /// Once one side seems to remember its answers, no process is asked the same twice.
    avoids_repeats: Cell<bool>,
    has_answered: [Cell<bool>; 2],
    /// It ends with the comparison.
    cx: RefCell<Context>,
}

impl EnginePair {
    /// `name` is that of their rows.
    pub fn new(name: &str, engines: [&ExternalEngine; 2]) -> Rc<Self> {
        let engines = [OLD, NEW].map(|side| engines[side].renamed(&format!("{} {name}", SIDES[side])));
        Rc::new(Self {
            engines: RefCell::new(engines),
            generation: Cell::new((0, Instant::now())),
            start_times: Cell::default(),
            is_within_pair: Cell::default(),
            uses_round_trips: Cell::default(),
            avoids_repeats: Cell::default(),
            has_answered: Default::default(),
            cx: RefCell::default(),
        })
    }

    /// No request is awaited past the end of `cx`.
    pub(crate) fn end_with(&self, cx: &Context) {
        self.cx.replace(cx.clone());
    }

    pub(crate) fn engine(&self, side: usize) -> ExternalEngine {
        self.engines.borrow()[side].clone()
    }

    /// Adds what only the pair knows to a `comparison` that has its findings.
    pub(crate) fn describe_in(&self, cx: &Context, workloads: &[Workload], comparison: &mut Comparison) {
        comparison.measured =
            Some(if self.uses_round_trips.get() { Clock::RoundTrips } else { Clock::OwnTimes });
        let note = "An engine seems to remember its answers, so from then on each query was timed in a new process. \
            A best time may be from before.";
        comparison.notes.extend(self.avoids_repeats.get().then(|| note.to_owned()));
        comparison.findings.iter_mut().for_each(|finding| self.add_shrink_command(cx, workloads, finding));
    }

    /// Says how `check` shrinks the board of `finding`, if that is about one of the two engines.
    fn add_shrink_command(&self, cx: &Context, workloads: &[Workload], finding: &mut Finding) {
        let side = [OLD, NEW].into_iter().find(|&side| *self.engine(side).name == finding.culprit);
        let Some(((side, file), workload)) = side.zip(finding.file.as_ref()).zip(workloads.first()) else {
            return;
        };
        let engine = self.engine(side).renamed(&SIDES[side].to_lowercase());
        finding.shrinking =
            Some(format!("not done yet. Run the command below in a folder that has {}'s code", SIDES[side]));
        finding.shrink_command = Some(
            cx.command(&["check", file], workload.format().arguments_for_saved_file(engine.arguments())),
        );
    }

    fn is_due_for_replacement(&self) -> bool {
        let start_time: Duration = self.start_times.get().into_iter().flatten().sum();
        !start_time.is_zero() && self.generation.get().1.elapsed() > (start_time * LIFE.0).max(LIFE.1)
    }

    fn replace_processes(&self) {
        self.engines.replace_with(|engines| engines.each_ref().map(ExternalEngine::fresh));
        self.generation.set((self.generation.get().0 + 1, Instant::now()));
        self.start_times.take();
    }
}

/// One side of one row. Each of its tests is on one map.
pub(crate) struct PairedEngineTimer<'a> {
    puzzle: &'a AnyPuzzle,
    limits: SearchLimits,
    pair: Rc<EnginePair>,
    side: usize,
    /// By the number of a test's first board: the last generation that was given it, and its first time there.
    first_times: HashMap<u64, (u64, Duration)>,
    /// The repeats that were far quicker than the first time, less those that were not.
    quick_repeats: usize,
}

impl<'a> PairedEngineTimer<'a> {
    pub(crate) fn new(
        puzzle: &'a AnyPuzzle,
        limits: SearchLimits,
        pair: &Rc<EnginePair>,
        side: usize,
    ) -> Self {
        Self { puzzle, limits, pair: Rc::clone(pair), side, first_times: HashMap::new(), quick_repeats: 0 }
    }

    /// The time that the current process first took for `test`.
    fn first_time(&self, test: &Test) -> Option<Duration> {
        let &(generation, time) = self.first_times.get(&test.cases[0].number)?;
        (generation == self.pair.generation.get().0).then_some(time)
    }

    /// A compiler that warms up gains as much as a cache, but only on the first few tests.
    fn look_for_cache(&mut self, test: &Test, time: Duration) {
        match self.first_time(test) {
            None => _ = self.first_times.insert(test.cases[0].number, (self.pair.generation.get().0, time)),
            Some(first) if first > time * GAIN_OF_A_CACHE => self.quick_repeats += 1,
            Some(_) => self.quick_repeats = self.quick_repeats.saturating_sub(1),
        }
        self.pair
            .avoids_repeats
            .update(|known| known || self.quick_repeats >= 2 + self.first_times.len() / 2);
    }

    fn measure(&self, test: &Test, limit: Option<Duration>) -> Sampled {
        let (Self { puzzle, pair, side, .. }, engine, began) =
            (self, self.pair.engine(self.side), Instant::now());
        let cx = pair.cx.borrow();
        engine.start_workload();
        let maps = engine.prepare(&puzzle.format, &[&test.cases[0]], Some(cx.time_left().min(MAP_TIME)));
        if cx.time_left().is_zero() && self.first_times.is_empty() {
            return Err(NoSample::Refused(
                "the time was up before it was ready, so raise --seconds".to_owned(),
            ));
        }
        let cx = &cx.within(limit.unwrap_or(Duration::MAX));
        let before = engine.thread_snapshot();
        let timer = ExternalTimer(puzzle, &engine, self.limits);
        let (sample, own_queueing) = with_queueing(|| timer.checked_sample(cx, test));
        let (sample, after) = (sample?, engine.thread_snapshot());
        pair.start_times.update(|mut times| {
            times[*side].get_or_insert(began.elapsed().saturating_sub(sample.wall_time));
            times
        });
        pair.uses_round_trips.update(|known| known || sample.has_round_trip || sample.time.is_zero());
        // The engine's clock ran on while it queued for a core. Its queueing may also fall outside what it timed, so
        // that is taken off the round trips, which are sure to hold it.
        let unqueued = after.less_queueing(&before, sample.wall_time, own_queueing);
        let time = match sample.time {
            _ if pair.uses_round_trips.get() => unqueued,
            // This is no wall time, but such as the CPU time of several threads.
            own if own > sample.wall_time => own,
            own => own.min(unqueued),
        };
        let preparation = maps.values().map(|cost| cost.time).sum();
        Ok(Sample { wall_time: began.elapsed(), preparation, ..Sample::of(time) })
    }
}

impl Timer for PairedEngineTimer<'_> {
    /// `limit` is for all of its queries. The map is not held to it, as NEW may well prepare more than OLD does.
    fn sample(&mut self, test: &Test, limit: Option<Duration>) -> Sampled {
        let pair = Rc::clone(&self.pair);
        let is_repeat = pair.avoids_repeats.get() && self.first_time(test).is_some();
        if !pair.is_within_pair.replace(!pair.is_within_pair.get()) && pair.is_due_for_replacement()
            || is_repeat
        {
            pair.replace_processes();
        }
        match self.measure(test, limit) {
            Ok(sample) => {
                pair.has_answered[self.side].set(true);
                self.look_for_cache(test, sample.time);
                Ok(sample)
            }
            Err(NoSample::Wrong(fault)) if fault.kind == FaultKind::TimeLimit => {
                Err(NoSample::OutOfBudget(fault.detail))
            }
            Err(NoSample::Wrong(mut fault)) => {
                let engine = pair.engine(self.side);
                if let Some(run) = engine.failed_start().filter(|_| !pair.has_answered[self.side].get()) {
                    tell_end_of(&run.stderr_end);
                    return Err(anyhow!(
                        "{} did not start: it ended with {} before it read a request",
                        engine.name,
                        run.ending
                    )
                    .into());
                }
                let has_spoken = fault.kind != FaultKind::Crash && fault.kind != FaultKind::BadReply;
                fault.may_not_have_started = !has_spoken && !pair.has_answered[self.side].get();
                Err(NoSample::Wrong(fault))
            }
            Err(other) => Err(other),
        }
    }
}
