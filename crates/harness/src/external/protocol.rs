//! What an external engine's replies mean.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use gridrace_core::{Answer, Cell, Stop};
use itertools::Itertools;

use crate::{AnyPuzzle, Claim, ExternalAnswer, Failure, FaultKind, NoAnswer, Replayed, TableCost, shortened};

fn expected(what: &str, found: &str) -> NoAnswer {
    let detail =
        format!("gave a reply that cannot be read: expected {what}, found `{}`", shortened(found, 40));
    NoAnswer::Broke(Failure(FaultKind::BadReply, detail))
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

pub(super) enum ReplyToMap {
    Ready(TableCost),
    /// With the time that it took to say so.
    WantsRules(Duration),
}

pub(super) fn reply_to_map(reply: &str, round_trip: Duration) -> Result<ReplyToMap, NoAnswer> {
    match reply.trim_start_matches('\u{feff}').trim() {
        "rules" => Ok(ReplyToMap::WantsRules(round_trip)),
        _ => ready(reply, round_trip).map(ReplyToMap::Ready),
    }
}

/// Reads the last reply to a map.
pub(super) fn ready(reply: &str, round_trip: Duration) -> Result<TableCost, NoAnswer> {
    if !matches!(reply.trim_start_matches('\u{feff}').split_whitespace().next(), Some("ready" | "declined")) {
        return Err(expected("`ready`", reply));
    }
    let mut parts = Parts::of(reply)?;
    Ok(TableCost { time: parts.time().unwrap_or(round_trip), bytes: parts.counts.remove("bytes") })
}

/// The path is still text.
type AnswerAndPath<'a> = Result<(ExternalAnswer, Option<&'a str>), NoAnswer>;

/// Reads the reply to `query` or `board`.
pub(super) fn answer<'a>(puzzle: &AnyPuzzle, reply: &'a str, round_trip: Duration) -> AnswerAndPath<'a> {
    let mut parts = Parts::of(reply)?;
    let (word, unsolvable) = (parts.word, puzzle.format_answer(Answer::Unsolvable));
    let claim = Claim::read(word, puzzle)
        .ok_or_else(|| expected(&format!("the cost of a path or `{unsolvable}`"), word))?;
    if parts.path.is_some() && puzzle.format.maps.is_none() {
        return Err(expected("only KEY=N after the answer to a board", "path"));
    }
    let (own_time, turns) = (parts.time(), parts.path.filter(|_| claim.estimate() != Answer::Unsolvable));
    let [expanded, generated] = ["expanded", "generated"].map(|key| parts.counts.remove(key));
    let (counters, path) = (parts.counts, Replayed::NoPath);

    Ok((ExternalAnswer { claim, path, own_time, round_trip, expanded, generated, counters }, turns))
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
