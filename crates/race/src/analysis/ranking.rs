//! Orders engines by the geometric mean of their time ratios, and says what each gives up for its speed.

use itertools::Itertools;

use crate::{Metric, PuzzleResults, Results, Row, grouped_in_order};

/// The engines of one puzzle and variant, fastest first.
pub struct Ranking<'a> {
    /// With its variant.
    pub puzzle: String,
    /// How many workloads every ranked engine finished. The means are over those.
    pub workloads: usize,
    pub places: Vec<Place<'a>>,
    /// The ranked engine that the others are set against.
    pub baseline: &'a str,
    /// Engines that finished at most half as many workloads as the best. They would shrink the common set.
    pub unranked: Vec<&'a str>,
}

pub struct Place<'a> {
    pub engine: &'a str,
    /// Over the fastest's.
    pub time: f64,
    /// Tied engines share it. None if there are too few samples to tell.
    pub rank: Option<usize>,
    /// On the workloads that every ranked engine finished.
    pub rows: Vec<&'a Row>,
}

impl Place<'_> {
    pub fn mean(&self, metric: Metric) -> Option<f64> {
        Some(metric.mean(self.rows.iter().copied())?.value)
    }
}

/// A ranking for each puzzle and variant that has times.
pub fn rankings(results: &Results) -> Vec<Ranking<'_>> {
    results.by_puzzle().into_iter().filter_map(rank).collect()
}

fn rank(results: PuzzleResults<'_>) -> Option<Ranking<'_>> {
    // An older file has times for an engine that is caching.
    let is_timed = |row: &&Row| row.median_ns.is_some() && row.slow_first_pass_ns.is_none();
    let timed = results.rows().filter(is_timed).counts_by(|row| &*row.engine);
    let most = *timed.values().max()?;
    let engines = results.rows().map(|row| &*row.engine).unique();
    let (ranked, unranked): (Vec<_>, _) =
        engines.partition(|own| timed.get(own).is_some_and(|own| 2 * own > most));
    let is_ranked = |row: &&Row| is_timed(row) && ranked.contains(&&*row.engine);
    let common = results.workloads.iter().map(|own| own.1.iter().copied().filter(is_ranked).collect_vec());
    let by_engine =
        grouped_in_order(common.filter(|rows| rows.len() == ranked.len()).flatten(), |&row| &*row.engine);
    let mean = |rows: &[&Row], figure: fn(&Row) -> Option<u64>| {
        let logarithms = rows.iter().map(|row| Some((figure(row)?.max(1) as f64).ln()));
        Some((logarithms.sum::<Option<f64>>()? / rows.len() as f64).exp())
    };
    let medians = by_engine.into_values().filter_map(|rows| Some((mean(&rows, |row| row.median_ns)?, rows)));
    let medians = medians.sorted_by(|one, other| one.0.total_cmp(&other.0)).collect_vec();
    // The means of the rows' ends give an interval that errs on the wide side.
    let interval = |(median, rows): &(f64, Vec<&Row>)| {
        Some([
            mean(rows, |row| Some(row.interval()?.0))?,
            *median,
            mean(rows, |row| Some(row.interval()?.1))?,
        ])
    };
    let ranks = medians.iter().map(interval).collect::<Option<Vec<_>>>().map(|intervals| ranks(&intervals));
    let mut ranks = ranks.or((medians.len() == 1).then(|| vec![1])).into_iter().flatten();
    let (fastest, workloads) = medians.first().map(|(time, rows)| (*time, rows.len()))?;
    let places = medians.into_iter().map(|(time, rows)| Place {
        engine: &rows[0].engine,
        time: time / fastest,
        rank: ranks.next(),
        rows,
    });
    let (places, baseline) = (places.collect(), baseline(&results, &ranked)?);
    Some(Ranking { puzzle: results.puzzle, workloads, places, baseline, unranked })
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

/// Which of `engines` the others are set against: A*, as in the papers, or the first with the best guarantee.
pub fn baseline<'a>(results: &PuzzleResults<'a>, engines: &[&str]) -> Option<&'a str> {
    let rows = results.rows().filter(|row| engines.contains(&&*row.engine));
    let order = |row: &Row| (row.engine != "astar", row.guarantee.factor(), !row.is_finished());
    rows.reduce(|best, row| if order(row) < order(best) { row } else { best }).map(|row| &*row.engine)
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::WorkloadRecord;

    /// Each engine's median on each of as many workloads.
    fn of_times(engines: &[(&str, &[Option<u64>])]) -> Results {
        let indices = 0..engines[0].1.len();
        let workload = |index: usize| WorkloadRecord { name: index.to_string(), ..Default::default() };
        let rows = iproduct!(engines, indices.clone()).map(|(&(engine, times), index)| {
            let (workload, engine) = (index.to_string(), engine.to_owned());
            Row { workload, engine, median_ns: times[index], ..Row::default() }
        });
        Results { workloads: indices.map(workload).collect(), results: rows.collect(), ..Results::default() }
    }

    #[test]
    fn the_mean_is_geometric_and_over_what_all_ranked_engines_finished() {
        let results = of_times(&[
            ("a", &[Some(100), Some(400), Some(5)]),
            ("b", &[Some(200), Some(3200), None]),
            ("c", &[Some(1), None, None]),
        ]);
        let ranking = rankings(&results).remove(0);
        assert_eq!((ranking.workloads, ranking.unranked), (2, vec!["c"]));
        assert_eq!((ranking.places[0].engine, ranking.places[0].time), ("a", 1.0));
        assert!((ranking.places[1].time - 4.0).abs() < 1e-9);
    }

    #[test]
    fn ties_do_not_chain_and_a_stray_sample_makes_none() {
        let chained = [[10.0, 11.0, 12.0], [13.0, 14.0, 15.0], [15.0, 16.0, 17.0], [16.0, 17.0, 18.0]];
        assert_eq!(ranks(&chained), [1, 2, 2, 4]);
        assert_eq!(ranks(&[[1.0, 1.0, 2.0], [1.0, 1.5, 300.0], [180.0, 187.0, 190.0]]), [1, 1, 3]);
        assert_eq!(ranks(&[[1.0, 1.0, 300.0], [180.0, 187.0, 190.0]]), [1, 2]);
    }
}
