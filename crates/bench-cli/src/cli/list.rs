//! `list`: what is registered.

use anyhow::Result;
use serde::Serialize;

use super::Status;
use super::options::{Format, Invocation};
use crate::model::AnyPuzzle;
use crate::render::{Document, Table, View};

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

#[derive(Serialize)]
struct Listing {
    puzzles: Vec<PuzzleListing>,
}

#[derive(Serialize)]
struct PuzzleListing {
    name: &'static str,
    summary: &'static str,
    engines: Vec<EngineListing>,
    families: Vec<FamilyListing>,
}

#[derive(Serialize)]
struct EngineListing {
    name: String,
    summary: &'static str,
}

#[derive(Serialize)]
struct FamilyListing {
    name: &'static str,
    claim: &'static str,
    smallest: String,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let listing = Listing {
            puzzles: invocation
                .games(self.puzzle.as_deref())?
                .iter()
                .map(|game| PuzzleListing::of(game))
                .collect(),
        };
        listing.print(self.format)?;
        Ok(Status::AllIsWell)
    }
}

impl View for Listing {
    fn document(&self) -> Document {
        let mut document = Document::default();
        self.puzzles.iter().for_each(|puzzle| puzzle.describe(&mut document));
        document
    }

    fn records(&self) -> Table {
        let mut table = Table::new(["puzzle", "kind", "name", "summary"]);
        for puzzle in &self.puzzles {
            puzzle
                .engines
                .iter()
                .for_each(|engine| table.add([puzzle.name, "engine", &engine.name, engine.summary]));
            puzzle
                .families
                .iter()
                .for_each(|family| table.add([puzzle.name, "family", family.name, family.claim]));
        }
        table
    }
}

impl PuzzleListing {
    fn of(game: &AnyPuzzle) -> Self {
        let engines = game
            .engines
            .iter()
            .map(|racer| EngineListing { name: racer.name.to_string(), summary: racer.summary });
        let families = game.extras.families.iter().map(|family| FamilyListing {
            name: family.name(),
            claim: family.claim(),
            smallest: family.smallest().to_string(),
        });
        Self {
            name: game.name,
            summary: game.extras.summary,
            engines: engines.collect(),
            families: families.collect(),
        }
    }

    fn describe(&self, document: &mut Document) {
        let mut engines = Table::new(["engine", "method"]);
        self.engines.iter().for_each(|engine| engines.add([&engine.name, engine.summary]));
        let mut families = Table::new(["family", "from", "claim"]);
        self.families.iter().for_each(|family| families.add([family.name, &family.smallest, family.claim]));
        document.heading(format!("{}: {}", self.name, self.summary)).table(engines);
        if self.families.is_empty() {
            document.paragraph("No families: its boards come from files.");
        } else {
            document.table(families);
        }
    }
}
