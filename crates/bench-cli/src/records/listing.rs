//! What is registered. `list` prints it, and `compare --builds` reads it from other releases, which need
//! give only the names.

use serde::{Deserialize, Serialize};

use crate::model::{AnyPuzzle, RegisteredName};

#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    pub(crate) puzzles: Vec<PuzzleListing>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PuzzleListing {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) summary: String,
    pub(crate) engines: Vec<EngineListing>,
    pub(crate) families: Vec<FamilyListing>,
    /// What a plug-in registered in place of something built in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) replaces: Vec<RegisteredName>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EngineListing {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) summary: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FamilyListing {
    pub(crate) name: String,
    pub(crate) claim: String,
    pub(crate) smallest: String,
}

impl PuzzleListing {
    pub(crate) fn of(puzzle: &AnyPuzzle) -> Self {
        let engines = puzzle.engines.iter().map(|engine| EngineListing {
            name: engine.name.to_string(),
            summary: engine.summary.to_owned(),
        });
        let families = puzzle.extras.families.iter().map(|family| FamilyListing {
            name: family.name().to_owned(),
            claim: family.claim().to_owned(),
            smallest: family.smallest().to_string(),
        });
        let (name, summary) = (puzzle.name.to_owned(), puzzle.extras.summary.to_owned());
        let replaces = puzzle.extras.replacements.clone();
        Self { name, summary, engines: engines.collect(), families: families.collect(), replaces }
    }
}
