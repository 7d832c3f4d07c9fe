//! One engine or program while it is timed on one workload.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::checked::WHOLE;
use super::lookalikes::Lookalikes;
use super::timers::Timer;
use crate::experiments::sample::NoSample;
use crate::records::{Fault, Row, RowStatus};
use crate::system::interrupt;
use crate::system::units::elapsed;

/// How long the decoys take at least, together with a pass. That clears the branch predictor and the nearer caches.
const LEAST_DECOY_TIME: Duration = Duration::from_millis(2);
/// A prepared table stays in the farthest cache, so the decoys take this much longer for each of its bytes.
const DECOY_NANOSECONDS_PER_BYTE: u64 = 1;
const MOST_DECOY_TIME: Duration = Duration::from_millis(50);

/// An engine keeps its answers if it is far quicker the second time in each of this many groups of probes.
const PROBE_GROUPS: usize = 5;
/// A group ends early once it has taken this long.
const GROUP_TIME: Duration = Duration::from_millis(2);
/// Far quicker means by this factor, and by this much besides.
const QUICKER: (u32, Duration) = (3, Duration::from_micros(10));

pub(super) struct Racer<'a> {
    timer: Box<dyn Timer + 'a>,
    /// For each part: its row, and the fault that timing showed.
    rows: Vec<(Row, Option<Fault>)>,
    lookalikes: &'a Lookalikes,
    /// The place of the next decoy. None once the engine has failed to answer one.
    next_decoy: Option<usize>,
    decoy_time: Duration,
    /// The wall time of its last pass, which displaces as much as decoys do.
    last_pass: Duration,
}

impl<'a> Racer<'a> {
    /// `table_bytes` is the size of what it prepared for the first map.
    pub(super) fn new(
        timer: impl Timer + 'a,
        rows: Vec<Row>,
        lookalikes: &'a Lookalikes,
        table_bytes: u64,
    ) -> Self {
        let for_table = Duration::from_nanos(table_bytes.saturating_mul(DECOY_NANOSECONDS_PER_BYTE));
        Self {
            timer: Box::new(timer),
            rows: rows.into_iter().map(|row| (row, None)).collect(),
            lookalikes,
            next_decoy: Some(0),
            decoy_time: (LEAST_DECOY_TIME + for_table).min(MOST_DECOY_TIME),
            last_pass: Duration::ZERO,
        }
    }

    pub(super) fn warm_up(&mut self) -> Result<()> {
        self.rows[WHOLE].0.memory_bytes = self.attempt(WHOLE, |timer| timer.warm_up())?.flatten();
        Ok(())
    }

    /// Takes a sample of each of `parts`, one after the other, as in one pass.
    pub(super) fn sample(&mut self, parts: impl Iterator<Item = usize> + Clone) -> Result<()> {
        if parts.clone().any(|part| self.is_open(part)) {
            self.solve_decoys(self.decoy_time.saturating_sub(self.last_pass));
        }
        let start = Instant::now();
        for part in parts.take_while(|_| !interrupt::is_requested()) {
            let sample = self.attempt(part, |timer| timer.sample(part))?;
            self.rows[part].0.samples_ns.extend(sample.map(|time| time.as_nanos() as u64));
        }
        self.last_pass = start.elapsed();
        Ok(())
    }

    fn solve_decoys(&mut self, time: Duration) {
        let (start, decoys) = (Instant::now(), &self.lookalikes.decoys);
        while let Some(next) = self.next_decoy.filter(|_| start.elapsed() < time) {
            self.next_decoy = self.timer.time_unchecked(&decoys[next]).map(|_| (next + 1) % decoys.len());
        }
    }

