//! Times every engine and program on one slice of a workload, on one thread.
//!
//! They take turns in a fresh random order each round, so that a drift of the machine falls on all alike.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_gen::Random;
use gridrace_harness::{ExternalTimer, LinkedTimer, ProcessTimer, SearchLimits, Test, Timer};
use gridrace_system::{Context, Program};
use itertools::{Itertools, iproduct};

use crate::{
    CheckedWorkload, Course, LEAST_DECOY_TIME, Lookalikes, RISK, Racer, RacerKind, Row, WHOLE, WithFault,
    fewest_samples,
};

const TIME_PER_WORKLOAD: Duration = Duration::from_millis(250);
const MOST_ROUNDS: usize = 100;

/// How the workloads of one benchmark are timed.
pub(crate) struct Rounds<'a> {
    pub cx: &'a Context,
    pub programs: &'a [Program],
    pub limits: SearchLimits,
    /// What is left of `--seconds`, if that was given. There are always enough rounds to give an interval.
    pub time_left: Option<Duration>,
    /// The number of rounds. It overrides `time_left`.
    pub samples: Option<usize>,
    pub random: Random,
}

/// Which slice of its workload is timed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Whole,
    First,
    Later,
}

/// A row for each engine and program, with its fault if timing showed one.
pub(crate) type TimedRows = Vec<WithFault<Row>>;

impl Rounds<'_> {
    pub(crate) fn fewest_and_most(&self) -> [usize; 2] {
        self.samples.map_or([fewest_samples(RISK), MOST_ROUNDS], |samples| [samples; 2])
    }

    /// How long to sample the next workload for, if so many are `left` with it.
    pub(crate) fn time_for_next(&self, left: usize) -> Duration {
        self.time_left.map_or(TIME_PER_WORKLOAD, |time| time / left.max(1) as u32)
    }

    /// What so many `rows` of engines take, however easy their boards are.
    pub(crate) fn least_time(&self, rows: usize) -> Duration {
        LEAST_DECOY_TIME.mul_f64((rows * self.fewest_and_most()[0]) as f64)
    }

    /// About what [`time`](Self::time) would take, going by the engines' times in the check.
    pub(crate) fn expected_time(&self, checked: &CheckedWorkload<'_>, time: Duration) -> Duration {
        let pass: Duration = checked.coverage.iter().map(|own| own.totals.time).sum();
        let [fewest, most] = self.fewest_and_most().map(|rounds| pass.saturating_mul(rounds as u32));
        // The warm-up, the whole, and the common or the single boards.
        pass + time.clamp(fewest, most) + if checked.parts().len() > 1 { fewest } else { Duration::ZERO }
    }

    /// The rows of each of the [parts](CheckedWorkload::parts), unless the user interrupts. They are sampled for about
    /// `time`.
    pub(crate) fn time(
        &mut self,
        checked: &CheckedWorkload<'_>,
        lookalikes: &Lookalikes,
        time: Duration,
        stage: Stage,
    ) -> Result<Option<Vec<TimedRows>>> {
        let start = Instant::now();
        let Self { cx, programs, limits, .. } = *self;
        let (workload, parts) = (checked.workload, checked.parts());
        let course = |tests| Course { tests, timeout: limits.budget.timeout, lookalikes };
        let whole = parts.iter().map(|part| Ok(vec![Test::new(workload.format(), part.cases.clone())]));
        let split = parts.iter().filter(|_| !programs.is_empty()).map(|part| part.program_tests(cx));
        let (for_engines, for_programs) = (course(whole.collect()), course(split.try_collect()?));
        let mut racers = Vec::new();
        let CheckedWorkload { engines, external, coverage, .. } = checked;
        for (puzzle, index) in iproduct!(&workload.task.puzzle, 0..coverage.len()) {
            let (timer, kind): (Box<dyn Timer>, _) = match index.checked_sub(engines.len()) {
                None => (Box::new(LinkedTimer::new(puzzle, &engines[index], limits)), RacerKind::Linked),
                Some(own) => (Box::new(ExternalTimer(puzzle, &external[own], limits)), RacerKind::External),
            };
            let rows = parts.iter().map(|part| part.row(index)).collect();
            let racer = racers.push_mut(Racer::new(timer, kind, &for_engines, rows));
            (racer.first_pass, racer.table_bytes) = (coverage[index].totals.time, checked.table_bytes(index));
        }
        for program in programs {
            let timer = Box::new(ProcessTimer::new(cx, program.to_string(), program.clone()));
            let rows = parts.iter().map(|part| part.blank_row(&timer.name, workload.is_asked_for)).collect();
            racers.push(Racer::new(timer, RacerKind::Program, &for_programs, rows));
        }
        racers.iter_mut().try_for_each(|racer| racer.warm_up(engines.len()))?;
        // The probes are new to the engines only once.
        racers.iter_mut().filter(|_| stage != Stage::Later).for_each(Racer::probe_for_kept_answers);
        self.take_samples(&mut racers, WHOLE..WHOLE + 1, time)?;
        // There may be thousands of boards, so they get the fewest rounds that will do.
        self.take_samples(&mut racers, WHOLE + 1..parts.len(), Duration::ZERO)?;
        // An external engine's slow start is excused by its speed on other boards, which are not like those of one slice.
        racers
            .iter_mut()
            .filter(|own| own.is_linked() || stage == Stage::Whole)
            .try_for_each(Racer::look_at_first_pass)?;
        self.time_left = self.time_left.map(|left| left.saturating_sub(start.elapsed()));
        let mut by_racer = racers.into_iter().map(Racer::finish).collect_vec();
        let by_part = parts.iter().map(|_| by_racer.iter_mut().filter_map(Iterator::next).collect());
        Ok((!cx.is_interrupted()).then(|| by_part.collect()))
    }

    fn take_samples(&mut self, racers: &mut [Racer<'_>], parts: Range<usize>, time: Duration) -> Result<()> {
        let (cx, start, mut order) = (self.cx, Instant::now(), (0..racers.len()).collect_vec());
        let [fewest, most] = self.fewest_and_most();
        let is_wanted = |&round: &usize| (round < fewest || start.elapsed() < time) && !cx.is_interrupted();
        for _ in (0..most).take_while(is_wanted) {
            self.random.shuffle(&mut order);
            order.iter().try_for_each(|&index| racers[index].sample(cx, parts.clone()))?;
        }
        Ok(())
    }
}
