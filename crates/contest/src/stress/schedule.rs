//! Which generated input comes next. Each scale gets a share of the time and not of the runs, so a program that is
//! slow on large boards still meets many small ones.

use std::time::{Duration, Instant};

use gridrace_harness::Shard;

use crate::{InputName, InputSource, Scale};

/// Each scale's share of the time after the first quarter, in which only small boards are run.
const SHARES: [(Scale, f64); 4] =
    [(Scale::Large, 0.45), (Scale::Medium, 0.25), (Scale::Small, 0.2), (Scale::Record, 0.1)];
/// A time limit never pushes the boards below this side.
const LEAST_SIDE_LIMIT: usize = 12;

const LONGEST_SPARE_TIME: Duration = Duration::from_secs(1);

pub(crate) struct InputSchedule<'a> {
    pub source: InputSource<'a>,
    shard: Shard,
    small_until: Instant,
    /// When the rest of the time is for the climb towards the slowest input.
    climbs_from: Instant,
    length: Duration,
    /// The inputs handed out, by scale.
    taken: [u64; 4],
    /// The time that they took, by scale.
    spent: [Duration; 4],
}

impl<'a> InputSchedule<'a> {
    /// For the time that is left until the deadline, less a `share_for_climbing`.
    pub(crate) fn new(source: InputSource<'a>, shard: Option<Shard>, share_for_climbing: f64) -> Self {
        let (length, shard) = (source.cx.time_left(), shard.unwrap_or(Shard { index: 1, count: 1 }));
        let (now, own_time) = (Instant::now(), length.mul_f64(1.0 - share_for_climbing));
        let (taken, spent) = ([0; 4], [Duration::ZERO; 4]);
        Self {
            source,
            shard,
            small_until: now + own_time / 4,
            climbs_from: now + own_time,
            length,
            taken,
            spent,
        }
    }

    pub(crate) fn is_time_to_climb(&self) -> bool {
        Instant::now() >= self.climbs_from
    }

    /// If a run is known to need some time, the inputs end so far before the deadline that the last can finish. One that
    /// does not is then likely to hang.
    pub(crate) fn next(&mut self, needed: Option<Duration>) -> Option<InputName> {
        let reserve = |needed| ((self.length / 10).min(LONGEST_SPARE_TIME) + needed).min(self.length / 4);
        let used = |&(scale, share): &(Scale, f64)| self.spent[scale as usize].div_f64(share);
        let shares = SHARES.into_iter().filter(|own| own.0 != Scale::Record || !self.source.is_restricted);
        let furthest_behind = shares.min_by_key(used).filter(|_| Instant::now() >= self.small_until);
        let scale = furthest_behind.map_or(Scale::Small, |(scale, _)| scale);
        let index =
            self.taken[scale as usize].wrapping_mul(self.shard.count).wrapping_add(self.shard.index - 1);
        let has_time = needed.is_none_or(|needed| self.source.cx.time_left() >= reserve(needed));
        self.taken[scale as usize] += u64::from(has_time);
        has_time.then_some(InputName { scale, index })
    }

    pub(crate) fn add_time(&mut self, scale: Scale, time: Duration) {
        if Instant::now() >= self.small_until {
            self.spent[scale as usize] += time;
        }
    }

    /// Goes on with boards of half of `side`, on which the program was too slow.
    pub(crate) fn halve_side(&mut self, side: usize) {
        if side > LEAST_SIDE_LIMIT {
            self.source = self.source.with_longest_side((side / 2).max(LEAST_SIDE_LIMIT));
        }
    }
}
