//! One row of a paired comparison: OLD and NEW take turns on the same boards.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_gen::Random;

use super::ratio::{Pair, summarize};
use super::side::{Lap, Side};
use super::{Compared, Verdict};
use crate::interrupt;
use crate::timing::{Failure, Feed, fewest_samples};
use crate::views::{counted, duration};
use crate::workload::Workload;

pub(super) const SIDES: [&str; 2] = ["OLD", "NEW"];
/// A row is the same if its interval is within this many noise floors.
pub(super) const MARGIN: f64 = 2.5;
/// The first pass grows the engine's memory.
const FEWEST_PASSES: u32 = 2;
const MOST_PASSES: u32 = 100;
/// A build's passes add up to about this: long beside the clock's grain, short beside a time slice.
const TIME_PER_PROCESS: Duration = Duration::from_millis(3);

pub(super) struct Duel<'a> {
    pub(super) workload: &'a Workload,
    pub(super) row: Compared,
    /// None once the row has its verdict.
    sides: Option<[Side; 2]>,
    /// Empty until the boards are checked.
    feeds: Rc<[Feed]>,
    passes: u32,
    pairs: Vec<Pair>,
    pub(super) spent: Duration,
    /// What the quickest turn took, once one is finished.
    quickest_turn: Option<Duration>,
    /// The faults of OLD and NEW.
    pub(super) failures: [Option<Failure>; 2],
}

impl<'a> Duel<'a> {
    pub(super) fn new(workload: &'a Workload, row: Compared, sides: Option<[Side; 2]>) -> Self {
        Self {
            workload,
            row,
            sides,
            feeds: Rc::new([]),
            passes: FEWEST_PASSES,
            pairs: Vec::new(),
            spent: Duration::ZERO,
            quickest_turn: None,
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

    /// A pair off the record. It fills the caches, and catches a NEW that hangs before it takes every
    /// row's time.
    pub(super) fn warm_up(&mut self, feeds: Rc<[Feed]>, deadline: Instant) -> Result<()> {
        let Some([old, new]) = &self.sides else { return Ok(()) };
        let run = |side: &Side, limit| side.run(&feeds[0], FEWEST_PASSES, left(deadline).min(limit));
        let start = Instant::now();
        let old_lap = run(old, Duration::MAX)?;
        let old_time = start.elapsed();
        let patience = 20 * old_time + Duration::from_secs(1);
        let had_time = left(deadline) >= patience / 2;
        let new_lap = match run(new, patience)? {
            Lap::Stopped => run(new, patience)?,
            lap => lap,
        };
        self.feeds = feeds;
        if matches!((&old_lap, &new_lap), (Lap::Finished { .. }, Lap::Stopped))
            && had_time
            && !interrupt::is_requested()
        {
            let [old_time, waited] =
                [old_time, start.elapsed() - old_time].map(|time| duration(time.as_nanos() as f64));
            let Compared { workload, engine, .. } = &self.row;
            self.close(
                Verdict::Slower,
                format!("NEW {engine} did not finish {workload} in {waited}, and OLD took {old_time}"),
            );
        } else if let Some([old, new]) = self.settle([old_lap, new_lap]) {
            let passes = TIME_PER_PROCESS.div_duration_f64(old.max(new)).ceil() as u32;
            self.passes = passes.clamp(FEWEST_PASSES, MOST_PASSES);
        }
        Ok(())
    }

    /// Runs both sides on the next input, in random order.
    pub(super) fn take_turn(&mut self, random: &mut Random, deadline: Instant) -> Result<()> {
        let Some(sides) = &self.sides else { return Ok(()) };
        let (start, input) = (Instant::now(), (self.pairs.len() + 1) % self.feeds.len());
        let mut laps = [Lap::Stopped, Lap::Stopped];
        for side in if random.chance(0.5) { [0, 1] } else { [1, 0] } {
            laps[side] = sides[side].run(&self.feeds[input], self.passes, left(deadline))?;
        }
        self.spent += start.elapsed();
        if let Some([old_ns, new_ns]) =
            self.settle(laps).map(|times| times.map(|time| time.as_nanos().max(1) as f64))
        {
            self.pairs.push(Pair { input, old_ns, new_ns });
        }
        Ok(())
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
    pub(super) fn finish(self, risk: f64, noise_floor: f64) -> Compared {
        if !self.is_open() {
            return self.row;
        }
        let mut row = Compared { pairs: Some(self.pairs.len() as u64), ..self.row };
        let fewest = fewest_samples(risk);
        row.note = if self.quickest_turn.is_none() {
            Some("Time ran out before some rows had run once, so their answers are not checked".to_owned())
        } else if self.pairs.len() + 1 < self.feeds.len() {
            let inputs = counted(self.feeds.len() as u64, "input");
            Some(format!("Time ran out after {} of the {inputs} of {}", self.pairs.len() + 1, row.workload))
        } else {
            (self.pairs.len() < fewest).then(|| format!("A row needs {fewest} pairs to have an interval"))
        };
        let Some(summary) = summarize(&self.pairs, risk) else { return row };
        (row.old_ns, row.new_ns) = (Some(summary.old_ns as u64), Some(summary.new_ns as u64));
        row.verdict = summary.ratio.verdict(noise_floor, MARGIN * noise_floor);
        row.with_ratio(Some(summary.ratio))
    }
}

pub(super) fn left(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}
