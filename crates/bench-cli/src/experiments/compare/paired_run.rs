//! One row of a paired comparison: OLD and NEW take turns on the same boards.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_gen::Random;
use itertools::Itertools;

use super::side::Side;
use crate::experiments::sample::{NoSample, Sample, Sampled};
use crate::model::Workload;
use crate::records::{ComparedRow, Fault, Pair, Test, Verdict, fewest_samples, summarize};
use crate::system::interrupt;
use crate::system::units::{counted, elapsed};

const SIDES: [&str; 2] = ["OLD", "NEW"];
const OLD: usize = 0;
const NEW: usize = 1;
/// A row is the same if its interval is within this many noise floors.
pub(super) const SAME_WITHIN_FLOORS: f64 = 2.5;
/// The first pass grows the engine's memory.
const FEWEST_PASSES: u32 = 2;
const MOST_PASSES: u32 = 100;
/// A build's passes add up to about this: far above the clock's resolution, and below a time slice.
const TIME_PER_PROCESS: Duration = Duration::from_millis(3);

pub(super) struct PairedRun<'a> {
    pub(super) workload: &'a Workload,
    pub(super) row: ComparedRow,
    /// None once the row has its verdict.
    sides: Option<[Side; 2]>,
    /// Empty until the boards are checked.
    tests: Rc<[Test]>,
    passes: u32,
    pairs: Vec<Pair>,
    pub(super) spent: Duration,
    /// Whether its pairs so far show that NEW is not slower.
    pub(super) is_cleared: bool,
    /// The wall time of the quickest pair, once one is finished.
    quickest_pair: Option<Duration>,
    /// The longest that OLD has taken.
    slowest_old_run: Duration,
    pub(super) faults: Vec<Fault>,
    pub(super) is_old_wrong: bool,
}

/// How one side's run ended. None if its time ran out or the user interrupted.
type SideResult = Option<Sampled>;

