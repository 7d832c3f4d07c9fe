//! What `bench` measured, and what follows from it. Tables, JSON, CSV and pages are views of these records.

mod break_even;
mod grouping;
mod growth;
mod machine;
mod merging;
mod ranking;
mod schema;
mod storage;

pub(crate) use break_even::add_break_even;
pub(crate) use grouping::{PuzzleResults, WorkloadRows};
pub(crate) use growth::{Growth, growths};
pub(crate) use machine::{Build, Machine};
pub(crate) use merging::{Merged, merge};
pub(crate) use ranking::{Ranking, rankings, ranks};
pub(crate) use schema::{BoardAnswer, BoardRow, FORMAT, Results, Row, RowStatus, TimedBy, WorkloadRecord};
