//! The time of a query, against what was spent on the map before it.

use gridrace_race::{PuzzleResults, Ranking, TradeOff, trade_offs};
use gridrace_system::{bytes, duration};
use itertools::{Itertools, chain};
use maud::html;

use crate::{Axis, Chart, Plot, SeriesStyles, Unit, name_legend, ranking_basis};

pub(super) const GUIDE: &str = "\
    A marker for each engine that prepares, on log scales. Lower and further left is better. A dashed line is \
    an engine that prepares nothing and guarantees as much as one of them.";

pub(super) fn charts(results: &PuzzleResults<'_>, ranking: &Ranking, styles: &SeriesStyles) -> Vec<Chart> {
    let mut engines = trade_offs(results, ranking);
    engines.sort_by_key(|own| styles.index(own.engine));
    let (prepared, mut rivals): (Vec<_>, Vec<_>) =
        engines.into_iter().partition(|own| own.prepare_ns.or(own.prepared_bytes).is_some());
    rivals.retain(|rival| prepared.iter().any(|own| rival.guarantee <= own.guarantee));
    let chart = |unit: Unit| {
        let is_time = unit == Unit::Nanoseconds;
        let noun = if is_time { "time" } else { "memory" };
        let caption = if is_time { "preparation time" } else { "prepared memory" };
        let spent = |own: &TradeOff<'_>| if is_time { own.prepare_ns } else { own.prepared_bytes };
        let points =
            prepared.iter().filter_map(|own| Some((own.engine, (spent(own)?, own.query_ns)))).collect_vec();
        points.first()?;
        let unknown = prepared.iter().filter(|own| spent(own).is_none());
        let unknown = unknown.map(|own| format!("{} gave no {caption}.", own.engine));
        let times = chain(points.iter().map(|(_, point)| point.1), rivals.iter().map(|rival| rival.query_ns));
        let x_caption = format!("{caption} of a workload");
        let x = (Axis::around(unit, points.iter().map(|(_, point)| point.0)), &*x_caption);
        let y = (Axis::around(Unit::Nanoseconds, times), "time of a query");
        let title = format!("{}: query time against {caption}", results.puzzle);
        let notes = chain(ranking_basis("Means", ranking), unknown).collect();
        let plot = Plot { notes, ..Plot::new(styles, title, [x, y]) };
        let Axis { low, high, .. } = plot.x_axis.0;
        let data = html! {
            @for &TradeOff { engine, query_ns, .. } in &rivals {
                g stroke-dasharray="5 4" { (plot.line(engine, [(low, query_ns), (high, query_ns)].into_iter())) }
                // Off the plot, as no place on a log scale is 0.
                (styles.marker(engine, 0.0, plot.position((low, query_ns)).1, Some(&duration(query_ns))))
            }
            @for &(engine, (spent, time)) in &points {
                @let spent_text = if is_time { duration(spent) } else { bytes(spent as u64) };
                (plot.marker(engine, (spent, time), &format!("{} a query, for {spent_text}", duration(time))))
            }
        };
        let mut legend = name_legend(&points.iter().map(|&(engine, _)| engine).collect_vec());
        legend.extend(rivals.iter().map(|rival| (rival.engine, " (prepares nothing)".to_owned())));
        Some(plot.draw(format!("preparation {noun} {}", results.puzzle), data, legend))
    };
    [Unit::Nanoseconds, Unit::Bytes].into_iter().filter_map(chart).collect()
}
