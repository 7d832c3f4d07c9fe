//! The tables of `list`.

use gridrace_harness::{ParameterSpec, RegisteredName, Verdict, base_name};
use gridrace_race::{Listing, PuzzleListing};
use gridrace_system::json;
use itertools::{Itertools, chain};

use crate::{Document, Table, View, with_guarantee};

impl View for Listing {
    fn document(&self) -> Document {
        let mut document = Document::default();
        for puzzle in &self.puzzles {
            let mut engines = Table::new(["engine", "method"]);
            for own in puzzle.all_engines() {
                engines.add([&with_guarantee(&own.name, own.guarantee), &own.summary]);
            }
            let mut families = Table::new(["family", "from", "claim"]);
            puzzle.families.iter().for_each(|own| families.add([&own.name, &own.smallest, &own.claim]));
            document.heading(format!("{}: {}", puzzle.name, puzzle.summary)).table(engines);
            add_heuristics_and_parameters(&mut document, puzzle);
            if puzzle.families.is_empty() {
                document.paragraph("No families: its boards come from files.");
            } else {
                document.table(families);
            }
            document.notes(puzzle.replaces.iter().map(replacement));
        }
        document
    }

    fn json(&self, _: &Verdict) -> String {
        json(self)
    }

    fn csv_table(&self) -> Table {
        let mut table = Table::new(["puzzle", "kind", "name", "summary", "guarantee", "default", "range"]);
        for puzzle in &self.puzzles {
            let mut add = |kind, cells: &[&str]| {
                table.add(chain([&*puzzle.name, kind], cells.iter().copied()).pad_using(7, |_| ""));
            };
            puzzle.engines.iter().for_each(|own| add("engine", &[&own.name, &own.summary, "optimal"]));
            puzzle.families.iter().for_each(|own| add("family", &[&own.name, &own.claim]));
            puzzle.replaces.iter().for_each(|own| add("replacement", &[&own.name, &replacement(own)]));
            for own in &puzzle.suboptimal_engines {
                add("suboptimal engine", &[&own.name, &own.summary, &own.guarantee.to_string()]);
            }
            puzzle.heuristics.iter().for_each(|own| add("heuristic", &[own.name, own.summary]));
            for (name, own) in parameters(puzzle) {
                add("parameter", &[&name, own.help, "", &own.default, &own.range]);
            }
        }
        table
    }
}

fn add_heuristics_and_parameters(document: &mut Document, puzzle: &PuzzleListing) {
    let searches =
        puzzle.all_engines().filter(|engine| engine.takes_heuristic).map(|engine| &engine.name).join(", ");
    if !searches.is_empty() {
        let mut table = Table::new(["heuristic", "bound"]);
        puzzle.heuristics.iter().for_each(|heuristic| table.add([heuristic.name, heuristic.summary]));
        document.table(table).notes([format!("Give one as NAME:HEURISTIC to {searches}.")]);
    }
    let mut table = Table::new(["parameter", "range", "meaning"]);
    for (name, own) in parameters(puzzle) {
        table.add([&format!("{name}={}", own.default), &own.range, own.help]);
    }
    if parameters(puzzle).next().is_some() {
        document.table(table);
    }
}

/// Each as `OWNER:KEY`.
fn parameters(puzzle: &PuzzleListing) -> impl Iterator<Item = (String, &ParameterSpec)> {
    let engines = puzzle.all_engines().map(|own| (&*own.name, &own.parameters));
    let owners = chain(engines, puzzle.heuristics.iter().map(|own| (own.name, &own.parameters)));
    owners.flat_map(|(owner, parameters)| {
        let owner = base_name(owner);
        parameters.iter().map(move |own| (format!("{owner}:{}", own.name), own))
    })
}

fn replacement(RegisteredName { kind, name }: &RegisteredName) -> String {
    format!("The plug-in's {kind} `{name}` replaces the built-in one.")
}
