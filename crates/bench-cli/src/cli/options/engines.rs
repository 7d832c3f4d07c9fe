//! `--engine A,B`.

use crate::model::EngineSelection;

#[derive(clap::Args)]
pub(crate) struct EngineOptions {
    /// Only these engines [default: all]
    #[arg(long = "engine", value_name = "A,B", value_delimiter = ',')]
    pub(crate) named: Vec<String>,
}

impl EngineOptions {
    pub(crate) fn selection(&self) -> EngineSelection<'_> {
        EngineSelection(&self.named)
    }
}
