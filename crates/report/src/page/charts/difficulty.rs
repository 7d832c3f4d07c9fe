//! Time and work for each query, against its bucket or the length of its path.

use gridrace_race::{QueryRows, medians_by_bin};
use gridrace_system::counted;
use itertools::{Itertools, chain};
use maud::html;

use crate::{Axis, Chart, PerQuery, Plot, Unit, dots, name_legend};

pub(super) const GUIDE: &str = "\
    A dot for each query and engine, on a log scale, and a line through each engine's medians. Where dots \
    crowd, one darker dot stands for several. A query far from the others always has its own.";

/// How many medians a line has, at most.
const BINS: f64 = 20.0;

pub(super) fn chart(PerQuery { results, queries, effort, styles, most_dots }: PerQuery) -> Option<Chart> {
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
    let figures = || points().map(|point| point.1);
    let lacking = chain(&clouds, &absent).filter(|(_, points)| points.len() < placed.len());
    let lacking = lacking.map(|(engine, points)| {
        format!("{engine} has no figure for {}.", counted(placed.len() - points.len(), "query"))
    });
    let unplaced = Some(queries.len() - placed.len()).filter(|&count| count > 0);
    let unplaced = unplaced.map(|count| format!("Left out: {} with no known path.", counted(count, "query")));
    let x = (Axis::linear(Unit::Count, points().map(|point| point.0)), caption);
    let y = (Axis::around(effort.unit(), figures()), effort.caption());
    let title = format!("{}: {} against {caption}", results.puzzle, effort.pick("time", "expansions"));
    let notes = chain!(lacking, unplaced, effort.zero_note(figures())).collect();
    let plot = Plot { notes, ..Plot::new(styles, title, [x, y]) };
    let step = (plot.x_axis.0.high - plot.x_axis.0.low) / BINS;
    let lines = clouds.iter().map(|(engine, points)| (engine, medians_by_bin(points, step))).collect_vec();
    let data = html! {
        @for (engine, points) in &clouds { (dots(&plot, engine, points, most_dots / clouds.len(), 1.8)) }
        @for (engine, medians) in &lines { (plot.outlined_line(engine, medians)) }
        @for (engine, medians) in &lines {
            @for &(x, y) in medians {
                (plot.marker(engine, (x, y), &format!("a median of {} near {noun} {x:.0}", effort.write(y))))
            }
        }
    };
    let engines = clouds.iter().map(|cloud| cloud.0).collect_vec();
    let name = format!("queries {} {}", effort.noun(), results.puzzle);
    Some(plot.draw(name, data, name_legend(&engines)))
}
