//! Which engines to run.

use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::model::engine::AnyEngine;
use crate::model::engine_set::unknown_engine;
use crate::model::outside::OutsideEngine;
use crate::model::puzzle::AnyPuzzle;
use crate::model::workload::ALL;

/// The engines that the user named. `all` stands for every listed one, unless a plug-in has that name.
#[derive(Clone, Copy, Default)]
pub(crate) struct EngineSelection<'a> {
    named: &'a [String],
    /// They run whichever engines are named.
    pub(crate) outside: &'a [OutsideEngine],
    /// Whether no name means the engines of the default benchmark, and not all.
    defaults_to_usual: bool,
}

impl<'a> EngineSelection<'a> {
    pub(crate) fn new(named: &'a [String]) -> Self {
        Self { named, outside: &[], defaults_to_usual: false }
    }

    pub(crate) fn with_outside(self, outside: &'a [OutsideEngine]) -> Self {
        Self { outside, ..self }
    }

    pub(crate) fn or_usual(self) -> Self {
        Self { defaults_to_usual: true, ..self }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.named.is_empty()
    }

    /// Each name once, with those of the outside engines.
    pub(crate) fn named(self) -> impl Iterator<Item = &'a str> {
        self.named.iter().map(String::as_str).chain(self.outside.iter().map(|engine| &*engine.name)).unique()
    }

    /// Drops the puzzles that have no selected engine. If that is all of them they stay, for [`verify`](Self::verify)
    /// to name the mistake.
    pub(super) fn keep_those_served(self, puzzles: &mut Vec<Arc<AnyPuzzle>>) {
        let is_served = |puzzle: &Arc<AnyPuzzle>| self.is_empty() || !self.of(puzzle).is_empty();
        if puzzles.iter().any(is_served) {
            puzzles.retain(is_served);
        }
    }

    /// Refuses a name that none of `puzzles` takes, in the words of the one that comes nearest. The error calls an
    /// engine `what`.
    pub(crate) fn verify(self, what: &str, puzzles: &[&AnyPuzzle]) -> Result<()> {
        if self.named().next().is_some() {
            let flag = if self.is_empty() { "--external" } else { "--engine" };
            puzzles.iter().try_for_each(|puzzle| puzzle.judges(flag).map(drop))?;
        }
        let sets = || puzzles.iter().map(|puzzle| &puzzle.engines);
        let is_unknown = |name: &str| name != ALL && sets().all(|set| set.get(name).is_err());
        let outside = || self.outside.iter().map(|engine| &*engine.name);
        for name in outside() {
            ensure!(
                is_unknown(name),
                "`{name}` is the name of one of gridrace's engines: give --external another"
            );
        }
        for name in self.named().filter(|&name| is_unknown(name) && !outside().contains(name)) {
            match sets().max_by_key(|set| (set.nearness(name), set.heuristics.len())) {
                Some(set) if set.nearness(name) > 0 => _ = set.get(name)?,
                _ => {
                    let known = sets().flat_map(|set| set.names()).chain(outside()).chain([ALL]);
                    return Err(unknown_engine(what, name, known));
                }
            }
        }
        Ok(())
    }

    /// The selected engines that `puzzle` has, each once. No outside one is among them.
    pub(crate) fn of(self, AnyPuzzle { engines, .. }: &AnyPuzzle) -> Vec<AnyEngine> {
        if self.is_empty() {
            return if self.defaults_to_usual { engines.usual() } else { engines.all() };
        }
        let meant = |name| match engines.get(name) {
            Err(_) if name == ALL => engines.all(),
            engine => engine.into_iter().collect(),
        };
        self.named().flat_map(meant).unique_by(|engine| engine.name.clone()).collect()
    }
}
