//! The names of puzzles, engines and families.

use std::panic;

use anyhow::{Error, Result, anyhow, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The error for a `name` that is not among `known`, with the nearest that is.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let choices: Vec<&str> = known.into_iter().unique().collect();
    let likeness = |choice: &str| strsim::jaro_winkler(&name.to_lowercase(), choice);
    let nearest = choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let nearest = nearest.filter(|choice| likeness(choice) > 0.7);
    let suggestion = nearest.map_or_else(String::new, |choice| format!("; did you mean `{choice}`?"));
    let (name, choices) = (name.escape_debug(), choices.join(", "));
    anyhow!("`{name}` is not a known {what}{suggestion}\nchoose from: {choices}")
}

/// Refuses a name that could not be typed in a list or used for a file.
pub fn ensure_plain(kind: &str, name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.+:".contains(c));
    ensure!(is_plain, "the {kind} name {name:?} must be letters and digits, with `-_.+:` after the first");
    Ok(())
}

/// Panics on a name that is not plain, or that `is_taken` by another plug-in.
pub(crate) fn assert_free(kind: &str, name: &str, is_taken: bool) {
    ensure_plain(kind, name).unwrap_or_else(|error| panic!("{error}"));
    assert!(!is_taken, "the {kind} name `{name}` is taken");
}

/// Something that a plug-in registered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegisteredName {
    /// `puzzle`, `engine`, `heuristic` or `family`.
    pub kind: String,
    pub name: String,
}

impl RegisteredName {
    pub fn new(kind: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), name: name.to_owned() }
    }
}
