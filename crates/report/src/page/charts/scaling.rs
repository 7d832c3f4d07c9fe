//! Time and work against the size of the board, for each family that was swept.

use gridrace_race::{Growth, Results, growths};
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

struct Curve<'a> {
    engine: &'a str,
    exponent: f64,
    /// Each size's name, with its cells and its figure.
    points: Vec<(&'a str, (f64, f64))>,
}

fn curve(growth: &Growth, effort: Effort) -> Option<Curve<'_>> {
    let points = growth.points.iter().filter_map(|point| {
        let figure = effort.pick(point.median_ns, point.expanded);
        Some((point.size.as_str(), (point.cells, figure.filter(|&figure| figure > 0.0)?)))
    });
    let exponent = effort.pick(growth.time_exponent, growth.expanded_exponent)?;
    Some(Curve { engine: &growth.engine, exponent, points: points.collect() })
}

fn chart(sweep: &[Growth], effort: Effort, styles: &SeriesStyles) -> Option<Chart> {
    let mut curves: Vec<_> = sweep.iter().filter_map(|growth| curve(growth, effort)).collect();
    curves.sort_by_key(|curve| styles.index(curve.engine));
    curves.first()?;
    let (noun, label) = (effort.noun(), effort.pick("median time", "states expanded"));
    let points = || curves.iter().flat_map(|curve| &curve.points).map(|point| point.1);
    let Growth { puzzle, family, .. } = &sweep[0];
    let x = (Axis::around(Unit::Count, points().map(|point| point.0)), "cells of the board");
    let y = (Axis::around(effort.unit(), points().map(|point| point.1)), label);
    let plot = Plot::new(styles, format!("{puzzle}, {family}: {noun} against size"), [x, y]);
    let data = html! {
        @for curve in &curves { (plot.line(curve.engine, curve.points.iter().map(|point| point.1))) }
        @for curve in &curves {
            @for &(size, point) in &curve.points {
                (plot.marker(curve.engine, point, &format!("{size}, {}", effort.write(point.1))))
            }
        }
    };
    let legend = curves.iter().map(|curve| (curve.engine, format!(" ({:.2})", curve.exponent)));
    Some(plot.draw(format!("scaling {noun} {puzzle} {family}"), data, legend.collect()))
}
