//! `report`: saved results as a page, and its charts as files.

use std::path::PathBuf;

use anyhow::Result;

use super::status::Status;
use crate::model::{Invocation, input_name};
use crate::records::Results;
use crate::render::HtmlReport;
use crate::system::files;
use crate::system::output::tell;
use crate::system::units::counted;

/// Turn saved results into one page of charts that needs no network
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace bench --save race.json && gridrace report race.json --out race.html
  gridrace report race.json sweep.json --svg figures")]
pub(super) struct Options {
    /// Files from `bench --save` or `merge`; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the page here
    #[arg(long, value_name = "FILE", required_unless_present = "svg")]
    out: Option<PathBuf>,
    /// Write each chart to this folder, as a file of its own
    #[arg(long, value_name = "DIR")]
    svg: Option<PathBuf>,
    /// Write to the folder even if it is not empty
    #[arg(long, requires = "svg")]
    force: bool,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Status> {
        let load = |path: &PathBuf| Ok((input_name(path), Results::load(path)?));
        let report = HtmlReport::new(self.files.iter().map(load).collect::<Result<_>>()?);
        // The page may go in the folder of charts.
        self.svg.iter().try_for_each(|folder| files::make_empty_folder(folder, self.force))?;
        self.out.iter().try_for_each(|out| files::ensure_writable(out))?;
        if let Some(folder) = &self.svg {
            let charts = report.chart_files();
            charts.iter().try_for_each(|(name, svg)| files::write(&folder.join(name), svg))?;
            tell(format!("wrote {} to {}", counted(charts.len() as u64, "chart"), folder.display()));
        }
        if let Some(out) = &self.out {
            files::write(out, &report.page(&invocation.own_command()))?;
            tell(format!("wrote {}", out.display()));
        }
        Ok(Status::AllIsWell)
    }
}
