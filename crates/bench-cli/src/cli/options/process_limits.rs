//! `--time-limit` and `--memory-limit`.

use std::time::Duration;

use super::values::seconds;
use crate::system::process::ProcessLimits;

const MEGABYTE: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits, for each run of a program")]
pub(crate) struct ProcessLimitOptions {
    /// Time by the wall clock [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Resident memory, in megabytes [default: 1000]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(16..=1 << 30))]
    memory_limit: Option<u64>,
}

impl ProcessLimitOptions {
    pub(crate) fn limits(&self) -> ProcessLimits {
        let usual = ProcessLimits::default();
        let memory = self.memory_limit.map_or(usual.memory, |megabytes| megabytes * MEGABYTE);
        ProcessLimits { time: self.time_limit.unwrap_or(usual.time), memory, ..usual }
    }

    /// The flags that were given.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = String> {
        let time = self.time_limit.map(|time| format!("--time-limit={}", time.as_secs_f64()));
        time.into_iter().chain(self.memory_limit.map(|megabytes| format!("--memory-limit={megabytes}")))
    }
}
