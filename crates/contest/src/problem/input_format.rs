//! Turns the `[input]` and `[cells]` of a problem file into a format, and refuses one that no input could fit.

use std::ops::RangeInclusive;

use anyhow::anyhow;
use gridrace_core::Size;
use gridrace_core::problem::{Framing, InputFormat, Letters, Number, Slot};
use gridrace_harness::{MOST_DATASETS, unknown};
use itertools::Itertools;
use toml::Spanned;

use crate::{CellKeys, InputKeys, Located, Text};

const MOST_BOARDS: usize = 1_000_000;

pub(crate) fn fail_at<T, U>(at: &Spanned<T>, cause: impl Into<String>) -> Located<U> {
    Err((at.span().start, anyhow!(cause.into())))
}

pub(crate) fn input_format(input: &InputKeys, cells: &CellKeys) -> Located<InputFormat> {
    let letters = letters(cells)?;
    let grid = letters.grid_format();
    let (header, numbers) = header(input)?;
    let side = |name: &str| {
        let Some((key, bounds)) = input.ranges.get_ref().get_key_value(name) else { return Ok(None) };
        let ((least, most), limit) = (range(key, bounds)?.into_inner(), grid.longest_side());
        if least < 1 || most > limit as i64 {
            return fail_at(key, format!("`{name}` is a side, so its range must be within 1 to {limit}"));
        }
        Ok(Some((least as usize, most as usize)))
    };
    let (rows, columns) = (side("H")?, side("W")?);
    let Some((rows, columns)) = rows.or(columns).zip(columns.or(rows)) else {
        let cause = "the header must have H for the rows and W for the columns, or one for both";
        return fail_at(&input.header, cause);
    };
    let (framing, most_boards) = framing(input)?;
    let format = InputFormat {
        header,
        numbers,
        smallest: Size::new(rows.0, columns.0),
        largest: Size::new(rows.1, columns.1),
        framing,
        most_boards,
        is_spaced: input.spaced,
        letters,
        grid,
        has_border: cells.border.as_ref().is_some_and(|border| *border.get_ref()),
        has_open_corners: cells.open_corners,
    };
    if let Some(border) = cells.border.as_ref().filter(|_| format.has_border && cells.wall.is_none()) {
        return fail_at(border, "a border needs a `wall`");
    }
    if let Some(boards) = input.boards.as_ref().filter(|_| could_close_early(&format)) {
        return fail_at(boards, "the closing line could be a board's header: narrow the ranges");
    }
    format.check_size(format.largest).or_else(|flaw| fail_at(&input.ranges, flaw.to_string()))?;
    Ok(format)
}

fn range(name: &Text, bounds: &[i64]) -> Located<RangeInclusive<i64>> {
    match *bounds {
        [least, most] if least <= most => Ok(least..=most),
        _ => fail_at(name, format!("give `{name}` its least and then its most, such as [1, 100]")),
    }
}

fn header(InputKeys { header, ranges, .. }: &InputKeys) -> Located<(Vec<Vec<Slot>>, Vec<Number>)> {
    let names = header.get_ref().split_whitespace().collect_vec();
    if let Some(name) = names.iter().duplicates().next() {
        return fail_at(header, format!("the header has `{name}` twice"));
    }
    if let Some(key) = ranges.get_ref().keys().find(|key| !names.contains(&key.get_ref().as_str())) {
        return Err((key.span().start, unknown("name in the header", key.get_ref(), names)));
    }
    let (mut numbers, is_square) = (Vec::new(), !names.contains(&"H") || !names.contains(&"W"));
    let mut slot = |name: &str| {
        let Some((key, bounds)) = ranges.get_ref().get_key_value(name) else {
            return fail_at(ranges, format!("`{name}` has no range"));
        };
        Ok(match name {
            "H" | "W" if is_square => Slot::Side,
            "H" => Slot::Height,
            "W" => Slot::Width,
            _ => {
                numbers.push(Number { name: name.to_owned(), range: range(key, bounds)? });
                Slot::Number(numbers.len() - 1)
            }
        })
    };
    let lines = header.get_ref().lines().filter(|line| !line.trim().is_empty());
    let lines = lines.map(|line| line.split_whitespace().map(&mut slot).try_collect()).try_collect()?;
    Ok((lines, numbers))
}

fn framing(InputKeys { boards, most_boards, .. }: &InputKeys) -> Located<(Framing, usize)> {
    let words = boards.as_ref().map_or(vec!["one"], |boards| boards.get_ref().split_whitespace().collect());
    let framing = match (&words[..], boards) {
        (["one"] | ["until", "EOF"], _) | (_, None) => Framing::Plain,
        (["counted"], _) => Framing::Counted,
        (["until", closing @ ..], _) if !closing.is_empty() => {
            Framing::Until(closing.iter().map(|&word| word.to_owned()).collect())
        }
        (_, Some(boards)) => {
            let choices = ["one", "counted", "until 0 0", "until EOF"];
            return Err((boards.span().start, unknown("value of `boards`", boards.get_ref(), choices)));
        }
    };
    let limit = if words == ["one"] { 1 } else { MOST_BOARDS };
    match most_boards {
        None => Ok((framing, limit.min(MOST_DATASETS))),
        Some(most) if (1..=limit).contains(most.get_ref()) => Ok((framing, *most.get_ref())),
        Some(most) if limit == 1 => fail_at(most, "`most-boards` must be 1 while `boards` is \"one\""),
        Some(most) => fail_at(most, format!("`most-boards` must be from 1 to {limit}")),
    }
}

/// Whether the first line of some header reads as the closing line.
fn could_close_early(format: &InputFormat) -> bool {
    let Framing::Until(words) = &format.framing else { return false };
    let fits = |(word, &slot): (&String, &Slot)| {
        word.parse().is_ok_and(|value| format.range_of(slot).contains(&value))
    };
    words.len() == format.header[0].len() && words.iter().zip(&format.header[0]).all(fits)
}

fn letters(CellKeys { floor, wall, start, goal, others, .. }: &CellKeys) -> Located<Letters> {
    let mut taken = Vec::new();
    let mut letter = |text: &Text| match *text.get_ref().as_bytes() {
        [letter] if taken.contains(&letter) => fail_at(text, format!("the letter `{text}` is used twice")),
        [letter] if letter.is_ascii_graphic() => Ok(*taken.push_mut(letter)),
        _ => fail_at(
            text,
            format!("a cell is one printable ASCII character, which {:?} is not", text.as_ref()),
        ),
    };
    let floor = letter(floor)?;
    let [wall, start, goal] = [wall, start, goal].map(|text| text.as_ref().map(&mut letter).transpose());
    let other = |(key, bounds): (&Text, &Vec<i64>)| match range(key, bounds)?.into_inner() {
        (least @ 0.., most) => Ok((letter(key)?, least as usize..=most as usize)),
        _ => fail_at(key, format!("a board cannot have fewer than 0 of `{key}`")),
    };
    let (wall, ends) = (wall?, [start?, goal?]);
    // The order of a table's keys means nothing, so it must not change a seed's boards.
    let others = others.iter().sorted_by_key(|other| other.0.get_ref()).map(other).try_collect()?;
    Ok(Letters { floor, wall, ends, others })
}
