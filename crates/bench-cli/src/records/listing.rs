//! What is registered. `list` prints it, and `compare --builds` reads it from other releases, which need
//! give only the names.

use gridrace_core::Guarantee;
use serde::{Deserialize, Serialize};

use crate::model::{AnyEngine, AnyPuzzle, ParameterSpec, RegisteredName};

#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    pub(crate) puzzles: Vec<PuzzleListing>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PuzzleListing {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) summary: String,
    /// Only the optimal ones, as the first release holds all of these to the optimum.
    pub(crate) engines: Vec<EngineListing>,
    pub(crate) families: Vec<FamilyListing>,
    /// What a plug-in registered in place of something built in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) replaces: Vec<RegisteredName>,
    #[serde(default)]
    pub(crate) suboptimal_engines: Vec<EngineListing>,
    #[serde(skip_deserializing)]
    pub(crate) heuristics: Vec<HeuristicListing>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EngineListing {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) summary: String,
    #[serde(default, with = "super::guarantee")]
    pub(crate) guarantee: Guarantee,
    #[serde(skip_deserializing)]
    pub(crate) takes_heuristic: bool,
    #[serde(skip_deserializing)]
    pub(crate) parameters: Vec<ParameterSpec>,
}

#[derive(Serialize)]
pub(crate) struct HeuristicListing {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) parameters: Vec<ParameterSpec>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FamilyListing {
    pub(crate) name: String,
    pub(crate) claim: String,
    pub(crate) smallest: String,
}

impl PuzzleListing {
    /// With these of its `engines`.
    pub(crate) fn of(puzzle: &AnyPuzzle, engines: Vec<AnyEngine>) -> Self {
        let engines = engines.into_iter().map(|engine| EngineListing {
            name: engine.name.to_string(),
            summary: engine.summary.to_owned(),
            guarantee: engine.guarantee,
            takes_heuristic: puzzle.engines.takes_heuristic(&engine.name),
            parameters: engine.parameters,
        });
        let (engines, suboptimal_engines) = engines.partition(|own| own.guarantee == Guarantee::Optimal);
        let heuristics = puzzle.engines.heuristics.iter().map(|heuristic| HeuristicListing {
            name: heuristic.name,
            summary: heuristic.summary,
            parameters: heuristic.parameters(),
        });
        let families = puzzle.extras.families.iter().map(|family| FamilyListing {
            name: family.name().to_owned(),
            claim: family.claim().to_owned(),
            smallest: family.smallest().to_string(),
        });
        let (name, summary) = (puzzle.name.to_owned(), puzzle.extras.summary.to_owned());
        let replaces = puzzle.extras.replacements.clone();
        let (families, heuristics) = (families.collect(), heuristics.collect());
        Self { name, summary, engines, families, replaces, suboptimal_engines, heuristics }
    }

    pub(crate) fn all_engines(&self) -> impl Iterator<Item = &EngineListing> + Clone {
        self.engines.iter().chain(&self.suboptimal_engines)
    }
}
