//! A sweep over a parameter, as papers show it: a row for each value, and a column for each algorithm.

use std::cmp::Ordering;

use gridrace_harness::{setting, settings, without_setting};
use itertools::Itertools;

use crate::{Joined, MeanRow, MeanTable, Metric};

/// The keys that one algorithm among `engines` has several values of.
pub fn swept_keys<'a>(engines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let with_keys = engines.unique().flat_map(|engine| settings(engine).map(move |(key, _)| (engine, key)));
    let algorithms = with_keys.map(|(engine, key)| (key, without_setting(engine, key)));
    // A program's command may hold `=` too.
    algorithms
        .filter(|(_, algorithm)| !algorithm.is_empty())
        .duplicates()
        .map(|(key, _)| key)
        .unique()
        .collect()
}

/// Numbers go by their size. Words keep their order.
pub fn compare_values(one: &str, other: &str) -> Ordering {
    let number = |value: &str| value.parse().unwrap_or(f64::INFINITY);
    number(one).total_cmp(&number(other))
}

impl MeanTable {
    /// A table for each row of this one, with the values of `key` as its rows. An algorithm's cells are under the first
    /// of its columns, and an engine that does not set `key` has the same cell in every row.
    pub(crate) fn by_parameter(mut self, joined: &Joined<'_>, key: &str, metric: &Metric) -> Vec<Self> {
        let value = |column: usize| setting(joined.columns[column].engine, key);
        let algorithm = |column: usize| {
            let own = &joined.columns[column];
            (without_setting(own.engine, key), own.run, value(column).is_some())
        };
        let first_column =
            |column| (0..column).find(|&other| algorithm(other) == algorithm(column)).unwrap_or(column);
        let table = |row: &MeanRow| {
            let values = row.cells.keys().filter_map(|&column| value(column)).unique();
            let rows = values.sorted_by(|one, other| compare_values(one, other)).map(|name| {
                let cells =
                    row.cells.iter().filter(|&(&column, _)| value(column).is_none_or(|own| own == name));
                let cells = cells.map(|(&column, &cell)| (first_column(column), cell)).collect();
                MeanRow { name: name.to_owned(), files: None, cells, ..*row }.with_best_marked(metric)
            });
            let group = if self.rows.len() > 1 { format!(", {}", row.title()) } else { String::new() };
            let (puzzle, parameter) = (format!("{}{group}", self.puzzle), Some(key.to_owned()));
            Self { puzzle, parameter, rows: rows.collect(), ..self }
        };
        let is_swept = |row: &MeanRow| row.cells.keys().any(|&column| value(column).is_some());
        let mut tables = self.rows.iter().filter(|row| is_swept(row)).map(table).collect_vec();
        // What no such engine ran on stays as it is.
        self.rows.retain(|row| !is_swept(row));
        tables.extend(Some(self).filter(|table| !table.rows.is_empty()));
        tables
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_swept_only_if_one_algorithm_has_two_values() {
        let engines =
            ["wastar:w=2", "xdp:w=3", "astar:landmarks:count=4", "astar:landmarks:count=16", "xdp:w=3"];
        assert_eq!(swept_keys(engines.into_iter()), ["count"]);
    }
}
