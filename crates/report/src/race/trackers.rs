//! Results as the JSON of services that track benchmarks from commit to commit.

use gridrace_race::{Metric, Results, Row};
use gridrace_system::json;
use indexmap::IndexMap;
use serde::Serialize;

/// The most characters in the name of one of Bencher's measures.
const LONGEST_MEASURE: usize = 64;

#[derive(Serialize)]
struct BencherMetric {
    value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_value: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    upper_value: Option<u64>,
}

/// The Bencher Metric Format: a benchmark for each row, with a measure for each figure.
pub fn bencher(results: &Results) -> String {
    let mut benchmarks = IndexMap::<_, IndexMap<_, _>>::new();
    for (row, metric, value) in figures(results) {
        let (lower_value, upper_value) = interval(row, &metric).unzip();
        // Bencher has this measure built in, in nanoseconds.
        let measure = if metric == Metric::Time { "latency".to_owned() } else { metric.name() };
        let measure: String = measure.chars().take(LONGEST_MEASURE).collect();
        let measures = benchmarks.entry(name(row)).or_default();
        measures.entry(measure).or_insert(BencherMetric { value, lower_value, upper_value });
    }
    json(&benchmarks)
}

#[derive(Serialize)]
struct GithubEntry {
    name: String,
    unit: &'static str,
    value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<String>,
}

/// github-action-benchmark's `customSmallerIsBetter`: an entry for each figure of each row.
pub fn github_benchmark(results: &Results) -> String {
    let entry = |(row, metric, value): (&Row, Metric, f64)| GithubEntry {
        name: format!("{} / {}", name(row), metric.name()),
        unit: metric.unit(),
        value,
        range: interval(row, &metric).map(|(low, high)| format!("{low} - {high}")),
    };
    json(&figures(results).map(entry).collect::<Vec<_>>())
}

fn figures(results: &Results) -> impl Iterator<Item = (&Row, Metric, f64)> {
    let rows = results.results.iter();
    rows.flat_map(|row| Metric::figures(row).map(move |(metric, value)| (row, metric, value)))
}

fn name(row: &Row) -> String {
    format!("{} / {} / {}", row.puzzle, row.workload, row.engine)
}

fn interval(row: &Row, metric: &Metric) -> Option<(u64, u64)> {
    row.interval().filter(|_| *metric == Metric::Time)
}
