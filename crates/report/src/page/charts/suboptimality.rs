//! What the engines that are not optimal pay for their speed.

use gridrace_harness::without_setting;
use gridrace_race::{Metric, Place, Ranking};
use gridrace_system::ratio;
use itertools::Itertools;
use maud::html;

use crate::{Axis, Chart, Plot, SeriesStyles, Unit, cost_ratio, name_legend, ranking_basis};

pub(super) const GUIDE: &str = "\
    Each engine that is not optimal, with the engine that its speed-up is measured against. Lower and further \
    right is better. A line joins engines that differ only in their weight w.";

pub(super) fn chart(ranking: &Ranking, styles: &SeriesStyles) -> Option<Chart> {
    let (baseline, time) = (ranking.baseline, |own: &Place| Some(own.mean(Metric::Time)?.max(1.0)));
    let baseline_ns = time(ranking.places.iter().find(|own| own.engine == baseline)?)?;
    let factor = |own: &Place| own.rows[0].guarantee.factor();
    let engines = ranking.places.iter().filter(|own| own.engine == baseline || factor(own) > 1.0);
    let engines = engines
        .sorted_by_key(|own| styles.position(own.engine))
        .sorted_by(|a, b| factor(a).total_cmp(&factor(b)));
    let point = |own: &Place| Some((baseline_ns / time(own)?, own.mean(Metric::CostRatio)?));
    let points = engines.filter_map(|own| Some((own.engine, point(own)?))).collect_vec();
    points.iter().find(|(engine, _)| *engine != baseline)?;
    let caption = format!("speed-up over {}", styles.label(baseline));
    let ratios = points.iter().map(|(_, point)| point.1).chain([1.0, 1.01]);
    let x = (Axis::around(Unit::Ratio, points.iter().map(|(_, point)| point.0)), &*caption);
    let y = (Axis::linear(Unit::Ratio, ratios), "mean cost over the optimal");
    let title = format!("{}: cost against speed-up", ranking.puzzle);
    let plot = Plot { notes: ranking_basis("Means per query", ranking), ..Plot::new(styles, title, [x, y]) };
    let sweeps = points.iter().into_group_map_by(|(engine, _)| without_setting(engine, "w"));
    let data = html! {
        @for (_, sweep) in sweeps.iter().sorted_by_key(|sweep| sweep.0) {
            @for (from, to) in sweep.iter().tuple_windows() { (plot.reference_line(from.1, to.1)) }
        }
        @for &(engine, point) in &points {
            (plot.marker(engine, point, &format!("{} as fast, at {} the cost", ratio(point.0), cost_ratio(point.1))))
        }
    };
    let legend =
        points.iter().map(|point| point.0).sorted_by_key(|engine| styles.position(engine)).collect_vec();
    Some(plot.draw(format!("cost {}", ranking.puzzle), data, name_legend(&legend)))
}
