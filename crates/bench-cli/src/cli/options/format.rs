//! `--format`.

use anyhow::Result;

use crate::render::View;
use crate::system::output::print;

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
    /// Findings have no place in CSV, and go to standard error.
    pub(crate) fn print(self, view: &impl View) -> Result<()> {
        print(&match self {
            Self::Text => view.document().text(),
            Self::Markdown => view.document().markdown(),
            Self::Latex => view.document().latex(),
            Self::Json => view.json(),
            Self::Csv => {
                view.document().finding_texts().for_each(|finding| eprintln!("{finding}"));
                view.csv_table().csv()
            }
        })
    }
}
