//! Records as text. Nothing here measures anything.

mod comparison;
mod document;
mod escape;
pub(crate) mod pictures;
mod report;
mod results;
mod table;

use std::io::{ErrorKind, Write};

use anyhow::Result;
use clap::builder::styling::Style;
use serde::Serialize;

pub(crate) use document::Document;
pub(crate) use pictures::Scene;
pub(crate) use report::HtmlReport;
pub(crate) use table::Table;

use crate::cli::Format;

/// What a command found, in the shapes that the formats need.
pub(crate) trait View: Serialize {
    /// For people: text, Markdown and LaTeX.
    fn document(&self) -> Document;

    /// For CSV.
    fn records(&self) -> Table;

    fn json(&self) -> String {
        json(&self)
    }

    /// Findings have no place in CSV, and go to standard error.
    fn print(&self, format: Format) -> Result<()> {
        print(&match format {
            Format::Text => self.document().text(),
            Format::Markdown => self.document().markdown(),
            Format::Latex => self.document().latex(),
            Format::Json => self.json(),
            Format::Csv => {
                self.document().listings().for_each(|finding| eprintln!("{finding}"));
                self.records().csv()
            }
        })
    }
}

/// Prints a finished report. Colour is kept only on a terminal, and a closed pipe is no error, so the
/// command still ends with the status that it earned.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// `text` in bold.
pub(crate) fn strong(text: &str) -> String {
    let style = Style::new().bold();
    format!("{style}{text}{style:#}")
}

pub(crate) fn json(record: &impl Serialize) -> String {
    serde_json::to_string_pretty(record).expect("records have only text keys") + "\n"
}
