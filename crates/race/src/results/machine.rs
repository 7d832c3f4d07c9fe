//! Where, and with what build, times were taken.

use derive_more::Display;
use gridrace_core::VectorLevel;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

#[derive(Clone, Debug, Default, Display, PartialEq, Eq, Serialize, Deserialize)]
#[display("{cpu}, {cores} cores, {os} {arch}, {vector_level}")]
pub struct Machine {
    pub cpu: String,
    pub cores: u64,
    pub os: String,
    pub arch: String,
    pub vector_level: String,
}

impl Machine {
    pub fn this_one(vector_level: VectorLevel) -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let cpus = system.as_ref().map_or(&[][..], System::cpus);
        Self {
            cpu: cpus.first().map_or("unknown", |cpu| cpu.brand().trim()).to_owned(),
            cores: cpus.len() as u64,
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            vector_level: vector_level.to_string(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    pub version: String,
    pub rustc: String,
    /// `release`, or `debug` for a build with debug assertions.
    pub profile: String,
}

impl Build {
    pub fn this_one() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            rustc: rustc_version_runtime::version().to_string(),
            profile: if cfg!(debug_assertions) { "debug" } else { "release" }.to_owned(),
        }
    }
}
