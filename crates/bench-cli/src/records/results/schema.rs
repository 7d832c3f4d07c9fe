//! The saved format, which docs/results-format.md describes. A field may be added, with a default, and none
//! may change.

use std::collections::BTreeMap;

use gridrace_core::Guarantee;
use serde::{Deserialize, Serialize};

use super::machine::{Build, Machine};
use crate::model::Shard;
use crate::records::check::BoardGaps;
use crate::records::finding::Finding;
use crate::records::search_counts::{CostRatios, SearchCounts};
use crate::records::statistics::{RISK, estimate, fewest_samples};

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
    /// Whether nothing was timed, as with `--counts-only`.
    #[serde(default)]
    pub(crate) counts_only: bool,
}

impl Results {
    /// Each engine's median on each of as many workloads.
    #[cfg(test)]
    pub(crate) fn of_times(engines: &[(&str, &[Option<u64>])]) -> Self {
        let workload = |place: usize| WorkloadRecord { name: place.to_string(), ..Default::default() };
        let mut results =
            Self { workloads: (0..engines[0].1.len()).map(workload).collect(), ..Self::default() };
        for &(engine, times) in engines {
            for (place, &median_ns) in times.iter().enumerate() {
                let (workload, engine) = (place.to_string(), engine.to_owned());
                results.results.push(Row { workload, engine, median_ns, ..Row::default() });
            }
        }
        results
    }
}

/// Where one merged shard ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) shard: Shard,
    pub(crate) machine: Machine,
    pub(crate) build: Build,
    /// Whether that shard was cut short.
    #[serde(default)]
    pub(crate) partial: bool,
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
    /// The sum of a hash of each board and its number, so that shards add up to the whole.
    pub(crate) hash: String,
    /// The same sum over the boards' text, where that differs. The first release saved it as `hash`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) text_hash: Option<String>,
    /// For a share of a file: the `hash` of all its boards, which the shards must agree on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) file_hash: Option<String>,
    /// In the order of the boards.
    pub(crate) answers: Vec<BoardAnswer>,
    /// For queries that are all on one map: the name of its file, without the folder and the extension.
    pub(crate) map: Option<String>,
    /// For a user's own problem: the program whose answers were taken as right.
    pub(crate) reference: Option<String>,
    #[serde(flatten)]
    pub(crate) gaps: BoardGaps,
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

    /// Whether both were run on the same boards. The first release knew only the hash of their text.
    pub(crate) fn has_boards_of(&self, other: &Self) -> bool {
        let hashes = match (&self.text_hash, &other.text_hash) {
            (Some(own), None) => [own, &other.hash],
            (None, Some(others)) => [&self.hash, others],
            _ => [&self.hash, &other.hash],
        };
        hashes[0] == hashes[1] && self.boards == other.boards
    }

    /// Whether it takes only some of its source's boards, so that their numbers have gaps.
    pub(super) fn is_excerpt(&self) -> bool {
        self.arguments.iter().any(|word| word.ends_with("-buckets") || word.ends_with("-every"))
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
    #[serde(default, with = "crate::records::guarantee")]
    pub(crate) guarantee: Guarantee,
    pub(crate) necessary: Option<u64>,
    pub(crate) reexpanded: Option<u64>,
    pub(crate) must_expand: Option<u64>,
    /// The engine's own.
    pub(crate) counters: Option<BTreeMap<String, u64>>,
    /// The mean, over `cost_ratio_boards` boards.
    pub(crate) cost_ratio: Option<f64>,
    pub(crate) worst_cost_ratio: Option<f64>,
    pub(crate) cost_ratio_boards: Option<u64>,
    pub(crate) prepare_ns: Option<u64>,
    pub(crate) prepared_bytes: Option<u64>,
    /// After how many queries the preparation has paid for itself, against the engine `break_even_against`.
    pub(crate) break_even_queries: Option<u64>,
    pub(crate) break_even_against: Option<String>,
    /// For an engine that is caching: the time of its first pass, if that is known.
    pub(crate) slow_first_pass_ns: Option<u64>,
    /// Whether it keeps work from one pass to the next, so that it has no times.
    #[serde(default)]
    pub(crate) is_caching: bool,
    /// The sum of its own answers, over the boards on which it found a path.
    pub(crate) cost: Option<f64>,
    /// Whether the user asked for this engine on these boards, so that it may not decline them.
    #[serde(default)]
    pub(crate) required: bool,
    /// How many lengths an outside engine printed too coarsely to be judged.
    #[serde(default)]
    pub(crate) coarse_lengths: u64,
    /// Only while shards are still to be merged, as several may have prepared the same map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) prepared_maps: Vec<PreparedMap>,
}

