//! `--format`.

use anyhow::Result;

use crate::records::{Ruling, Verdict};
use crate::render::{Document, Table, View};
use crate::system::output::{print, tell};

/// How results are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
}

impl Format {
    pub(crate) fn print(self, view: &impl View, verdict: &Verdict) -> Result<()> {
        print(&self.text(view, verdict))
    }

    /// Warnings have no place in JSON, so they go to standard error.
    pub(super) fn text(self, view: &impl View, verdict: &Verdict) -> String {
        let mut document = view.document();
        document.verdict(verdict);
        if matches!(self, Self::Json | Self::Csv) {
            tell_allowed_gaps(verdict);
        }
        let format = match self {
            Self::Text => TableFormat::Text,
            Self::Csv => TableFormat::Csv,
            Self::Markdown => TableFormat::Markdown,
            Self::Latex => TableFormat::Latex,
            Self::Json => {
                document.warnings().for_each(tell);
                return view.json(verdict);
            }
        };
        format.text(&document, || view.csv_table())
    }
}

/// How tables are printed that have no form in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TableFormat {
    #[default]
    Text,
    Csv,
    Markdown,
    Latex,
}

impl TableFormat {
    pub(crate) fn text(self, document: &Document, csv_table: impl FnOnce() -> Table) -> String {
        match self {
            Self::Text => document.text(),
            Self::Markdown => document.markdown(),
            Self::Latex => document.latex(),
            Self::Csv => {
                tell_the_rest(document);
                csv_table().csv()
            }
        }
    }
}

/// A format of figures has no last line, and a pass must still say what it left out.
pub(super) fn tell_allowed_gaps(verdict: &Verdict) {
    verdict
        .last_line()
        .filter(|_| verdict.ruling() == Ruling::Passed && !verdict.gaps().is_empty())
        .into_iter()
        .for_each(tell);
}

/// What has no place in a format of figures goes to standard error.
pub(super) fn tell_the_rest(document: &Document) {
    document.finding_texts().chain(document.warnings()).for_each(tell);
}
