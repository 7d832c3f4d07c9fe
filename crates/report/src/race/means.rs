//! The tables of means that `report` and `bench` print.

use gridrace_harness::Verdict;
use gridrace_race::{
    EngineColumn, GroupBy, Joined, MeanCell, MeanRow, MeanTable, Metric, Results, Row, TimedBy,
    grouped_in_order, mean_tables,
};
use gridrace_system::{bytes, counted, duration, grouped, json, mean_count};
use itertools::{Itertools, chain};

use crate::{
    Document, Table, View, cost_ratio, coverage_cautions, declines, shown_timing, timing_cautions,
    timing_note, with_guarantee, with_timing,
};

/// One metric of some files of results.
pub struct MeansView<'a> {
    /// Each one's name and contents.
    files: &'a [(&'a str, &'a Results)],
    metric: Metric,
    joined: Joined<'a>,
    tables: Vec<MeanTable>,
}

/// A table of `metric` for each puzzle and variant.
pub(crate) fn add_means(document: &mut Document, results: &Results, metric: Metric) {
    let files = [("", results)];
    let view = MeansView::new(&files, metric, None);
    view.tables.iter().for_each(|table| view.add(document, table));
}

/// The usual table, for each puzzle whose boards came from several folders.
pub(crate) fn add_folder_means(document: &mut Document, results: &Results) {
    let files = [("", results)];
    let view = MeansView::new(&files, Metric::default_for(&[results]), None);
    view.tables.iter().filter(|own| own.by == GroupBy::Folder).for_each(|table| view.add(document, table));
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
        let engines = self.joined.columns.iter().map(|column| self.label(column));
        let mut csv = Table::with_numbers(&["puzzle", "name", "queries", "metric", "unit"], engines);
        let unit = self.metric.unit();
        for MeanTable { puzzle, rows, .. } in &self.tables {
            for row in rows {
                let cells = (0..self.joined.columns.len()).map(|column| match row.cells.get(&column) {
                    Some(MeanCell::Whole(value, _)) => value.to_string(),
                    Some(MeanCell::Incomplete(_)) => "incomplete".to_owned(),
                    Some(MeanCell::Failed(status, _)) => status.to_string(),
                    Some(MeanCell::NoFigure) | None => String::new(),
                });
                let labels =
                    [puzzle.clone(), row_name(row), row.boards.to_string(), self.metric.name(), unit.into()];
                csv.add(chain(labels, cells));
            }
        }
        csv
    }

    /// The results that it is of.
    fn json(&self, _: &Verdict) -> String {
        json(&self.files)
    }
}

impl<'a> MeansView<'a> {
    pub fn new(files: &'a [(&'a str, &'a Results)], metric: Metric, by: Option<GroupBy>) -> Self {
        let joined = Joined::of(files);
        Self { files, tables: mean_tables(&joined, &metric, by), metric, joined }
    }

    fn add(&self, document: &mut Document, means: &MeanTable) {
        let indices =
            means.rows.iter().flat_map(|row| row.cells.keys().copied()).unique().sorted().collect_vec();
        let columns = || indices.iter().map(|&index| &self.joined.columns[index]);
        let group = match means.by {
            GroupBy::Folder => "folder",
            GroupBy::Map if means.has_maps => "map",
            GroupBy::Map => "workload",
        };
        let (board, boards) = if means.has_maps { ("query", "queries") } else { ("board", "boards") };
        let numbers = chain([boards.to_owned()], columns().map(|column| self.label(column)));
        let mut table = Table::with_numbers(&[group], numbers);
        for row in &means.rows {
            let cells = indices.iter().map(|index| self.cell(row, row.cells.get(index)));
            table.add(chain([row_name(row), grouped(row.boards)], cells));
            let is_best = |index| matches!(row.cells.get(index), Some(MeanCell::Whole(_, true)));
            indices.iter().positions(is_best).for_each(|engine| table.mark_best(2 + engine));
        }
        let figure = match &self.metric {
            Metric::CostRatio => "cost over the optimal".to_owned(),
            Metric::PreparationTime => "preparation time".to_owned(),
            Metric::Own(key) => key.clone(),
            other => other.name().replace('_', " "),
        };
        let each = if self.metric.is_per_workload() { "workload" } else { board };
        document.heading(format!("{}: {figure}, mean per {each}", means.puzzle)).table(table);
        document.notes(columns().filter_map(|column| timing_note(self.timing(column))));
        document.notes(means.rows.iter().flat_map(row_notes).sorted().map(str::to_owned));
        let lacks_ratio = "A query with no path, or no known optimum, has no cost ratio and is in no mean.";
        let has_fewer = |row: &Row| row.is_finished() && row.ratios.cost_ratio_boards < Some(row.boards);
        let is_lacking =
            self.metric == Metric::CostRatio && columns().flat_map(EngineColumn::rows).any(has_fewer);
        document.notes(is_lacking.then(|| lacks_ratio.to_owned()));
    }

    fn cell(&self, row: &MeanRow, cell: Option<&MeanCell>) -> String {
        let figure = |value: f64| match self.metric {
            Metric::Time | Metric::PreparationTime => duration(value),
            Metric::PreparedBytes => bytes(value.round() as u64),
            Metric::CostRatio => cost_ratio(value),
            _ => mean_count(value),
        };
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

    fn label(&self, column: &EngineColumn<'_>) -> String {
        with_timing(with_guarantee(&self.run_name(column), column.guarantee), self.timing(column))
    }

    /// The engine, with the number of its run if it has several.
    fn run_name(&self, column: &EngineColumn<'_>) -> String {
        let EngineColumn { engine, run, .. } = column;
        if self.is_repeated(column) { format!("{engine} #{run}") } else { (*engine).to_owned() }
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
        repeated
            .map(|column| format!("{} is from {}.", self.run_name(column), column.files.iter().join(", ")))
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

fn row_name(MeanRow { name, files, .. }: &MeanRow) -> String {
    files.as_ref().map_or_else(|| name.clone(), |files| format!("{name} ({})", files.join(", ")))
}

/// What explains the cells of `row` that are no plain means.
fn row_notes(row: &MeanRow) -> impl Iterator<Item = &'static str> {
    let cells = row.cells.values().filter_map(|cell| match *cell {
        MeanCell::Incomplete(_) => {
            Some("(of N): only N of the queries have the figure, so it is never the best.")
        }
        MeanCell::Failed(_, count) if count < row.workloads => Some(
            "A/B: on A of the row's B workloads. A mean over the others would not compare, so none is given.",
        ),
        MeanCell::NoFigure => Some("A dash: the engine has no such figure."),
        _ => None,
    });
    let namesakes = "Rows of one name are on different boards, so each names its files.";
    cells.chain(row.files.as_ref().map(|_| namesakes))
}
