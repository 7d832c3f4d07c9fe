//! Maps values to pixels along one side of a chart.

use gridrace_system::{bytes, duration, grouped};

/// What an axis measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Nanoseconds,
    Bytes,
    Count,
    /// This one and the next go below 1.
    Ratio,
    /// The value of a parameter.
    Plain,
    Percent,
}

impl Unit {
    /// A round `value`, without trailing zeros.
    pub(crate) fn label(self, value: f64) -> String {
        let trimmed = |text: String| text.replace(".00 ", " ").replace(".0 ", " ");
        match self {
            Self::Nanoseconds => trimmed(duration(value)),
            Self::Bytes => trimmed(bytes(value as u64)),
            Self::Count => {
                let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
                let (size, suffix) = units.into_iter().find(|unit| value >= unit.0).unwrap_or((1.0, ""));
                format!("{}{suffix}", value / size)
            }
            Self::Ratio if value < 1000.0 => format!("{}x", (value * 1e6).round() / 1e6),
            Self::Ratio => format!("{}x", grouped(value as u64)),
            Self::Plain => format!("{}", (value * 1e6).round() / 1e6),
            Self::Percent => format!("{value}%"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub unit: Unit,
    pub low: f64,
    pub high: f64,
    /// From one tick to the next on a linear scale. None on a log scale.
    step: Option<f64>,
}

impl Axis {
    pub(crate) const PERCENT: Self = Self { unit: Unit::Percent, low: 0.0, high: 100.0, step: Some(25.0) };

    /// A logarithmic axis between the round numbers on either side of `values`.
    pub(crate) fn around(unit: Unit, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = ends(values);
        let rounds = || round_numbers(unit);
        let low = rounds().take_while(|&round| round <= least).last().or(rounds().next()).unwrap_or(1.0);
        let high = rounds().find(|&round| round >= most && round > low).unwrap_or(2.0 * most);
        Self { unit, low, high, step: None }
    }

    /// A linear axis over `values`, in a few round steps.
    pub(crate) fn linear(unit: Unit, values: impl Iterator<Item = f64>) -> Self {
        const MOST_STEPS: f64 = 8.0;
        let (least, most) = ends(values);
        // A huge value and its neighbour are the same in floating point.
        let span = (most - least).max(most * 1e-6);
        let step = round_numbers(unit).find(|step| step * MOST_STEPS >= span).unwrap_or(span);
        let low = (least / step).floor() * step;
        Self { unit, low, high: ((most / step).ceil() * step).max(low + step), step: Some(step) }
    }

    /// How far along an axis of `length` pixels `value` is. The ends are left clear for markers.
    pub(crate) fn position(&self, value: f64, length: f64) -> f64 {
        const CLEAR: f64 = 8.0;
        let share = match self.step {
            Some(_) => (value - self.low) / (self.high - self.low),
            None => (value.max(self.low) / self.low).ln() / (self.high / self.low).ln(),
        };
        (2.0 * (CLEAR + share * (length - 2.0 * CLEAR))).round() / 2.0
    }

    /// Round values. A log scale has at most `most`: 1, 2 and 5 if they fit, and otherwise powers of ten.
    pub(crate) fn ticks(&self, most: usize) -> Vec<f64> {
        if let Some(step) = self.step {
            let steps = ((self.high - self.low) / step).round() as u32;
            return (0..=steps).map(|tick| self.low + f64::from(tick) * step).collect();
        }
        let every = |step| {
            let rounds = round_numbers(self.unit).step_by(step);
            rounds.filter(|round| (self.low..=self.high).contains(round)).collect::<Vec<_>>()
        };
        [1, 3, 6, 9].into_iter().map(every).find(|ticks| ticks.len() <= most).unwrap_or_else(|| every(18))
    }
}

/// The least and the most of `values`. The most is at least 1.
fn ends(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (least, most) =
        values.fold((f64::MAX, 1.0), |(least, most), value| (value.min(least), value.max(most)));
    (least.min(most), most)
}

/// 1, 2, 5, 10, and so on past any 64-bit figure. Ratios start at a millionth.
fn round_numbers(unit: Unit) -> impl Iterator<Item = f64> {
    let round = |power: i32, digit: u128| match 10_u128.pow(power.unsigned_abs()) {
        scale if power < 0 => digit as f64 / scale as f64,
        scale => (digit * scale) as f64,
    };
    (if matches!(unit, Unit::Ratio | Unit::Plain) { -6 } else { 0 }..=20)
        .flat_map(move |power| [1, 2, 5].map(|digit| round(power, digit)))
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
        assert_eq!(labels(Unit::Ratio, &[0.3, 1.0]), ["0.2x", "0.5x", "1x"]);
    }

    #[test]
    fn a_linear_axis_has_even_steps_and_a_length_even_for_one_value() {
        let labels = |unit: Unit, values: &[f64]| -> Vec<_> {
            let axis = Axis::linear(unit, values.iter().copied());
            axis.ticks(6).into_iter().map(|tick| unit.label(tick)).collect()
        };
        assert_eq!(labels(Unit::Ratio, &[1.0, 1.17]), ["1x", "1.05x", "1.1x", "1.15x", "1.2x"]);
        assert_eq!(labels(Unit::Count, &[7.0]), ["7", "8"]);
    }

    #[test]
    fn equal_ratios_are_equally_far_apart() {
        let axis = Axis::around(Unit::Count, [10.0, 1000.0].into_iter());
        assert_eq!([10.0, 100.0, 1000.0].map(|value| axis.position(value, 216.0)), [8.0, 108.0, 208.0]);
    }
}
