//! Curves that rise in steps, thinned so that any number of steps makes a small picture.

use itertools::{Itertools, chain};
use maud::{Markup, html};

use crate::Plot;

/// The least distance between two markers of a curve, in pixels.
const MARKER_SPACING: f64 = 36.0;

/// Each engine's curve through its points, which are in order. The curves go on to the x of `end`, if there is one.
pub(crate) fn step_curves(
    plot: &Plot,
    curves: &[(&str, Vec<(f64, f64)>)],
    end: Option<f64>,
    tooltip: impl Fn((f64, f64)) -> String,
) -> Markup {
    html! {
        @for (engine, steps) in curves.iter().rev() {
            @let steps = spaced(plot, steps, 1.0);
            @let xs = steps.iter().map(|step| step.0).chain(end).flat_map(|x| [x, x]);
            @let ys = chain([0.0], steps.iter().flat_map(|step| [step.1; 2]));
            (plot.line(engine, xs.zip(ys)))
        }
        @for (engine, steps) in curves.iter().rev() {
            @for step in spaced(plot, steps, MARKER_SPACING) { (plot.marker(engine, step, &tooltip(step))) }
        }
    }
}

/// The last of `points`, and those before it that lie at least `pixels` from the next one kept.
fn spaced(plot: &Plot, points: &[(f64, f64)], pixels: f64) -> Vec<(f64, f64)> {
    let is_near = |one: &(f64, f64), other: &(f64, f64)| {
        let [(x1, y1), (x2, y2)] = [one, other].map(|&point| plot.position(point));
        (x2 - x1).hypot(y2 - y1) < pixels
    };
    let mut kept = points.iter().copied().rev().dedup_by(is_near).collect_vec();
    kept.reverse();
    kept
}
