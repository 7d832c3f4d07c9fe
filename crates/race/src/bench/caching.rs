//! Finds an engine that keeps its answers. Its samples would time a cache and not a search.

use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_harness::Test;
use gridrace_system::elapsed;

use crate::{Lookalikes, Racer, RacerKind, Row, WHOLE};

/// An engine keeps its answers if it is far quicker the second time in each of this many groups of probes.
const PROBE_GROUPS: usize = 5;

/// A group ends early once it has taken this long.
const GROUP_TIME: Duration = Duration::from_millis(2);

/// Far quicker means by this factor, and by this much besides.
const QUICKER: (u32, Duration) = (3, Duration::from_micros(10));

/// A linked engine's first pass may take this many times a later one, as the caches are cold, and this much besides
/// for its first allocations. It also gets a nanosecond for each byte of fresh memory.
const COLD_START: (u32, Duration) = (3, Duration::from_micros(300));

/// Its first pass counts as slow only if it is so on this many fresh instances.
const FIRST_PASS_TRIES: usize = 3;

/// An external engine is allowed far more, as a compiler may still be warming up, and other engines run beside the
/// check, where it first saw the boards.
const EXTERNAL_COLD_START: (u32, Duration) = (10, Duration::from_millis(1));

/// How many other boards it takes to tell kept answers from warming up.
const MOST_OTHERS: usize = 40;

/// An external engine is timed on this many boards at once if there are enough, so that the longest time can be left out.
const FEWEST_EXTERNAL: usize = 3;

impl Racer<'_> {
    /// Asks about boards that the engine has never seen, twice. Unlike a slow first pass, this does not mistake a
    /// compiler's warming up for a cache.
    pub(crate) fn probe_for_kept_answers(&mut self) {
        if let Some([first, second]) = self.times_of_kept_answers().map(|totals| totals.map(elapsed)) {
            let first_pass = (self.kind == RacerKind::External).then_some(self.first_pass);
            let evidence = format!("new boards took {first} the first time, and {second} the second");
            self.disqualify(evidence, first_pass);
        }
    }

    /// The probes' time when first asked and when asked again, if every group was far quicker then.
    fn times_of_kept_answers(&mut self) -> Option<[Duration; 2]> {
        let (mut probes, mut totals) = (&self.course.lookalikes.probes[..], [Duration::ZERO; 2]);
        let fewest = if self.is_linked() { 1 } else { FEWEST_EXTERNAL };
        let most = Some(probes.len() / PROBE_GROUPS).filter(|&most| most > 0)?;
        (0..self.rows.len()).find(|&part| self.is_open(part))?;
        for _ in 0..PROBE_GROUPS {
            let (start, mut count) = (Instant::now(), 0);
            let group = probes[..most].iter().take_while(|_| {
                let goes_on = count < fewest || start.elapsed() < GROUP_TIME;
                count += usize::from(goes_on);
                goes_on
            });
            let first = self.time_all(group)?;
            self.solve_decoys(first);
            let second = self
                .time_all(probes.split_off(..count)?.iter())
                .filter(|&second| first > second * QUICKER.0 + QUICKER.1)?;
            totals = [totals[0] + first, totals[1] + second];
        }
        Some(totals)
    }

    fn time_all<'t>(&mut self, tests: impl Iterator<Item = &'t Test>) -> Option<Duration> {
        let time = |test| {
            let (time, queued) = self.with_own_queueing(|racer| racer.time_lookalike(test));
            Some(time?.saturating_sub(queued))
        };
        let times = tests.map(time).collect::<Option<Vec<_>>>()?;
        Some(if self.is_linked() { times } else { without_longest(times) }.into_iter().sum())
    }

    /// Compares its first pass with the samples, which must have been taken. That also shows what no probe would: a
    /// table that the first query builds, or a cache that is full.
    pub(crate) fn look_at_first_pass(&mut self) -> Result<()> {
        let Row { median_ns, memory_bytes, boards, .. } = self.rows[WHOLE].0.clone().with_estimate();
        let Some(median) = median_ns.map(Duration::from_nanos) else { return Ok(()) };
        let (factor, extra) = if self.is_linked() { COLD_START } else { EXTERNAL_COLD_START };
        let allowed = median.saturating_mul(factor) + extra + Duration::from_nanos(memory_bytes.unwrap_or(0));
        for _ in 1..FIRST_PASS_TRIES {
            if self.is_linked() && self.first_pass > allowed {
                self.first_pass = self.first_pass.min(self.cold_pass()?.unwrap_or_default().time);
            }
        }
        let first = self.first_pass;
        if first > allowed && !(self.kind == RacerKind::External && self.is_warm(boards as usize, allowed)) {
            let [cold, warm] = [first, median].map(elapsed);
            self.disqualify(format!("its first pass took {cold}, and later ones {warm}"), Some(first));
        }
        Ok(())
    }

    /// An engine that has only warmed up now answers so many other `boards` in the time `allowed` too.
    fn is_warm(&mut self, boards: usize, allowed: Duration) -> bool {
        // Without probes, the decoys are the workload's own boards. The last are the least likely to have been asked.
        let Lookalikes { probes, decoys } = self.course.lookalikes;
        let count = if probes.is_empty() { 0 } else { boards.clamp(FEWEST_EXTERNAL, MOST_OTHERS) };
        let unseen = decoys.iter().rev().take(count);
        let times = without_longest(unseen.map_while(|test| self.time_lookalike(test)).collect());
        let total: Duration = times.iter().sum();
        !times.is_empty() && total.mul_f64(boards as f64 / times.len() as f64) <= allowed
    }

    /// Its rows keep only their counters.
    fn disqualify(&mut self, evidence: String, first_pass: Option<Duration>) {
        for (row, _) in self.rows.iter_mut().filter(|(row, _)| row.is_finished()) {
            (row.is_caching, row.samples_ns, row.reason) = (true, Vec::new(), Some(evidence.clone()));
        }
        let whole = &mut self.rows[WHOLE].0;
        whole.slow_first_pass_ns = first_pass.filter(|_| whole.is_caching).map(|time| time.as_nanos() as u64);
    }
}

/// An external engine's wait for a core cannot be measured, and one such wait outweighs many quick answers. So the
/// longest of its `times` does not count.
fn without_longest(mut times: Vec<Duration>) -> Vec<Duration> {
    if times.len() >= FEWEST_EXTERNAL {
        times.sort_unstable();
        times.pop();
    }
    times
}
