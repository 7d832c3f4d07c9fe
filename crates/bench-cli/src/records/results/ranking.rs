//! Orders engines by the geometric mean of their time ratios.

use itertools::Itertools;

use super::schema::{PuzzleResults, Results, Row};

/// The engines of one puzzle and variant, fastest first.
#[derive(Debug, PartialEq)]
pub(crate) struct Ranking {
    /// With its variant.
    pub(crate) puzzle: String,
    /// How many workloads every ranked engine finished. The means are over those.
    pub(crate) workloads: usize,
    /// Each engine, with its time over the fastest's.
    pub(crate) places: Vec<(String, f64)>,
    /// Engines that finished at most half as many workloads as the best. They would shrink the common set.
    pub(crate) unranked: Vec<String>,
}

/// A ranking for each puzzle and variant that has times.
pub(crate) fn rankings(results: &Results) -> Vec<Ranking> {
    results.by_puzzle().into_iter().filter_map(rank).collect()
}

fn rank(results: PuzzleResults<'_>) -> Option<Ranking> {
    let time = |rows: &[&Row], engine: &str| rows.iter().find(|row| row.engine == engine)?.median_ns;
    let workloads = || results.workloads.iter().map(|(_, rows)| rows);
    let finished = |engine: &str| workloads().filter_map(|rows| time(rows, engine)).count();
    let engines = results.rows().map(|row| row.engine.clone()).unique().collect_vec();
    let most = engines.iter().map(|engine| finished(engine)).max()?;
    let (ranked, unranked): (Vec<_>, _) = engines.into_iter().partition(|engine| 2 * finished(engine) > most);
    let common =
        workloads().filter(|rows| ranked.iter().all(|engine| time(rows, engine).is_some())).collect_vec();
    let mean = |engine: &str| {
        let times = common.iter().filter_map(|rows| time(rows, engine));
        (times.map(|time| (time.max(1) as f64).ln()).sum::<f64>() / common.len() as f64).exp()
    };
    let fastest = ranked.iter().map(|engine| mean(engine)).reduce(f64::min).filter(|_| !common.is_empty())?;
    let mut places: Vec<_> = ranked.iter().map(|engine| (engine.clone(), mean(engine) / fastest)).collect();
    places.sort_by(|one, other| one.1.total_cmp(&other.1));
    Some(Ranking { puzzle: results.puzzle.clone(), workloads: common.len(), places, unranked })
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
}
