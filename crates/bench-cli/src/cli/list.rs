//! `list`: what is registered.

use anyhow::Result;

use super::options::Format;
use super::status::Status;
use crate::model::Invocation;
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
    pub(super) fn run(self, invocation: &Invocation) -> Result<Status> {
        let puzzles = invocation.puzzles(self.puzzle.as_deref())?;
        self.format
            .print(&Listing { puzzles: puzzles.iter().map(|puzzle| PuzzleListing::of(puzzle)).collect() })?;
        Ok(Status::AllIsWell)
    }
}
