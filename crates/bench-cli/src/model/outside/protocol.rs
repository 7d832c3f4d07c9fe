//! What an outside engine's replies mean.

use std::collections::BTreeMap;
use std::time::Duration;

use derive_more::Display;
use gridrace_core::{Answer, Cell, Stop};
use itertools::Itertools;

use crate::model::claim::Claim;
use crate::model::preparation::PreparationCost;
use crate::model::puzzle::AnyPuzzle;
use crate::model::replay::Replayed;
use crate::system::process::Ending;
use crate::system::units::{bytes, elapsed};

/// One request, and what came of it.
pub(crate) struct Exchange {
    pub(crate) transcript: Transcript,
    pub(crate) answer: Result<OutsideAnswer, NoAnswer>,
}

impl Exchange {
    pub(super) fn unasked(stop: Stop) -> Self {
        Self { transcript: Transcript::default(), answer: Err(NoAnswer::Stop(stop)) }
    }
}

/// The start of a request and of its reply, for a finding.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transcript {
    pub(crate) request: String,
    pub(crate) reply: String,
}

impl Transcript {
    pub(super) fn new(request: &str, reply: &str) -> Self {
        Self { request: shortened(request.trim_end(), 300), reply: shortened(reply, 300) }
    }
}

fn shortened(text: &str, bytes: usize) -> String {
    let start = &text[..text.floor_char_boundary(bytes)];
    if start.len() < text.len() { format!("{start}...") } else { start.to_owned() }
}

pub(crate) struct OutsideAnswer {
    pub(crate) claim: Claim,
    pub(crate) path: Replayed,
    pub(crate) own_time: Option<Duration>,
    pub(crate) round_trip: Duration,
    pub(crate) expanded: Option<u64>,
    pub(crate) generated: Option<u64>,
    pub(crate) counters: BTreeMap<String, u64>,
}

impl OutsideAnswer {
    /// The time that counts.
    pub(crate) fn time(&self) -> Duration {
        self.own_time.unwrap_or(self.round_trip)
    }
}

#[derive(Clone)]
pub(crate) enum NoAnswer {
    Stop(Stop),
    Broke(Breakdown),
}

/// How an engine broke the protocol. It prints as a sentence without its subject.
#[derive(Clone, Debug, Display)]
pub(crate) enum Breakdown {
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

fn expected(what: &str, found: &str) -> NoAnswer {
    NoAnswer::Broke(Breakdown::Nonsense(format!("expected {what}, found `{}`", shortened(found, 40))))
}

/// A reply in its parts: `WORD KEY=N... path ...`.
struct Parts<'a> {
    word: &'a str,
    counts: BTreeMap<String, u64>,
    path: Option<&'a str>,
}

impl<'a> Parts<'a> {
    fn of(reply: &'a str) -> Result<Self, NoAnswer> {
        let split = |text: &'a str| {
            text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
        };
        let (word, mut rest) = split(reply.trim_start_matches('\u{feff}'));
        if word == "declined" {
            let reason = if rest.is_empty() { "it gave no reason" } else { rest };
            return Err(NoAnswer::Stop(Stop::declined(shortened(reason, 200))));
        }
        let mut counts = BTreeMap::new();
        while !rest.is_empty() {
            let pair;
            (pair, rest) = split(rest);
            if pair == "path" {
                return Ok(Self { word, counts, path: Some(rest) });
            }
            let (key, count) = count_of(pair).ok_or_else(|| expected("KEY=N with a whole number N", pair))?;
            if counts.insert(key.to_owned(), count).is_some() {
                return Err(expected("each key once", pair));
            }
        }
        Ok(Self { word, counts, path: None })
    }

    fn time(&mut self) -> Option<Duration> {
        self.counts.remove("ns").map(Duration::from_nanos)
    }
}

fn count_of(pair: &str) -> Option<(&str, u64)> {
    let (key, number) = pair.split_once('=').filter(|(key, _)| !key.is_empty())?;
    // Many clocks give a time in floating point.
    let time = || number.parse().ok().filter(|time: &f64| key == "ns" && (0.0..1e18).contains(time));
    Some((key, number.parse().ok().or_else(|| Some(time()?.round() as u64))?))
}

/// Reads the reply to `map`.
pub(super) fn ready(reply: &str, round_trip: Duration) -> Result<PreparationCost, NoAnswer> {
    if !matches!(reply.trim_start_matches('\u{feff}').split_whitespace().next(), Some("ready" | "declined")) {
        return Err(expected("`ready`", reply));
    }
    let mut parts = Parts::of(reply)?;
    Ok(PreparationCost { time: parts.time().unwrap_or(round_trip), bytes: parts.counts.remove("bytes") })
}

/// Reads the reply to `query` or `board`. Its path comes apart, still as text.
pub(super) fn answer<'a>(
    puzzle: &AnyPuzzle,
    reply: &'a str,
    round_trip: Duration,
) -> Result<(OutsideAnswer, Option<&'a str>), NoAnswer> {
    let mut parts = Parts::of(reply)?;
    let (word, unsolvable) = (parts.word, puzzle.format_answer(Answer::Unsolvable));
    let claim = match &puzzle.maps {
        _ if word.eq_ignore_ascii_case(&unsolvable) => Some(Claim::exactly(word, Answer::Unsolvable)),
        Some(maps) => Claim::of_length(word, maps.unit()),
        None => Claim::of_word(word, puzzle),
    };
    let claim = claim.ok_or_else(|| expected(&format!("the cost of a path or `{unsolvable}`"), word))?;
    if parts.path.is_some() && puzzle.maps.is_none() {
        return Err(expected("only KEY=N after the answer to a board", "path"));
    }
    let (own_time, path) = (parts.time(), parts.path.filter(|_| claim.estimate() != Answer::Unsolvable));
    let [expanded, generated] = ["expanded", "generated"].map(|key| parts.counts.remove(key));
    let counters = parts.counts;
    Ok((
        OutsideAnswer { claim, path: Replayed::NoPath, own_time, round_trip, expanded, generated, counters },
        path,
    ))
}

/// Reads `X Y X Y ...`.
pub(super) fn turns(path: &str) -> Result<Vec<Cell>, NoAnswer> {
    let number = |word: &str| word.parse().map_err(|_| expected("a coordinate in the path", word));
    let numbers: Vec<usize> = path.split_whitespace().map(number).try_collect()?;
    match numbers.as_chunks() {
        (pairs, []) => Ok(pairs.iter().map(|&[x, y]| Cell::new(y, x)).collect()),
        (_, [last, ..]) => Err(expected("a y for the last x of the path", &last.to_string())),
    }
}
