//! After how many queries an engine's preparation has paid for itself.

use crate::{Row, TimedBy};

/// Fills in the break-even of each prepared engine among `rows`, which are those of one workload.
///
/// The rival is the fastest engine that prepared nothing and guarantees at least as much.
pub(crate) fn add_break_even(rows: &mut [Row]) {
    for index in 0..rows.len() {
        let Row { prepare_ns, median_ns, boards, guarantee, .. } = rows[index];
        let Some((prepare_ns, own_ns)) = prepare_ns.zip(median_ns) else { continue };
        let is_rival = |row: &&Row| {
            row.prepare_ns.is_none() && row.timed_by == TimedBy::Engine && row.guarantee <= guarantee
        };
        let rivals =
            rows.iter().filter(is_rival).filter_map(|row| Some((row.median_ns?, row.engine.clone())));
        let Some((rival_ns, rival)) = rivals.min() else { continue };
        let saving = rival_ns.saturating_sub(own_ns) as f64 / boards as f64;
        rows[index].break_even_queries = (saving > 0.0).then(|| (prepare_ns as f64 / saving).ceil() as u64);
        rows[index].break_even_against = Some(rival);
    }
}

#[cfg(test)]
mod tests {
    use gridrace_core::Guarantee;

    use super::*;

    #[test]
    fn the_rival_is_the_fastest_that_prepares_nothing_and_promises_as_much() {
        let row = |engine: &str, median_ns, prepare_ns, guarantee| {
            let (engine, median_ns) = (engine.to_owned(), Some(median_ns));
            Row { engine, median_ns, prepare_ns, guarantee, boards: 10, ..Row::default() }
        };
        let mut rows = [
            row("slow", 9000, None, Guarantee::Optimal),
            row("quick", 3000, None, Guarantee::Optimal),
            row("loose", 500, None, Guarantee::Within(2.0)),
            row("prepared", 1000, Some(10_100), Guarantee::Optimal),
            row("loose and prepared", 600, Some(10_100), Guarantee::AnyPath),
        ];
        add_break_even(&mut rows);
        let found = rows.each_ref().map(|row| (row.break_even_queries, row.break_even_against.as_deref()));
        assert_eq!(found[2..], [(None, None), (Some(51), Some("quick")), (None, Some("loose"))]);
    }
}
