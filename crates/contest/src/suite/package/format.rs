//! The versions of the problem package format, and how they differ. `writing/layout.rs` has the files that only one has.

use std::time::Duration;

use derive_more::Display;

pub(crate) const SAMPLES: &str = "data/sample/";
pub(crate) const SECRET: &str = "data/secret/";

#[derive(Clone, Copy, Default, Display, PartialEq, Eq)]
pub enum PackageFormat {
    #[default]
    #[display("legacy")]
    Legacy,
    #[display("2025-09")]
    V2025,
}

impl PackageFormat {
    pub const ALL: [Self; 2] = [Self::Legacy, Self::V2025];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.to_string() == name)
    }

    fn pick<T>(self, legacy: T, v2025: T) -> T {
        if self == Self::Legacy { legacy } else { v2025 }
    }

    pub fn margins(self) -> Margins {
        self.pick(Margins { accepted: 5.0, slow: 2.0 }, Margins { accepted: 2.0, slow: 1.5 })
    }

    /// The keys under `limits` that set the two.
    pub fn margin_keys(self) -> [&'static str; 2] {
        let newer = ["time_multipliers.ac_to_time_limit", "time_multipliers.time_limit_to_tle"];
        self.pick(["time_multiplier", "time_safety_margin"], newer)
    }

    pub fn statement_folder(self) -> &'static str {
        self.pick("problem_statement", "statement")
    }

    pub fn checker_folder(self) -> &'static str {
        self.pick("output_validators/checker", "output_validator")
    }

    /// The stem of the secret test `name`. Only the newer format has groups.
    pub fn secret_stem(self, group: &str, name: &str) -> String {
        self.pick(format!("{SECRET}{name}"), format!("{SECRET}{group}/{name}"))
    }
}

/// How far the time limit must be from the solutions on either side of it.
#[derive(Clone, Copy)]
pub struct Margins {
    /// The limit must be this many times the slowest accepted run.
    pub accepted: f64,
    /// A slow solution must take this many times the limit.
    pub slow: f64,
}

impl Margins {
    /// The fewest whole seconds that leave the margin.
    pub fn time_limit_for(self, slowest_accepted: Duration) -> Duration {
        Duration::from_secs_f64((slowest_accepted.as_secs_f64() * self.accepted).ceil().max(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_whole_seconds_past_the_margin() {
        let limits = |slowest| {
            [PackageFormat::Legacy, PackageFormat::V2025]
                .map(|format| format.margins().time_limit_for(Duration::from_millis(slowest)).as_secs())
        };
        assert_eq!([0, 200, 210, 1100].map(limits), [[1, 1], [1, 1], [2, 1], [6, 3]]);
    }
}
