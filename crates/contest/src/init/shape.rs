//! Finds how sample inputs are laid out.
//!
//! Each way to explain the first lines of one sample as statements is a candidate, with a cost that is lower the more of
//! its numbers are explained. A candidate fits if it reads every sample, and writes each back as it is.

use std::iter::once;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use gridrace_core::problem::{InputFormat, Letters, ProblemBoard};
use gridrace_core::text::Input;
use indexmap::IndexMap;
use itertools::{Itertools, chain, iproduct};

use crate::{CellDraft, FormatDraft, MOST_BOARDS, Sample, bounds};

const MOST_PARTS: usize = 8;
const MOST_NUMBERS: usize = 12;
const MOST_CANDIDATES: usize = 20_000;
/// Candidates come from the longest sample within this many bytes, as a longer one has fewer coincidences.
const LONGEST_MODEL: usize = 20_000;
/// Other formats that fit are kept if they cost at most this much more than the best.
const CLOSE_COST: usize = 200;
const MOST_KEPT: usize = 6;

/// The words of a line that has any, after its number.
type Line<'a> = (usize, Vec<&'a str>);

/// What gives a length.
#[derive(Clone, Copy, PartialEq)]
enum Length {
    /// The single number with this index.
    Number(usize),
    /// The number just before, on a repeated line.
    Previous,
    Constant(usize),
    /// Nothing in the input.
    Hidden,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Letters,
    SpacedLetters,
    Numbers,
}

#[derive(Clone, Copy)]
enum Item {
    Number,
    List(Length),
    Word(Length),
}

#[derive(Clone)]
enum Part {
    Line { repeat: Option<Length>, items: Vec<Item> },
    Grid([Length; 2], Spelling),
}

/// The start of a board, as far as it is explained.
#[derive(Clone, Default)]
struct Candidate {
    parts: Vec<Part>,
    /// The value of each single number.
    numbers: Vec<i64>,
    lines: usize,
}

/// The formats that fit all of `samples`, the likeliest first. They have the widest ranges, and take any letter.
pub(crate) fn find_shapes(samples: &[Sample]) -> Result<Vec<FormatDraft>> {
    let samples = samples.iter().sorted_by_key(|sample| sample.text.len()).collect_vec();
    let model = samples.iter().rfind(|sample| sample.text.len() <= LONGEST_MODEL).unwrap_or(&samples[0]);
    let (lines, mut candidates) = (lines(&model.text), Vec::new());
    let closing = lines.last().map(|line| format!("until {}", line.1.join(" ")));
    for (skipped, is_counted) in
        iproduct!(0..=usize::from(lines.first().is_some_and(|line| !is_numbers(&line.1))), [false, true])
    {
        let Some(rest) = lines.get(skipped + usize::from(is_counted)..) else { continue };
        for candidate in candidates_for(rest) {
            let (left, has_title) = (rest.len() - candidate.lines, skipped > 0);
            let framings = match left {
                _ if is_counted => vec!["counted".to_owned()],
                0 => vec!["one".to_owned(), "until EOF".to_owned()],
                _ => chain(
                    Some("until EOF".to_owned()),
                    closing.clone().filter(|_| lines[lines.len() - 1].1.len() <= 4),
                )
                .collect(),
            };
            let end = rest.get(candidate.lines).map(|line| line.0);
            let cost = |framing: &str| {
                candidate.cost()
                    + usize::from(framing.starts_with("until")) * 5
                    + usize::from(has_title) * 200
            };
            candidates
                .extend(framings.into_iter().map(|framing| (cost(&framing), end, candidate.draft(framing))));
        }
    }
    candidates.sort_by_key(|candidate| candidate.0);
    let fits = |draft: &FormatDraft| {
        draft.format().is_some_and(|format| samples.iter().all(|own| boards(&format, own).is_ok()))
    };
    if let Some(first) = candidates.iter().position(|candidate| fits(&candidate.2)) {
        let close =
            candidates[first + 1..].iter().take_while(|own| own.0 <= candidates[first].0 + CLOSE_COST);
        let fitting = once(&candidates[first]).chain(close.filter(|own| fits(&own.2)));
        return Ok(fitting
            .map(|own| own.2.clone())
            .unique_by(|draft| draft.lines.clone())
            .take(MOST_KEPT)
            .collect());
    }
    let best = candidates.iter().min_by_key(|own| std::cmp::Reverse(own.1.unwrap_or(usize::MAX)));
    let cause = match best {
        None => format!("{}: no lines make a grid whose size the numbers above it give", model.name),
        Some((_, Some(line), _)) => format!(
            "{}: line {line}: no number above says how many such lines there are, or they differ in length",
            model.name
        ),
        Some((_, None, draft)) => {
            let error = draft
                .format()
                .and_then(|format| samples.iter().find_map(|sample| boards(&format, sample).err()));
            format!(
                "{} reads as `{}`, but {}",
                model.name,
                draft.lines.iter().map(|line| line.join(" ")).join(" / "),
                error.unwrap_or_default()
            )
        }
    };
    Err(anyhow!("no one format fits the samples: {cause}. Write the `format` by hand"))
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
        Some((_, (line, _))) => Err(format!("{}: line {line} is laid out otherwise", sample.name)),
        None if own.len() == given.len() && (1..=format.most_boards).contains(&boards.len()) => Ok(boards),
        None => Err(format!("{} has {} boards", sample.name, boards.len())),
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let lines =
        text.lines().flat_map(|line| line.split('\r')).map(|line| line.split_whitespace().collect_vec());
    (1..).zip(lines).filter(|line| !line.1.is_empty()).collect()
}

