//! The limits that a package's folder sets already.

use std::time::Duration;

use anyhow::{Context, Result};

use super::folder::PackageFolder;
use super::format::{Margins, PackageFormat};

/// DOMjudge's file.
pub(crate) const TIME_LIMIT: &str = ".timelimit";

impl PackageFolder {
    /// The time limit of the package that is here, if the user set it.
    pub(crate) fn given_time_limit(&self) -> Result<Option<Duration>> {
        let text = match self.format {
            PackageFormat::Legacy => self.text(TIME_LIMIT),
            PackageFormat::V2025 => {
                self.configuration.as_ref().and_then(|own| own.get("limits.time_limit")).map(str::to_owned)
            }
        };
        let Some(text) = text else { return Ok(None) };
        let seconds = text.trim().parse().ok().filter(|&seconds| seconds > 0.0 && seconds < 1e8);
        let seconds = seconds.with_context(|| {
            format!("the package's time limit, `{}`, is not a positive number of seconds", text.trim())
        })?;
        let derived = self.manifest.as_ref().and_then(|manifest| manifest.derived_time_limit);
        Ok((derived != Some(seconds)).then(|| Duration::from_secs_f64(seconds)))
    }

    /// Those of the format, unless `problem.yaml` sets others.
    pub(crate) fn margins(&self) -> Margins {
        let (usual, keys) = (self.format.margins(), self.format.margin_keys());
        let [accepted, slow] =
            keys.map(|key| self.limit(key).filter(|margin| (1.0..=1000.0).contains(margin)));
        Margins { accepted: accepted.unwrap_or(usual.accepted), slow: slow.unwrap_or(usual.slow) }
    }

    /// In bytes.
    pub(crate) fn output_limit(&self) -> usize {
        /// That of a judge that is told none.
        const USUAL_MEBIBYTES: f64 = 8.0;
        (self.limit("output").unwrap_or(USUAL_MEBIBYTES) * f64::from(1 << 20)) as usize
    }

    fn limit(&self, key: &str) -> Option<f64> {
        self.configuration.as_ref()?.get(&format!("limits.{key}"))?.parse().ok()
    }

    /// In bytes.
    pub(crate) fn memory_limit(&self) -> Option<u64> {
        let mebibytes: u32 = self.configuration.as_ref()?.get("limits.memory")?.parse().ok()?;
        Some(u64::from(mebibytes.max(16)) << 20)
    }
}