    /// Asks about boards that the engine has never seen, twice. Unlike a slow first pass, this does not mistake a
    /// compiler's warming up for a cache.
    pub(super) fn probe_for_kept_answers(&mut self) {
        let (mut probes, mut totals) = (&self.lookalikes.probes[..], [Duration::ZERO; 2]);
        let most = probes.len() / PROBE_GROUPS;
        if most == 0 || (0..self.rows.len()).all(|part| !self.is_open(part)) {
            return;
        }
        for _ in 0..PROBE_GROUPS {
            let (start, mut count) = (Instant::now(), 0);
            let in_time = probes[..most].iter().take_while(|_| start.elapsed() < GROUP_TIME);
            let first: Option<Duration> =
                in_time.inspect(|_| count += 1).map(|board| self.timer.time_fairly(board)).sum();
            let Some(first) = first else { return self.give_up_decoys() };
            self.solve_decoys(self.decoy_time.saturating_sub(first));
            let group = probes.split_off(..count).unwrap_or_default();
            let second: Option<Duration> = group.iter().map(|board| self.timer.time_fairly(board)).sum();
            let Some(second) = second else { return self.give_up_decoys() };
            if first <= second * QUICKER.0 + QUICKER.1 {
                return;
            }
            totals = [totals[0] + first, totals[1] + second];
        }
        let [first, second] = totals.map(elapsed);
        self.disqualify(
            format!("new boards took {first} the first time, and {second} the second"),
            self.timer.first_pass(),
        );
    }

    fn give_up_decoys(&mut self) {
        self.next_decoy = None;
    }

    /// Compares its first pass with the samples, which must have been taken.
    pub(super) fn look_at_first_pass(&mut self) -> Result<()> {
        let Some(median) = self.rows[WHOLE].0.clone().with_estimate().median_ns.map(Duration::from_nanos)
        else {
            return Ok(());
        };
        // Without probes, the decoys are the workload's own boards.
        let Lookalikes { probes, decoys } = self.lookalikes;
        let others = if probes.is_empty() || self.next_decoy.is_none() { &[] } else { &decoys[..] };
        if let Some(first) = self.attempt(WHOLE, |timer| timer.slow_first_pass(median, others))?.flatten() {
            let evidence =
                format!("its first pass took {}, and later ones {}", elapsed(first), elapsed(median));
            self.disqualify(evidence, Some(first));
        }
        Ok(())
    }

    /// Its samples would time a cache and not a search, so its rows keep only their counters.
    fn disqualify(&mut self, evidence: String, first_pass: Option<Duration>) {
        for (row, _) in self.rows.iter_mut().filter(|(row, _)| row.status == RowStatus::Timed) {
            (row.is_caching, row.samples_ns, row.reason) = (true, Vec::new(), Some(evidence.clone()));
        }
        let whole = &mut self.rows[WHOLE].0;
        whole.slow_first_pass_ns = first_pass.filter(|_| whole.is_caching).map(|time| time.as_nanos() as u64);
    }

    fn is_open(&self, part: usize) -> bool {
        self.rows[part].0.status == RowStatus::Timed && !self.rows[part].0.is_caching
    }

    /// What `step` gives. The first step that fails sets the part's status, and no later one is run on it.
    fn attempt<T>(
        &mut self,
        part: usize,
        step: impl FnOnce(&mut dyn Timer) -> Result<T, NoSample>,
    ) -> Result<Option<T>> {
        if !self.is_open(part) {
            return Ok(None);
        }
        let (row, fault) = &mut self.rows[part];
        let (status, reason) = match step(self.timer.as_mut()) {
            Ok(value) => return Ok(Some(value)),
            Err(NoSample::Error(error)) => return Err(error),
            Err(NoSample::Declined(reason) | NoSample::Refused(reason)) => (RowStatus::Declined, reason),
            Err(NoSample::OutOfBudget(reason)) => (RowStatus::OutOfBudget, reason),
            Err(NoSample::Wrong(found)) => (RowStatus::Wrong, fault.insert(*found).detail.clone()),
        };
        *row = Row { status, reason: Some(reason), ..row.blank() };
        Ok(None)
    }

    /// The row of each part, with the fault that timing showed.
    pub(super) fn finish(self) -> impl Iterator<Item = (Row, Option<Fault>)> + use<> {
        let timed_by = self.timer.timed_by();
        self.rows.into_iter().map(move |(row, fault)| (Row { timed_by, ..row }.with_estimate(), fault))
    }
}
