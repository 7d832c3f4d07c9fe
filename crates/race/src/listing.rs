//! What is registered. `list` prints it, and `compare --builds` reads it from other releases.

use gridrace_core::Guarantee;
use gridrace_harness::{AnyEngine, ParameterSpec, RegisteredName, Task};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub puzzles: Vec<PuzzleListing>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PuzzleListing {
    pub name: String,
    pub summary: String,
    /// Only the optimal ones.
    pub engines: Vec<EngineListing>,
    pub families: Vec<FamilyListing>,
    /// What a plug-in registered in place of something built in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<RegisteredName>,
    pub suboptimal_engines: Vec<EngineListing>,
    #[serde(skip_deserializing)]
    pub heuristics: Vec<HeuristicListing>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EngineListing {
    pub name: String,
    pub summary: String,
    #[serde(with = "gridrace_harness::guarantee")]
    pub guarantee: Guarantee,
    #[serde(skip_deserializing)]
    pub takes_heuristic: bool,
    #[serde(skip_deserializing)]
    pub parameters: Vec<ParameterSpec>,
}

#[derive(Serialize)]
pub struct HeuristicListing {
    pub name: &'static str,
    pub summary: &'static str,
    pub parameters: Vec<ParameterSpec>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FamilyListing {
    pub name: String,
    pub claim: String,
    pub smallest: String,
}

impl PuzzleListing {
    /// With these of its `engines`.
    pub fn of(Task { format, puzzle, .. }: &Task, engines: Vec<AnyEngine>) -> Self {
        let engines = engines.into_iter().map(|engine| EngineListing {
            name: engine.name.to_string(),
            summary: engine.summary.to_owned(),
            guarantee: engine.guarantee,
            takes_heuristic: puzzle.iter().any(|own| own.engines.takes_heuristic(&engine.name)),
            parameters: engine.parameters,
        });
        let (engines, suboptimal_engines) = engines.partition(|own| own.guarantee == Guarantee::Optimal);
        let heuristics =
            puzzle.iter().flat_map(|own| &own.engines.heuristics).map(|heuristic| HeuristicListing {
                name: heuristic.name,
                summary: heuristic.summary,
                parameters: heuristic.parameters(),
            });
        let families = format.families.iter().map(|family| FamilyListing {
            name: family.name().to_owned(),
            claim: family.claim().to_owned(),
            smallest: family.smallest().to_string(),
        });
        let (name, summary) = (format.name.to_owned(), format.summary.to_owned());
        let replaces = puzzle.iter().flat_map(|own| own.replacements.clone()).collect();
        let (families, heuristics) = (families.collect(), heuristics.collect());
        Self { name, summary, engines, families, replaces, suboptimal_engines, heuristics }
    }

    pub fn all_engines(&self) -> impl Iterator<Item = &EngineListing> + Clone {
        self.engines.iter().chain(&self.suboptimal_engines)
    }
}
