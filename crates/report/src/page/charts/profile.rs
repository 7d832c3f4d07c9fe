//! Dolan and Moré's performance profile.

use gridrace_race::{PuzzleResults, QueryRows, cumulative_counts, factors_over_fastest};
use gridrace_system::{counted, ratio};
use itertools::Itertools;

use crate::{Axis, Chart, Plot, SeriesStyles, Unit, name_legend, step_curves};

pub(super) const GUIDE: &str = "\
    The share of queries that an engine solved within a factor of the fastest, or of workloads if single queries \
    were not timed. Higher and further left is better. A curve stops short of 100% by those that it did not solve.";

pub(super) fn chart(
    results: &PuzzleResults<'_>,
    queries: &[QueryRows<'_>],
    styles: &SeriesStyles,
    width: f64,
) -> Option<Chart> {
    let (count, noun, caption, mut factors) = if queries.is_empty() {
        let races = results
            .workloads
            .iter()
            .map(|(_, rows)| rows.iter().filter_map(|row| Some((&*row.engine, row.median_ns?))).collect());
        (results.workloads.len(), "workload", "workloads finished", factors_over_fastest(races))
    } else {
        let races = queries
            .iter()
            .map(|query| query.rows().filter_map(|row| Some((&*row.engine, row.median_ns?))).collect());
        (queries.len(), "query", "queries solved", factors_over_fastest(races))
    };
    let engines = styles.engines(results.rows().filter(|row| factors.contains_key(&*row.engine)));
    if engines.len() < 2 || count < 2 {
        return None;
    }
    let curves = engines.iter().map(|&engine| {
        let steps = cumulative_counts(factors.remove(engine).unwrap_or_default());
        (
            engine,
            steps
                .into_iter()
                .map(|(factor, within)| (factor, 100.0 * within as f64 / count as f64))
                .collect_vec(),
        )
    });
    let curves = curves.collect_vec();

    let factors = curves.iter().flat_map(|(_, steps)| steps).map(|step| step.0);
    let x = (Axis::around(Unit::Ratio, factors), "time over the fastest engine's");
    let title = format!("{}: performance profile", results.puzzle);
    let notes = vec![format!("Out of {}.", counted(count, noun))];
    let plot = Plot { width, notes, ..Plot::new(styles, title, [x, (Axis::PERCENT, caption)]) };
    let data = step_curves(&plot, &curves, Some(plot.x_axis.0.high), |(x, y)| {
        format!("{y:.0}% within {}", ratio(x))
    });
    Some(plot.draw(format!("profile {}", results.puzzle), data, name_legend(&engines)))
}
