//! Gives the parts of a candidate their usual names, and the widest ranges.

use gridrace_core::problem::{InputFormat, Letters};
use indexmap::IndexMap;
use itertools::{Itertools, chain};

use super::candidate::{Candidate, Item, Length, Part, Spelling};
use crate::{CellDraft, FormatDraft, MOST_BOARDS, bounds};

impl Candidate {
    /// `boards` is the value of that key.
    pub(super) fn draft(&self, boards: String) -> FormatDraft {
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
