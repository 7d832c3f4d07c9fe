//! What one run of the command line knows before its command starts.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridrace_core::VectorLevel;
use gridrace_engines::vector_levels;

use crate::model::{AnyEntry, AnyPuzzle, Variant, names};

const LEVELS: [VectorLevel; 3] = [VectorLevel::Portable, VectorLevel::Avx2, VectorLevel::Avx512];
const MOST_THREADS: i64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub(crate) struct MachineOptions {
    /// Threads to work on [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Force a level of vector instructions [default: the best here]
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

    pub(crate) fn vector_level(&self) -> Result<VectorLevel> {
        let available = vector_levels();
        match self.simd {
            None => Ok(available.into_iter().fold(VectorLevel::Portable, Ord::max)),
            Some(level) if available.contains(&level) => Ok(level),
            Some(level) => {
                let names: Vec<String> = available.iter().map(ToString::to_string).collect();
                bail!("this machine has no {level}: it has {}", names.join(", "))
            }
        }
    }
}

/// The registry, the puzzle flags that were given, and the machine.
pub(crate) struct Invocation<'a> {
    pub(crate) entries: &'a [Box<dyn AnyEntry>],
    pub(crate) flags: Variant,
    pub(crate) vector_level: VectorLevel,
    /// The program's name and its arguments.
    pub(crate) command_line: Vec<String>,
}

impl Invocation<'_> {
    /// The puzzle `name` under the flags that were given.
    pub(crate) fn game(&self, name: &str) -> Result<Arc<AnyPuzzle>> {
        self.game_under(name, &self.flags)
    }

    pub(crate) fn game_under(&self, name: &str, flags: &Variant) -> Result<Arc<AnyPuzzle>> {
        let entry = self.entries.iter().find(|entry| entry.name() == name);
        let entry = entry
            .ok_or_else(|| names::unknown("puzzle", name, self.entries.iter().map(|entry| entry.name())))?;
        entry.game(flags).map(Arc::new)
    }

    /// The puzzle `name`, or without one every puzzle that takes the flags that were given.
    pub(crate) fn games(&self, name: Option<&str>) -> Result<Vec<Arc<AnyPuzzle>>> {
        if let Some(name) = name {
            return Ok(vec![self.game(name)?]);
        }
        let takes_flags = |entry: &dyn AnyEntry| {
            self.flags.0.iter().all(|given| entry.flags().iter().any(|flag| flag.name == given.0))
        };
        let entries = self.entries.iter().filter(|entry| takes_flags(entry.as_ref()));
        let games: Vec<_> = entries.map(|entry| self.game(entry.name())).collect::<Result<_>>()?;
        Some(games)
            .filter(|games| !games.is_empty())
            .ok_or_else(|| anyhow!("no one puzzle takes `{}`", self.flags.arguments().join(" ")))
    }

    /// A line that a shell can run: this program, with `arguments`.
    pub(crate) fn command(&self, arguments: impl IntoIterator<Item = String>) -> String {
        shell_words::join(self.command_line.iter().take(1).cloned().chain(arguments))
    }
}
