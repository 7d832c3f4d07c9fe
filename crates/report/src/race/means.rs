//! The tables of means that `report` and `bench` print.

use gridrace_harness::{Verdict, setting, without_setting};
use gridrace_race::{
    EngineColumn, GroupBy, Joined, MeanCell, MeanRow, MeanTable, Metric, Results, Row, TableRows, TimedBy,
    grouped_in_order, mean_tables,
};
use gridrace_system::{bytes, counted, duration, grouped, mean_count};
use itertools::{Itertools, chain};

use crate::{
    Document, Table, UserLabels, View, cost_ratio, coverage_cautions, declines, shown_timing,
    timing_cautions, timing_note, with_guarantee, with_timing,
};

/// One metric of some files of results.
pub struct MeansView<'a> {
    /// Each one's name and contents.
    files: &'a [(&'a str, &'a Results)],
    metric: Metric,
    labels: UserLabels,
    joined: Joined<'a>,
    tables: Vec<MeanTable>,
}

/// A table of `metric` for each puzzle and variant.
pub(crate) fn add_means(document: &mut Document, results: &Results, metric: Metric) {
    let files = [("", results)];
    let view = MeansView::new(&files, metric, None, UserLabels::default());
    view.tables.iter().for_each(|table| view.add(document, table));
}

/// The usual table, for each puzzle whose boards came from several folders, and for a sweep.
pub(crate) fn add_folder_means(document: &mut Document, results: &Results) {
    let files = [("", results)];
    let view = MeansView::new(&files, Metric::default_for(&[results]), None, UserLabels::default());
    view.tables
        .iter()
        .filter(|own| own.by == GroupBy::Folder || own.parameter.is_some())
        .for_each(|table| view.add(document, table));
}

impl View for MeansView<'_> {
    fn document(&self) -> Document {
        let mut document = Document::default();
        self.tables.iter().for_each(|table| self.add(&mut document, table));
        document.warnings(self.tables.is_empty().then(|| "These results have no rows.".to_owned()));
        let rows = self.files.iter().flat_map(|(_, results)| &results.results);
        document.warnings(declines(rows)).warnings(self.repeated_runs()).warnings(self.repeated_rows());
        document.warnings(self.cautions());
        self.files.iter().for_each(|(_, results)| _ = document.findings(&results.findings));
        document
    }

    /// One table for all puzzles. A cell is a number, a word that says why there is none, or empty.
    fn csv_table(&self) -> Table {
        let (indices, key) =
            (columns_of(&self.tables), self.tables.iter().find_map(|own| own.parameter.as_deref()));
        let engines = indices.iter().map(|&index| self.label(&self.joined.columns[index], key));
        let mut csv = Table::with_numbers(
            &["puzzle", "name"],
            chain(["queries", "metric", "unit"].map(str::to_owned), engines),
        );
        let unit = self.metric.unit();
        for MeanTable { puzzle, parameter, rows, .. } in &self.tables {
            for row in rows {
                let cells = indices.iter().map(|column| match row.cells.get(column) {
                    Some(MeanCell::Whole(value, _)) => value.to_string(),
                    Some(MeanCell::Incomplete(_)) => "incomplete".to_owned(),
                    Some(MeanCell::Failed(status, _)) => status.to_string(),
                    Some(MeanCell::NoFigure) | None => String::new(),
                });
                let name =
                    parameter.as_ref().map_or_else(|| row.title(), |key| format!("{key}={}", row.name));
                let labels =
                    [puzzle.clone(), name, row.averaged_boards.to_string(), self.metric.name(), unit.into()];
                csv.add(chain(labels, cells));
            }
        }
        csv
    }

    fn json(&self, _: &Verdict) -> String {
        self.csv_table().json()
    }
}

impl<'a> MeansView<'a> {
    /// Without `rows`, they are the values of the parameter that was swept, if one was.
    pub fn new(
        files: &'a [(&'a str, &'a Results)],
        metric: Metric,
        rows: Option<TableRows>,
        labels: UserLabels,
    ) -> Self {
        let swept = files.iter().find_map(|(_, results)| results.sweeps.first().cloned());
        let (joined, rows) = (Joined::of(files), rows.or(swept.map(TableRows::Values)).unwrap_or_default());
        Self { files, tables: mean_tables(&joined, &metric, &rows), metric, labels, joined }
    }

