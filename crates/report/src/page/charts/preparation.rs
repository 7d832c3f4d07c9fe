//! The time of a query, against what was spent on the map before it.

use gridrace_race::{Metric, Place, Ranking};
use gridrace_system::{bytes, duration};
use itertools::{Itertools, chain};
use maud::html;

use crate::{Axis, Chart, Plot, SeriesStyles, Unit, name_legend, ranking_basis};

pub(super) const GUIDE: &str = "\
    A marker for each engine that prepares, on log scales. Lower and further left is better. A dashed line is \
    an engine that prepares nothing and guarantees as much as one of them.";

pub(super) fn charts(ranking: &Ranking, styles: &SeriesStyles) -> Vec<Chart> {
    let prepares = |own: &&Place| own.rows.iter().any(|row| row.prepare_ns.or(row.prepared_bytes).is_some());
    let engines = ranking.places.iter().sorted_by_key(|own| styles.position(own.engine));
    let (prepared, mut rivals): (Vec<_>, Vec<_>) = engines.partition(prepares);
    rivals.retain(|rival| prepared.iter().any(|own| rival.rows[0].guarantee <= own.rows[0].guarantee));
    let rivals = rivals.iter().filter_map(|own| Some((own.engine, own.mean(Metric::Time)?))).collect_vec();
    let chart = |(metric, unit, noun, caption): (Metric, Unit, &str, &str)| {
        let point = |own: &Place| own.mean(metric.clone()).zip(own.mean(Metric::Time));
        let points = prepared.iter().filter_map(|own| Some((own.engine, point(own)?))).collect_vec();
        points.first()?;
        let unknown = prepared.iter().filter(|own| point(own).is_none());
        let unknown = unknown.map(|own| format!("{} gave no {caption}.", own.engine));
        let times = chain(points.iter().map(|(_, point)| point.1), rivals.iter().map(|rival| rival.1));
        let x_caption = format!("{caption} of a workload");
        let x = (Axis::around(unit, points.iter().map(|(_, point)| point.0)), &*x_caption);
        let y = (Axis::around(Unit::Nanoseconds, times), "time of a query");
        let title = format!("{}: query time against {caption}", ranking.puzzle);
        let notes = chain(ranking_basis("Means", ranking), unknown).collect();
        let plot = Plot { notes, ..Plot::new(styles, title, [x, y]) };
        let Axis { low, high, .. } = plot.x_axis.0;
        let data = html! {
            @for &(engine, query_ns) in &rivals {
                g stroke-dasharray="5 4" { (plot.line(engine, [(low, query_ns), (high, query_ns)].into_iter())) }
                // Off the plot, as no place on a log scale is 0.
                (styles.marker(engine, 0.0, plot.position((low, query_ns)).1, Some(&duration(query_ns))))
            }
            @for &(engine, (spent, time)) in &points {
                @let spent_text = if unit == Unit::Nanoseconds { duration(spent) } else { bytes(spent as u64) };
                (plot.marker(engine, (spent, time), &format!("{} a query, for {spent_text}", duration(time))))
            }
        };
        let mut legend = name_legend(&points.iter().map(|&(engine, _)| engine).collect_vec());
        legend.extend(rivals.iter().map(|rival| (rival.0, " (prepares nothing)".to_owned())));
        Some(plot.draw(format!("preparation {noun} {}", ranking.puzzle), data, legend))
    };
    let time = (Metric::PreparationTime, Unit::Nanoseconds, "time", "preparation time");
    [time, (Metric::PreparedBytes, Unit::Bytes, "memory", "prepared memory")]
        .into_iter()
        .filter_map(chart)
        .collect()
}
