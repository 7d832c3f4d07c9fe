//! Which input comes next. Each scale gets a share of the time and not of the runs, so a program that is
//! slow on large boards still meets many small ones.

use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::Size;
use gridrace_harness::Shard;

use crate::{InputBoards, InputSource, Scale};

/// Each scale's share of the time after the first quarter, in which only small boards are run.
const SHARES: [(Scale, f64); 4] =
    [(Scale::Large, 0.45), (Scale::Medium, 0.25), (Scale::Small, 0.2), (Scale::Record, 0.1)];
/// A time limit never pushes the boards below this side.
const LEAST_SIDE_LIMIT: usize = 12;

const LONGEST_SPARE_TIME: Duration = Duration::from_secs(1);

pub(crate) enum InputSchedule<'a> {
    Given(std::vec::IntoIter<InputBoards>),
    Generated(Box<GeneratedInputs<'a>>),
}

pub(crate) struct GeneratedInputs<'a> {
    source: InputSource<'a>,
    shard: Shard,
    small_until: Instant,
    length: Duration,
    /// The inputs handed out, by scale.
    taken: [u64; 4],
    /// The time that they took, by scale.
    spent: [Duration; 4],
}

/// An input that is not made yet. The thread that runs it makes it, outside the lock on the schedule.
pub(crate) enum PendingInput<'a> {
    Given(InputBoards),
    Generated(InputSource<'a>, Scale, u64),
}

impl PendingInput<'_> {
    pub(crate) fn draw(&self) -> Result<InputBoards> {
        match self {
            Self::Given(input) => Ok(input.clone()),
            Self::Generated(source, scale, index) => source.draw(*scale, *index),
        }
    }
}

impl<'a> InputSchedule<'a> {
    pub(crate) fn given(inputs: Vec<InputBoards>) -> Self {
        Self::Given(inputs.into_iter())
    }

    /// For the time that is left until the deadline.
    pub(crate) fn generated(source: InputSource<'a>, shard: Option<Shard>) -> Self {
        let length = source.cx.time_left();
        let shard = shard.unwrap_or(Shard { index: 1, count: 1 });
        let (small_until, taken, spent) = (Instant::now() + length / 4, [0; 4], [Duration::ZERO; 4]);
        Self::Generated(Box::new(GeneratedInputs { source, shard, small_until, length, taken, spent }))
    }

    pub(crate) fn wanted_size(&self) -> Option<Size> {
        if let Self::Generated(generated) = self { Some(generated.source.sizes.wanted()) } else { None }
    }

    /// If a run is known to need some time, generated inputs end so far before the deadline that the last can finish.
    /// One that does not is then likely to hang.
    pub(crate) fn next(&mut self, needed: Option<Duration>) -> Option<PendingInput<'a>> {
        let generated = match self {
            Self::Given(inputs) => return inputs.next().map(PendingInput::Given),
            Self::Generated(generated) => generated,
        };
        let reserve =
            |needed| ((generated.length / 10).min(LONGEST_SPARE_TIME) + needed).min(generated.length / 4);
        if needed.is_some_and(|needed| generated.source.cx.time_left() < reserve(needed)) {
            return None;
        }
        let used = |&(scale, share): &(Scale, f64)| generated.spent[scale as usize].div_f64(share);
        let is_restricted = generated.source.is_restricted;
        let shares = SHARES.into_iter().filter(|&(scale, _)| scale != Scale::Record || !is_restricted);
        let furthest_behind = shares.min_by_key(used).filter(|_| Instant::now() >= generated.small_until);
        let scale = furthest_behind.map_or(Scale::Small, |(scale, _)| scale);
        let Shard { index, count } = generated.shard;
        let number = generated.taken[scale as usize].wrapping_mul(count).wrapping_add(index - 1);
        generated.taken[scale as usize] += 1;
        Some(PendingInput::Generated(generated.source.clone(), scale, number))
    }

    pub(crate) fn add_time(&mut self, pending: &PendingInput<'_>, time: Duration) {
        if let (Self::Generated(generated), PendingInput::Generated(_, scale, _)) = (self, pending)
            && Instant::now() >= generated.small_until
        {
            generated.spent[*scale as usize] += time;
        }
    }

    /// Goes on with boards of half of `side`, on which the program was too slow.
    pub(crate) fn halve_side(&mut self, side: usize) {
        if let Self::Generated(generated) = self
            && side > LEAST_SIDE_LIMIT
        {
            generated.source = generated.source.with_longest_side((side / 2).max(LEAST_SIDE_LIMIT));
        }
    }

    /// How many given inputs have not been handed out.
    pub(crate) fn left(&self) -> usize {
        if let Self::Given(inputs) = self { inputs.len() } else { 0 }
    }
}
