//! Orders engines by the geometric mean of their time ratios.

use itertools::Itertools;

use super::schema::{Results, WorkloadRecord};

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
    results
        .workloads
        .iter()
        .map(WorkloadRecord::title)
        .unique()
        .filter_map(|puzzle| rank(results, puzzle))
        .collect()
}

fn rank(results: &Results, puzzle: String) -> Option<Ranking> {
    let workloads: Vec<_> = results.workloads.iter().filter(|workload| workload.title() == puzzle).collect();
    let time = |workload, engine: &str| results.rows_of(workload).find(|row| row.engine == engine)?.median_ns;
    let finished =
        |engine: &str| workloads.iter().filter(|workload| time(workload, engine).is_some()).count();
    let engines = workloads
        .iter()
        .flat_map(|workload| results.rows_of(workload))
        .map(|row| row.engine.clone())
        .unique()
        .collect_vec();
    let most = engines.iter().map(|engine| finished(engine)).max()?;
    let (ranked, unranked): (Vec<_>, _) = engines.into_iter().partition(|engine| 2 * finished(engine) > most);
    let common: Vec<_> = workloads
        .iter()
        .filter(|workload| ranked.iter().all(|engine| time(workload, engine).is_some()))
        .collect();
    let mean = |engine: &str| {
        let logarithms =
            common.iter().filter_map(|workload| time(workload, engine)).map(|time| (time.max(1) as f64).ln());
        (logarithms.sum::<f64>() / common.len() as f64).exp()
    };
    let fastest =
        ranked.iter().map(|engine| mean(engine)).min_by(f64::total_cmp).filter(|_| !common.is_empty())?;
    let mut places: Vec<_> = ranked.iter().map(|engine| (engine.clone(), mean(engine) / fastest)).collect();
    places.sort_by(|one, other| one.1.total_cmp(&other.1));
    Some(Ranking { puzzle, workloads: common.len(), places, unranked })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::results::schema::Row;

    #[test]
    fn the_mean_is_geometric_and_over_what_all_ranked_engines_finished() {
        let times = [
            ("a", [Some(100), Some(400), Some(5)]),
            ("b", [Some(200), Some(3200), None]),
            ("c", [Some(1), None, None]),
        ];
        let mut results = Results::default();
        for place in 0..3 {
            let name = place.to_string();
            results.workloads.push(WorkloadRecord { name: name.clone(), ..Default::default() });
            for (engine, times) in times {
                let (workload, engine) = (name.clone(), engine.to_owned());
                results.results.push(Row { workload, engine, median_ns: times[place], ..Default::default() });
            }
        }
        let ranking = rankings(&results).remove(0);
        assert_eq!((ranking.workloads, ranking.unranked), (2, vec!["c".to_owned()]));
        assert_eq!(ranking.places[0], ("a".to_owned(), 1.0));
        assert!((ranking.places[1].1 - 4.0).abs() < 1e-9);
    }
}
