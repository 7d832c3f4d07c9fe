//! The flags that mean the same on every command.

mod allowance;
mod boards;
mod budget;
mod engines;
mod session;

use std::time::Duration;

use anyhow::Result;

pub(crate) use allowance::ProcessLimitOptions;
pub(crate) use boards::{BoardOptions, Defaults, FamilyOptions};
pub(crate) use budget::BudgetOptions;
pub(crate) use engines::EngineOptions;
pub(crate) use session::{Invocation, MachineOptions};

/// What `--seed` is when it is not given.
pub(crate) const DEFAULT_SEED: u64 = 1;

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

/// Parses a time in seconds.
pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= YEAR);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "give a number of seconds above 0, such as 2 or 0.5".to_owned())
}
