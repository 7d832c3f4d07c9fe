//! What a workload's name is made of.

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

/// Results hold these beside the name, so that they can be grouped by any of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkloadParts {
    /// The rule variant. It is empty under the default rules.
    pub variant: String,
    /// As the user named it. Generated boards have a family and a size instead.
    pub file: Option<String>,
    pub family: Option<String>,
    pub size: Option<String>,
    pub density: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub walk_length: Option<u32>,
    pub solvable: Option<bool>,
    /// Such as `0-9`.
    pub buckets: Option<String>,
    pub every: Option<u64>,
}

impl WorkloadParts {
    /// Unique among the workloads of a puzzle.
    pub fn name(&self) -> String {
        format!("{} {}", self.short_name(), self.variant).trim_end().to_owned()
    }

    /// The name without the variant.
    pub fn short_name(&self) -> String {
        self.name_with(self.size.as_deref())
    }

    /// What the workloads of one sweep over sizes share.
    pub fn series(&self) -> String {
        self.name_with(None)
    }

    /// ` buckets=0-9 every=5`, or nothing if it has all of its source's boards.
    pub fn excerpt(&self) -> String {
        let buckets = self.buckets.iter().map(|buckets| format!(" buckets={buckets}"));
        buckets.chain(self.every.map(|every| format!(" every={every}"))).collect()
    }

    fn name_with(&self, size: Option<&str>) -> String {
        let density = self.density.map(|density| format!("density={density}"));
        let walk = self.walk_length.map(|length| format!("walk-length={length}"));
        let filter = self.solvable.map(|solvable| if solvable { "solvable" } else { "unsolvable" });
        let generated =
            || chain!(self.family.as_deref(), size, density.as_deref(), walk.as_deref(), filter).join(" ");
        self.file.clone().unwrap_or_else(generated) + &self.excerpt()
    }
}
