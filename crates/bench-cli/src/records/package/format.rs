//! The two versions of the problem package format, and how they differ.

use std::time::Duration;

use derive_more::Display;

pub(crate) const SAMPLES: &str = "data/sample/";
pub(crate) const SECRET: &str = "data/secret/";

#[derive(Clone, Copy, Default, Display, PartialEq, Eq)]
pub(crate) enum PackageFormat {
    #[default]
    #[display("legacy")]
    Legacy,
    #[display("2025-09")]
    V2025,
}

impl PackageFormat {
    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Legacy, Self::V2025].into_iter().find(|format| format.to_string() == name)
    }

    fn pick<T>(self, legacy: T, v2025: T) -> T {
        if self == Self::Legacy { legacy } else { v2025 }
    }

    /// The time limit must be this many times the slowest accepted run.
    pub(crate) fn accepted_margin(self) -> f64 {
        self.pick(5.0, 2.0)
    }

    /// A slow solution must take this many times the limit.
    pub(crate) fn slow_margin(self) -> f64 {
        self.pick(2.0, 1.5)
    }

    /// How long a slow solution must take.
    pub(crate) fn safely_slow(self, time_limit: Duration) -> Duration {
        time_limit.mul_f64(self.slow_margin())
    }

    /// The fewest whole seconds that leave the margin.
    pub(crate) fn time_limit_for(self, slowest_accepted: Duration) -> Duration {
        Duration::from_secs_f64((slowest_accepted.as_secs_f64() * self.accepted_margin()).ceil().max(1.0))
    }

    pub(crate) fn statement_folder(self) -> &'static str {
        self.pick("problem_statement", "statement")
    }

    pub(crate) fn checker_folder(self) -> &'static str {
        self.pick("output_validators/checker", "output_validator")
    }

    /// The stem of the secret test `name`. Only the newer format has groups.
    pub(crate) fn secret_stem(self, group: &str, name: &str) -> String {
        self.pick(format!("{SECRET}{name}"), format!("{SECRET}{group}/{name}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_whole_seconds_past_the_margin() {
        let limits = |slowest| {
            [PackageFormat::Legacy, PackageFormat::V2025]
                .map(|format| format.time_limit_for(Duration::from_millis(slowest)).as_secs())
        };
        assert_eq!([0, 200, 210, 1100].map(limits), [[1, 1], [1, 1], [2, 1], [6, 3]]);
    }
}