    fn add(&self, document: &mut Document, means: &MeanTable) {
        let (indices, key) = (columns_of(std::slice::from_ref(means)), means.parameter.as_deref());
        let columns = || indices.iter().map(|&index| &self.joined.columns[index]);
        let group = match means.by {
            GroupBy::Folder => "folder",
            _ if means.has_maps => "map",
            _ => "workload",
        };
        let (board, boards) = if means.has_maps { ("query", "queries") } else { ("board", "boards") };
        // Every row of a sweep is on the same boards, so the heading counts them.
        let count = |row: &MeanRow| match row.averaged_boards {
            all if all == row.boards => grouped(all),
            some => format!("{} of {}", grouped(some), grouped(row.boards)),
        };
        let count_column = key.is_none().then(|| boards.to_owned());
        let numbers = chain(count_column, columns().map(|column| self.label(column, key)));
        let mut table = Table::with_numbers(&[key.unwrap_or(group)], numbers);
        for row in &means.rows {
            let cells = indices.iter().map(|index| self.cell(row, row.cells.get(index)));
            table.add(chain!([row.title()], key.is_none().then(|| count(row)), cells));
            let is_best = |index| matches!(row.cells.get(index), Some(MeanCell::Whole(_, true)));
            indices
                .iter()
                .positions(is_best)
                .for_each(|engine| table.mark_best(1 + usize::from(key.is_none()) + engine));
        }
        let figure = match &self.metric {
            Metric::CostRatio => "cost over the optimal".to_owned(),
            Metric::PreparationTime => "preparation time".to_owned(),
            Metric::Own(key) => key.clone(),
            other => other.name().replace('_', " "),
        };
        let each = if self.metric.is_per_workload() { "workload" } else { board };
        let figure = if self.metric == Metric::Solved {
            format!("{boards} solved")
        } else {
            format!("{figure}, mean per {each}")
        };
        let basis = key.map(|_| format!(", on {} {boards}", count(&means.rows[0]))).unwrap_or_default();
        document.heading(format!("{}: {figure}{basis}", means.puzzle)).table(table);
        document.notes(columns().filter_map(|column| timing_note(self.timing(column))));
        document.notes(means.rows.iter().flat_map(row_notes).sorted().map(str::to_owned));
        let lacks_ratio = "A query with no path, or no known optimum, has no cost ratio and is in no mean.";
        let has_fewer = |row: &Row| row.is_finished() && row.ratios.cost_ratio_boards < Some(row.boards);
        let is_lacking =
            self.metric == Metric::CostRatio && columns().flat_map(EngineColumn::rows).any(has_fewer);
        document.notes(is_lacking.then(|| lacks_ratio.to_owned()));
    }

    fn cell(&self, row: &MeanRow, cell: Option<&MeanCell>) -> String {
        let figure = |value| mean_figure(&self.metric, value);
        match cell {
            Some(&MeanCell::Whole(value, _)) => figure(value),
            Some(MeanCell::Incomplete(mean)) => {
                format!("{} (of {})", figure(mean.value), grouped(mean.boards))
            }
            Some(&MeanCell::Failed(status, count)) if count == row.workloads => status.to_string(),
            Some(MeanCell::Failed(status, count)) => format!("{status} {count}/{}", row.workloads),
            Some(MeanCell::NoFigure) => "-".to_owned(),
            None => "not run".to_owned(),
        }
    }

    /// In a sweep over `key`, a column stands for an algorithm, whose guarantee may depend on the value.
    fn label(&self, column: &EngineColumn<'_>, key: Option<&str>) -> String {
        let key = key.filter(|key| setting(column.engine, key).is_some());
        let algorithm = key.map(|key| without_setting(column.engine, key));
        let given = self.labels.of(algorithm.as_deref().unwrap_or(column.engine)).or(algorithm);
        let plain = || with_guarantee(&self.with_run(column.engine, column), column.guarantee);
        with_timing(given.map_or_else(plain, |name| self.with_run(&name, column)), self.timing(column))
    }

    /// `name`, with the number of the column's run if its engine has several.
    fn with_run(&self, name: &str, column: &EngineColumn<'_>) -> String {
        if self.is_repeated(column) { format!("{name} #{}", column.run) } else { name.to_owned() }
    }

