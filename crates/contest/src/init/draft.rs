//! The `[input]` and `[cells]` of a problem file while they are being worked out.

use std::sync::Arc;

use gridrace_core::problem::{InputFormat, Letters};
use indexmap::IndexMap;
use itertools::{Itertools, chain};

use crate::{letter_set_text, parse_keys, unchecked_format};

/// A least and a most, each a number or a formula.
pub(crate) type Bounds = [String; 2];

pub(crate) fn bounds(least: impl ToString, most: impl ToString) -> Bounds {
    [least.to_string(), most.to_string()]
}

#[derive(Clone)]
pub(crate) enum CellDraft {
    Roles(Letters),
    Free { letters: Vec<u8>, used: Option<String>, each: Option<Bounds> },
    Numbers { range: Bounds, wall: Option<i64> },
}

#[derive(Clone)]
pub(crate) struct FormatDraft {
    /// The words of each line of the format. A list or a word is one, with its length and its letters.
    pub lines: Vec<Vec<String>>,
    pub ranges: IndexMap<String, Bounds>,
    /// Each pair of names, with the letters that it may hold.
    pub positions: IndexMap<String, String>,
    pub first_index: i64,
    pub conditions: Vec<String>,
    pub boards: String,
    pub most_boards: usize,
    pub is_spaced: bool,
    pub cells: CellDraft,
}

/// A key, and its value as TOML. One with no value is shown as a comment, with an example.
pub(crate) type Entry = (&'static str, Result<String, &'static str>);

impl FormatDraft {
    /// What it states, though that may be too large or too narrow for any board.
    pub(crate) fn format(&self) -> Option<Arc<InputFormat>> {
        let table = |entries: Vec<Entry>| {
            entries.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value.ok()?))).join("")
        };
        let text = format!(
            "reference = \"\"\n[input]\n{}[cells]\n{}",
            table(self.input_entries()),
            table(self.cell_entries())
        );
        Some(Arc::new(unchecked_format(&parse_keys(&text).ok()?, &text).ok()?.0))
    }

    /// The format on one line, for a message.
    pub(crate) fn outline(&self) -> String {
        self.lines
            .iter()
            .map(|line| line.iter().map(|word| word.split(" of ").next().unwrap_or(word)).join(" "))
            .join(" / ")
    }

    /// The same with one more condition.
    pub(crate) fn with(&self, condition: String) -> Self {
        Self { conditions: chain(self.conditions.clone(), [condition]).collect(), ..self.clone() }
    }

    pub(crate) fn rename(&mut self, old: &str, new: &str) {
        self.lines.iter_mut().flatten().filter(|word| *word == old).for_each(|word| new.clone_into(word));
        self.ranges.get_index_of(old).map(|index| self.ranges.replace_index(index, new.to_owned()));
    }

    pub(crate) fn input_entries(&self) -> Vec<Entry> {
        let lines = self.lines.iter().map(|line| line.join(" ")).collect_vec();
        let layout = match lines.split_last() {
            Some((last, header))
                if last == "grid"
                    && !header.is_empty()
                    && self.lines[..header.len()]
                        .iter()
                        .flatten()
                        .all(|own| self.ranges.contains_key(own) || self.is_in_position(own)) =>
            {
                ("header", Ok(quoted(&header.join("\n"))))
            }
            _ => {
                let quotes =
                    if lines.iter().any(|line| line.contains(['\\', '"'])) { "'''" } else { "\"\"\"" };
                ("format", Ok(format!("{quotes}\n{}\n{quotes}", lines.join("\n"))))
            }
        };
        let positions =
            self.positions.iter().map(|(pair, letters)| format!("{} = {}", quoted(pair), quoted(letters)));
        let conditions = format!("[{}]", self.conditions.iter().map(|own| quoted(own)).join(", "));
        let entries = [
            Some(layout),
            Some((
                "ranges",
                Ok(table(self.ranges.iter().map(|(name, own)| format!("{name} = {}", range(own))))),
            )),
            (!self.positions.is_empty()).then(|| ("positions", Ok(table(positions)))),
            (!self.positions.is_empty()).then(|| ("first-index", Ok(self.first_index.to_string()))),
            Some((
                "where",
                if self.conditions.is_empty() { Err("[\"H * W <= 100000\"]") } else { Ok(conditions) },
            )),
            Some(("boards", Ok(quoted(&self.boards)))),
            (self.boards != "one").then(|| ("most-boards", Ok(self.most_boards.to_string()))),
            self.is_spaced.then(|| ("spaced", Ok(true.to_string()))),
        ];
        entries.into_iter().flatten().collect()
    }

    pub(crate) fn cell_entries(&self) -> Vec<Entry> {
        let letter = |letter: u8| quoted(&char::from(letter).to_string());
        match &self.cells {
            CellDraft::Numbers { range: own, wall } => {
                chain([("values", Ok(range(own)))], wall.map(|wall| ("wall", Ok(wall.to_string())))).collect()
            }
            CellDraft::Free { letters, used, each } => chain!(
                [("letters", Ok(quoted(&letter_set_text(letters))))],
                used.as_ref().map(|used| ("letters-used", Ok(quoted(used)))),
                each.as_ref().map(|each| ("each-letter", Ok(range(each)))),
            )
            .collect(),
            CellDraft::Roles(Letters {
                floor,
                wall,
                ends: [start, goal],
                others,
                has_border,
                has_open_corners,
            }) => {
                let area = if self.ranges.contains_key("W") { "H * W" } else { "H * H" };
                let has_area = self.lines.iter().any(|line| *line == ["grid"]);
                let most = |most: usize| {
                    if most >= InputFormat::MOST_VALUES && has_area {
                        area.to_owned()
                    } else {
                        most.to_string()
                    }
                };
                let others = others.iter().map(|(own, counts)| {
                    format!("{} = {}", letter(*own), range(&bounds(counts.start(), most(*counts.end()))))
                });
                let roles = [("wall", wall, "\"#\""), ("start", start, "\"S\""), ("goal", goal, "\"G\"")];
                let flags = [("border", has_border), ("open-corners", has_open_corners)]
                    .into_iter()
                    .filter(|flag| *flag.1);
                chain!(
                    [("floor", Ok(letter(*floor)))],
                    roles.map(|(key, own, usual)| (key, own.map(letter).ok_or(usual))),
                    [("others", Ok(table(others)))],
                    flags.map(|(key, _)| (key, Ok(true.to_string()))),
                )
                .collect()
            }
        }
    }

    fn is_in_position(&self, name: &str) -> bool {
        self.positions.keys().any(|pair| pair.split(' ').contains(name))
    }
}

fn range(bounds: &Bounds) -> String {
    let bound = |bound: &String| if bound.parse::<i64>().is_ok() { bound.clone() } else { quoted(bound) };
    format!("[{}]", bounds.iter().map(bound).join(", "))
}

fn table(mut entries: impl Iterator<Item = String>) -> String {
    format!("{{ {} }}", entries.join(", ")).replace("{  }", "{}")
}

/// TOML takes a string as JSON writes it.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
