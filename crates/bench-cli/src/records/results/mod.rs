//! What `bench` measured, and what follows from it. Tables, JSON, CSV and pages are views of these records.

mod break_even;
mod folders;
mod grouping;
mod growth;
mod joining;
mod machine;
mod matching;
mod means;
mod merging;
mod metric;
mod queries;
mod ranking;
mod schema;
mod storage;
mod trade_offs;
mod verdict;

pub(crate) use break_even::add_break_even;
pub(crate) use folders::GroupBy;
pub(crate) use grouping::{PuzzleResults, WorkloadRows};
pub(crate) use growth::{Growth, growths};
pub(crate) use joining::{EngineColumn, Joined};
pub(crate) use machine::{Build, Machine};
pub(crate) use matching::match_workloads;
pub(crate) use means::{MeanCell, MeanRow, MeanTable, mean_tables};
pub(crate) use merging::{Merged, merge};
pub(crate) use metric::Metric;
pub(crate) use queries::{QueryRows, medians_by_bin, queries};
pub(crate) use ranking::{Ranking, rankings, ranks};
pub(crate) use schema::{
    BoardAnswer, BoardRow, FORMAT, PreparedMap, Results, Row, RowStatus, TimedBy, WorkloadRecord, add_costs,
};
pub(crate) use trade_offs::{TradeOff, baseline, trade_offs};
