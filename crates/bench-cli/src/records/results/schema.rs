//! The saved format, which docs/results-format.md describes. A field may be added, with a default, and none
//! may change.

use serde::{Deserialize, Serialize};

use super::machine::{Build, Machine};
use crate::model::Shard;
use crate::records::finding::Finding;
use crate::records::statistics::estimate;

/// The version of the saved format.
pub(crate) const FORMAT: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Results {
    pub(crate) format: u64,
    /// Whether it lacks rows or boards, as the run was cut short or a shard was not merged.
    pub(crate) partial: bool,
    pub(crate) command: String,
    /// A hash of what was asked for, which the shards of one experiment share.
    pub(crate) experiment: String,
    pub(crate) shard: Option<Shard>,
    pub(crate) machine: Machine,
    pub(crate) build: Build,
    /// Empty unless `merge` made this.
    pub(crate) merged_from: Vec<Origin>,
    pub(crate) workloads: Vec<WorkloadRecord>,
    pub(crate) results: Vec<Row>,
    /// Empty without `--per-board`.
    pub(crate) per_board: Vec<BoardRow>,
    pub(crate) findings: Vec<Finding>,
}

impl Results {
    /// The rows of one workload.
    pub(crate) fn rows_of<'a>(
        &'a self,
        workload: &'a WorkloadRecord,
    ) -> impl Iterator<Item = &'a Row> + Clone {
        self.results.iter().filter(|row| row.puzzle == workload.puzzle && row.workload == workload.name)
    }
}

/// Where one merged shard ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) shard: Shard,
    pub(crate) machine: Machine,
    pub(crate) build: Build,
}

/// How a workload was made, and what is true of its boards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WorkloadRecord {
    /// Its place in the whole experiment, from 1.
    pub(crate) number: u64,
    pub(crate) puzzle: String,
    /// Unique within the puzzle.
    pub(crate) name: String,
    /// The rule variant. It is empty under the default rules.
    pub(crate) variant: String,
    /// The arguments of `check` or `bench` that give these boards.
    pub(crate) arguments: Vec<String>,
    /// None for a file.
    pub(crate) family: Option<String>,
    /// The size asked of the family.
    pub(crate) size: Option<String>,
    pub(crate) boards: u64,
    /// The sum of the boards' areas.
    pub(crate) cells: u64,
    /// The sum of a hash of each board's number and text, so that shards add up to the whole.
    pub(crate) hash: String,
    /// In the order of the boards.
    pub(crate) answers: Vec<BoardAnswer>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BoardAnswer {
    /// The board's place in the whole workload, from 1.
    pub(crate) board: u64,
    /// The checked answer, unless no engine gave one.
    pub(crate) answer: Option<String>,
}

impl WorkloadRecord {
    /// The puzzle and its variant. Engines are ranked among the workloads that share it.
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.puzzle, self.variant).trim_end().to_owned()
    }

    /// The name without the variant.
    pub(crate) fn short_name(&self) -> &str {
        self.name.strip_suffix(&self.variant).unwrap_or(&self.name).trim_end()
    }
}

/// One engine on one workload. Times and counters are totals over its boards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) puzzle: String,
    pub(crate) workload: String,
    pub(crate) engine: String,
    pub(crate) status: RowStatus,
    /// Why the row has no times.
    pub(crate) reason: Option<String>,
    pub(crate) timed_by: TimedBy,
    pub(crate) boards: u64,
    pub(crate) median_ns: Option<u64>,
    pub(crate) low_ns: Option<u64>,
    pub(crate) high_ns: Option<u64>,
    pub(crate) expanded: Option<u64>,
    pub(crate) generated: Option<u64>,
    pub(crate) queue_operations: Option<u64>,
    pub(crate) memory_bytes: Option<u64>,
    /// In the order that they were taken.
    pub(crate) samples_ns: Vec<u64>,
}

impl Row {
    /// With these samples, and the median and the interval that they give.
    pub(crate) fn with_samples(self, samples_ns: Vec<u64>) -> Self {
        let time = estimate(&samples_ns);
        Self {
            median_ns: time.map(|time| time.median),
            low_ns: time.map(|time| time.low),
            high_ns: time.map(|time| time.high),
            samples_ns,
            ..self
        }
    }
}

/// One engine on one board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BoardRow {
    pub(crate) puzzle: String,
    pub(crate) workload: String,
    pub(crate) board: u64,
    pub(crate) size: String,
    pub(crate) answer: Option<String>,
    pub(crate) engine: String,
    pub(crate) status: RowStatus,
    pub(crate) timed_by: TimedBy,
    pub(crate) median_ns: Option<u64>,
    pub(crate) low_ns: Option<u64>,
    pub(crate) high_ns: Option<u64>,
    pub(crate) expanded: Option<u64>,
    pub(crate) generated: Option<u64>,
    pub(crate) queue_operations: Option<u64>,
}

/// From the best to the worst. A row can be `Timed` and have no times, if it was merged from unlike machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum RowStatus {
    #[default]
    #[serde(rename = "ok")]
    Timed,
    #[serde(rename = "declined")]
    Declined,
    #[serde(rename = "out of budget")]
    OutOfBudget,
    #[serde(rename = "wrong")]
    Wrong,
}

impl RowStatus {
    pub(crate) fn name(self) -> &'static str {
        ["ok", "declined", "out of budget", "wrong"][self as usize]
    }
}

/// What was timed: the engine alone, or the whole process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TimedBy {
    /// All that an engine does after parsing.
    #[default]
    Engine,
    /// A whole outside process.
    Process,
}
