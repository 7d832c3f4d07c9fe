//! What a search and a program may use: budgets, limits, `--threads` and `--simd`.

use std::time::Duration;

use anyhow::{Result, bail};
use gridrace_contest::Problem;
use gridrace_core::VectorLevel;
use gridrace_engines::vector_levels;
use gridrace_harness::{SearchLimits, Task, TaskSelection, refuse_unused};
use gridrace_system::ProcessLimits;
use itertools::Itertools;

use crate::cli::{one_of, seconds};

#[derive(clap::Args)]
#[command(next_help_heading = "Budgets, for each engine on each board")]
pub(crate) struct BudgetOptions {
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Give up after expanding this many states
    #[arg(long, value_name = "N")]
    max_expanded: Option<u64>,
    /// Give up before a search holds this many megabytes [default: most of what is free]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    max_memory: Option<u64>,
}

impl BudgetOptions {
    /// For a run that has no engines to give a budget to. `why` follows the word "as".
    pub(crate) fn refuse(&self, why: &str) -> Result<()> {
        refuse_unused(self.timeout.is_some(), "--timeout", why)?;
        self.refuse_those_for_engines(why)
    }

    fn refuse_those_for_engines(&self, why: &str) -> Result<()> {
        refuse_unused(self.max_expanded.is_some(), "--max-expanded", why)?;
        refuse_unused(self.max_memory.is_some(), "--max-memory", why)
    }

    /// A problem's programs are held to the timeout, but no one counts their states.
    pub(crate) fn limits(&self, tasks: &TaskSelection) -> Result<SearchLimits> {
        tasks.problem.iter().try_for_each(|_| self.refuse_those_for_engines("a problem has no engines"))?;
        let mut limits = tasks.limits;
        (limits.budget.timeout, limits.budget.max_expanded) = (self.timeout, self.max_expanded);
        limits.budget.max_memory = self.max_memory.map(|megabytes| megabytes * MEGABYTE);
        Ok(limits)
    }
}

const MEGABYTE: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits, for each run of a program")]
pub(crate) struct ProcessLimitOptions {
    /// CPU time. A program that sleeps is stopped after about 3 times as long [default: the problem's, or 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Resident memory, in megabytes [default: the problem's, or 1000]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(16..=1 << 30))]
    memory_limit: Option<u64>,
}

impl ProcessLimitOptions {
    /// For a run of no program. `why` follows the word "as".
    pub(crate) fn refuse(&self, why: &str) -> Result<()> {
        let (own, usual) = (self.or(None, None), ProcessLimits::default());
        refuse_unused(own.time != usual.time, "--time-limit", why)?;
        refuse_unused(own.memory != usual.memory, "--memory-limit", why)
    }

    /// The time limit of the flag, or else of a problem's file.
    pub(crate) fn given_time(&self, task: &Task) -> Option<Duration> {
        self.time_limit.or_else(|| Problem::of(task)?.time_limit)
    }

    /// A problem's file stands in for the flags, and after that `memory` does.
    pub(crate) fn limits(&self, task: &Task, memory: Option<u64>) -> ProcessLimits {
        self.or(self.given_time(task), Problem::of(task).and_then(|problem| problem.memory_limit).or(memory))
    }

    fn or(&self, time: Option<Duration>, memory: Option<u64>) -> ProcessLimits {
        let usual = ProcessLimits::default();
        let memory =
            self.memory_limit.map(|megabytes| megabytes * MEGABYTE).or(memory).unwrap_or(usual.memory);
        // Judges let the stack use all of the memory limit.
        ProcessLimits { time: self.time_limit.or(time).unwrap_or(usual.time), memory, stack: memory, ..usual }
    }

    /// The flags that were given.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = String> {
        let time = self.time_limit.map(|time| format!("--time-limit={}", time.as_secs_f64()));
        time.into_iter().chain(self.memory_limit.map(|megabytes| format!("--memory-limit={megabytes}")))
    }
}

const LEVELS: [VectorLevel; 3] = [VectorLevel::Portable, VectorLevel::Avx2, VectorLevel::Avx512];
const MOST_THREADS: i64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub(crate) struct MachineOptions {
    /// Threads to work on [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Force a level of vector instructions [default: the best available]
    #[arg(long, global = true, value_name = "LEVEL", value_parser = one_of(&LEVELS))]
    simd: Option<VectorLevel>,
}

impl MachineOptions {
    pub(crate) fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    /// A command that `runs_engines` takes any level that this machine has.
    pub(crate) fn vector_level(&self, runs_engines: bool) -> Result<VectorLevel> {
        let available = vector_levels();
        let best = available.iter().copied().fold(VectorLevel::Portable, Ord::max);
        let is_forced = self.simd.is_some_and(|level| level != best);
        refuse_unused(is_forced && !runs_engines, "--simd", "it is for gridrace's engines, and none is run")?;
        match self.simd {
            None => Ok(best),
            Some(level) if available.contains(&level) => Ok(level),
            Some(level) => bail!("this machine has no {level}: it has {}", available.iter().join(", ")),
        }
    }
}
