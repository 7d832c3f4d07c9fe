//! Single flags and values that several verbs share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridrace_harness::{DEFAULT_SEED, EngineSelection, refuse_unused};

/// The headings of flags that several verbs have.
pub(crate) const BOARDS: &str = "Boards";
pub(crate) const OUTPUT: &str = "Output";

pub(crate) const USUAL_FINDINGS_FOLDER: &str = "gridrace-findings";

/// Refuses a `seed` other than the default if it `is_unused`.
pub(crate) fn refuse_unused_seed(seed: u64, is_unused: bool) -> anyhow::Result<()> {
    refuse_unused(is_unused && seed != DEFAULT_SEED, "--seed", "nothing is random")
}

/// Parses a time in seconds.
pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= YEAR);
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, such as 2 or 0.5")
}

/// Parses one of `values`, by the name that it prints as.
pub(crate) fn one_of<T: std::fmt::Display + Copy + Send + Sync>(
    values: &'static [T],
) -> impl TypedValueParser<Value = T> {
    let named =
        |name: String| values.iter().copied().find(|own| own.to_string() == name).ok_or("no such value");
    PossibleValuesParser::new(values.iter().map(T::to_string)).try_map(named)
}

#[derive(clap::Args)]
pub(crate) struct FindingsFolder {
    /// If something is wrong, save the board that shows it here
    #[arg(long, value_name = "DIR", default_value = USUAL_FINDINGS_FOLDER, help_heading = OUTPUT)]
    pub out: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct PartialOption {
    /// Pass even if something was not tested; the last line says what
    #[arg(long)]
    pub allow_partial: bool,
}

#[derive(clap::Args)]
pub(crate) struct EngineOptions {
    /// Only these engines, such as astar,wastar:w=2 or `all`; `list` shows them
    #[arg(long = "engine", value_name = "A,B", value_delimiter = ',')]
    pub named: Vec<String>,
}

impl EngineOptions {
    pub(crate) fn selection(&self) -> EngineSelection<'_> {
        EngineSelection { named: &self.named, ..EngineSelection::default() }
    }
}
