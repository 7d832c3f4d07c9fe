//! One engine against another, with a dot for each query.

use itertools::{Itertools, chain};
use maud::html;

use super::effort::Effort;
use crate::records::{BoardRow, PuzzleResults, QueryRows, baseline};
use crate::render::report::axis::Axis;
use crate::render::report::dots::dots;
use crate::render::report::plot::{Chart, Plot, SQUARE, THIRD_PAGE};
use crate::render::report::series_styles::SeriesStyles;
use crate::system::units::{grouped, queries_counted};

pub(super) const GUIDE: &str = "\
    A dot for each query, on log scales. Below the dashed diagonal, the engine on the left axis took less \
    than the one on the bottom axis. The two markers are its best and its worst query.";

/// Each engine against the baseline. `most_dots` is for them all.
pub(super) fn charts(
    results: &PuzzleResults<'_>,
    queries: &[QueryRows<'_>],
    effort: Effort,
    styles: &SeriesStyles,
    most_dots: usize,
) -> Vec<Chart> {
    let mut engines = styles.engines(results.rows());
    engines.retain(|engine| {
        queries.iter().filter_map(|query| query.row(engine)).any(|row| effort.of(row).is_some())
    });
    let Some(baseline) = baseline(results, &engines) else { return Vec::new() };
    engines.retain(|&engine| engine != baseline);
    let chart = |engine| {
        chart(&results.puzzle, queries, [baseline, engine], effort, styles, most_dots / engines.len())
    };
    engines.iter().copied().filter_map(chart).collect()
}

fn chart(
    puzzle: &str,
    queries: &[QueryRows<'_>],
    [baseline, engine]: [&str; 2],
    effort: Effort,
    styles: &SeriesStyles,
    most_dots: usize,
) -> Option<Chart> {
    let pairs = queries.iter().filter_map(|query| {
        let row = query.row(engine)?;
        Some((row, (effort.of(query.row(baseline)?)?, effort.of(row)?)))
    });
    let (rows, points): (Vec<&BoardRow>, Vec<(f64, f64)>) = pairs.unzip();
    let ratio = |&(x, y): &(f64, f64)| y.max(1.0) / x.max(1.0);
    let (best, worst) =
        points.iter().position_minmax_by(|one, other| ratio(one).total_cmp(&ratio(other))).into_option()?;
    let figures = || points.iter().flat_map(|&(x, y)| [x, y]);
    let (below, above) = (points.iter().filter(|(x, y)| y < x), points.iter().filter(|(x, y)| y > x));
    let [below, above, all] = [below.count(), above.count(), points.len()];
    let tally = format!(
        "{}: {} below the diagonal, {} above.",
        queries_counted(all),
        grouped(below as u64),
        grouped(above as u64)
    );
    let lacking = Some(queries.len() - all).filter(|&count| count > 0);
    let lacking =
        lacking.map(|count| format!("Left out: {} that one of them lacks.", queries_counted(count)));
    let captions = [baseline, engine].map(|engine| styles.label(engine));
    let axis = Axis::around(effort.unit(), figures());
    let plot = Plot {
        title: format!("{puzzle}: {} of each query", effort.pick("time", "expansions")),
        width: THIRD_PAGE,
        height: SQUARE,
        x_axis: (axis, &captions[0]),
        y_axis: (axis, &captions[1]),
        styles,
        notes: chain!([tally], lacking, effort.zero_note(figures())).collect(),
    };
    let data = html! {
        (dots(&plot.places(&points), most_dots, styles.colour(engine), 2.4))
        (plot.reference_line((axis.low, axis.low), (axis.high, axis.high)))
        @for place in [best, worst].into_iter().dedup() {
            @let (BoardRow { board, workload, .. }, (x, y)) = (rows[place], points[place]);
            @let figures = format!("{} against {}", effort.write(y), effort.write(x));
            (plot.marker(engine, (x, y), &format!("{figures} on board {board} of {workload}")))
        }
    };
    let name = format!("scatter {} {puzzle} {engine}", effort.noun());
    Some(Chart { name, svg: plot.draw(data, [].into_iter()) })
}
