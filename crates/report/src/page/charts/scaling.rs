//! Time and work against the size of the board, for each family that was swept.

use gridrace_race::{Growth, Results, SizePoint, growths};
use itertools::Itertools;
use maud::html;

use crate::{Axis, Chart, Effort, Plot, SeriesStyles, Unit};

pub(super) const GUIDE: &str = "\
    Means for one board, on log scales. The number after an engine is its fitted exponent: 1 grows in step \
    with the area, and 2 with its square.";

pub(super) fn charts(results: &Results, styles: &SeriesStyles) -> Vec<Chart> {
    let growths = growths(results);
    let sweeps = growths.chunk_by(|one, other| (&one.puzzle, &one.family) == (&other.puzzle, &other.family));
    let wanted = sweeps.cartesian_product(Effort::BOTH);
    wanted.filter_map(|(sweep, effort)| chart(sweep, effort, styles)).collect()
}

fn chart(sweep: &[Growth], effort: Effort, styles: &SeriesStyles) -> Option<Chart> {
    let exponent = |own: &Growth| effort.pick(own.time_exponent, own.expanded_exponent);
    let curves = sweep.iter().filter(|own| exponent(own).is_some());
    let curves = curves.sorted_by_key(|own| styles.position(&own.engine)).collect_vec();
    let Growth { puzzle, family, .. } = curves.first()?;
    let point =
        |own: &SizePoint| Some((own.cells, effort.pick(own.median_ns, own.expanded).filter(|&y| y > 0.0)?));
    let (noun, label) = (effort.noun(), effort.pick("median time", "states expanded"));
    let points = || curves.iter().flat_map(|curve| &curve.points).filter_map(point);

    let x = (Axis::around(Unit::Count, points().map(|point| point.0)), "cells of the board");
    let y = (Axis::around(effort.unit(), points().map(|point| point.1)), label);
    let plot = Plot::new(styles, format!("{puzzle}, {family}: {noun} against size"), [x, y]);
    let data = html! {
        @for curve in &curves { (plot.line(&curve.engine, curve.points.iter().filter_map(point))) }
        @for curve in &curves {
            @for (size, point) in curve.points.iter().filter_map(|own| Some((&own.size, point(own)?))) {
                (plot.marker(&curve.engine, point, &format!("{size}, {}", effort.write(point.1))))
            }
        }
    };
    let legend = curves.iter().filter_map(|own| Some((&*own.engine, format!(" ({:.2})", exponent(own)?))));
    Some(plot.draw(format!("scaling {noun} {puzzle} {family}"), data, legend.collect()))
}
