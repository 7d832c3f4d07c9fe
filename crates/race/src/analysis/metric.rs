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
    /// The number of boards answered rightly, which is a total and no mean.
    Solved,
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

type Figure = fn(&Row) -> Option<f64>;

impl Metric {
    /// Each with its total over a row's boards. The cost ratio's is its mean.
    const BUILT_IN: [(Self, Figure); 11] = [
        (Self::Time, |row| Some(row.median_ns? as f64)),
        (Self::Expanded, |row| Some(row.expanded? as f64)),
        (Self::Generated, |row| Some(row.generated? as f64)),
        (Self::QueueOperations, |row| Some(row.queue_operations? as f64)),
        (Self::Necessary, |row| Some(row.counts.necessary? as f64)),
        (Self::Reexpanded, |row| Some(row.counts.reexpanded? as f64)),
        (Self::MustExpand, |row| Some(row.counts.must_expand? as f64)),
        (Self::CostRatio, |row| row.ratios.cost_ratio),
        (Self::PreparationTime, |row| Some(row.prepare_ns? as f64)),
        (Self::PreparedBytes, |row| Some(row.prepared_bytes? as f64)),
        (Self::Solved, |row| Some(row.boards as f64)),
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
        let keys = rows.into_iter().flat_map(|row| row.counts.counters.iter().flatten()).map(|(key, _)| key);
        chain(Self::BUILT_IN.map(|own| own.0), keys.unique().sorted().cloned().map(Self::Own)).collect()
    }

    /// Each figure of a finished `row` for which less is better: its total over the boards, or for the cost ratio its mean.
    pub fn figures(row: &Row) -> impl Iterator<Item = (Self, f64)> {
        Self::known([row])
            .into_iter()
            .filter(|metric| *metric != Self::Solved)
            .filter_map(|metric| Some((metric.clone(), metric.of(row)?)))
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
        let is_taken = |key| Self::BUILT_IN.iter().any(|(metric, _)| metric.is_spelled(key));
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
        for (row, figure) in rows.into_iter().filter_map(|row| Some((row, self.of(row)?))) {
            let ratios = row.ratios.cost_ratio_boards.or(Some(0)).filter(|_| *self == Self::CostRatio);
            sum += figure * ratios.unwrap_or(1) as f64;
            (workloads, boards) = (workloads + 1, boards.saturating_add(ratios.unwrap_or(row.boards)));
        }
        let count = if self.is_per_workload() { workloads } else { boards };
        Some(Mean { value: sum / count as f64, boards }).filter(|mean| mean.value.is_finite())
    }

    /// The figure of `row`, if that was finished.
    fn of(&self, row: &Row) -> Option<f64> {
        match self {
            _ if !row.is_finished() => None,
            Self::Own(key) => Some(*row.counts.counters.as_ref()?.get(key)? as f64),
            _ => Self::BUILT_IN.iter().find(|(metric, _)| metric == self)?.1(row),
        }
    }
}
