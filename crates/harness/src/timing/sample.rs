//! One timed and judged run.

use std::time::Duration;

use anyhow::Result;
use gridrace_system::Stopped;

use crate::{Fault, Test};

/// Whatever can be timed: a linked engine, an external one, a program, or another build of gridrace.
pub trait Timer {
    /// Goes through `test`, and judges the answers once the clock has stopped. `limit` is for each board of an engine, and
    /// for the whole run of a process.
    fn sample(&mut self, test: &Test, limit: Option<Duration>) -> Sampled;

    /// Drops what it keeps from one sample to the next, if it can.
    fn restart(&mut self) {}

    /// See [`Solver::can_be_kept`](crate::Solver::can_be_kept).
    fn can_be_kept(&mut self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// What is compared: the engine's own time if that can be told, and otherwise all that it took.
    pub time: Duration,
    /// The same for its first pass over the boards, where a run makes several.
    pub first_pass: Duration,
    pub wall_time: Duration,
    /// What an external engine took to prepare the map, which it must do again after any other map.
    pub preparation: Duration,
    /// Only a process has one.
    pub cpu_time: Duration,
    /// In bytes, or 0 if it is not known.
    pub memory: u64,
    /// Whether an external engine gave no time of its own for some board.
    pub has_round_trip: bool,
}

impl Sample {
    pub fn of(time: Duration) -> Self {
        Self { time, first_pass: time, wall_time: time, ..Self::default() }
    }
}

pub type Sampled = Result<Sample, NoSample>;

/// Why a run gave no sample.
pub enum NoSample {
    Declined(String),
    /// Its budget or time ran out, or it had to stop.
    OutOfBudget(String),
    /// Another build lacks a flag, or cannot read the boards.
    Refused(String),
    Wrong(Box<Fault>),
    /// It cannot be started or judged, which ends the command.
    Error(anyhow::Error),
}

impl From<anyhow::Error> for NoSample {
    fn from(error: anyhow::Error) -> Self {
        if error.is::<Stopped>() { Self::OutOfBudget(error.to_string()) } else { Self::Error(error) }
    }
}
