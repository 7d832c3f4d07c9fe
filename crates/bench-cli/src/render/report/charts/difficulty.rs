//! Time and work for each query, against its bucket or the length of its path.

use itertools::{Itertools, chain};
use maud::html;

use super::effort::Effort;
use crate::records::{PuzzleResults, QueryRows, medians_by_bin};
use crate::render::report::axis::{Axis, Unit};
use crate::render::report::dots::dots;
use crate::render::report::plot::{Chart, HALF_PAGE, HEIGHT, Plot, name_legend};
use crate::render::report::series_styles::SeriesStyles;
use crate::system::units::queries_counted;

pub(super) const GUIDE: &str = "\
    A dot for each query and engine, on a log scale, and a line through each engine's medians. Where dots \
    crowd, one darker dot stands for several. A query far from the others always has its own.";

/// How many medians a line has, at most.
const BINS: f64 = 20.0;

pub(super) fn chart(
    results: &PuzzleResults<'_>,
    queries: &[QueryRows<'_>],
    effort: Effort,
    styles: &SeriesStyles,
    most_dots: usize,
) -> Option<Chart> {
    let buckets = queries.iter().map(QueryRows::bucket).collect::<Option<Vec<_>>>();
    let has_buckets = buckets.is_some_and(|buckets| !buckets.iter().all_equal());
    let (noun, caption) = if has_buckets { ("bucket", "bucket") } else { ("length", "optimal path length") };
    let x_of = |query: &QueryRows<'_>| if has_buckets { query.bucket() } else { query.length() };
    let placed = queries.iter().filter_map(|query| Some((x_of(query)?, query))).collect_vec();
    let cloud = |engine| {
        let points = placed.iter().filter_map(|(x, query)| Some((*x, effort.of(query.row(engine)?)?)));
        (engine, points.collect_vec())
    };
    let (clouds, absent): (Vec<_>, Vec<_>) =
        styles.engines(results.rows()).into_iter().map(cloud).partition(|(_, points)| !points.is_empty());
    clouds.first()?;
    let points = || clouds.iter().flat_map(|(_, points)| points);
    let lacking = chain(&clouds, &absent).filter(|(_, points)| points.len() < placed.len());
    let lacking = lacking.map(|(engine, points)| {
        format!("{engine} has no figure for {}.", queries_counted(placed.len() - points.len()))
    });
    let unplaced = Some(queries.len() - placed.len()).filter(|&count| count > 0);
    let unplaced = unplaced.map(|count| format!("Left out: {} with no known path.", queries_counted(count)));
    let plot = Plot {
        title: format!("{}: {} against {caption}", results.puzzle, effort.pick("time", "expansions")),
        width: HALF_PAGE,
        height: HEIGHT,
        x_axis: (Axis::linear(Unit::Count, points().map(|point| point.0)), caption),
        y_axis: (
            Axis::around(effort.unit(), points().map(|point| point.1)),
            effort.pick("time of a query", "states expanded"),
        ),
        styles,
        notes: chain!(lacking, unplaced, effort.zero_note(points().map(|point| point.1))).collect(),
    };
    let step = (plot.x_axis.0.high - plot.x_axis.0.low) / BINS;
    let lines = clouds.iter().map(|(engine, points)| (engine, medians_by_bin(points, step))).collect_vec();
    let data = html! {
        @for (engine, points) in &clouds {
            (dots(&plot.places(points), most_dots / clouds.len(), styles.colour(engine), 1.8))
        }
        @for (engine, medians) in &lines { (plot.outlined_line(engine, medians)) }
        @for (engine, medians) in &lines {
            @for &(x, y) in medians {
                (plot.marker(engine, (x, y), &format!("a median of {} near {noun} {x:.0}", effort.write(y))))
            }
        }
    };
    let engines = clouds.iter().map(|cloud| cloud.0).collect_vec();
    let name = format!("queries {} {}", effort.noun(), results.puzzle);
    Some(Chart { name, svg: plot.draw(data, name_legend(&engines)) })
}
