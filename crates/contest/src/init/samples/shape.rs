//! Finds how sample inputs are laid out.
//!
//! Each way to explain the first lines of one sample as statements is a candidate, with a cost that is lower the more of
//! its numbers are explained. A candidate fits if it reads every sample, and writes each back as it is.

use std::iter::once;
use std::sync::Arc;

use anyhow::{Result, bail};
use gridrace_core::problem::{InputFormat, ProblemBoard};
use gridrace_core::text::Input;
use itertools::{Itertools, chain, iproduct};
use lazy_regex::regex_is_match;

use super::candidate::{Candidate, Line, candidates_for, is_numbers};
use crate::{FormatDraft, Sample};

/// This many candidates are tried on the samples.
const MOST_TRIED: usize = 500;
/// Candidates come from the longest sample within this many bytes, as a longer one has fewer coincidences.
const LONGEST_MODEL: usize = 20_000;
/// Other formats that fit are kept if they cost at most this much more than the best.
const CLOSE_COST: usize = 200;
const MOST_KEPT: usize = 16;

/// The formats that fit all of `samples`, the likeliest first. They have the widest ranges, and take any letter.
pub(crate) fn find_shapes(samples: &[Sample]) -> Result<Vec<FormatDraft>> {
    let samples = samples.iter().sorted_by_key(|sample| sample.text.len()).collect_vec();
    let model = samples.iter().rfind(|sample| sample.text.len() <= LONGEST_MODEL).unwrap_or(&samples[0]);
    let lines = lines(&model.text);
    let is_fraction = |word: &&str| regex_is_match!(r"^-?\d+\.\d+$", word);
    if let Some((line, _)) = lines.iter().find(|line| line.1.len() > 1 && line.1.iter().any(is_fraction)) {
        bail!("{}: line {line}: a problem file cannot state fractions", model.name);
    }
    let readings = readings(&lines);
    let fits = |draft: &FormatDraft| {
        draft.format().is_some_and(|format| samples.iter().all(|own| boards(&format, own).is_ok()))
    };
    let whole = readings.iter().filter(|own| own.framing.is_some()).take(MOST_TRIED);
    let mut drafts =
        whole.map(|own| (own.cost, own.candidate.draft(own.framing.clone().unwrap_or_default())));
    if let Some((least, first)) = drafts.find(|own| fits(&own.1)) {
        let close = drafts.take_while(|own| own.0 <= least + CLOSE_COST).map(|own| own.1).filter(fits);
        return Ok(once(first).chain(close).unique_by(|draft| draft.lines.clone()).take(MOST_KEPT).collect());
    }
    // A reading that explains all of this sample has failed on another. Otherwise the likeliest shows where it ends.
    let cause = match readings
        .iter()
        .find(|own| own.next_line.is_none() && own.framing.is_some())
        .or(readings.first())
    {
        None => format!("{}: found no grid whose size is given by numbers above it", model.name),
        Some(Reading { next_line: Some(line), .. }) => {
            format!(
                "{}: line {line}: cannot tell what this line is. No earlier number counts the lines from here on, or they differ in form",
                model.name
            )
        }
        Some(Reading { candidate, framing, .. }) => {
            let draft = candidate.draft(framing.clone().unwrap_or_else(|| "one".to_owned()));
            let error = draft
                .format()
                .and_then(|format| samples.iter().find_map(|sample| boards(&format, sample).err()));
            format!("{} reads as `{}`, but {}", model.name, draft.outline(), error.unwrap_or_default())
        }
    };
    bail!("no one format fits the samples: {cause}. Write the `format` by hand")
}

/// A candidate for the first board of a sample, with a way to go on after it.
struct Reading {
    cost: usize,
    candidate: Candidate,
    /// The value of `boards`, unless what follows can be no other board and no closing line.
    framing: Option<String>,
    next_line: Option<usize>,
}

/// The cheapest first.
fn readings(lines: &[Line<'_>]) -> Vec<Reading> {
    let is_closing = |line: &&Line<'_>| {
        line.1.iter().all(|word| regex_is_match!(r"^(?:0|-1|END\w*|EOF|STOP|QUIT)$"i, word))
    };
    let closing = lines.last().filter(is_closing).map(|line| format!("until {}", line.1.join(" ")));
    let (may_have_title, mut readings) = (lines.first().is_some_and(|line| !is_numbers(&line.1)), Vec::new());
    for (title, is_counted) in iproduct!(0..=usize::from(may_have_title), [false, true]) {
        let count = lines
            .get(title)
            .filter(|line| line.1.len() == 1)
            .and_then(|line| line.1[0].parse::<usize>().ok());
        let Some(rest) =
            lines.get(title + usize::from(is_counted)..).filter(|_| !is_counted || count > Some(0))
        else {
            continue;
        };
        for candidate in candidates_for(rest) {
            let next = rest.get(candidate.lines);
            let may_be_board = next.is_some_and(|next| {
                next.1.len() == rest[0].1.len() && is_numbers(&next.1) == is_numbers(&rest[0].1)
            });
            let framings = match next {
                _ if is_counted => Vec::from_iter(
                    (if count == Some(1) { next.is_none() } else { may_be_board })
                        .then(|| "counted".to_owned()),
                ),
                None => vec!["one".to_owned(), "until EOF".to_owned()],
                Some(_) => chain(may_be_board.then(|| "until EOF".to_owned()), closing.clone()).collect(),
            };
            let framings =
                if framings.is_empty() { vec![None] } else { framings.into_iter().map(Some).collect() };
            readings.extend(framings.into_iter().map(|framing| {
                let is_open = framing.as_ref().is_none_or(|framing| framing.starts_with("until"));
                let cost = candidate.cost() + 5 * usize::from(is_open) + 200 * title;
                Reading { cost, candidate: candidate.clone(), framing, next_line: next.map(|line| line.0) }
            }));
        }
    }
    readings.sort_by_key(|reading| reading.cost);
    readings
}

/// The boards of `sample`, if `format` writes them as it has them. The reader alone would forgive too much.
pub(crate) fn boards(format: &Arc<InputFormat>, sample: &Sample) -> Result<Vec<ProblemBoard>, String> {
    let entries = format.read(Input::new(&sample.name, std::io::Cursor::new(sample.text.clone())));
    let boards: Vec<_> =
        entries.map_ok(|entry| entry.board).try_collect().map_err(|error| error.to_string())?;
    let text = format.text(boards.iter());
    if text == sample.text && (1..=format.most_boards).contains(&boards.len()) {
        return Ok(boards);
    }
    let (own, given) = (lines(&text), lines(&sample.text));
    // The reader has skipped any title.
    let title = given.first().filter(|first| given.len() == own.len() + 1 && !is_numbers(&first.1));
    let given = &given[usize::from(title.is_some())..];
    match given.iter().enumerate().find(|(index, line)| own.get(*index).is_none_or(|own| own.1 != line.1)) {
        Some((_, (line, _))) => Err(format!("{}: line {line} does not match that format", sample.name)),
        None if own.len() == given.len() && (1..=format.most_boards).contains(&boards.len()) => Ok(boards),
        None => Err(format!("{} has {} boards", sample.name, boards.len())),
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let lines =
        text.lines().flat_map(|line| line.split('\r')).map(|line| line.split_whitespace().collect_vec());
    (1..).zip(lines).filter(|line| !line.1.is_empty()).collect()
}