/// What an engine's preparation of one map cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PreparedMap {
    /// A hash of its cells.
    pub(crate) map: String,
    pub(crate) ns: Option<u64>,
    pub(crate) bytes: Option<u64>,
}

/// Adds up answers at the 8 decimals that lengths print with, so that the sum is the same however they are split.
pub(crate) fn add_costs(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    let rounded = |cost: f64| if cost.fract() == 0.0 { cost } else { (cost * 1e8).round() / 1e8 };
    one.into_iter().chain(other).map(rounded).reduce(|sum, cost| rounded(sum + cost))
}

impl Row {
    /// With no figures but its number of boards.
    pub(crate) fn blank(&self) -> Self {
        let Self { puzzle, workload, engine, timed_by, boards, guarantee, required, .. } = self.clone();
        Self { puzzle, workload, engine, timed_by, boards, guarantee, required, ..Self::default() }
    }

    pub(crate) fn counts(&self) -> SearchCounts {
        let Self { necessary, reexpanded, must_expand, .. } = *self;
        SearchCounts { necessary, reexpanded, must_expand, own: self.counters.clone().unwrap_or_default() }
    }

    pub(crate) fn cost_ratios(&self) -> CostRatios {
        let known = self.cost_ratio_boards.zip(self.cost_ratio);
        known
            .map(|(boards, mean)| CostRatios::with_mean(boards, mean, self.worst_cost_ratio))
            .unwrap_or_default()
    }

    pub(crate) fn with_counts(self, counts: SearchCounts, ratios: CostRatios) -> Self {
        Self {
            necessary: counts.necessary,
            reexpanded: counts.reexpanded,
            must_expand: counts.must_expand,
            counters: Some(counts.own).filter(|own| !own.is_empty()),
            cost_ratio: ratios.mean(),
            worst_cost_ratio: ratios.worst,
            cost_ratio_boards: Some(ratios.boards).filter(|&boards| boards > 0),
            ..self
        }
    }

    /// With the totals of `maps`, and with the maps themselves if it `is_to_be_merged`.
    pub(crate) fn with_preparation(self, maps: Vec<PreparedMap>, is_to_be_merged: bool) -> Self {
        let total = |figure: fn(&PreparedMap) -> Option<u64>| {
            maps.iter().map(figure).reduce(|sum, figure| Some(sum?.saturating_add(figure?)))?
        };
        let (prepare_ns, prepared_bytes) = (total(|map| map.ns), total(|map| map.bytes));
        Self {
            prepare_ns,
            prepared_bytes,
            prepared_maps: if is_to_be_merged { maps } else { Vec::new() },
            ..self
        }
    }

    /// The ends of the 95% interval. An older file has the range of the samples there, if they are too few for one.
    pub(crate) fn interval(&self) -> Option<(u64, u64)> {
        self.low_ns.zip(self.high_ns).filter(|_| self.samples_ns.len() >= fewest_samples(RISK))
    }

    /// With the median and the interval that its samples give.
    pub(crate) fn with_estimate(self) -> Self {
        let estimate = estimate(&self.samples_ns);
        let (low_ns, high_ns) = estimate.and_then(|(_, interval)| interval).unzip();
        Self { median_ns: estimate.map(|(median, _)| median), low_ns, high_ns, ..self }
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
    pub(crate) necessary: Option<u64>,
    pub(crate) reexpanded: Option<u64>,
    pub(crate) must_expand: Option<u64>,
    pub(crate) counters: Option<BTreeMap<String, u64>>,
    pub(crate) cost_ratio: Option<f64>,
    pub(crate) bucket: Option<u64>,
    /// The engine's own answer, if it found a path.
    pub(crate) cost: Option<f64>,
}

/// From the best to the worst. A row can be `Timed` and have no times, if only counts were asked for, the engine is
/// caching, or it was merged from unlike machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RowStatus {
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
pub(crate) enum TimedBy {
    /// All that an engine does after parsing.
    #[default]
    Engine,
    /// A whole outside process.
    Process,
    /// A request to an outside engine and its reply, as the engine gave no time of its own.
    #[serde(rename = "round trip")]
    RoundTrip,
}
