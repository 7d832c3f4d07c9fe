//! One request to an external engine, and what came of it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use gridrace_core::Stop;

use crate::{Claim, Failure, Replayed};

pub struct Exchange {
    pub transcript: Transcript,
    pub answer: Result<ExternalAnswer, NoAnswer>,
}

impl Exchange {
    pub fn unasked(stop: Stop) -> Self {
        Self { transcript: Transcript::default(), answer: Err(NoAnswer::Stop(stop)) }
    }
}

/// The start of a request and of its reply, for a finding.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub request: String,
    pub reply: String,
}

pub(crate) fn shortened(text: &str, bytes: usize) -> String {
    let start = &text[..text.floor_char_boundary(bytes)];
    if start.len() < text.len() { format!("{start}...") } else { start.to_owned() }
}

pub struct ExternalAnswer {
    pub claim: Claim,
    pub path: Replayed,
    pub own_time: Option<Duration>,
    pub round_trip: Duration,
    pub expanded: Option<u64>,
    pub generated: Option<u64>,
    pub counters: BTreeMap<String, u64>,
}

impl ExternalAnswer {
    /// The time that counts.
    pub fn time(&self) -> Duration {
        self.own_time.unwrap_or(self.round_trip)
    }
}

#[derive(Clone)]
pub enum NoAnswer {
    Stop(Stop),
    Broke(Failure),
}
