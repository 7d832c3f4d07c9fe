//! One request to an external engine, and what came of it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use derive_more::Display;
use gridrace_core::Stop;
use gridrace_system::{Ending, bytes, elapsed};

use crate::{Claim, Replayed};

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

impl Transcript {
    pub fn new(request: &str, reply: &str) -> Self {
        Self { request: shortened(request.trim_end(), 300), reply: shortened(reply, 300) }
    }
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
    Broke(Breakdown),
}

/// How an engine broke the protocol. It prints as a sentence without its subject.
#[derive(Clone, Debug, Display)]
pub enum Breakdown {
    /// With the same in words.
    #[display("ended with {_1}")]
    Ended(Ending, String),
    #[display("gave no reply within {}: check that it ends and flushes each line, or raise --timeout", elapsed(*_0))]
    Silent(Duration),
    #[display("printed more than {} in one reply", bytes(*_0 as u64))]
    TooLong(usize),
    #[display("printed more than one line for a request: other text belongs on standard error")]
    ExtraLine,
    #[display("gave a reply that cannot be read: {_0}")]
    Nonsense(String),
}
