//! `--threads` and `--simd`.

use std::num::NonZeroUsize;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridrace_core::VectorLevel;
use gridrace_engines::vector_levels;
use itertools::Itertools;

use crate::model::refuse_unused;

const LEVELS: [VectorLevel; 3] = [VectorLevel::Portable, VectorLevel::Avx2, VectorLevel::Avx512];
const MOST_THREADS: i64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub(crate) struct MachineOptions {
    /// Threads to work on [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Force a level of vector instructions [default: the best available]
    #[arg(long, global = true, value_name = "LEVEL", value_parser = level_parser())]
    simd: Option<VectorLevel>,
}

fn level_parser() -> impl TypedValueParser<Value = VectorLevel> {
    let named =
        |name: String| LEVELS.into_iter().find(|level| level.to_string() == name).ok_or("no such level");
    PossibleValuesParser::new(LEVELS.map(|level| level.to_string())).try_map(named)
}

impl MachineOptions {
    pub(crate) fn threads(&self) -> usize {
        self.threads
            .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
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
