//! Time, work and cost against the value of a parameter.

use gridrace_harness::{setting, without_setting};
use gridrace_race::{Joined, MeanRow, MeanTable, Metric, Results, TableRows, mean_tables, swept_keys};
use gridrace_system::counted;
use itertools::{Itertools, iproduct};
use maud::html;

use crate::{Axis, Chart, Plot, SeriesStyles, Unit, mean_figure, name_legend};

pub(super) const GUIDE: &str = "\
    Means per query, with a line for each algorithm. A dashed line is an engine that does not have the parameter.";

/// Values that are further apart than this factor get a log scale.
const WIDEST_LINEAR: f64 = 6.0;

/// Each metric with its unit, its word in a file's name and its caption.
type Measure = (Metric, Unit, &'static str, &'static str);

const MEASURES: [Measure; 4] = [
    (Metric::Time, Unit::Nanoseconds, "time", "mean time of a query"),
    (Metric::Expanded, Unit::Count, "work", "mean states expanded"),
    (Metric::CostRatio, Unit::Ratio, "cost", "mean cost over the optimal"),
    (Metric::Solved, Unit::Count, "solved", "queries solved"),
];

pub(super) fn charts(results: &Results, styles: &SeriesStyles) -> Vec<Chart> {
    let keys = swept_keys(results.results.iter().map(|row| &*row.engine));
    let joined = if keys.is_empty() { Joined::default() } else { Joined::of(&[("", results)]) };
    let charts = iproduct!(keys, &MEASURES).flat_map(|(key, measure)| {
        let tables = mean_tables(&joined, &measure.0, &TableRows::Values(key.to_owned()));
        tables
            .iter()
            .filter(|table| table.parameter.is_some())
            .filter_map(|table| chart(&joined, table, key, measure, styles))
            .collect_vec()
    });
    charts.collect()
}

fn chart(
    joined: &Joined<'_>,
    table: &MeanTable,
    key: &str,
    measure: &Measure,
    styles: &SeriesStyles,
) -> Option<Chart> {
    let (MeanTable { puzzle, rows, .. }, &(ref metric, unit, noun, caption)) = (table, measure);
    let numbers = rows.iter().map(|row| row.name.parse().ok().filter(|value| (0.0..1e18).contains(value)));
    let (x_axis, xs, x_names) = match numbers.collect::<Option<Vec<f64>>>() {
        Some(xs) if xs[0] > 0.0 && xs[xs.len() - 1] > xs[0] * WIDEST_LINEAR => {
            (Axis::around(Unit::Plain, xs.iter().copied()), xs, Vec::new())
        }
        Some(xs) => (Axis::linear(Unit::Plain, xs.iter().copied()), xs, Vec::new()),
        None => {
            let xs = (0..rows.len()).map(|index| index as f64).collect_vec();
            (
                Axis::linear(Unit::Count, xs.iter().copied()),
                xs,
                rows.iter().map(|row| row.name.clone()).collect(),
            )
        }
    };
    let curve = |&column: &usize| {
        let points = xs.iter().zip(rows).filter_map(|(&x, row)| Some((x, row.cells.get(&column)?.whole()?)));
        let own = &joined.columns[column];
        (without_setting(own.engine, key), setting(own.engine, key).is_some(), points.collect_vec())
    };
    let curves = rows.iter().flat_map(|row| row.cells.keys()).unique().sorted().map(curve);
    let curves = curves.filter(|(.., points)| !points.is_empty()).collect_vec();
    let figures = || curves.iter().flat_map(|(.., points)| points).map(|point| point.1);
    // Optimal engines all have a cost ratio of 1, and without a budget all solve every query.
    let is_linear = matches!(metric, Metric::CostRatio | Metric::Solved);
    if curves.is_empty() || (is_linear && figures().all_equal()) {
        return None;
    }

    let y_axis = if is_linear { Axis::linear(unit, figures()) } else { Axis::around(unit, figures()) };
    let MeanRow { boards, averaged_boards, .. } = rows[0];
    let notes = match boards - averaged_boards {
        0 => format!("On {}.", counted(boards, "query")),
        others => {
            format!("On {} that all solved. Left out: {others}.", counted(averaged_boards, "query"))
        }
    };
    let plot =
        Plot::new(styles, format!("{puzzle}: {caption} against {key}"), [(x_axis, key), (y_axis, caption)]);
    let plot = Plot { notes: vec![notes], x_names, ..plot };
    let data = html! {
        @for (algorithm, is_swept, points) in &curves {
            g stroke-dasharray=[(!is_swept).then_some("5 4")] { (plot.line(algorithm, points.iter().copied())) }
        }
        @for (algorithm, is_swept, points) in &curves {
            @for &point in &points[..if *is_swept { points.len() } else { 1 }] {
                (plot.marker(algorithm, point, &mean_figure(metric, point.1)))
            }
        }
    };
    let algorithms = curves.iter().map(|curve| &*curve.0).collect_vec();
    Some(plot.draw(format!("sweep {noun} {key} {puzzle}"), data, name_legend(&algorithms)))
}
