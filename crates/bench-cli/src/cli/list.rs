//! `list`: what is registered.

use anyhow::Result;
use itertools::Itertools;

use super::interface::Interface;
use super::options::{EngineOptions, Format};
use crate::model::{AnyPuzzle, Invocation, RegisteredName};
use crate::records::{Listing, PuzzleListing, Verdict};

/// List the puzzles, with their engines, heuristics, parameters and families
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrace list --puzzle sliding")]
pub(super) struct Options {
    /// Only this puzzle
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    #[command(flatten)]
    engines: EngineOptions,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation, interface: &Interface<'_>) -> Result<Verdict> {
        let (puzzles, engines) = (invocation.puzzles(self.puzzle.as_deref())?, self.engines.selection());
        let puzzles = puzzles.iter().map(|puzzle| &**puzzle).collect_vec();
        puzzles
            .iter()
            .try_for_each(|puzzle| puzzle.refuse_flags(|_| true, "the list is the same without it"))?;
        engines.verify("engine", &puzzles)?;
        let listing = |puzzle: &AnyPuzzle| {
            let mut listing = PuzzleListing::of(puzzle, engines.of(puzzle));
            let flags = interface.replaced_flags(puzzle.name);
            listing.replaces.extend(flags.map(|flag| RegisteredName::new("flag", flag)));
            listing
        };
        self.format
            .print(&Listing { puzzles: puzzles.into_iter().map(listing).collect() }, &Verdict::default())?;
        Ok(Verdict::default())
    }
}
