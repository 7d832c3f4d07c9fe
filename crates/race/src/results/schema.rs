//! The saved format. docs/results-format.md describes the fields that users read. A field may be added, with a default,
//! and any other change needs a new format number.

use std::collections::BTreeMap;

use gridrace_core::Guarantee;
use gridrace_harness::{BoardGaps, CostRatios, Finding, SearchCounts, Shard, WorkloadParts};
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use crate::{Build, EngineReporting, Machine, MemoryShortage, RISK, estimate, fewest_samples};

/// The version of the saved format.
pub(crate) const FORMAT: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u64,
    /// Whether it lacks rows or boards, as the run was cut short or a shard was not merged.
    pub partial: bool,
    pub command: String,
    /// A hash of what was asked for, which the shards of one experiment share.
    pub experiment: String,
    pub shard: Option<Shard>,
    pub machine: Machine,
    pub build: Build,
    /// Empty unless `merge` made this.
    pub merged_from: Vec<Origin>,
    pub workloads: Vec<WorkloadRecord>,
    pub results: Vec<Row>,
    /// Empty without `--per-board`.
    pub per_board: Vec<BoardRow>,
    pub findings: Vec<Finding>,
    /// Whether nothing was timed, as with `--counts-only`.
    #[serde(default)]
    pub counts_only: bool,
    /// The keys of `--sweep`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweeps: Vec<String>,
    /// None if `merge` made this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resume: Option<Resume>,
}

/// What `--resume` needs besides the rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resume {
    /// A hash of every argument that bears on the rows.
    pub arguments: String,
    /// A hash of the executables and scripts that ran, and of a problem and its answers.
    pub code: String,
    /// How many boards of the last workload are still to be done.
    pub boards_left: u64,
    /// By the engines' names.
    pub reporting: BTreeMap<String, EngineReporting>,
}

/// Where one merged shard ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub shard: Shard,
    pub machine: Machine,
    pub build: Build,
    /// Whether that shard was cut short.
    #[serde(default)]
    pub partial: bool,
}

/// How a workload was made, and what is true of its boards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkloadRecord {
    /// Its number in the whole experiment, from 1.
    pub number: u64,
    pub puzzle: String,
    /// Unique within the puzzle.
    pub name: String,
    #[serde(flatten)]
    pub parts: WorkloadParts,
    /// The arguments of `check` or `bench` that give these boards.
    pub arguments: Vec<String>,

    pub boards: u64,
    /// The sum of the boards' areas.
    pub cells: u64,
    /// 16 hexadecimal digits: the sum modulo 2^64, over the boards, of XXH3-64 of the board as a file of its own, seeded
    /// with its number. So shards add up to the whole. For a query on a map, its ends and the map's cells are hashed.
    pub hash: String,
    /// The same sum over the boards' text, where that differs. The first release saved it as `hash`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text_hash: Option<String>,
    /// For a share of a file: the `hash` of all its boards, which the shards must agree on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_hash: Option<String>,
    /// The same sum over the answers that came with the boards, if any did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_hash: Option<String>,
    /// In the order of the boards.
    pub answers: Vec<BoardAnswer>,
    /// For queries that are all on one map: the name of its file, without the folder and the extension.
    pub map: Option<String>,
    /// For a user's own problem: the program whose answers were taken as right.
    pub reference: Option<String>,
    #[serde(flatten)]
    pub gaps: BoardGaps,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BoardAnswer {
    /// The board's number in the whole workload, from 1.
    pub board: u64,
    /// The checked answer, unless no engine gave one.
    pub answer: Option<String>,
}

impl WorkloadRecord {
    /// The puzzle and its variant. Engines are ranked among the workloads that share it.
    pub fn title(&self) -> String {
        format!("{} {}", self.puzzle, self.parts.variant).trim_end().to_owned()
    }

