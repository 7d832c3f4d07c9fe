//! Which engines to run.

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::{ALL, AnyEngine, AnyPuzzle, ExternalEngine, Task, unknown_engine};

/// The engines that the user named. `all` stands for every listed one, unless a plug-in has that name.
#[derive(Clone, Copy, Default)]
pub struct EngineSelection<'a> {
    pub named: &'a [String],
    /// They run whichever engines are named.
    pub external: &'a [ExternalEngine],
    /// Whether no name means the engines of the default benchmark, and not all.
    pub defaults_to_usual: bool,
}

impl<'a> EngineSelection<'a> {
    pub fn is_empty(self) -> bool {
        self.named.is_empty()
    }

    /// Each name once, with those of the external engines.
    pub fn named(self) -> impl Iterator<Item = &'a str> {
        self.named.iter().map(String::as_str).chain(self.external.iter().map(|engine| &*engine.name)).unique()
    }

    /// Refuses a name that none of `tasks` takes, in the words of the one that comes nearest. The error calls an
    /// engine `what`.
    pub fn verify<'t>(self, what: &str, tasks: impl IntoIterator<Item = &'t Task>) -> Result<()> {
        let flag = if self.is_empty() { "--external" } else { "--engine" };
        let tasks = tasks.into_iter().filter(|_| self.named().next().is_some());
        let puzzles: Vec<_> = tasks.map(|task| task.require_puzzle(flag)).try_collect()?;
        let sets = || puzzles.iter().map(|puzzle| &puzzle.engines);
        let is_unknown = |name: &str| name != ALL && sets().all(|set| set.get(name).is_err());
        let external = || self.external.iter().map(|engine| &*engine.name);
        if let Some(name) = external().find(|name| !is_unknown(name)) {
            bail!(
                "`{name}` is the name of one of gridrace's engines: choose another name in --external NAME=CMD"
            );
        }
        for name in self.named().filter(|&name| is_unknown(name) && !external().contains(name)) {
            match sets().max_by_key(|set| (set.nearness(name), !set.rules.is_stored(), set.heuristics.len()))
            {
                Some(set) if set.nearness(name) > 0 => _ = set.get(name)?,
                _ => {
                    let known = sets().flat_map(|set| set.names()).chain(external()).chain([ALL]);
                    return Err(unknown_engine(what, name, known));
                }
            }
        }
        Ok(())
    }

    /// The selected engines that `task` has, each once. No external one is among them.
    pub fn of(self, task: &Task) -> Vec<AnyEngine> {
        let Some(AnyPuzzle { engines, .. }) = task.puzzle.as_deref() else { return Vec::new() };
        let unnamed =
            |all: Vec<AnyEngine>| all.into_iter().map(|own| AnyEngine { is_named: false, ..own }).collect();
        if self.is_empty() {
            return unnamed(if self.defaults_to_usual { engines.usual() } else { engines.all() });
        }
        let meant = |name| match engines.get(name) {
            Err(_) if name == ALL => unnamed(engines.all()),
            engine => engine.into_iter().collect(),
        };
        let named =
            |own: AnyEngine| AnyEngine { is_named: own.is_named || self.named().contains(&*own.name), ..own };
        self.named().flat_map(meant).map(named).unique_by(|engine| engine.name.clone()).collect()
    }
}
