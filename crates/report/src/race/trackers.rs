//! Results as the JSON of services that track benchmarks from commit to commit.

use gridrace_race::{Metric, Results, Row};
use indexmap::IndexMap;
use serde_json::{Value, json};

/// The most characters in the name of one of Bencher's measures.
const LONGEST_MEASURE: usize = 64;

/// Version 0 of the Bencher Metric Format: a benchmark for each row, with a measure for each figure.
pub fn bencher(results: &Results) -> String {
    gridrace_system::json(&measures(results))
}

/// Version 1, in which a benchmark is a list of variants. Each of ours has one.
pub fn bencher_v1(results: &Results) -> String {
    let variants =
        measures(results).into_iter().map(|(name, measures)| (name, json!([{ "measures": measures }])));
    gridrace_system::json(&variants.collect::<IndexMap<_, _>>())
}

fn measures(results: &Results) -> IndexMap<String, IndexMap<String, Value>> {
    let mut benchmarks = IndexMap::<_, IndexMap<_, _>>::new();
    for (row, metric, value) in figures(results) {
        let with_ends = |(low, high)| json!({ "value": value, "lower_value": low, "upper_value": high });
        let figure = interval(row, &metric).map_or(json!({ "value": value }), with_ends);
        // Bencher has this measure built in, in nanoseconds.
        let measure = if metric == Metric::Time { "latency".to_owned() } else { metric.name() };
        let measure: String = measure.chars().take(LONGEST_MEASURE).collect();
        benchmarks.entry(name(row)).or_default().entry(measure).or_insert(figure);
    }
    benchmarks
}

/// github-action-benchmark's `customSmallerIsBetter`: an entry for each figure of each row.
pub fn github_benchmark(results: &Results) -> String {
    let entry = |(row, metric, value): (&Row, Metric, f64)| {
        let name = format!("{} / {}", name(row), metric.name());
        let mut entry = json!({ "name": name, "unit": metric.unit(), "value": value });
        interval(row, &metric).inspect(|(low, high)| entry["range"] = json!(format!("{low} - {high}")));
        entry
    };
    gridrace_system::json(&figures(results).map(entry).collect::<Vec<_>>())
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
