//! One row of a paired comparison: OLD and NEW take turns on the same boards.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_gen::Random;

use super::ratio::{Pair, summarize};
use super::side::{Lap, Side};
use super::{ComparedRow, Verdict};
use crate::experiments::bench::{Failure, Feed};
use crate::model::Workload;
use crate::records::fewest_samples;
use crate::system::interrupt;
use crate::system::units::{counted, duration};

pub(super) const SIDES: [&str; 2] = ["OLD", "NEW"];
const OLD: usize = 0;
const NEW: usize = 1;
/// A row is the same if its interval is within this many noise floors.
pub(super) const MARGIN: f64 = 2.5;
/// The first pass grows the engine's memory.
const FEWEST_PASSES: u32 = 2;
const MOST_PASSES: u32 = 100;
/// A build's passes add up to about this: long beside the clock's grain, short beside a time slice.
const TIME_PER_PROCESS: Duration = Duration::from_millis(3);

pub(super) struct PairedRun<'a> {
    pub(super) workload: &'a Workload,
    pub(super) row: ComparedRow,
    /// None once the row has its verdict.
    sides: Option<[Side; 2]>,
    /// Empty until the boards are checked.
    feeds: Rc<[Feed]>,
    passes: u32,
    pairs: Vec<Pair>,
    pub(super) spent: Duration,
    /// What the quickest turn took, once one is finished.
    quickest_turn: Option<Duration>,
    /// The longest that OLD has taken.
    slowest_old_run: Duration,
    /// The faults of OLD and NEW.
    pub(super) failures: [Option<Failure>; 2],
}

