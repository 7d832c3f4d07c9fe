//! `report`: saved results as a table of means, as a page, or as a file for each chart.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use gridrace_harness::{Verdict, refuse_unused, settings, unknown};
use gridrace_race::{GroupBy, Metric, Results, TableRows};
use gridrace_report::{EachBoard, HtmlReport, MeansView, UserLabels};
use gridrace_system::{Context, counted, files, print, tell};
use itertools::{Itertools, chain};

use crate::cli::{Format, one_of};

/// The value of `--by` that lists single queries.
const QUERY: &str = "query";

/// Turn saved results into a table, a page of charts, or figures for a paper
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace report race.json --out race.html
  gridrace report race.json --svg figures --label astar='A*'
  gridrace report race.json --format latex --metric expanded --by map
  gridrace report race.json --by query --format csv
  gridrace report astar.json mine.json --metric solved

The table has a column for each engine, and means per query. Several files join into one table.
Charts of single queries, and --by query, need results from `bench --per-board`.")]
pub(crate) struct Options {
    /// Files from `bench --save` or `merge`; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How to print the table [default: text, unless only --out or --svg is given]
    #[arg(long, value_parser = one_of(Format::USUAL), help_heading = "Table")]
    format: Option<Format>,
    /// What the cells hold: time, solved, expanded, generated, queue_operations, necessary, reexpanded,
    /// must_expand, cost_ratio, prepare_ns, prepared_bytes or an engine's own counter [default: time, if any]
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    metric: Option<String>,
    /// What a row stands for: map, folder, query, or a parameter such as w [default: the swept parameter,
    /// or else folder if there are several, or else map]
    #[arg(long, value_name = "WHAT", help_heading = "Table")]
    by: Option<String>,
    /// Show an engine under another name, in the table and the charts; may be repeated
    #[arg(long = "label", value_name = "ENGINE=LABEL")]
    labels: Vec<String>,
    /// Write a web page with every chart to this file
    #[arg(long, value_name = "FILE", help_heading = "Charts")]
    out: Option<PathBuf>,
    /// Write each chart to this folder, with no title or frame, for a paper
    #[arg(long, value_name = "DIR", help_heading = "Charts")]
    svg: Option<PathBuf>,
    /// Write to the folder even if it is not empty
    #[arg(long, requires = "svg", help_heading = "Charts")]
    force: bool,
}

impl Options {
    pub(crate) fn run(self, cx: &Context) -> Result<Verdict> {
        let loaded: Vec<_> = self.files.iter().map(|path| Results::load_named(cx, path)).try_collect()?;
        let wants_charts = self.out.is_some() || self.svg.is_some();
        let wants_table =
            !wants_charts || self.format.is_some() || self.metric.is_some() || self.by.is_some();
        let engines = loaded
            .iter()
            .flat_map(|(_, results)| &results.results)
            .map(|row| &*row.engine)
            .unique()
            .collect_vec();
        let labels = UserLabels::new(&self.labels, &engines)?;
        // A wrong metric is refused before any file is written.
        let table = wants_table.then(|| self.table(&loaded, &engines, &labels)).transpose()?;
        if wants_charts {
            self.write_charts(&HtmlReport::new(loaded, labels), cx)?;
        }
        if let Some(table) = table {
            self.out.as_ref().map_or_else(|| print(&table), |out| cx.print_beside(out, &table))?;
        }
        Ok(Verdict::default())
    }

    fn table(&self, loaded: &[(String, Results)], engines: &[&str], labels: &UserLabels) -> Result<String> {
        let (format, files) = (
            self.format.unwrap_or_default(),
            loaded.iter().map(|(name, own)| (name.as_str(), own)).collect_vec(),
        );
        let keys = || engines.iter().flat_map(|engine| settings(engine)).map(|(key, _)| key);
        let rows = match self.by.as_deref() {
            None => None,
            Some("map") => Some(TableRows::Groups(GroupBy::Map)),
            Some("folder") => Some(TableRows::Groups(GroupBy::Folder)),
            Some(QUERY) => return Ok(format.text(&self.each_board(&files)?, &Verdict::default())),
            Some(key) if keys().contains(key) => Some(TableRows::Values(key.to_owned())),
            Some(other) => {
                return Err(unknown("value of --by", other, chain(["map", "folder", QUERY], keys())));
            }
        };
        let results = loaded.iter().map(|(_, results)| results).collect_vec();
        let named = self.metric.as_ref().map(|name| Metric::named(name, &results)).transpose()?;
        let metric = named.unwrap_or_else(|| Metric::default_for(&results));
        Ok(format.text(&MeansView::new(&files, metric, rows, labels.clone()), &Verdict::default()))
    }

    fn each_board<'a>(&self, files: &'a [(&str, &Results)]) -> Result<EachBoard<'a>> {
        refuse_unused(self.metric.is_some(), "--metric", "--by query gives every figure")?;
        let has_charts = self.out.is_some() || self.svg.is_some();
        refuse_unused(
            !self.labels.is_empty() && !has_charts,
            "--label",
            "--by query gives the engines' own names",
        )?;
        for (name, results) in files {
            ensure!(
                !results.per_board.is_empty(),
                "{name} has no single queries: run `bench` with --per-board"
            );
        }
        Ok(EachBoard(files))
    }

    fn write_charts(&self, report: &HtmlReport, cx: &Context) -> Result<()> {
        // The page may go in the folder of charts.
        self.svg.iter().try_for_each(|folder| files::make_empty_folder(folder, self.force))?;
        self.out.iter().try_for_each(|out| cx.ensure_writable(out))?;
        if let Some(folder) = &self.svg {
            let charts = report.chart_files();
            charts.iter().try_for_each(|(name, svg)| cx.write(&folder.join(name), svg))?;
            tell(format!("wrote {} to {}", counted(charts.len(), "chart"), folder.display()));
        }
        if let Some(out) = &self.out {
            cx.write(out, &report.page(&cx.own_command()))?;
            tell(format!("wrote {}", out.display()));
        }
        Ok(())
    }
}