    /// Whether both were run on the same boards. The first release knew only the hash of their text.
    pub fn has_boards_of(&self, other: &Self) -> bool {
        let hashes = match (&self.text_hash, &other.text_hash) {
            (Some(own), None) => [own, &other.hash],
            (None, Some(others)) => [&self.hash, others],
            _ => [&self.hash, &other.hash],
        };
        hashes[0] == hashes[1] && self.boards == other.boards
    }
}

/// One engine on one workload. Times and counters are totals over its boards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub puzzle: String,
    pub workload: String,
    pub engine: String,
    pub status: RowStatus,
    /// Why the row has no times.
    pub reason: Option<String>,
    pub timed_by: TimedBy,
    pub boards: u64,
    pub median_ns: Option<u64>,
    pub low_ns: Option<u64>,
    pub high_ns: Option<u64>,
    pub expanded: Option<u64>,
    pub generated: Option<u64>,
    pub queue_operations: Option<u64>,
    pub memory_bytes: Option<u64>,
    /// In the order that they were taken.
    pub samples_ns: Vec<u64>,
    #[serde(default, with = "gridrace_harness::guarantee")]
    pub guarantee: Guarantee,
    #[serde(flatten)]
    pub counts: SearchCounts,
    #[serde(flatten)]
    pub ratios: CostRatios,
    pub prepare_ns: Option<u64>,
    pub prepared_bytes: Option<u64>,
    /// After how many queries the preparation has paid for itself, against the engine `break_even_against`.
    pub break_even_queries: Option<u64>,
    pub break_even_against: Option<String>,
    /// For an engine that is caching: the time of its first pass, if that is known.
    pub slow_first_pass_ns: Option<u64>,
    /// Whether it keeps work from one pass to the next, so that it has no times.
    #[serde(default)]
    pub is_caching: bool,
    /// The sum of its own answers, over the boards on which it found a path.
    pub cost: Option<f64>,
    /// Whether the user asked for this engine on these boards, so that it may not decline them.
    #[serde(default)]
    pub required: bool,
    /// How many lengths an external engine printed too coarsely to be judged.
    #[serde(default)]
    pub coarse_lengths: u64,
    /// How many boards it answered rightly, if that is known.
    pub solved: Option<u64>,
    /// If the check found it wrong or out of budget: on how many boards.
    pub failed: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_shortage: Option<MemoryShortage>,
    /// Its figures on the boards on which no engine ran out of budget, if those are some but not all. With rows for
    /// single boards it is not needed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub common: Option<Box<Row>>,
    /// Only while parts are still to be joined, as several may have prepared the same map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prepared_maps: Vec<PreparedMap>,
}

/// What an engine's preparation of one map cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PreparedMap {
    /// A hash of its cells.
    pub map: String,
    pub ns: Option<u64>,
    pub bytes: Option<u64>,
}

/// The hash of several boards, as it is saved. It is a sum, so that it is the same however they are split.
pub(crate) fn sum_of_hashes(hashes: impl IntoIterator<Item = u64>) -> String {
    format!("{:016x}", hashes.into_iter().fold(0, u64::wrapping_add))
}

/// Adds up answers at the 8 decimals that lengths print with, so that the sum is the same however they are split.
pub(crate) fn add_costs(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    let rounded = |cost: f64| if cost.fract() == 0.0 { cost } else { (cost * 1e8).round() / 1e8 };
    one.into_iter().chain(other).map(rounded).reduce(|sum, cost| rounded(sum + cost))
}

impl Row {
    /// Whether the engine answered every board rightly.
    pub fn is_finished(&self) -> bool {
        self.status == RowStatus::Timed
    }

    /// How many boards it answered rightly. A program's row, or an older file's, tells only if that is all.
    pub fn solved(&self) -> Option<u64> {
        self.solved.or(self.is_finished().then_some(self.boards))
    }

    /// False if it ran out of budget on boards that the check did not see it fail on, and so did not set apart.
    pub(crate) fn tells_common_boards(&self) -> bool {
        self.status != RowStatus::OutOfBudget || self.failed.is_some()
    }

