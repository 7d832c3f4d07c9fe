//! The keys of a problem file.

use anyhow::{Result, anyhow};
use gridrace_harness::{Convention, unknown};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;
use toml::de::DeTable;

/// Each table's name and keys.
const TABLES: [(&str, &str); 3] = [
    ("", TOP_KEYS),
    ("input", "format header ranges positions first-index where boards most-boards spaced guessed"),
    (
        "cells",
        "floor wall start goal others border open-corners values letters letters-used each-letter guessed",
    ),
];
const TOP_KEYS: &str = "name reference unsolvable validator validator-convention checker checker-convention \
    checker-arguments ignore-case absolute-error relative-error generator time-limit memory-limit submissions \
    may-print-nothing statement language samples guessed input cells";

pub(crate) type Text = Spanned<String>;
/// Names, each with its least and its most.
pub(crate) type Ranges = IndexMap<Text, Vec<Word>>;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct TopKeys {
    pub name: Option<String>,
    pub reference: Text,
    pub unsolvable: Option<Word>,
    pub validator: Option<Spanned<Commands>>,
    pub validator_convention: Option<Convention>,
    pub checker: Option<Text>,
    pub checker_convention: Option<Spanned<Convention>>,
    pub checker_arguments: Option<Text>,
    pub ignore_case: Option<Spanned<bool>>,
    pub absolute_error: Option<Spanned<f64>>,
    pub relative_error: Option<Spanned<f64>>,
    #[serde(default)]
    pub may_print_nothing: bool,
    pub generator: Option<Text>,
    pub time_limit: Option<Spanned<f64>>,
    pub memory_limit: Option<Spanned<u64>>,
    pub submissions: Option<String>,
    pub statement: Option<String>,
    pub language: Option<Text>,
    #[serde(default)]
    pub samples: Vec<String>,
    pub guessed: Option<Spanned<bool>>,
    pub input: Spanned<InputKeys>,
    pub cells: Spanned<CellKeys>,
}

/// A number may be typed without its quotes.
#[derive(Deserialize, derive_more::Display)]
#[serde(untagged, expecting = "expected a whole number, or text in quotes")]
pub(crate) enum Word {
    Text(String),
    Number(i64),
    /// TOML reads `1e9` as one.
    Float(f64),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a command in quotes, or a list of them")]
pub(crate) enum Commands {
    One(String),
    Several(Vec<String>),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct InputKeys {
    pub format: Option<Text>,
    pub header: Option<Text>,
    #[serde(default)]
    pub ranges: Ranges,
    #[serde(default)]
    pub positions: IndexMap<Text, String>,
    pub first_index: Option<Spanned<i64>>,
    #[serde(default, rename = "where")]
    pub conditions: Vec<Text>,
    pub boards: Option<Text>,
    pub most_boards: Option<Spanned<usize>>,
    #[serde(default)]
    pub spaced: bool,
    pub guessed: Option<Spanned<bool>>,
}

impl InputKeys {
    /// Whether `name` is the row or the column of one of the `positions`.
    pub(crate) fn is_in_position(&self, name: &str) -> bool {
        self.positions.keys().any(|pair| pair.get_ref().split_whitespace().contains(name))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct CellKeys {
    pub floor: Option<Spanned<Word>>,
    pub wall: Option<Spanned<Word>>,
    pub start: Option<Spanned<Word>>,
    pub goal: Option<Spanned<Word>>,
    pub others: Option<Spanned<Ranges>>,
    pub border: Option<Spanned<bool>>,
    pub open_corners: Option<Spanned<bool>>,
    pub values: Option<Spanned<Vec<Word>>>,
    pub letters: Option<Text>,
    pub letters_used: Option<Spanned<Word>>,
    pub each_letter: Option<Spanned<Vec<Word>>>,
    pub guessed: Option<Spanned<bool>>,
}

/// Its error says what is wrong with a file, and at which byte.
pub(crate) type Located<T> = Result<T, (usize, anyhow::Error)>;

pub(crate) fn fail_at<T, U>(at: &Spanned<T>, cause: impl Into<String>) -> Located<U> {
    Err((at.span().start, anyhow!(cause.into())))
}

/// The byte at which `key` starts, if it is given.
pub(crate) fn start_of<T>(key: &Option<Spanned<T>>) -> Option<usize> {
    key.as_ref().map(|key| key.span().start)
}

pub(crate) fn is_set(flag: &Option<Spanned<bool>>) -> bool {
    flag.as_ref().is_some_and(|flag| *flag.get_ref())
}

pub(crate) fn parse_keys(text: &str) -> Located<TopKeys> {
    let error_at =
        |error: toml::de::Error| (error.span().map_or(0, |span| span.start), anyhow!("{}", error.message()));
    refuse_unknown_keys(DeTable::parse(text).map_err(error_at)?.get_ref(), "")?;
    toml::from_str(text).map_err(error_at)
}

fn refuse_unknown_keys(table: &DeTable<'_>, name: &str) -> Located<()> {
    let Some(&(_, known)) = TABLES.iter().find(|table| table.0 == name) else { return Ok(()) };
    let located = |table: &str| {
        if table.is_empty() { "above the first table".to_owned() } else { format!("under [{table}]") }
    };
    for (key, value) in table {
        let (at, key) = (key.span().start, &**key.get_ref());
        if !known.split(' ').contains(key) {
            return Err(match TABLES.iter().find(|table| table.1.split(' ').contains(key)) {
                Some((home, _)) => (at, anyhow!("`{key}` belongs {}", located(home))),
                None => (at, unknown(&format!("key {}", located(name)), key, known.split(' '))),
            });
        }
        value.get_ref().as_table().map_or(Ok(()), |inner| refuse_unknown_keys(inner, key))?;
    }
    Ok(())
}
