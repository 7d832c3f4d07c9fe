//! The rows of `--per-board`, with each query's engines side by side.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{BoardRow, Results, grouped_in_order, median};

/// One board, with a row for each engine that was given it.
pub struct QueryRows<'a>(Vec<&'a BoardRow>);

impl<'a> QueryRows<'a> {
    pub fn row(&self, engine: &str) -> Option<&'a BoardRow> {
        self.rows().find(|row| row.engine == engine)
    }

    pub fn rows(&self) -> impl Iterator<Item = &'a BoardRow> {
        self.0.iter().copied()
    }

    pub fn bucket(&self) -> Option<f64> {
        self.0[0].bucket.map(|bucket| bucket as f64)
    }

    /// The cost of a best path, unless there is none or it is not known.
    pub fn length(&self) -> Option<f64> {
        self.0[0].answer.as_ref()?.parse().ok().filter(|length| (0.0..=u64::MAX as f64).contains(length))
    }
}

/// The queries of each puzzle and variant that has any.
pub fn queries(results: &Results) -> HashMap<String, Vec<QueryRows<'_>>> {
    let mut rows = results.per_board.iter().into_group_map_by(|row| (&row.puzzle, &row.workload));
    let mut queries = HashMap::<_, Vec<_>>::new();
    for workload in &results.workloads {
        if let Some(rows) = rows.remove(&(&workload.puzzle, &workload.name)) {
            let boards = grouped_in_order(rows, |row| row.board).into_values();
            queries.entry(workload.title()).or_default().extend(boards.map(QueryRows));
        }
    }
    queries
}

/// For each bin of x that is `step` wide and has any of `points`, from the left: their median x and y.
pub fn medians_by_bin(points: &[(f64, f64)], step: f64) -> Vec<(f64, f64)> {
    let bins = points.iter().copied().into_group_map_by(|(x, _)| (x / step) as u64);
    let medians = bins.into_iter().sorted_by_key(|bin| bin.0).map(|(_, points)| {
        let (mut xs, mut ys): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        (median(&mut xs), median(&mut ys))
    });
    medians.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_does_not_move_its_bin() {
        let points = [(25.0, 7.0), (1.0, 2.0), (2.0, 900.0), (9.0, 4.0)];
        assert_eq!(medians_by_bin(&points, 10.0), [(2.0, 4.0), (25.0, 7.0)]);
    }
}
