//! Orders engines by the geometric mean of their time ratios, and says what each gives up for its speed.

use gridrace_core::Guarantee;
use itertools::Itertools;

use crate::{Metric, PuzzleResults, Results, Row, grouped_in_order};

/// The engines of one puzzle and variant, fastest first.
#[derive(Debug, PartialEq)]
pub struct Ranking {
    /// With its variant.
    pub puzzle: String,
    /// How many workloads every ranked engine finished. The means are over those.
    pub workloads: usize,
    /// Each engine, with its time over the fastest's.
    pub places: Vec<(String, f64)>,
    /// The rank of each place, which tied engines share. None if there are too few samples to tell.
    pub ranks: Option<Vec<usize>>,
    /// Engines that finished at most half as many workloads as the best. They would shrink the common set.
    pub unranked: Vec<String>,
}

/// A ranking for each puzzle and variant that has times.
pub fn rankings(results: &Results) -> Vec<Ranking> {
    results.by_puzzle().into_iter().filter_map(rank).collect()
}

type Figure = fn(&Row) -> Option<u64>;

fn rank(results: PuzzleResults<'_>) -> Option<Ranking> {
    let figure = |rows: &[&Row], name: &str, of: Figure| of(rows.iter().find(|row| row.engine == name)?);
    // An older file has times for an engine that is caching.
    let fair_time: Figure = |row| row.median_ns.filter(|_| row.slow_first_pass_ns.is_none());
    let time = |rows: &[&Row], engine: &str| figure(rows, engine, fair_time);
    let workloads = || results.workloads.iter().map(|(_, rows)| rows);
    let finished = |engine: &str| workloads().filter_map(|rows| time(rows, engine)).count();
    let engines = results.rows().map(|row| row.engine.clone()).unique().collect_vec();
    let most = engines.iter().map(|engine| finished(engine)).max()?;
    let (ranked, unranked): (Vec<_>, _) = engines.into_iter().partition(|engine| 2 * finished(engine) > most);
    let common =
        workloads().filter(|rows| ranked.iter().all(|engine| time(rows, engine).is_some())).collect_vec();
    let mean = |engine: &str, of: Figure| {
        let logarithms = common.iter().map(|rows| Some((figure(rows, engine, of)?.max(1) as f64).ln()));
        Some((logarithms.sum::<Option<f64>>()? / common.len() as f64).exp())
    };
    common.first()?;
    let medians = ranked.into_iter().filter_map(|engine| Some((mean(&engine, |row| row.median_ns)?, engine)));
    let medians = medians.sorted_by(|one, other| one.0.total_cmp(&other.0)).collect_vec();
    // The means of the rows' ends give an interval that errs on the wide side.
    let interval = |(median, engine): &(f64, String)| {
        let low = mean(engine, |row| Some(row.interval()?.0))?;
        Some([low, *median, mean(engine, |row| Some(row.interval()?.1))?])
    };
    let ranks = medians.iter().map(interval).collect::<Option<Vec<_>>>().map(|intervals| ranks(&intervals));
    let ranks = ranks.or((medians.len() == 1).then(|| vec![1]));
    let fastest = medians.first()?.0;
    let places = medians.into_iter().map(|(time, engine)| (engine, time / fastest)).collect();
    Some(Ranking { puzzle: results.puzzle.clone(), workloads: common.len(), places, ranks, unranked })
}

/// The rank of each of `times`, which are a low end, a median and a high end, in the order of the medians. An engine
/// shares a rank only if it ties with every other engine of that rank, so ties do not chain.
pub fn ranks(times: &[[f64; 3]]) -> Vec<usize> {
    /// One stray sample can stretch an interval over any distance, so medians this far apart never tie.
    const FARTHEST_TIE: f64 = 2.0;
    let ties = |[_, faster, high]: [f64; 3], [low, slower, _]: [f64; 3]| {
        low <= high && slower <= faster * FARTHEST_TIE
    };
    let mut first_of_rank = 0;
    let rank_at = |index: usize| {
        if !times[first_of_rank..index].iter().all(|&faster| ties(faster, times[index])) {
            first_of_rank = index;
        }
        first_of_rank + 1
    };
    (0..times.len()).map(rank_at).collect()
}

/// One engine's means over the workloads that all ranked engines finished.
pub struct TradeOff<'a> {
    pub engine: &'a str,
    pub guarantee: Guarantee,
    pub query_ns: f64,
    pub cost_ratio: Option<f64>,
    pub prepare_ns: Option<f64>,
    pub prepared_bytes: Option<f64>,
}

/// One for each engine that has a place in `ranking`, which is that of `results`.
pub fn trade_offs<'a>(results: &PuzzleResults<'a>, ranking: &Ranking) -> Vec<TradeOff<'a>> {
    let has_rank = |engine: &str| ranking.places.iter().any(|(ranked, _)| ranked == engine);
    let is_ranked = |row: &&Row| row.median_ns.is_some() && has_rank(&row.engine);
    let ranked = results.workloads.iter().map(|own| own.1.iter().copied().filter(is_ranked).collect_vec());
    let common = ranked.filter(|rows| rows.len() == ranking.places.len()).flatten();
    let engines = grouped_in_order(common, |&row| &row.engine);
    let trade_off = |(engine, rows): (&'a String, Vec<&Row>)| {
        let mean = |metric: Metric| Some(metric.mean(rows.iter().copied())?.value);
        Some(TradeOff {
            engine,
            guarantee: rows[0].guarantee,
            query_ns: mean(Metric::Time)?,
            cost_ratio: mean(Metric::CostRatio),
            prepare_ns: mean(Metric::PreparationTime),
            prepared_bytes: mean(Metric::PreparedBytes),
        })
    };
    engines.into_iter().filter_map(trade_off).collect()
}

/// Which of `engines` the others are set against: A*, as in the papers, or the first with the best guarantee.
pub fn baseline<'a>(results: &PuzzleResults<'a>, engines: &[&str]) -> Option<&'a str> {
    let rows = results.rows().filter(|row| engines.contains(&&*row.engine));
    let order = |row: &Row| (row.engine != "astar", row.guarantee.factor(), !row.is_finished());
    rows.reduce(|best, row| if order(row) < order(best) { row } else { best }).map(|row| &*row.engine)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_is_geometric_and_over_what_all_ranked_engines_finished() {
        let results = Results::of_times(&[
            ("a", &[Some(100), Some(400), Some(5)]),
            ("b", &[Some(200), Some(3200), None]),
            ("c", &[Some(1), None, None]),
        ]);
        let ranking = rankings(&results).remove(0);
        assert_eq!((ranking.workloads, ranking.unranked), (2, vec!["c".to_owned()]));
        assert_eq!(ranking.places[0], ("a".to_owned(), 1.0));
        assert!((ranking.places[1].1 - 4.0).abs() < 1e-9);
    }

    #[test]
    fn ties_do_not_chain_and_a_stray_sample_makes_none() {
        let chained = [[10.0, 11.0, 12.0], [13.0, 14.0, 15.0], [15.0, 16.0, 17.0], [16.0, 17.0, 18.0]];
        assert_eq!(ranks(&chained), [1, 2, 2, 4]);
        assert_eq!(ranks(&[[1.0, 1.0, 2.0], [1.0, 1.5, 300.0], [180.0, 187.0, 190.0]]), [1, 1, 3]);
        assert_eq!(ranks(&[[1.0, 1.0, 300.0], [180.0, 187.0, 190.0]]), [1, 2]);
    }
}
