//! What a search and an outside program may use.

use std::time::Duration;

use anyhow::Result;

use super::values::seconds;
use crate::model::{Invocation, SearchLimits, refuse_unused};
use crate::system::process::ProcessLimits;

#[derive(clap::Args)]
#[command(next_help_heading = "Budgets, for each engine on each board")]
pub(crate) struct BudgetOptions {
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Give up after expanding this many states
    #[arg(long, value_name = "N")]
    max_expanded: Option<u64>,
}

impl BudgetOptions {
    /// For a run that has no engines to give a budget to. `why` follows the word "as".
    pub(crate) fn refuse(&self, why: &str) -> Result<()> {
        refuse_unused(self.timeout.is_some(), "--timeout", why)?;
        refuse_unused(self.max_expanded.is_some(), "--max-expanded", why)
    }

    /// A problem's programs are held to the timeout, but no one counts their states.
    pub(crate) fn verify(&self, invocation: &Invocation) -> Result<()> {
        refuse_unused(
            invocation.problem.is_some() && self.max_expanded.is_some(),
            "--max-expanded",
            "a problem has no engines",
        )
    }

    pub(crate) fn limits(&self, invocation: &Invocation) -> SearchLimits {
        let mut limits = SearchLimits::unbounded(invocation.vector_level);
        (limits.budget.timeout, limits.budget.max_expanded) = (self.timeout, self.max_expanded);
        limits
    }
}

const MEGABYTE: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits, for each run of a program")]
pub(crate) struct ProcessLimitOptions {
    /// CPU time; a program that sleeps gets 3 times as long, and a second [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Resident memory, in megabytes [default: 1000]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(16..=1 << 30))]
    memory_limit: Option<u64>,
}

impl ProcessLimitOptions {
    /// For a run of no program. `why` follows the word "as".
    pub(crate) fn refuse(&self, why: &str) -> Result<()> {
        let (own, usual) = (self.limits(), ProcessLimits::default());
        refuse_unused(own.time != usual.time, "--time-limit", why)?;
        refuse_unused(own.memory != usual.memory, "--memory-limit", why)
    }

    pub(crate) fn limits(&self) -> ProcessLimits {
        let usual = ProcessLimits::default();
        let memory = self.memory_limit.map_or(usual.memory, |megabytes| megabytes * MEGABYTE);
        // Judges let the stack use all of the memory limit.
        ProcessLimits { time: self.time_limit.unwrap_or(usual.time), memory, stack: memory, ..usual }
    }

    /// As [`limits`](Self::limits), where `memory` stands in for the flag. With the time, if that was given.
    pub(crate) fn limits_or(&self, memory: Option<u64>) -> (ProcessLimits, Option<Duration>) {
        let limits = self.limits();
        let memory = memory.filter(|_| self.memory_limit.is_none()).unwrap_or(limits.memory);
        (ProcessLimits { memory, stack: memory, ..limits }, self.time_limit)
    }

    /// The flags that were given.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = String> {
        let time = self.time_limit.map(|time| format!("--time-limit={}", time.as_secs_f64()));
        time.into_iter().chain(self.memory_limit.map(|megabytes| format!("--memory-limit={megabytes}")))
    }
}
