//! What `suite` leaves in a package, to tell its own files from the user's when it runs there again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// problemtools refuses a name that starts with a dot.
pub(crate) const MANIFEST: &str = "gridrace-suite.json";
pub(crate) const MANIFEST_VERSION: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The first version has none.
    pub version: Option<u32>,
    pub puzzle: String,
    pub seed: u64,
    /// As [`Package`](super::Package) has it.
    pub plan: String,
    /// In seconds. Any other limit in the package is the user's.
    pub derived_time_limit: Option<f64>,
    /// The hash of each file that `suite` may replace.
    pub files: BTreeMap<String, String>,
    /// For each submission that `suite` copied in, by its name there: the path from the package to its source.
    #[serde(default)]
    pub origins: BTreeMap<String, String>,
    /// The hash of each sample input that the user deleted or edited.
    #[serde(default)]
    pub deleted_samples: BTreeMap<String, String>,
}

impl Manifest {
    /// Such a package's submissions may lack an entry point, and its tests were not chosen by their answers.
    pub fn is_first_version(&self) -> bool {
        self.version.is_none()
    }
}

/// git may change a file's line ends, which is no edit.
pub(crate) fn hash(contents: &[u8]) -> String {
    let bytes: Vec<u8> = contents.iter().copied().filter(|&byte| byte != b'\r').collect();
    format!("{:016x}", xxh3_64(&bytes))
}
