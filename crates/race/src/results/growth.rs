//! Fits how an engine's time and work grow with the size of the board.

use itertools::Itertools;
use serde::Serialize;

use crate::{Results, Row, WorkloadRecord, grouped_in_order};

/// One engine on one family, over the sizes that it finished.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Growth<'a> {
    /// The puzzle and its variant.
    pub puzzle: String,
    /// With its density and filter, if it has them.
    pub family: String,
    pub engine: String,
    /// The `k` in `time = c * cells^k`, by least squares on the logarithms.
    pub time_exponent: Option<f64>,
    pub expanded_exponent: Option<f64>,
    /// Smallest first. At least two differ in area.
    pub points: Vec<SizePoint<'a>>,
}

/// One size. Its figures are means over the boards.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SizePoint<'a> {
    #[serde(skip)]
    pub row: &'a Row,
    pub size: String,
    pub cells: f64,
    pub median_ns: Option<f64>,
    pub expanded: Option<f64>,
}

/// A fit for each puzzle and variant, family and engine that was swept over sizes.
pub fn growths<'a>(results: &'a Results) -> Vec<Growth<'a>> {
    let point = |(workload, row): (&WorkloadRecord, &'a Row)| {
        let mean = |total: u64| total as f64 / workload.boards as f64;
        let (size, cells) = (workload.parts.size.clone().unwrap_or_default(), mean(workload.cells));
        SizePoint { row, size, cells, median_ns: row.median_ns.map(mean), expanded: row.expanded.map(mean) }
    };
    let mut growths = Vec::new();
    let sized = results.by_workload().into_iter().filter(|(workload, _)| workload.parts.size.is_some());
    for (series, sizes) in grouped_in_order(sized, |(own, _)| (own.title(), own.parts.series())) {
        let rows = sizes.iter().flat_map(|(workload, rows)| rows.iter().map(|row| (*workload, *row)));
        let finished = rows.filter(|(_, row)| row.is_finished());
        for (engine, own) in grouped_in_order(finished, |&(_, row)| &row.engine) {
            let mut points = own.into_iter().map(point).collect_vec();
            points.sort_by(|one, other| one.cells.total_cmp(&other.cells));
            let time_exponent = exponent(&points, |point| point.median_ns);
            let expanded_exponent = exponent(&points, |point| point.expanded);
            if time_exponent.or(expanded_exponent).is_some() {
                let ((puzzle, family), engine) = (series.clone(), engine.clone());
                growths.push(Growth { puzzle, family, engine, time_exponent, expanded_exponent, points });
            }
        }
    }
    growths
}

/// The slope of `figure` against the area, both as logarithms, if two areas have a figure above 0.
fn exponent(points: &[SizePoint], figure: impl Fn(&SizePoint) -> Option<f64>) -> Option<f64> {
    let logarithms = |point: &SizePoint| Some((point.cells.ln(), figure(point).filter(|&y| y > 0.0)?.ln()));
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().filter_map(logarithms).unzip();
    let centre = xs.iter().sum::<f64>() / xs.len() as f64;
    let covariance =
        |values: &[f64]| xs.iter().zip(values).map(|(x, value)| (x - centre) * value).sum::<f64>();
    (xs.first() != xs.last()).then(|| covariance(&ys) / covariance(&xs))
}

#[cfg(test)]
mod tests {
    use std::panic;

    use gridrace_harness::WorkloadParts;

    use super::*;

    #[test]
    fn a_power_law_is_recovered_and_other_series_stay_apart() {
        let mut results = Results::default();
        for (side, boards, solvable) in [(40, 1, None), (10, 3, None), (20, 2, None), (80, 1, Some(true))] {
            let (family, size) = (Some("maze".to_owned()), Some(format!("{side}x{side}")));
            let parts = WorkloadParts { family, size, solvable, ..Default::default() };
            let (name, area) = (parts.name(), side * side);
            let (median_ns, expanded) = (Some(7 * boards * side * area), Some(boards * area));
            results.results.push(Row { workload: name.clone(), median_ns, expanded, ..Row::default() });
            let cells = boards * area;
            results.workloads.push(WorkloadRecord { name, parts, boards, cells, ..Default::default() });
        }
        let [growth] = &growths(&results)[..] else { panic!("one size is no sweep") };
        assert_eq!(growth.family, "maze");
        assert_eq!(growth.points.iter().map(|point| point.cells).collect::<Vec<_>>(), [100.0, 400.0, 1600.0]);
        assert!((growth.time_exponent.unwrap() - 1.5).abs() < 1e-9);
        assert!((growth.expanded_exponent.unwrap() - 1.0).abs() < 1e-9);
    }
}