    fn is_repeated(&self, column: &EngineColumn<'_>) -> bool {
        self.joined.columns.iter().any(|other| other.engine == column.engine && other.run > 1)
    }

    /// More than the engine, if that was timed in any row that the table's figures are from.
    fn timing(&self, column: &EngineColumn<'_>) -> TimedBy {
        let mut timings = column.rows().map(|row| shown_timing(row.timed_by, row.median_ns));
        timings.find(|&timing| timing != TimedBy::Engine && self.metric == Metric::Time).unwrap_or_default()
    }

    fn repeated_runs(&self) -> impl Iterator<Item = String> {
        let repeated = self.joined.columns.iter().filter(|column| self.is_repeated(column));
        repeated.map(|column| {
            format!("{} is from {}.", self.with_run(column.engine, column), column.files.iter().join(", "))
        })
    }

    fn repeated_rows(&self) -> impl Iterator<Item = String> {
        let by_file =
            self.joined.repeats.iter().map(|(file, row)| (*file, &row.workload)).unique().into_group_map();
        by_file.into_iter().sorted().map(|(file, workloads)| {
            let (count, first) = (counted(workloads.len(), "workload"), workloads[0]);
            format!("{file} repeats {count} of another file, such as {first}. The table counts each once.")
        })
    }

    /// Each once, after the files that it holds for unless that is all of them.
    fn cautions(&self) -> Vec<String> {
        let shows_times = matches!(self.metric, Metric::Time | Metric::PreparationTime);
        let cautions = self.files.iter().flat_map(|&(file, results)| {
            let timing = shows_times.then(|| timing_cautions(results)).into_iter().flatten();
            chain(coverage_cautions(results), timing).map(move |caution| (caution, file))
        });
        let with_files = |(caution, own): (String, Vec<(String, &str)>)| {
            let files = own.iter().map(|(_, file)| file).join(", ");
            if own.len() == self.files.len() { caution } else { format!("{files}: {caution}") }
        };
        let timed = self.files.iter().map(|(_, results)| results).filter(|results| !results.counts_only);
        let are_alike = timed.map(|results| (&results.machine, &results.build)).all_equal();
        let unlike = "The files are from unlike machines or builds, so their times may not compare.";
        let unlike = (shows_times && !are_alike).then(|| unlike.to_owned());
        grouped_in_order(cautions, |own| own.0.clone()).into_iter().map(with_files).chain(unlike).collect()
    }
}

/// A mean of `metric`, with its unit.
pub(crate) fn mean_figure(metric: &Metric, value: f64) -> String {
    match metric {
        Metric::Time | Metric::PreparationTime => duration(value),
        Metric::PreparedBytes => bytes(value.round() as u64),
        Metric::CostRatio => cost_ratio(value),
        Metric::Solved => grouped(value as u64),
        _ => mean_count(value),
    }
}

/// The indices of the columns that have a cell in some of `tables`.
fn columns_of(tables: &[MeanTable]) -> Vec<usize> {
    tables
        .iter()
        .flat_map(|table| &table.rows)
        .flat_map(|row| row.cells.keys().copied())
        .unique()
        .sorted()
        .collect()
}

/// What explains the cells of `row` that are no plain means.
fn row_notes(row: &MeanRow) -> impl Iterator<Item = &'static str> {
    let cells = row.cells.values().filter_map(|cell| match *cell {
        MeanCell::Incomplete(_) => {
            Some("(of N): only N of the queries have the figure, so it is never the best.")
        }
        MeanCell::Failed(_, count) if count < row.workloads => Some(
            "A cell such as `declined 2/5` counts the row's workloads. A mean over the rest would not be comparable.",
        ),
        MeanCell::NoFigure => Some("A dash: the engine has no such figure."),
        _ => None,
    });
    let namesakes = "Rows of one name are on different boards, so each names its files.";
    let common = "N of M: the means are over N, leaving out those on which some engine ran out of budget.";
    let unknown = "For means over the queries that all engines solved, run `bench` with --per-board.";
    chain!(
        cells,
        row.files.as_ref().map(|_| namesakes),
        (row.averaged_boards < row.boards).then_some(common),
        row.lacks_single_boards.then_some(unknown),
    )
}