fn is_numbers(words: &[&str]) -> bool {
    words.iter().all(|word| word.parse::<i64>().is_ok_and(|number| number.to_string() == *word))
}

/// Each has a grid, and explains some first part of `lines`.
fn candidates_for(lines: &[Line<'_>]) -> Vec<Candidate> {
    let (mut all, mut next) = (vec![Candidate::default()], 0);
    while let Some(candidate) = all.get(next).filter(|_| all.len() < MOST_CANDIDATES).cloned() {
        if candidate.parts.len() < MOST_PARTS && candidate.lines < lines.len() {
            all.extend(candidate.longer(&lines[candidate.lines..]));
        }
        next += 1;
    }
    all.retain(|candidate| candidate.grids().next().is_some());
    all
}

impl Candidate {
    fn grids(&self) -> impl Iterator<Item = ([Length; 2], Spelling)> {
        self.parts.iter().filter_map(|part| {
            if let &Part::Grid(sides, spelling) = part { Some((sides, spelling)) } else { None }
        })
    }

    /// The single numbers that `suits`, each with its value.
    fn lengths(&self, suits: impl Fn(usize) -> bool) -> impl Iterator<Item = (Length, usize)> {
        let numbers =
            self.numbers.iter().enumerate().filter(move |(_, value)| **value > 0 && suits(**value as usize));
        numbers.map(|(index, &value)| (Length::Number(index), value as usize))
    }

    /// With one more part, which explains the first of `lines`.
    fn longer(&self, lines: &[Line<'_>]) -> Vec<Self> {
        let (words, mut longer) = (&lines[0].1, Vec::new());
        let mut add = |part: Part, lines: usize, numbers: &[i64]| {
            let (parts, numbers) = ([&self.parts[..], &[part]].concat(), [&self.numbers, numbers].concat());
            longer.push(Self { parts, numbers, lines: self.lines + lines });
        };
        let alike = lines.iter().take_while(|line| line.1.len() == words.len()).count();
        let numbers = words.iter().flat_map(|word| word.parse()).collect_vec();
        if is_numbers(words) {
            self.lengths(|length| length == words.len())
                .for_each(|own| add(Part::Line { repeat: None, items: vec![Item::List(own.0)] }, 1, &[]));
        }
        if self.numbers.len() + words.len() <= MOST_NUMBERS {
            if is_numbers(words) {
                add(Part::Line { repeat: None, items: vec![Item::Number; words.len()] }, 1, &numbers);
            } else {
                let items = self.items(&lines[..1]);
                let numbers = words
                    .iter()
                    .filter(|word| is_numbers(&[word]))
                    .flat_map(|word| word.parse())
                    .collect_vec();
                add(Part::Line { repeat: None, items }, 1, &numbers);
            }
        }
        for (repeat, count) in self.lengths(|count| count <= alike && words.len() <= MOST_NUMBERS) {
            add(Part::Line { repeat: Some(repeat), items: self.items(&lines[..count]) }, count, &[]);
        }
        for spelling in [Spelling::Letters, Spelling::SpacedLetters, Spelling::Numbers] {
            let Some(width) = spelling.width(words).filter(|_| self.grids().count() < 2) else { continue };
            let rows = lines.iter().take_while(|line| spelling.width(&line.1) == Some(width)).count();
            let hidden = (rows == lines.len() && self.grids().count() == 0).then_some(Length::Hidden);
            let heights = chain!(
                self.lengths(|height| height <= rows),
                [(Length::Constant(rows), rows)],
                hidden.map(|own| (own, rows))
            );
            let widths =
                chain!(self.lengths(|own| own == width).map(|own| own.0), [Length::Constant(width)], hidden)
                    .collect_vec();
            for ((rows, height), &columns) in heights.cartesian_product(&widths) {
                add(Part::Grid([rows, columns], spelling), height, &[]);
            }
        }
        longer
    }

    /// A number for each column of `lines` that has only numbers, and a word for each other.
    fn items(&self, lines: &[Line<'_>]) -> Vec<Item> {
        let item = |column: usize| {
            let all = |holds: &dyn Fn(&[&str]) -> bool| lines.iter().all(|line| holds(&line.1));
            let by_number =
                self.lengths(|length| length > 1 && all(&|words| words[column].len() == length)).last();
            Item::Word(match by_number {
                _ if all(&|words| is_numbers(&words[column..=column])) => return Item::Number,
                _ if column > 0 && all(&|words| words[column - 1] == words[column].len().to_string()) => {
                    Length::Previous
                }
                Some((length, _)) => length,
                None if all(&|words| words[column].len() == 1) => Length::Constant(1),
                None => Length::Hidden,
            })
        };
        (0..lines[0].1.len()).map(item).collect()
    }

    fn all_lengths(&self) -> impl Iterator<Item = Length> {
        self.parts.iter().flat_map(|part| match part {
            Part::Grid(sides, _) => sides.to_vec(),
            Part::Line { repeat, items } => chain(
                *repeat,
                items.iter().filter_map(|item| {
                    if let Item::List(own) | Item::Word(own) = item { Some(*own) } else { None }
                }),
            )
            .collect(),
        })
    }

    /// A number that explains nothing costs 100.
    fn cost(&self) -> usize {
        let unexplained = (0..self.numbers.len())
            .filter(|&index| !self.all_lengths().contains(&Length::Number(index)))
            .count();
        let of_side = |side: Length| match side {
            Length::Number(index) => index,
            Length::Hidden => 400,
            _ => 300,
        };
        let of_item = |item: &Item| match item {
            Item::Number => 0,
            Item::List(_) => 220,
            Item::Word(Length::Hidden) => 350,
            Item::Word(_) => 150,
        };
        let of_part = |part: &Part| match part {
            Part::Line { repeat, items } => {
                items.iter().map(of_item).sum::<usize>() + repeat.map_or(0, |_| 50 + 20 * items.len())
            }
            Part::Grid([rows, columns], spelling) => {
                let order = match (rows, columns) {
                    (Length::Number(rows), Length::Number(columns)) if rows == columns => 30,
                    (Length::Number(rows), Length::Number(columns)) if rows > columns => 10,
                    _ => 0,
                };
                // Rows of single digits may be numbers, or letters with spaces. Numbers are the more general.
                of_side(*rows)
                    + of_side(*columns)
                    + order
                    + usize::from(*spelling == Spelling::SpacedLetters) * 2
            }
        };
        // A second grid has the sides of the first, or else mostly sides of its own.
        let second_grid = self.grids().tuple_windows().map(|(first, second)| match second.0 {
            _ if first == second => 110,
            sides if sides != first.0 && sides.iter().any(|side| first.0.contains(side)) => 400,
            _ => 160,
        });
        100 * unexplained + self.parts.iter().map(of_part).sum::<usize>() + second_grid.sum::<usize>()
    }

    fn draft(&self, boards: String) -> FormatDraft {
        let (sides, spelling) = self.grids().next().expect("a candidate has a grid");
        let mut writer =
            Writer { candidate: self, sides, names: Vec::new(), ranges: IndexMap::new(), taken: Vec::new() };
        let mut lines = Vec::new();
        for part in &self.parts {
            lines.push(match *part {
                Part::Line { repeat, ref items } => writer.line(repeat, items),
                Part::Grid(own, own_spelling) if own_spelling == spelling => writer.grid(own),
                // The two grids of a format have the same cells, so another kind is stated row by row.
                Part::Grid([rows, columns], Spelling::Numbers) => {
                    writer.line(Some(rows), &[Item::List(columns)])
                }
                Part::Grid([rows, columns], _) => writer.line(Some(rows), &[Item::Word(columns)]),
            });
        }
        let others = any_letter()
            .filter(|&letter| letter != b'.')
            .map(|letter| (letter, 0..=i64::MAX as usize))
            .collect();
        let letters = Letters {
            floor: b'.',
            wall: None,
            ends: [None; 2],
            others,
            has_border: false,
            has_open_corners: false,
        };
        FormatDraft {
            lines,
            ranges: writer.ranges,
            positions: IndexMap::new(),
            first_index: 1,
            conditions: Vec::new(),
            most_boards: if boards == "one" { 1 } else { MOST_BOARDS },
            boards,
            is_spaced: spelling == Spelling::SpacedLetters,
            cells: match spelling {
                Spelling::Numbers => CellDraft::Numbers { range: bounds(i64::MIN, i64::MAX), wall: None },
                _ => CellDraft::Roles(letters),
            },
        }
    }
}

fn any_letter() -> impl Iterator<Item = u8> {
    b'!'..=b'~'
}

impl Spelling {
    /// The cells in a row of `words`, if they can be a row.
    fn width(self, words: &[&str]) -> Option<usize> {
        match (self, words) {
            (Self::Letters, [row]) => Some(row.len()),
            (Self::SpacedLetters, _) if words.iter().all(|word| word.len() == 1) => Some(words.len()),
            (Self::Numbers, _) if is_numbers(words) => Some(words.len()),
            _ => None,
        }
    }
}

/// Names the parts of a candidate.
struct Writer<'a> {
    candidate: &'a Candidate,
    /// Those of the first grid.
    sides: [Length; 2],
    /// Of the single numbers so far.
    names: Vec<String>,
    ranges: IndexMap<String, [String; 2]>,
    taken: Vec<String>,
}

impl Writer<'_> {
    /// The first of `usual` that is free, or else one with a digit after it.
    fn name(&mut self, usual: &str, range: Option<[String; 2]>) -> String {
        let mut names =
            chain(usual.chars().map(String::from), (2..).map(|turn| format!("{}{turn}", &usual[..1])));
        let name = names.find(|name| !self.taken.contains(name)).expect("the names never end");
        self.ranges.extend(range.map(|range| (name.clone(), range)));
        self.taken.push_mut(name).clone()
    }

    fn single(&mut self) -> String {
        let own = Length::Number(self.names.len());
        let is_repeat =
            |part: &Part| matches!(part, Part::Line { repeat: Some(repeat), .. } if *repeat == own);
        let (side, length) = (bounds(1, InputFormat::LONGEST_SIDE), bounds(0, InputFormat::MOST_VALUES));
        let (usual, range) = match self.sides.iter().position(|&side| side == own) {
            Some(axis) => (["H", "W"][axis], side),
            None if self.candidate.grids().any(|grid| grid.0.contains(&own)) => ("RC", side),
            None if self.candidate.parts.iter().any(is_repeat) => ("QNM", length),
            None if self.candidate.all_lengths().contains(&own) => ("NM", length),
            None => ("KLPTUVXYZ", bounds(i64::MIN, i64::MAX)),
        };
        let name = self.name(usual, Some(range));
        self.names.push_mut(name).clone()
    }

    /// `usual` names one that is hidden.
    fn length(&mut self, length: Length, usual: &str) -> String {
        match length {
            Length::Number(index) => self.names[index].clone(),
            Length::Constant(length) => length.to_string(),
            Length::Previous => {
                let name = self.taken[self.taken.len() - 1].clone();
                self.ranges.insert(name.clone(), bounds(0, InputFormat::MOST_VALUES));
                name
            }
            Length::Hidden => self.name(usual, Some(bounds(1, InputFormat::LONGEST_SIDE))),
        }
    }

    fn line(&mut self, repeat: Option<Length>, items: &[Item]) -> Vec<String> {
        let any = || Some(bounds(i64::MIN, i64::MAX));
        let mut words = repeat
            .into_iter()
            .flat_map(|own| ["repeat".to_owned(), self.length(own, "N") + ":"])
            .collect_vec();
        for &item in items {
            words.push(match item {
                Item::Number if repeat.is_none() => self.single(),
                Item::Number => self.name("abdefg", any()),
                Item::List(length) => {
                    let length = self.length(length, "N");
                    format!("{}[{length}]", self.name("ABDE", any()))
                }
                Item::Word(length) => {
                    let length = self.length(length, "L");
                    format!(
                        "{}[{length}] of {}",
                        self.name("SFG", None),
                        String::from_iter(any_letter().map(char::from))
                    )
                }
            });
        }
        words
    }

    fn grid(&mut self, [rows, columns]: [Length; 2]) -> Vec<String> {
        let sides = [self.length(rows, "H"), self.length(columns, "W")];
        let is_usual = sides == ["H", if self.ranges.contains_key("W") { "W" } else { "H" }];
        chain(["grid".to_owned()], sides.into_iter().filter(|_| !is_usual)).collect()
    }
}
