//! Fits how an engine's time and work grow with the size of the board.

use itertools::Itertools;
use serde::Serialize;

use super::grouping::grouped_in_order;
use super::schema::{Results, Row, RowStatus, WorkloadRecord};

/// One engine on one family, over the sizes that it finished.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Growth {
    /// The puzzle and its variant.
    pub(crate) puzzle: String,
    /// With its density and filter, if it has them.
    pub(crate) family: String,
    pub(crate) engine: String,
    /// The `k` in `time = c * cells^k`, by least squares on the logarithms.
    pub(crate) time_exponent: Option<f64>,
    pub(crate) expanded_exponent: Option<f64>,
    /// Smallest first. At least two differ in area.
    pub(crate) points: Vec<SizePoint>,
}

/// One size. Its figures are means over the boards.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct SizePoint {
    pub(crate) size: String,
    pub(crate) cells: f64,
    pub(crate) median_ns: Option<f64>,
    pub(crate) expanded: Option<f64>,
}

/// A fit for each puzzle and variant, family and engine that was swept over sizes.
pub(crate) fn growths(results: &Results) -> Vec<Growth> {
    let mut growths = Vec::new();
    for (series, sizes) in grouped_in_order(results.by_workload(), |(workload, _)| series_of(workload)) {
        let Some(series) = series else { continue };
        let rows = sizes.iter().flat_map(|(workload, rows)| rows.iter().map(|row| (*workload, *row)));
        let finished = rows.filter(|(_, row)| row.status == RowStatus::Timed);
        for (engine, own) in grouped_in_order(finished, |&(_, row)| &row.engine) {
            let mut points = own.iter().map(|(workload, row)| SizePoint::of(workload, row)).collect_vec();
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

/// What the workloads of one sweep share: the puzzle, and the name without the size.
fn series_of(workload: &WorkloadRecord) -> Option<(String, String)> {
    let size = workload.size.as_ref()?;
    Some((workload.title(), workload.short_name().replacen(&format!(" {size}"), "", 1)))
}

impl SizePoint {
    fn of(workload: &WorkloadRecord, row: &Row) -> Self {
        let mean = |total: u64| total as f64 / workload.boards as f64;
        Self {
            size: workload.size.clone().unwrap_or_default(),
            cells: mean(workload.cells),
            median_ns: row.median_ns.map(mean),
            expanded: row.expanded.map(mean),
        }
    }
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
    use super::*;

    #[test]
    fn a_power_law_is_recovered_and_other_series_stay_apart() {
        let mut results = Results::default();
        for (side, boards, filter) in [(40, 1, ""), (10, 3, ""), (20, 2, ""), (80, 1, " solvable")] {
            let (size, area) = (format!("{side}x{side}"), side * side);
            let name = format!("maze {size}{filter}");
            let (median_ns, expanded) = (Some(7 * boards * side * area), Some(boards * area));
            results.results.push(Row { workload: name.clone(), median_ns, expanded, ..Row::default() });
            let (size, cells) = (Some(size), boards * area);
            results.workloads.push(WorkloadRecord { name, size, boards, cells, ..Default::default() });
        }
        let [growth] = &growths(&results)[..] else { panic!("one size is no sweep") };
        assert_eq!(growth.family, "maze");
        assert_eq!(growth.points.iter().map(|point| point.cells).collect::<Vec<_>>(), [100.0, 400.0, 1600.0]);
        assert!((growth.time_exponent.unwrap() - 1.5).abs() < 1e-9);
        assert!((growth.expanded_exponent.unwrap() - 1.0).abs() < 1e-9);
    }
}
