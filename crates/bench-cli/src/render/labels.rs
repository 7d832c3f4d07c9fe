//! An engine's name in tables and charts, with a mark on whatever makes a comparison unequal.

use std::collections::HashMap;

use gridrace_core::Guarantee;

use crate::records::{Results, Row, TimedBy};

/// `wastar (within 1.5)`, and the bare name of an optimal engine.
pub(super) fn with_guarantee(engine: &str, guarantee: Guarantee) -> String {
    if guarantee == Guarantee::Optimal { engine.to_owned() } else { format!("{engine} ({guarantee})") }
}

/// With a star if the whole process was timed.
pub(super) fn starred(engine: String, timed_by: TimedBy) -> String {
    engine + if timed_by == TimedBy::Process { " *" } else { "" }
}

pub(super) fn label(row: &Row) -> String {
    starred(with_guarantee(&row.engine, row.guarantee), row.timed_by)
}

/// The guarantee of each puzzle's engines, for records that have only their names.
pub(super) struct Guarantees<'a>(HashMap<[&'a str; 2], Guarantee>);

impl<'a> Guarantees<'a> {
    pub(super) fn of(results: &'a Results) -> Self {
        Self(results.results.iter().map(|row| ([&*row.puzzle, &row.engine], row.guarantee)).collect())
    }

    /// `title` is the puzzle's name, and perhaps its variant.
    pub(super) fn mark(&self, title: &str, engine: &str) -> String {
        let puzzle = title.split_once(' ').map_or(title, |(puzzle, _)| puzzle);
        with_guarantee(engine, self.0.get(&[puzzle, engine]).copied().unwrap_or_default())
    }
}
