//! Which input comes next. Each scale gets a share of the time and not of the runs, so a program that is
//! slow on large boards still meets many small ones.

use std::time::{Duration, Instant};

use super::draws::{InputBoards, InputSource, Scale};
use crate::model::Shard;

/// After the first quarter, which small boards have to themselves.
const SHARES: [(Scale, f64); 3] = [(Scale::Large, 0.55), (Scale::Medium, 0.35), (Scale::Small, 0.1)];
/// A time limit never pushes the boards below this side.
const LEAST_CEILING: usize = 12;

pub(crate) enum InputSchedule<'a> {
    Given(std::vec::IntoIter<InputBoards>),
    Generated(Streams<'a>),
}

pub(crate) struct Streams<'a> {
    draws: InputSource<'a>,
    shard: Shard,
    small_until: Instant,
    /// By scale.
    taken: [u64; 3],
    spent: [Duration; 3],
}

/// An input that is yet to be made, which the thread that runs it does.
pub(super) enum PendingInput<'a> {
    Given(InputBoards),
    Generated(InputSource<'a>, Scale, u64),
}

impl PendingInput<'_> {
    pub(super) fn draw(&self) -> InputBoards {
        match self {
            Self::Given(draw) => draw.clone(),
            Self::Generated(draws, scale, index) => draws.draw(*scale, *index),
        }
    }
}

impl<'a> InputSchedule<'a> {
    pub(crate) fn given(draws: Vec<InputBoards>) -> Self {
        Self::Given(draws.into_iter())
    }

    pub(crate) fn generated(draws: InputSource<'a>, shard: Option<Shard>, length: Duration) -> Self {
        let (shard, small_until) =
            (shard.unwrap_or(Shard { index: 1, count: 1 }), Instant::now() + length / 4);
        Self::Generated(Streams { draws, shard, small_until, taken: [0; 3], spent: Default::default() })
    }

    pub(super) fn next(&mut self) -> Option<PendingInput<'a>> {
        let streams = match self {
            Self::Given(draws) => return draws.next().map(PendingInput::Given),
            Self::Generated(streams) => streams,
        };
        let used = |&(scale, share): &(Scale, f64)| streams.spent[scale as usize].div_f64(share);
        let neediest = SHARES.into_iter().min_by_key(used).filter(|_| Instant::now() >= streams.small_until);
        let scale = neediest.map_or(Scale::Small, |(scale, _)| scale);
        let Shard { index, count } = streams.shard;
        let number = streams.taken[scale as usize].wrapping_mul(count).wrapping_add(index - 1);
        streams.taken[scale as usize] += 1;
        Some(PendingInput::Generated(streams.draws.clone(), scale, number))
    }

    pub(super) fn charge(&mut self, ticket: &PendingInput<'_>, time: Duration) {
        if let (Self::Generated(streams), PendingInput::Generated(_, scale, _)) = (self, ticket)
            && Instant::now() >= streams.small_until
        {
            streams.spent[*scale as usize] += time;
        }
    }

    /// Goes on with boards well short of `side`, which was too slow.
    pub(super) fn retreat_from(&mut self, side: usize) {
        if let Self::Generated(streams) = self
            && side > LEAST_CEILING
        {
            streams.draws = streams.draws.within((side / 2).max(LEAST_CEILING));
        }
    }

    /// How many given inputs have not been handed out.
    pub(super) fn left(&self) -> usize {
        if let Self::Given(draws) = self { draws.len() } else { 0 }
    }
}
