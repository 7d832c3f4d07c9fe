//! Single flags and values that several verbs share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

/// What `--seed` is when it is not given.
pub(crate) const DEFAULT_SEED: u64 = 1;

/// Parses a time in seconds.
pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= YEAR);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "give a number of seconds above 0, such as 2 or 0.5".to_owned())
}

#[derive(clap::Args)]
pub(crate) struct FindingsFolder {
    /// Save the board of each finding here
    #[arg(long, value_name = "DIR", default_value = "gridrace-findings")]
    pub(crate) out: PathBuf,
}
