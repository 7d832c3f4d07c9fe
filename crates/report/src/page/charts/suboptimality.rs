//! What the engines that are not optimal pay for their speed.

use gridrace_core::Guarantee;
use gridrace_race::{PuzzleResults, Ranking, TradeOff, baseline, trade_offs};
use gridrace_system::ratio;
use itertools::Itertools;
use maud::html;

use crate::{Axis, Chart, Plot, SeriesStyles, Unit, cost_ratio, name_legend, ranking_basis};

pub(super) const GUIDE: &str = "\
    Each engine that is not optimal, with the engine that its speed-up is measured against. Lower and further \
    right is better. A line joins engines that differ only in their weight w.";

pub(super) fn chart(results: &PuzzleResults<'_>, ranking: &Ranking, styles: &SeriesStyles) -> Option<Chart> {
    let mut engines = trade_offs(results, ranking);
    let baseline = baseline(results, &engines.iter().map(|own| own.engine).collect_vec())?;
    let baseline_ns = engines.iter().find(|own| own.engine == baseline)?.query_ns;
    engines.retain(|own| own.engine == baseline || own.guarantee != Guarantee::Optimal);
    engines.sort_by(|one, other| one.guarantee.factor().total_cmp(&other.guarantee.factor()));
    let point = |own: &TradeOff<'_>| Some((baseline_ns.max(1.0) / own.query_ns.max(1.0), own.cost_ratio?));
    let points = engines.iter().filter_map(|own| Some((own.engine, point(own)?))).collect_vec();
    points.iter().find(|(engine, _)| *engine != baseline)?;
    let caption = format!("speed-up over {}", styles.label(baseline));
    let ratios = points.iter().map(|(_, point)| point.1).chain([1.0, 1.01]);
    let x = (Axis::around(Unit::Ratio, points.iter().map(|(_, point)| point.0)), &*caption);
    let y = (Axis::linear(Unit::Ratio, ratios), "mean cost over the optimal");
    let title = format!("{}: cost against speed-up", results.puzzle);
    let plot = Plot { notes: ranking_basis("Means per query", ranking), ..Plot::new(styles, title, [x, y]) };
    let sweeps = points.iter().into_group_map_by(|(engine, _)| without_weight(engine));
    let data = html! {
        @for (_, sweep) in sweeps.iter().sorted_by_key(|sweep| sweep.0) {
            @for (from, to) in sweep.iter().tuple_windows() { (plot.reference_line(from.1, to.1)) }
        }
        @for &(engine, point) in &points {
            (plot.marker(engine, point, &format!("{} as fast, at {} the cost", ratio(point.0), cost_ratio(point.1))))
        }
    };
    let legend = points.iter().map(|point| point.0).collect_vec();
    Some(plot.draw(format!("cost {}", results.puzzle), data, name_legend(&legend)))
}

fn without_weight(engine: &str) -> String {
    engine.split(':').filter(|part| !part.starts_with("w=")).join(":")
}
