//! The heuristics and the tuned engine of the sliding-tile puzzle.

mod fifteen;
mod linear_conflict;
mod orders;
mod partition;
mod pattern_database;
mod pattern_search;
mod pattern_table;
mod placements;

pub use fifteen::Fifteen;
pub use linear_conflict::LinearConflict;
pub use pattern_database::PatternDatabase;
