//! What the experiments found, as plain data. `experiments` makes these records and `render` shows them.

mod attempt;
mod check;
mod comparison;
mod coverage;
mod fault;
mod finding;
mod guarantee;
mod listing;
pub(crate) mod package;
mod path_drawing;
mod problem_draft;
mod ratio;
mod results;
mod row_verdict;
mod scene;
mod search_counts;
mod slowest;
mod statistics;
mod stress;
mod test;
mod tokens;
mod verdict;

pub(crate) use attempt::{Attempt, Failure};
pub(crate) use check::{BoardGaps, CheckSummary};
pub(crate) use comparison::{
    Clock, ComparedRow, Comparison, GatePolicy, LARGEST_UNSEEN_SLOWDOWN, Method, Overall,
};
pub(crate) use coverage::Coverage;
pub(crate) use fault::{Culprit, FatalFault, Fault, FaultKind, Rerun};
pub(crate) use finding::{Finding, count_findings};
pub(crate) use listing::{EngineListing, Listing, PuzzleListing};
pub(crate) use path_drawing::{HalfSquares, PathDrawing, cells_per_square};
pub(crate) use problem_draft::ProblemDraft;
pub(crate) use ratio::{Pair, Ratio, rule_out_slowdown, summarize};
pub(crate) use results::{
    BoardAnswer, BoardRow, Build, EngineColumn, FORMAT, GroupBy, Growth, Joined, Machine, MeanCell, MeanRow,
    MeanTable, Merged, Metric, PreparedMap, PuzzleResults, QueryRows, Ranking, Results, Row, RowStatus,
    TimedBy, TradeOff, WorkloadRecord, WorkloadRows, add_break_even, add_costs, baseline, growths,
    match_workloads, mean_tables, medians_by_bin, merge, queries, rankings, ranks, trade_offs,
};
pub(crate) use row_verdict::RowVerdict;
pub(crate) use scene::{Explored, Scene, Trace};
pub(crate) use search_counts::SearchCounts;
pub(crate) use slowest::{Slowest, SlowestEnd};
pub(crate) use statistics::{RISK, fewest_samples};
pub(crate) use stress::{JudgedRun, Rejection, StressReport};
pub(crate) use test::{SolvedCase, Test, trusted_reference};
pub(crate) use tokens::first_difference;
pub(crate) use verdict::{Gap, RAISE_BUDGET, Ruling, Verdict};
