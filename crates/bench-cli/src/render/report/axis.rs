//! Maps values to pixels along one side of a chart.

use crate::system::units::{duration, grouped};

/// What an axis measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Nanoseconds,
    Count,
    Ratio,
    /// The only one on a linear scale.
    Percent,
}

impl Unit {
    /// A round `value`, without trailing zeros.
    pub(super) fn label(self, value: f64) -> String {
        match self {
            Self::Nanoseconds => duration(value).replace(".00 ", " ").replace(".0 ", " "),
            Self::Count => {
                let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
                let (size, suffix) = units.into_iter().find(|unit| value >= unit.0).unwrap_or((1.0, ""));
                format!("{}{suffix}", value / size)
            }
            Self::Ratio => format!("{}x", grouped(value as u64)),
            Self::Percent => format!("{value}%"),
        }
    }
}

pub(super) struct Axis {
    pub(super) unit: Unit,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Axis {
    pub(super) const PERCENT: Self = Self { unit: Unit::Percent, low: 0.0, high: 100.0 };

    /// A logarithmic axis between the round numbers on either side of `values`. It starts at 1 at the least.
    pub(super) fn around(unit: Unit, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) =
            values.fold((f64::MAX, 1.0), |(least, most), value| (value.min(least), value.max(most)));
        let low = round_numbers().take_while(|&round| round <= least.min(most)).last().unwrap_or(1.0);
        let high = round_numbers().find(|&round| round >= most && round > low).unwrap_or(2.0 * most);
        Self { unit, low, high }
    }

    /// How far along an axis of `length` pixels `value` is. The ends are left clear for markers.
    pub(super) fn place(&self, value: f64, length: f64) -> f64 {
        const CLEAR: f64 = 8.0;
        let share = match self.unit {
            Unit::Percent => value / self.high,
            _ => (value.max(self.low) / self.low).ln() / (self.high / self.low).ln(),
        };
        (2.0 * (CLEAR + share * (length - 2.0 * CLEAR))).round() / 2.0
    }

    /// At most `most` round values: 1, 2 and 5 if they fit, and otherwise powers of ten.
    pub(super) fn ticks(&self, most: usize) -> Vec<f64> {
        if self.unit == Unit::Percent {
            return vec![0.0, 25.0, 50.0, 75.0, 100.0];
        }
        let every = |step| {
            let rounds = round_numbers().step_by(step);
            rounds.filter(|round| (self.low..=self.high).contains(round)).collect::<Vec<_>>()
        };
        [1, 3, 6, 9].into_iter().map(every).find(|ticks| ticks.len() <= most).unwrap_or_else(|| every(18))
    }
}

/// 1, 2, 5, 10, and so on past any 64-bit figure.
fn round_numbers() -> impl Iterator<Item = f64> {
    (0..=20).flat_map(|power| [1, 2, 5].map(|digit| (digit * 10_u128.pow(power)) as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(unit: Unit, values: &[f64]) -> Vec<String> {
        let axis = Axis::around(unit, values.iter().copied());
        axis.ticks(6).into_iter().map(|tick| unit.label(tick)).collect()
    }

    #[test]
    fn ticks_are_round_and_enclose_even_one_value() {
        assert_eq!(labels(Unit::Nanoseconds, &[900.0, 3e6]), ["1 µs", "10 µs", "100 µs", "1 ms"]);
        assert_eq!(labels(Unit::Count, &[30_000.0]), ["20k", "50k"]);
        assert_eq!(labels(Unit::Ratio, &[1.0]), ["1x", "2x"]);
        assert_eq!(labels(Unit::Count, &[0.0]), ["1", "2"]);
    }

    #[test]
    fn equal_ratios_are_equally_far_apart() {
        let axis = Axis::around(Unit::Count, [10.0, 1000.0].into_iter());
        assert_eq!([10.0, 100.0, 1000.0].map(|value| axis.place(value, 216.0)), [8.0, 108.0, 208.0]);
    }
}
