//! The keys of a problem file.

use anyhow::{Result, anyhow};
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;
use toml::de::DeTable;

use crate::model::names;
use crate::model::output_checker::Convention;

/// Each table's name and keys.
const TABLES: [(&str, &[&str]); 3] = [
    (
        "",
        &[
            "name",
            "reference",
            "unsolvable",
            "validator",
            "checker",
            "checker-convention",
            "generator",
            "statement",
            "language",
            "samples",
            "input",
            "cells",
        ],
    ),
    ("input", &["header", "ranges", "boards", "most-boards", "spaced"]),
    ("cells", &["floor", "wall", "start", "goal", "others", "border", "open-corners"]),
];

pub(super) type Text = Spanned<String>;
/// Names, each with its least and its most.
pub(super) type Ranges = IndexMap<Text, Vec<i64>>;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct TopKeys {
    pub(super) name: Option<String>,
    pub(super) reference: Text,
    pub(super) unsolvable: Option<Word>,
    pub(super) validator: Option<Text>,
    pub(super) checker: Option<Text>,
    pub(super) checker_convention: Option<Spanned<Convention>>,
    pub(super) generator: Option<Text>,
    pub(super) statement: Option<String>,
    pub(super) language: Option<Text>,
    #[serde(default)]
    pub(super) samples: Vec<String>,
    pub(super) input: InputKeys,
    pub(super) cells: CellKeys,
}

/// An answer may be typed without its quotes.
#[derive(Deserialize, derive_more::Display)]
#[serde(untagged, expecting = "expected an answer in quotes")]
pub(super) enum Word {
    Text(String),
    Number(i64),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct InputKeys {
    pub(super) header: Text,
    pub(super) ranges: Spanned<Ranges>,
    pub(super) boards: Option<Text>,
    pub(super) most_boards: Option<Spanned<usize>>,
    #[serde(default)]
    pub(super) spaced: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct CellKeys {
    pub(super) floor: Text,
    pub(super) wall: Option<Text>,
    pub(super) start: Option<Text>,
    pub(super) goal: Option<Text>,
    #[serde(default)]
    pub(super) others: Ranges,
    pub(super) border: Option<Spanned<bool>>,
    #[serde(default)]
    pub(super) open_corners: bool,
}

/// What is wrong with a file, and at which byte.
pub(super) type LocatedError = (usize, anyhow::Error);

pub(super) fn parse(text: &str) -> Result<TopKeys, LocatedError> {
    let error_at =
        |error: toml::de::Error| (error.span().map_or(0, |span| span.start), anyhow!("{}", error.message()));
    refuse_unknown_keys(DeTable::parse(text).map_err(error_at)?.get_ref(), "")?;
    toml::from_str(text).map_err(error_at)
}

fn refuse_unknown_keys(table: &DeTable<'_>, name: &str) -> Result<(), LocatedError> {
    let Some(&(_, known)) = TABLES.iter().find(|table| table.0 == name) else { return Ok(()) };
    let place = |table: &str| {
        if table.is_empty() { "above the first table".to_owned() } else { format!("under [{table}]") }
    };
    for (key, value) in table {
        let (at, key) = (key.span().start, &**key.get_ref());
        if !known.contains(&key) {
            return Err(match TABLES.iter().find(|table| table.1.contains(&key)) {
                Some((home, _)) => (at, anyhow!("`{key}` belongs {}", place(home))),
                None => (at, names::unknown(&format!("key {}", place(name)), key, known.iter().copied())),
            });
        }
        value.get_ref().as_table().map_or(Ok(()), |inner| refuse_unknown_keys(inner, key))?;
    }
    Ok(())
}
