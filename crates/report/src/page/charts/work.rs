//! States expanded against time: whether an engine wins by doing less, or by doing it faster.

use gridrace_race::{PuzzleResults, Row};
use gridrace_system::{counted, duration};
use maud::{Markup, html};

use crate::{Axis, Chart, Colour, Plot, SeriesStyles, Unit, name_legend};

pub(super) const GUIDE: &str = "\
    A marker for each engine and workload. Further left is less work, and along a dashed line the time \
    per state is constant. A bit-parallel engine counts the states that it reached.";

pub(super) fn chart(results: &PuzzleResults<'_>, styles: &SeriesStyles, width: f64) -> Option<Chart> {
    let engines = styles.engines(results.rows().filter(|row| point(row).is_some()));
    let points = || results.rows().filter_map(point);
    if points().count() < 2 {
        return None;
    }
    let x = (Axis::around(Unit::Count, points().map(|point| point.0)), "states expanded");
    let y = (Axis::around(Unit::Nanoseconds, points().map(|point| point.1)), "median time");
    let plot = Plot { width, ..Plot::new(styles, format!("{}: work against time", results.puzzle), [x, y]) };
    let data = html! {
        @for power in 0..10 { (cost_per_state_line(&plot, 10_f64.powi(power))) }
        @for row in results.rows() {
            @if let Some(point @ (states, time)) = point(row) {
                @let figures = format!("{} in {}", counted(states as u64, "state"), duration(time));
                (plot.marker(&row.engine, point, &format!("{}, {figures}", row.workload)))
            }
        }
    };
    Some(plot.draw(format!("work {}", results.puzzle), data, name_legend(&engines)))
}

/// The row's expansions and time. A count of 0 cannot go on a log scale.
fn point(row: &Row) -> Option<(f64, f64)> {
    Some((row.expanded.filter(|&states| states > 0)? as f64, row.median_ns? as f64))
}

/// The line on which a state costs `nanoseconds`, if enough of that is on the chart to carry its label.
fn cost_per_state_line(plot: &Plot<'_>, nanoseconds: f64) -> Markup {
    let (states, time) = (&plot.x_axis.0, &plot.y_axis.0);
    let ends = [states.low.max(time.low / nanoseconds), states.high.min(time.high / nanoseconds)];
    let [(x1, y1), (x2, y2)] = ends.map(|states| plot.position((states, states * nanoseconds)));
    let (x, y, degrees) = ((x1 + x2) / 2.0, (y1 + y2) / 2.0, (y2 - y1).atan2(x2 - x1).to_degrees());
    html! {
        @if ends[0] < ends[1] && (x2 - x1).hypot(y2 - y1) > 110.0 {
            line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke=(Colour::RULE) stroke-dasharray="4 3" {}
            text transform=(format!("translate({x} {y}) rotate({degrees:.1})")) y="-4" text-anchor="middle"
                font-size="10" fill=(Colour::FAINT) { (Unit::Nanoseconds.label(nanoseconds)) " a state" }
        }
    }
}