impl<'a> PairedRun<'a> {
    pub(super) fn new(workload: &'a Workload, row: ComparedRow, sides: Option<[Side; 2]>) -> Self {
        Self {
            workload,
            row,
            sides,
            feeds: Rc::new([]),
            passes: FEWEST_PASSES,
            pairs: Vec::new(),
            spent: Duration::ZERO,
            quickest_turn: None,
            slowest_old_run: Duration::ZERO,
            failures: [None, None],
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.sides.is_some()
    }

    pub(super) fn close(&mut self, verdict: Verdict, note: String) {
        if self.sides.take().is_some() {
            (self.row.verdict, self.row.note) = (verdict, Some(note));
        }
    }

    pub(super) fn wants_a_turn(&self, pairs_per_input: usize, time_left: Duration) -> bool {
        self.is_open()
            && self.pairs.len() < pairs_per_input * self.feeds.len()
            && self.quickest_turn.is_some_and(|turn| turn < time_left)
    }

    /// A pair off the record, which fills the caches and says how many passes to ask for.
    pub(super) fn warm_up(&mut self, feeds: Rc<[Feed]>, deadline: Instant) -> Result<()> {
        self.feeds = feeds;
        if let Some([old, new]) = self.probe(0, deadline)? {
            let passes = TIME_PER_PROCESS.div_duration_f64(old.max(new)).ceil() as u32;
            self.passes = passes.clamp(FEWEST_PASSES, MOST_PASSES);
        }
        Ok(())
    }

    /// Runs both sides on the next input, in random order.
    pub(super) fn take_turn(&mut self, random: &mut Random, deadline: Instant) -> Result<()> {
        let (start, input) = (Instant::now(), (self.pairs.len() + 1) % self.feeds.len());
        let mut laps = [Lap::Stopped, Lap::Stopped];
        for side in if random.chance(0.5) { [OLD, NEW] } else { [NEW, OLD] } {
            laps[side] = self.run(side, input, deadline)?;
        }
        let is_new_late = matches!(laps, [Lap::Finished { .. }, Lap::Stopped]);
        if let Some(times) = self.settle(laps) {
            let [old_ns, new_ns] = times.map(|time| time.as_nanos().max(1) as f64);
            self.pairs.push(Pair { input, old_ns, new_ns });
        } else if is_new_late {
            self.probe(input, deadline)?;
        }
        self.spent += start.elapsed();
        Ok(())
    }

    /// Runs OLD and then NEW off the record, and calls NEW slower if it twice fails to finish. Otherwise a
    /// NEW that hangs would use up the time and pass as too noisy.
    fn probe(&mut self, input: usize, deadline: Instant) -> Result<Option<[Duration; 2]>> {
        let old = self.run(OLD, input, deadline)?;
        let (start, has_time) = (Instant::now(), left(deadline) >= self.patience() / 2);
        let new = match self.run(NEW, input, deadline)? {
            Lap::Stopped => self.run(NEW, input, deadline)?,
            lap => lap,
        };
        if let (Lap::Finished { wall_time, .. }, Lap::Stopped) = (&old, &new)
            && has_time
            && !interrupt::is_requested()
        {
            let [old_time, waited] =
                [*wall_time, start.elapsed()].map(|time| duration(time.as_nanos() as f64));
            let ComparedRow { workload, engine, .. } = &self.row;
            let note = format!(
                "NEW {engine} did not finish {workload} in two tries and {waited}, and OLD took {old_time}"
            );
            self.close(Verdict::Slower, note);
        }
        Ok(self.settle([old, new]))
    }

    /// How long NEW may take.
    fn patience(&self) -> Duration {
        20 * self.slowest_old_run + Duration::from_secs(1)
    }

    fn run(&mut self, side: usize, input: usize, deadline: Instant) -> Result<Lap> {
        let limit = left(deadline).min(if side == NEW { self.patience() } else { Duration::MAX });
        let Some(sides) = self.sides.as_ref().filter(|_| !limit.is_zero()) else { return Ok(Lap::Stopped) };
        let lap = sides[side].run(&self.feeds[input], self.passes, limit)?;
        if let (OLD, Lap::Finished { wall_time, .. }) = (side, &lap) {
            self.slowest_old_run = self.slowest_old_run.max(*wall_time);
        }
        Ok(lap)
    }

    /// The two times, if both sides finished. Anything else but a lack of time decides the row.
    fn settle(&mut self, laps: [Lap; 2]) -> Option<[Duration; 2]> {
        let engine = self.row.engine.clone();
        match &laps {
            [
                Lap::Finished { measured: old, wall_time: one },
                Lap::Finished { measured: new, wall_time: other },
            ] => {
                self.quickest_turn = Some(self.quickest_turn.unwrap_or(Duration::MAX).min(*one + *other));
                return Some([*old, *new]);
            }
            [Lap::Declined(_), Lap::Declined(reason)] => {
                self.close(Verdict::Declined, format!("{engine} is declined ({reason}) on both sides"));
            }
            _ => {}
        }
        let mut troubles = Vec::new();
        for (side, lap) in laps.into_iter().enumerate() {
            let who = format!("{} {engine}", SIDES[side]);
            match lap {
                Lap::Declined(reason) => {
                    troubles.push((Verdict::Unfinished, format!("{who} declined: {reason}")))
                }
                Lap::Refused(error) => {
                    troubles.push((Verdict::Unfinished, format!("{who} could not run: {error}")))
                }
                Lap::Failed(failure) => {
                    troubles.push((Verdict::Wrong, format!("{who} {}", failure.detail)));
                    self.failures[side] = Some(failure);
                }
                Lap::Finished { .. } | Lap::Stopped => {}
            }
        }
        let (verdict, note) = troubles.into_iter().min()?;
        self.close(verdict, note);
        None
    }

    /// The row, whose interval may miss with probability `risk`.
    pub(super) fn finish(self, risk: f64, noise_floor: f64) -> ComparedRow {
        if !self.is_open() {
            return self.row;
        }
        let mut row = ComparedRow { pairs: Some(self.pairs.len() as u64), ..self.row };
        let (fewest, saw_every_input) = (fewest_samples(risk), self.pairs.len() + 1 >= self.feeds.len());
        row.note = if self.quickest_turn.is_none() {
            Some("Time ran out before some rows had run once, so their answers are not checked".to_owned())
        } else if !saw_every_input {
            let inputs = counted(self.feeds.len() as u64, "input");
            Some(format!("Time ran out after {} of the {inputs} of {}", self.pairs.len() + 1, row.workload))
        } else {
            (self.pairs.len() < fewest).then(|| format!("A row needs {fewest} pairs to have an interval"))
        };
        let Some(summary) = summarize(&self.pairs, risk) else { return row };
        (row.old_ns, row.new_ns) = (Some(summary.old_ns as u64), Some(summary.new_ns as u64));
        let verdict = summary.ratio.verdict(noise_floor, MARGIN * noise_floor);
        // The boards that were not run could hide a regression.
        row.verdict = if saw_every_input { verdict } else { verdict.min(Verdict::TooNoisy) };
        row.with_ratio(Some(summary.ratio))
    }
}

pub(super) fn left(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}
