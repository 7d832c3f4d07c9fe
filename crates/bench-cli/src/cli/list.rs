//! `list`: what is registered.

use std::sync::Arc;

use anyhow::Result;

use super::interface::Interface;
use super::options::Format;
use super::status::Status;
use crate::model::{AnyPuzzle, Invocation, RegisteredName};
use crate::records::{Listing, PuzzleListing};

/// List the puzzles, with their engines and families
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrace list --puzzle sliding")]
pub(super) struct Options {
    /// Only this puzzle
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation, interface: &Interface<'_>) -> Result<Status> {
        let listing = |puzzle: Arc<AnyPuzzle>| {
            let mut listing = PuzzleListing::of(&puzzle);
            let flags = interface.replaced_flags(puzzle.name);
            listing.replaces.extend(flags.map(|flag| RegisteredName::new("flag", flag)));
            listing
        };
        let puzzles = invocation.puzzles(self.puzzle.as_deref())?.into_iter().map(listing).collect();
        self.format.print(&Listing { puzzles })?;
        Ok(Status::AllIsWell)
    }
}
