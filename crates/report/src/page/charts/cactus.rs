//! A cactus plot: how many queries each engine solves within a given time, or number of expansions.

use gridrace_race::cumulative_counts;
use gridrace_system::{counted, grouped};
use itertools::{Itertools, chain};

use crate::{Axis, Chart, PerQuery, Plot, Unit, name_legend, step_curves};

pub(super) const GUIDE: &str = "\
    How many queries an engine would solve under each budget for one query. Higher and further left is better. \
    A curve ends at the engine's hardest solved query.";

pub(super) fn chart(PerQuery { results, queries, effort, styles, .. }: PerQuery) -> Option<Chart> {
    let curve =
        |engine| (engine, cumulative_counts(queries.iter().filter_map(|own| effort.of(own.row(engine)?))));
    let curves = styles.engines(results.rows()).into_iter().map(curve).filter(|own| !own.1.is_empty());
    let curves =
        curves.map(|(engine, steps)| (engine, steps.iter().map(|&(x, y)| (x, y as f64)).collect_vec()));
    let curves = Some(curves.collect_vec()).filter(|curves| !curves.is_empty())?;

    let figures = || curves.iter().flat_map(|(_, steps)| steps).map(|step| step.0);
    let x = (Axis::around(effort.unit(), figures()), effort.caption());
    let y = (Axis::linear(Unit::Count, [0.0, queries.len() as f64].into_iter()), "queries solved");
    let title = format!("{}: queries solved against {}", results.puzzle, effort.pick("time", "expansions"));
    let notes = chain(
        [format!("Each engine was given {}.", counted(queries.len(), "query"))],
        effort.zero_note(figures()),
    );
    let plot = Plot { notes: notes.collect(), ..Plot::new(styles, title, [x, y]) };
    let data = step_curves(&plot, &curves, None, |(x, y)| {
        format!("{} within {}", grouped(y as u64), effort.write(x))
    });
    let engines = curves.iter().map(|curve| curve.0).collect_vec();
    Some(plot.draw(format!("cactus {} {}", effort.noun(), results.puzzle), data, name_legend(&engines)))
}
