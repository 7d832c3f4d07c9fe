//! Turns what the user asked for into workloads and engines.

mod boards;
mod families;

use anyhow::Result;
use itertools::Itertools;

pub(crate) use boards::BoardSelection;
pub(crate) use families::{DefaultFamilies, FamilySelection};

use super::engine::AnyEngine;
use super::names;
use super::puzzle::AnyPuzzle;

/// The engines that the user named. An empty list means all.
#[derive(Clone, Copy)]
pub(crate) struct EngineSelection<'a>(pub(crate) &'a [String]);

impl<'a> EngineSelection<'a> {
    pub(crate) fn named(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(String::as_str)
    }

    /// Refuses a name that is not among `known`, which the error calls `what`.
    pub(crate) fn verify(self, what: &str, known: impl Iterator<Item = &'a str>) -> Result<()> {
        let known: Vec<&str> = known.unique().collect();
        let unknown = self.named().find(|name| !known.contains(name));
        unknown.map_or(Ok(()), |name| Err(names::unknown(what, name, known)))
    }

    /// The selected engines that `puzzle` has, each once.
    pub(crate) fn of(self, puzzle: &AnyPuzzle) -> Vec<AnyEngine> {
        if self.0.is_empty() {
            return puzzle.engines.clone();
        }
        self.named().unique().filter_map(|name| puzzle.engine(name).ok().cloned()).collect()
    }
}
