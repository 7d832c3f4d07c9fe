//! The figures that a table of means can show.

use anyhow::{Result, bail};
use derive_more::Display;
use gridrace_harness::unknown;
use itertools::{Itertools, chain};

use crate::{Results, Row};

/// Before an engine's own counter, where its name is that of another metric.
const OWN_PREFIX: &str = "counters.";

#[derive(Clone, Debug, Display, PartialEq, Eq)]
#[display(rename_all = "snake_case")]
pub enum Metric {
    Time,
    Expanded,
    Generated,
    QueueOperations,
    Necessary,
    Reexpanded,
    MustExpand,
    CostRatio,
    #[display("prepare_ns")]
    PreparationTime,
    PreparedBytes,
    /// A key of an engine's `counters`.
    Own(String),
}

/// One metric over some rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    /// The boards that have the figure.
    pub boards: u64,
}

impl Metric {
    const BUILT_IN: [Self; 10] = [
        Self::Time,
        Self::Expanded,
        Self::Generated,
        Self::QueueOperations,
        Self::Necessary,
        Self::Reexpanded,
        Self::MustExpand,
        Self::CostRatio,
        Self::PreparationTime,
        Self::PreparedBytes,
    ];

    /// Time, unless one of `files` has only counts.
    pub fn default_for(files: &[&Results]) -> Self {
        let has_only_counts = |results: &&Results| {
            let mut finished = results.results.iter().filter(|row| row.is_finished()).peekable();
            results.counts_only || (finished.peek().is_some() && finished.all(|row| row.median_ns.is_none()))
        };
        if files.iter().any(has_only_counts) { Self::Expanded } else { Self::Time }
    }

    /// The built-in metrics, and then the own counters of `rows`.
    fn known<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<Self> {
        let keys = rows.into_iter().flat_map(|row| row.counters.iter().flatten()).map(|(key, _)| key);
        chain(Self::BUILT_IN, keys.unique().sorted().cloned().map(Self::Own)).collect()
    }

    /// Each figure of a finished `row`: its total over the boards, or for the cost ratio its mean.
    pub fn figures(row: &Row) -> impl Iterator<Item = (Self, f64)> {
        Self::known([row]).into_iter().filter(|_| row.is_finished()).filter_map(|metric| {
            let value = if metric == Self::CostRatio { row.cost_ratio? } else { metric.total(row)?.0 };
            Some((metric, value))
        })
    }

    /// The metric called `name`, which the finished rows of `files` must have.
    pub fn named(name: &str, files: &[&Results]) -> Result<Self> {
        let rows = || files.iter().flat_map(|results| &results.results);
        let known = Self::known(rows());
        let exact = known.iter().find(|metric| metric.name() == name);
        let Some(metric) = exact.or_else(|| known.iter().find(|metric| metric.is_spelled(name))) else {
            let names = known.iter().map(Self::name).collect_vec();
            return Err(unknown("metric", name, names.iter().map(String::as_str)));
        };
        let is_present = |metric: &&Self| metric.mean(rows()).is_some();
        if !is_present(&metric) && rows().any(Row::is_finished) {
            let present = known.iter().filter(is_present).map(Self::name).join(", ");
            bail!("these results have no `{}`\nchoose from: {present}", metric.name());
        }
        Ok(metric.clone())
    }

    /// As `--metric` takes it.
    pub fn name(&self) -> String {
        let is_taken = |key| Self::BUILT_IN.iter().any(|metric| metric.is_spelled(key));
        format!("{}{self}", if matches!(self, Self::Own(key) if is_taken(key)) { OWN_PREFIX } else { "" })
    }

    pub fn unit(&self) -> &'static str {
        match self {
            Self::Time | Self::PreparationTime => "ns",
            Self::PreparedBytes => "bytes",
            Self::CostRatio => "ratio",
            _ => "count",
        }
    }

    /// Hyphens stand for underscores, and a field's place in the JSON for its name.
    fn is_spelled(&self, name: &str) -> bool {
        let field = match self {
            Self::Time => "median_ns".to_owned(),
            Self::Own(key) => format!("{OWN_PREFIX}{key}"),
            _ => self.name(),
        };
        [self.name(), field].iter().any(|own| own.replace('-', "_") == name.replace('-', "_"))
    }

    /// Preparation is done once for a workload, however many queries it has.
    pub fn is_per_workload(&self) -> bool {
        matches!(self, Self::PreparationTime | Self::PreparedBytes)
    }

    /// The mean over those of `rows` that were finished and have the figure.
    pub fn mean<'a>(&self, rows: impl IntoIterator<Item = &'a Row>) -> Option<Mean> {
        let (mut sum, mut workloads, mut boards) = (0.0, 0, 0_u64);
        let finished = rows.into_iter().filter(|row| row.is_finished());
        for (total, counted) in finished.filter_map(|row| self.total(row)) {
            (sum, workloads, boards) = (sum + total, workloads + 1, boards.saturating_add(counted));
        }
        let count = if self.is_per_workload() { workloads } else { boards };
        Some(Mean { value: sum / count as f64, boards }).filter(|mean| mean.value.is_finite())
    }

    /// The sum over the row's boards, and how many of them are in it.
    fn total(&self, row: &Row) -> Option<(f64, u64)> {
        let boards = row.cost_ratio_boards;
        let total = match self {
            Self::Time => row.median_ns,
            Self::Expanded => row.expanded,
            Self::Generated => row.generated,
            Self::QueueOperations => row.queue_operations,
            Self::Necessary => row.necessary,
            Self::Reexpanded => row.reexpanded,
            Self::MustExpand => row.must_expand,
            Self::PreparationTime => row.prepare_ns,
            Self::PreparedBytes => row.prepared_bytes,
            Self::Own(key) => row.counters.as_ref()?.get(key).copied(),
            Self::CostRatio => return Some((row.cost_ratio? * boards? as f64, boards?)),
        };
        Some((total? as f64, row.boards))
    }
}