impl<'a> PairedRun<'a> {
    pub(super) fn new(workload: &'a Workload, row: ComparedRow, sides: Option<[Side; 2]>) -> Self {
        let (tests, pairs, spent, is_cleared, quickest_pair, slowest_old_run, faults, is_old_wrong) =
            Default::default();
        let passes = FEWEST_PASSES;
        Self {
            workload,
            row,
            sides,
            tests,
            passes,
            pairs,
            spent,
            is_cleared,
            quickest_pair,
            slowest_old_run,
            faults,
            is_old_wrong,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.sides.is_some()
    }

    pub(super) fn close(&mut self, verdict: Verdict, note: &str) {
        if self.sides.take().is_some() {
            (self.row.verdict, self.row.note) = (verdict, Some(note.to_owned()));
        }
    }

    pub(super) fn wants_a_pair(&self, pairs_per_input: usize, time_left: Duration) -> bool {
        self.is_open()
            && self.pairs.len() < pairs_per_input * self.tests.len()
            && self.quickest_pair.is_some_and(|pair| pair < time_left)
    }

    /// The pairs that an open row lacks for an interval that misses with probability `risk`.
    pub(super) fn pairs_lacking(&self, risk: f64) -> usize {
        if self.is_open() { fewest_samples(risk).saturating_sub(self.pairs.len()) } else { 0 }
    }

    /// Whether it has no interval yet and may be slower, as on some input no pair is within the `noise_floor`.
    /// Otherwise its first interval, which spans all its pairs, could not call it slower.
    pub(super) fn is_in_doubt(&self, risk: f64, noise_floor: f64) -> bool {
        let within_floor = self.pairs.iter().filter(|pair| pair.ratio() <= 1.0 + noise_floor / 100.0);
        self.pairs_lacking(risk) > 0 && within_floor.unique_by(|pair| pair.input).count() < self.inputs()
    }

    /// The processes that its boards take. It is taken for 1 until they are checked.
    pub(super) fn inputs(&self) -> usize {
        self.tests.len().max(1)
    }

    pub(super) fn has_timed_every_input(&self) -> bool {
        self.pairs.len() >= self.inputs()
    }

    /// The pairs of a row that is still open.
    pub(super) fn pairs(&self) -> &[Pair] {
        if self.is_open() { &self.pairs } else { &[] }
    }

    /// The mean wall time of a pair, once one is finished.
    pub(super) fn time_per_pair(&self) -> Option<Duration> {
        self.spent.checked_div(self.pairs.len() as u32).or(self.quickest_pair)
    }

    /// Runs a pair that is not recorded, to fill the caches and to choose the number of passes.
    pub(super) fn warm_up(&mut self, tests: Rc<[Test]>, deadline: Instant) -> Result<()> {
        self.tests = tests;
        if let Some([old, new]) = self.run_unrecorded(0, deadline)? {
            let passes = TIME_PER_PROCESS.div_duration_f64(old.max(new)).ceil() as u32;
            self.passes = passes.clamp(FEWEST_PASSES, MOST_PASSES);
        }
        Ok(())
    }

    /// Runs both sides on the next input, in random order.
    pub(super) fn run_pair(&mut self, random: &mut Random, deadline: Instant) -> Result<()> {
        let (start, input) = (Instant::now(), (self.pairs.len() + 1) % self.tests.len());
        let mut results = [None, None];
        for side in if random.chance(0.5) { [OLD, NEW] } else { [NEW, OLD] } {
            results[side] = self.run(side, input, deadline)?;
        }
        let is_new_late = matches!(results, [Some(Ok(_)), None]);
        if let Some(times) = self.settle(results) {
            let [old_ns, new_ns] = times.map(|time| time.as_nanos().max(1) as f64);
            self.pairs.push(Pair { input, old_ns, new_ns });
        } else if is_new_late {
            self.run_unrecorded(input, deadline)?;
        }
        self.spent += start.elapsed();
        Ok(())
    }

    /// Looks whether the row is cleared, each time that its pairs have doubled.
    pub(super) fn review(&mut self, risk: f64, noise_floor: f64) {
        if self.pairs.len().is_power_of_two() && self.has_timed_every_input() {
            self.is_cleared = summarize(self.pairs(), risk).map(|times| times.ratio).is_some_and(|ratio| {
                ratio.is_at_most(noise_floor)
                    && ratio.verdict(noise_floor, SAME_WITHIN_FLOORS * noise_floor) != Verdict::TooNoisy
            });
        }
    }

    /// Runs OLD and then NEW without recording the pair, and calls NEW slower if it twice fails to finish.
    /// Otherwise a NEW that hangs would use up the time and pass as too noisy.
    fn run_unrecorded(&mut self, input: usize, deadline: Instant) -> Result<Option<[Duration; 2]>> {
        let old = self.run(OLD, input, deadline)?;
        let (start, has_time) = (Instant::now(), time_until(deadline) >= self.time_limit_of_new() / 2);
        let new = match self.run(NEW, input, deadline)? {
            None => self.run(NEW, input, deadline)?,
            finished => finished,
        };
        if let (Some(Ok(Sample { wall_time, .. })), None) = (&old, &new)
            && has_time
            && !interrupt::is_requested()
        {
            let [old_time, waited] = [*wall_time, start.elapsed()].map(elapsed);
            let ComparedRow { workload, engine, .. } = &self.row;
            let late = format!("NEW {engine} did not finish {workload} in two tries and {waited}");
            self.close(Verdict::Slower, &format!("{late}, and OLD took {old_time}"));
        }
        Ok(self.settle([old, new]))
    }

    fn time_limit_of_new(&self) -> Duration {
        20 * self.slowest_old_run + Duration::from_secs(1)
    }

    fn name(&self, side: usize) -> String {
        format!("{} {}", SIDES[side], self.row.engine)
    }

    fn run(&mut self, side: usize, input: usize, deadline: Instant) -> Result<SideResult> {
        let limit =
            time_until(deadline).min(if side == NEW { self.time_limit_of_new() } else { Duration::MAX });
        let Some(sides) = self.sides.as_ref().filter(|_| !limit.is_zero()) else { return Ok(None) };
        let result = sides[side].sample(&self.name(side), &self.tests[input], self.passes, limit);
        match result {
            Err(NoSample::Error(error)) => return Err(error),
            Err(NoSample::OutOfBudget(_)) => return Ok(None),
            Ok(Sample { wall_time, .. }) if side == OLD => {
                self.slowest_old_run = self.slowest_old_run.max(wall_time)
            }
            _ => {}
        }
        Ok(Some(result))
    }

    /// The two times, if both sides finished. Anything else but a lack of time decides the row.
    fn settle(&mut self, results: [SideResult; 2]) -> Option<[Duration; 2]> {
        match &results {
            [Some(Ok(old)), Some(Ok(new))] => {
                let pair = old.wall_time + new.wall_time;
                self.quickest_pair = Some(self.quickest_pair.unwrap_or(pair).min(pair));
                return Some([old.measured, new.measured]);
            }
            [Some(Err(NoSample::Declined(_))), Some(Err(NoSample::Declined(reason)))] => {
                let note = format!("{} declined in both OLD and NEW: {reason}", self.row.engine);
                self.close(Verdict::Declined, &note);
            }
            _ => {}
        }
        self.is_old_wrong |= matches!(results[OLD], Some(Err(NoSample::Wrong(_))));
        let verdicts = results.into_iter().enumerate().filter_map(|(side, result)| {
            let (verdict, detail) = match result?.err()? {
                NoSample::Declined(reason) => (Verdict::Unfinished, format!("declined: {reason}")),
                NoSample::Refused(error) => (Verdict::Unfinished, format!("could not run: {error}")),
                NoSample::Wrong(fault) => (Verdict::Wrong, self.faults.push_mut(*fault).detail.clone()),
                NoSample::OutOfBudget(_) | NoSample::Error(_) => return None,
            };
            Some((verdict, format!("{} {detail}", self.name(side))))
        });
        let (verdict, note) = verdicts.min()?;
        self.close(verdict, &note);
        None
    }

    /// The row, whose interval may miss with probability `risk`.
    pub(super) fn finish(self, risk: f64, noise_floor: f64) -> ComparedRow {
        if !self.is_open() {
            return self.row;
        }
        let (fewest, is_whole) = (fewest_samples(risk), self.has_timed_every_input());
        let mut row = ComparedRow { pairs: Some(self.pairs.len() as u64), ..self.row };
        row.note = if self.quickest_pair.is_none() {
            Some("Time ran out before some rows had run once, so their answers are not checked".to_owned())
        } else if !is_whole && self.tests.len() > 1 {
            let inputs = counted(self.tests.len() as u64, "input");
            Some(format!("Time ran out after {} of the {inputs} of {}", self.pairs.len(), row.workload))
        } else {
            (self.pairs.len() < fewest).then(|| format!("A row needs {fewest} pairs to have an interval"))
        };
        let Some(summary) = summarize(&self.pairs, risk) else { return row };
        (row.old_ns, row.new_ns) = (Some(summary.old_ns as u64), Some(summary.new_ns as u64));
        let verdict = summary.ratio.verdict(noise_floor, SAME_WITHIN_FLOORS * noise_floor);
        // The boards that were not timed could hide a regression.
        row.verdict = if is_whole { verdict } else { verdict.min(Verdict::TooNoisy) };
        row.with_ratio(Some(summary.ratio))
    }
}

pub(super) fn time_until(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}
