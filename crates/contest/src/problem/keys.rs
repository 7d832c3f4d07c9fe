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
    ("input", "header ranges boards most-boards spaced"),
    ("cells", "floor wall start goal others border open-corners"),
];
const TOP_KEYS: &str = "name reference unsolvable validator checker checker-convention generator statement \
    language samples input cells";

pub(crate) type Text = Spanned<String>;
/// Names, each with its least and its most.
pub(crate) type Ranges = IndexMap<Text, Vec<i64>>;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct TopKeys {
    pub name: Option<String>,
    pub reference: Text,
    pub unsolvable: Option<Word>,
    pub validator: Option<Text>,
    pub checker: Option<Text>,
    pub checker_convention: Option<Spanned<Convention>>,
    pub generator: Option<Text>,
    pub statement: Option<String>,
    pub language: Option<Text>,
    #[serde(default)]
    pub samples: Vec<String>,
    pub input: InputKeys,
    pub cells: CellKeys,
}

/// An answer may be typed without its quotes.
#[derive(Deserialize, derive_more::Display)]
#[serde(untagged, expecting = "expected an answer in quotes")]
pub(crate) enum Word {
    Text(String),
    Number(i64),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct InputKeys {
    pub header: Text,
    pub ranges: Spanned<Ranges>,
    pub boards: Option<Text>,
    pub most_boards: Option<Spanned<usize>>,
    #[serde(default)]
    pub spaced: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct CellKeys {
    pub floor: Text,
    pub wall: Option<Text>,
    pub start: Option<Text>,
    pub goal: Option<Text>,
    #[serde(default)]
    pub others: Ranges,
    pub border: Option<Spanned<bool>>,
    #[serde(default)]
    pub open_corners: bool,
}

/// Its error says what is wrong with a file, and at which byte.
pub(crate) type Located<T> = Result<T, (usize, anyhow::Error)>;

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
