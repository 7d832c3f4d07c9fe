//! Dolan and Moré's performance profile.

use gridrace_race::PuzzleResults;
use gridrace_system::ratio;
use itertools::Itertools;
use maud::html;

use crate::{Axis, Chart, Plot, SeriesStyles, Unit, name_legend};

pub(super) const GUIDE: &str = "\
    The share of workloads that an engine finished within a factor of the fastest. Higher and further left \
    is better. A curve stops short of 100% by the workloads that its engine did not finish.";

pub(super) fn chart(results: &PuzzleResults<'_>, styles: &SeriesStyles, width: f64) -> Option<Chart> {
    let engines = styles.engines(results.rows().filter(|row| row.median_ns.is_some()));
    if engines.len() < 2 || results.workloads.len() < 2 {
        return None;
    }
    let curves: Vec<_> = engines.iter().map(|engine| (engine, steps(results, engine))).collect();
    let factors = curves.iter().flat_map(|(_, steps)| steps).map(|step| step.0);
    let x = (Axis::around(Unit::Ratio, factors), "time over the fastest's");
    let title = format!("{}: performance profile", results.puzzle);
    let plot = Plot { width, ..Plot::new(styles, title, [x, (Axis::PERCENT, "workloads finished")]) };
    let data = html! {
        @for (engine, steps) in curves.iter().rev() {
            (plot.line(engine, staircase(steps, plot.x_axis.0.high).into_iter()))
        }
        @for (engine, steps) in curves.iter().rev() {
            @for &step in steps {
                (plot.marker(engine, step, &format!("{:.0}% within {}", step.1, ratio(step.0))))
            }
        }
    };
    Some(plot.draw(format!("profile {}", results.puzzle), data, name_legend(&engines)))
}

/// Each factor at which the curve rises, with the percentage that it rises to.
fn steps(results: &PuzzleResults<'_>, engine: &str) -> Vec<(f64, f64)> {
    let factors = results.workloads.iter().filter_map(|(_, rows)| {
        let fastest = rows.iter().filter_map(|row| row.median_ns).min()?;
        let own = rows.iter().find(|row| row.engine == engine)?.median_ns?;
        Some(own.max(1) as f64 / fastest.max(1) as f64)
    });
    let factors = factors.sorted_by(f64::total_cmp).collect_vec();
    let share = |factor: f64| {
        100.0 * factors.partition_point(|&other| other <= factor) as f64 / results.workloads.len() as f64
    };
    factors.chunk_by(f64::eq).map(|equal| (equal[0], share(equal[0]))).collect()
}

fn staircase(steps: &[(f64, f64)], end: f64) -> Vec<(f64, f64)> {
    let (mut corners, mut level) = (Vec::new(), 0.0);
    for &(factor, share) in steps {
        corners.extend([(factor, level), (factor, share)]);
        level = share;
    }
    corners.push((end, level));
    corners
}

#[cfg(test)]
mod tests {
    use gridrace_race::Results;

    use super::*;

    #[test]
    fn ties_make_one_step_and_an_unfinished_workload_is_never_reached() {
        let (a, b) = ([Some(10), Some(5), Some(8), Some(7)], [Some(30), Some(5), Some(4), None]);
        let results = Results::of_times(&[("a", &a), ("b", &b)]);
        let results = &results.by_puzzle()[0];
        assert_eq!(steps(results, "a"), [(1.0, 75.0), (2.0, 100.0)]);
        assert_eq!(steps(results, "b"), [(1.0, 50.0), (3.0, 75.0)]);
    }
}
