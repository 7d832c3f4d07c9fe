//! Where, and with what build, times were taken.

use derive_more::Display;
use gridrace_core::VectorLevel;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

#[derive(Clone, Debug, Default, Display, PartialEq, Eq, Serialize, Deserialize)]
#[display("{cpu}, {cores} cores, {os} {arch}, {vector_level}")]
pub(crate) struct Machine {
    pub(crate) cpu: String,
    pub(crate) cores: u64,
    pub(crate) os: String,
    pub(crate) arch: String,
    pub(crate) vector_level: String,
}

impl Machine {
    pub(crate) fn this_one(vector_level: VectorLevel) -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        Self {
            cpu: system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).to_owned(),
            cores: system.cpus().len() as u64,
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            vector_level: vector_level.to_string(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Build {
    pub(crate) version: String,
    pub(crate) rustc: String,
    /// `release`, or `debug` for a build with debug assertions.
    pub(crate) profile: String,
}

impl Build {
    pub(crate) fn this_one() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            rustc: rustc_version_runtime::version().to_string(),
            profile: if cfg!(debug_assertions) { "debug" } else { "release" }.to_owned(),
        }
    }
}
