//! `--engine A,B`.

use anyhow::Result;

use crate::model::{AnyEngine, AnyPuzzle, Workload, names};

#[derive(clap::Args)]
pub(crate) struct EngineOptions {
    /// Only these engines [default: all]
    #[arg(long = "engine", value_name = "A,B", value_delimiter = ',')]
    pub(crate) named: Vec<String>,
}

impl EngineOptions {
    /// Refuses a name that no puzzle of `workloads` has. One that only some have runs on those.
    pub(crate) fn verify(&self, workloads: &[Workload]) -> Result<()> {
        let known = || workloads.iter().flat_map(|workload| workload.game.engine_names());
        match self.named.iter().find(|name| known().all(|engine| engine != name.as_str())) {
            Some(name) => Err(names::unknown("engine of these boards", name, known())),
            None => Ok(()),
        }
    }

    /// The chosen engines of `game`, each once.
    pub(crate) fn racers(&self, game: &AnyPuzzle) -> Vec<AnyEngine> {
        if self.named.is_empty() {
            return game.engines.clone();
        }
        let firsts =
            self.named.iter().enumerate().filter(|&(place, name)| !self.named[..place].contains(name));
        firsts.filter_map(|(_, name)| game.engine(name).ok().cloned()).collect()
    }
}