    /// With no figures but its numbers of boards.
    pub fn blank(&self) -> Self {
        let Self { puzzle, workload, engine, timed_by, boards, guarantee, required, solved, .. } =
            self.clone();
        Self { puzzle, workload, engine, timed_by, boards, guarantee, required, solved, ..Self::default() }
    }

    /// With a reason that says on how many boards it failed, if that is known.
    pub(crate) fn with_count_of_failures(self) -> Self {
        let Some(failed) = self.failed else { return self };
        let shortage = self.memory_shortage.map(MemoryShortage::describe);
        Self {
            reason: Some(chain([format!("on {failed} of {} boards", self.boards)], shortage).join("; ")),
            ..self
        }
    }

    /// With the totals of `maps`, and with the maps themselves if it `is_to_be_merged`.
    pub fn with_preparation(self, maps: Vec<PreparedMap>, is_to_be_merged: bool) -> Self {
        let total = |figure: fn(&PreparedMap) -> Option<u64>| {
            maps.iter().map(figure).reduce(|sum, figure| Some(sum?.saturating_add(figure?)))?
        };
        let (prepare_ns, prepared_bytes) = (total(|map| map.ns), total(|map| map.bytes));
        let prepared_maps = if is_to_be_merged { maps } else { Vec::new() };
        Self { prepare_ns, prepared_bytes, prepared_maps, ..self }
    }

    /// The ends of the 95% interval. An older file has the range of the samples there, if they are too few for one.
    pub fn interval(&self) -> Option<(u64, u64)> {
        self.low_ns.zip(self.high_ns).filter(|_| self.samples_ns.len() >= fewest_samples(RISK))
    }

    /// With the median and the interval that its samples give.
    pub fn with_estimate(self) -> Self {
        let estimate = estimate(&self.samples_ns);
        let (low_ns, high_ns) = estimate.and_then(|(_, interval)| interval).unzip();
        Self { median_ns: estimate.map(|(median, _)| median), low_ns, high_ns, ..self }
    }
}

/// One engine on one board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BoardRow {
    pub puzzle: String,
    pub workload: String,
    pub board: u64,
    pub size: String,
    pub answer: Option<String>,
    pub engine: String,
    pub status: RowStatus,
    pub timed_by: TimedBy,
    pub median_ns: Option<u64>,
    pub low_ns: Option<u64>,
    pub high_ns: Option<u64>,
    pub expanded: Option<u64>,
    pub generated: Option<u64>,
    pub queue_operations: Option<u64>,
    #[serde(flatten)]
    pub counts: SearchCounts,
    pub cost_ratio: Option<f64>,
    pub bucket: Option<u64>,
    /// The engine's own answer, if it found a path.
    pub cost: Option<f64>,
    /// For a query on a map: the name of the map's file without its extension, and the query's ends.
    pub map: Option<String>,
    pub start_x: Option<u64>,
    pub start_y: Option<u64>,
    pub goal_x: Option<u64>,
    pub goal_y: Option<u64>,
}

impl BoardRow {
    /// Whether it is one board of `row`.
    pub(crate) fn is_of(&self, row: &Row) -> bool {
        (&self.engine, &self.workload, &self.puzzle) == (&row.engine, &row.workload, &row.puzzle)
    }
}

/// From the best to the worst. A row can be `Timed` and have no times, if only counts were asked for, the engine is
/// caching, or it was merged from unlike machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowStatus {
    #[default]
    #[serde(rename = "ok")]
    Timed,
    Declined,
    #[serde(rename = "out of budget")]
    OutOfBudget,
    Wrong,
}

serde_plain::derive_display_from_serialize!(RowStatus);

/// What was timed: the engine alone, or more than that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimedBy {
    /// All that an engine does after parsing.
    #[default]
    Engine,
    /// A whole process.
    Process,
    /// A request to an external engine and its reply, as the engine gave no time of its own.
    #[serde(rename = "round trip")]
    RoundTrip,
}
