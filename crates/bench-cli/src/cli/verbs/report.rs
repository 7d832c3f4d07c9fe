//! `report`: saved results as a table of means, as a page, or as a file for each chart.

use std::path::PathBuf;

use anyhow::Result;
use gridrace_harness::{Verdict, input_name};
use gridrace_race::{GroupBy, Metric, Results};
use gridrace_report::{HtmlReport, MeansView};
use gridrace_system::{Context, counted, files, print, tell};
use itertools::Itertools;

use crate::cli::{Format, one_of};

/// Turn saved results into a table of means, or a page of charts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace bench --save race.json && gridrace report race.json --out race.html
  gridrace report race.json sweep.json --svg figures
  gridrace report race.json --format latex --metric expanded --by map
  gridrace report astar.json mine.json --format csv

The table has a column for each engine and means per query, with the least of each row marked.
Several files join into one table. Charts of single queries need `bench --per-board`.")]
pub(crate) struct Options {
    /// Files from `bench --save` or `merge`; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How to print the table [default: text, unless only --out or --svg is given]
    #[arg(long, value_parser = one_of(&[Format::Text, Format::Csv, Format::Markdown, Format::Latex]), help_heading = "Table")]
    format: Option<Format>,
    /// The table's figure: time, expanded, generated, queue_operations, necessary, reexpanded, must_expand,
    /// cost_ratio, prepare_ns, prepared_bytes or an engine's own counter [default: time, or else expanded]
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    metric: Option<String>,
    /// What a row of the table is [default: folder if there are several, or else map]
    #[arg(long, value_name = "GROUP", value_parser = one_of(&[GroupBy::Map, GroupBy::Folder]), help_heading = "Table")]
    by: Option<GroupBy>,
    /// Write the page here
    #[arg(long, value_name = "FILE", help_heading = "Charts")]
    out: Option<PathBuf>,
    /// Write each chart to this folder, as a file of its own
    #[arg(long, value_name = "DIR", help_heading = "Charts")]
    svg: Option<PathBuf>,
    /// Write to the folder even if it is not empty
    #[arg(long, requires = "svg", help_heading = "Charts")]
    force: bool,
}

impl Options {
    pub(crate) fn run(self, cx: &Context) -> Result<Verdict> {
        let load = |path: &PathBuf| Ok((input_name(path), Results::load(cx, path)?));
        let loaded = self.files.iter().map(load).collect::<Result<Vec<_>>>()?;
        let wants_charts = self.out.is_some() || self.svg.is_some();
        let wants_table =
            !wants_charts || self.format.is_some() || self.metric.is_some() || self.by.is_some();
        // A wrong metric is refused before any file is written.
        let table = wants_table.then(|| self.table(&loaded)).transpose()?;
        if wants_charts {
            self.write_charts(&HtmlReport::new(loaded), cx)?;
        }
        if let Some(table) = table {
            self.out.as_ref().map_or_else(|| print(&table), |out| cx.print_beside(out, &table))?;
        }
        Ok(Verdict::default())
    }

    fn table(&self, loaded: &[(String, Results)]) -> Result<String> {
        let results = loaded.iter().map(|(_, results)| results).collect_vec();
        let named = self.metric.as_ref().map(|name| Metric::named(name, &results)).transpose()?;
        let metric = named.unwrap_or_else(|| Metric::default_for(&results));
        let files = loaded.iter().map(|(name, results)| (name.as_str(), results)).collect_vec();
        let view = MeansView::new(&files, metric, self.by);
        Ok(self.format.unwrap_or_default().text(&view, &Verdict::default()))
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
