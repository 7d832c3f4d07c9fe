//! Dolan and Moré's performance profile.

use gridrace_race::{PuzzleResults, performance_profile};
use gridrace_system::ratio;
use itertools::chain;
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
    let curves: Vec<_> =
        engines.iter().map(|engine| (engine, performance_profile(results, engine))).collect();
    let factors = curves.iter().flat_map(|(_, steps)| steps).map(|step| step.0);
    let x = (Axis::around(Unit::Ratio, factors), "time over the fastest's");
    let title = format!("{}: performance profile", results.puzzle);
    let plot = Plot { width, ..Plot::new(styles, title, [x, (Axis::PERCENT, "workloads finished")]) };
    let data = html! {
        @for (engine, steps) in curves.iter().rev() {
            @let xs = steps.iter().map(|step| step.0).chain([plot.x_axis.0.high]).flat_map(|x| [x, x]);
            @let ys = chain([0.0], steps.iter().flat_map(|step| [step.1; 2]));
            (plot.line(engine, xs.zip(ys)))
        }
        @for (engine, steps) in curves.iter().rev() {
            @for &step in steps {
                (plot.marker(engine, step, &format!("{:.0}% within {}", step.1, ratio(step.0))))
            }
        }
    };
    Some(plot.draw(format!("profile {}", results.puzzle), data, name_legend(&engines)))
}
