//! The ways to explain the first lines of a sample as statements, and how likely each is.

use itertools::{Itertools, chain};

const MOST_PARTS: usize = 8;
const MOST_NUMBERS: usize = 12;
const MOST_CANDIDATES: usize = 20_000;

/// The words of a line that has any, after its number.
pub(super) type Line<'a> = (usize, Vec<&'a str>);

/// What gives a length.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    /// The single number with this index.
    Number(usize),
    /// The number just before, on a repeated line.
    Previous,
    Constant(usize),
    /// Nothing in the input.
    Hidden,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    Letters,
    SpacedLetters,
    Numbers,
}

#[derive(Clone, Copy)]
pub(super) enum Item {
    Number,
    List(Length),
    Word(Length),
}

#[derive(Clone)]
pub(super) enum Part {
    Line { repeat: Option<Length>, items: Vec<Item> },
    Grid([Length; 2], Spelling),
}

/// The start of a board, as far as it is explained.
#[derive(Clone, Default)]
pub(super) struct Candidate {
    pub parts: Vec<Part>,
    /// The value of each single number.
    numbers: Vec<i64>,
    /// How many lines that is.
    pub lines: usize,
}

pub(super) fn is_numbers(words: &[&str]) -> bool {
    words.iter().all(|word| word.parse::<i64>().is_ok_and(|number| number.to_string() == *word))
}

/// Each has a grid, and explains some first part of `lines`.
pub(super) fn candidates_for(lines: &[Line<'_>]) -> Vec<Candidate> {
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
    pub(super) fn grids(&self) -> impl Iterator<Item = ([Length; 2], Spelling)> {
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

    pub(super) fn all_lengths(&self) -> impl Iterator<Item = Length> {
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
    pub(super) fn cost(&self) -> usize {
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
                items.iter().map(of_item).sum::<usize>() + repeat.map_or(0, |_| 110 + 20 * items.len())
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
                    + usize::from(*spelling == Spelling::SpacedLetters) * 120
            }
        };
        // A second grid has the sides of the first, or else mostly sides of its own.
        let second_grid = self.grids().tuple_windows().map(|(first, second)| match second.0 {
            _ if first == second => 110,
            sides if sides == first.0 => 160,
            sides if first.1 != second.1 || sides.iter().any(|side| first.0.contains(side)) => 450,
            _ => 260,
        });
        100 * unexplained + self.parts.iter().map(of_part).sum::<usize>() + second_grid.sum::<usize>()
    }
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
