//! One engine against another, with a dot for each query.

use gridrace_race::{BoardRow, PuzzleResults, baseline};
use gridrace_system::{counted, grouped};
use itertools::{Itertools, chain};
use maud::html;

use crate::{Axis, Chart, Legend, Medium, PerQuery, Plot, THIRD_PAGE, dots};

pub(super) const GUIDE: &str = "\
    A dot for each query, on log scales. Below the dashed diagonal, the engine on the left axis took less \
    than the one on the bottom axis. The two markers are its best and its worst query.";

/// Each engine against the baseline. They share the dots.
pub(super) fn charts(input @ PerQuery { results, queries, effort, styles, .. }: PerQuery) -> Vec<Chart> {
    let mut engines = styles.engines(results.rows());
    engines.retain(|engine| {
        queries.iter().filter_map(|query| query.row(engine)).any(|row| effort.of(row).is_some())
    });
    let Some(baseline) = baseline(results, &engines) else { return Vec::new() };
    engines.retain(|&engine| engine != baseline);
    let input = PerQuery { most_dots: input.most_dots / engines.len().max(1), ..input };
    engines.iter().filter_map(|engine| chart(input, baseline, engine)).collect()
}

fn chart(input: PerQuery, baseline: &str, engine: &str) -> Option<Chart> {
    let PerQuery { results: PuzzleResults { puzzle, .. }, queries, effort, styles, most_dots } = input;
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
    let ([below, above], all) = ([below.count(), above.count()].map(grouped), points.len());
    let tally = format!("{}: {below} below the diagonal, {above} above.", counted(all, "query"));
    let lacking = Some(queries.len() - all).filter(|&count| count > 0);
    let lacking =
        lacking.map(|count| format!("Left out: {} that one of them lacks.", counted(count, "query")));
    let captions = [baseline, engine].map(|engine| format!("{}: {}", styles.label(engine), effort.caption()));
    let axis = Axis::around(effort.unit(), figures());
    let title = format!("{puzzle}: {} of each query", effort.pick("time", "expansions"));
    let notes = chain!([tally], lacking, effort.zero_note(figures())).collect();
    let plot = Plot::new(styles, title, captions.each_ref().map(|caption| (axis, &**caption)));
    let plot = Plot { width: THIRD_PAGE, is_square: true, notes, ..plot };
    let data = html! {
        (dots(&plot, engine, &points, most_dots, 2.4))
        (plot.reference_line((axis.low, axis.low), (axis.high, axis.high)))
        // A paper has no tooltips, without which these two would need explaining.
        @for index in [best, worst].into_iter().dedup().filter(|_| styles.medium == Medium::Page) {
            @let (BoardRow { board, workload, .. }, (x, y)) = (rows[index], points[index]);
            @let figures = format!("{} against {}", effort.write(y), effort.write(x));
            (plot.marker(engine, (x, y), &format!("{figures} on board {board} of {workload}")))
        }
    };
    let name = format!("scatter {} {puzzle} {engine}", effort.noun());
    Some(plot.draw(name, data, Legend::new()))
}
