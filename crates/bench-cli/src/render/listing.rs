//! The tables of `list`.

use super::document::{Document, View};
use super::table::Table;
use crate::model::RegisteredName;
use crate::records::{Listing, PuzzleListing};

impl View for Listing {
    fn document(&self) -> Document {
        let mut document = Document::default();
        for puzzle in &self.puzzles {
            let mut engines = Table::new(["engine", "method"]);
            puzzle.engines.iter().for_each(|engine| engines.add([&engine.name, &engine.summary]));
            let mut families = Table::new(["family", "from", "claim"]);
            for family in &puzzle.families {
                families.add([&family.name, &family.smallest, &family.claim]);
            }
            document.heading(format!("{}: {}", puzzle.name, puzzle.summary)).table(engines);
            if puzzle.families.is_empty() {
                document.paragraph("No families: its boards come from files.");
            } else {
                document.table(families);
            }
            document.notes(puzzle.replaces.iter().map(replacement));
        }
        document
    }

    fn csv_table(&self) -> Table {
        let mut table = Table::new(["puzzle", "kind", "name", "summary"]);
        for PuzzleListing { name, engines, families, replaces, .. } in &self.puzzles {
            engines.iter().for_each(|engine| table.add([name, "engine", &engine.name, &engine.summary]));
            families.iter().for_each(|family| table.add([name, "family", &family.name, &family.claim]));
            replaces.iter().for_each(|own| table.add([name, "replacement", &own.name, &replacement(own)]));
        }
        table
    }
}

fn replacement(RegisteredName { kind, name }: &RegisteredName) -> String {
    if kind == "flag" {
        format!("On this puzzle, the plug-in's flag --{name} replaces the built-in one.")
    } else {
        format!("The plug-in's {kind} `{name}` replaces the built-in one.")
    }
}
