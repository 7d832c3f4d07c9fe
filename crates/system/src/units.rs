//! Numbers as people read them.

use std::time::Duration;

/// `1,234,567`.
pub fn grouped(count: impl TryInto<u64>) -> String {
    indicatif::HumanCount(count.try_into().unwrap_or(u64::MAX)).to_string()
}

/// `1 board`, `2 boards`, `3 queries`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match (grouped(count), noun) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (count, "query") => format!("{count} queries"),
        (count, _) => format!("{count} {noun}s"),
    }
}

/// `3 of 160 boards`, unless there are none.
pub fn share_of(count: u64, all: u64, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("{} of {}", grouped(count), counted(all, noun)))
}

/// A time in nanoseconds, to three digits: `12.3 ms`.
pub fn duration(nanoseconds: f64) -> String {
    scaled(nanoseconds, &["ns", "µs", "ms", "s"])
}

/// As [`duration`], for a [`Duration`].
pub fn elapsed(time: Duration) -> String {
    duration(time.as_nanos() as f64)
}

/// A size to three digits: `1.50 MB`.
pub fn bytes(bytes: u64) -> String {
    scaled(bytes as f64, &["B", "kB", "MB", "GB", "TB"])
}

/// A ratio to three digits: `2.50x`.
pub fn ratio(ratio: f64) -> String {
    format!("{}x", three_digits(ratio))
}

/// A mean of counts, which is 0 only if all are: `0.0250`, `12.5`, `5,406`.
pub fn mean_count(mean: f64) -> String {
    if mean >= 99.95 || mean <= 0.0 {
        return grouped(mean.round() as u64);
    }
    if mean < 0.1 { format!("{mean:.*}", (2.0 - mean.log10().floor()) as usize) } else { three_digits(mean) }
}

fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    format!("{} {}", if unit == 0 { format!("{value:.0}") } else { three_digits(value) }, units[unit])
}

fn three_digits(value: f64) -> String {
    let decimals = [9.995, 99.95].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_digits_survive_rounding_up() {
        let shown = [12.0, 999.6, 9_996.0, 99_960.0, 1.234e9, 5e12].map(duration);
        assert_eq!(shown, ["12 ns", "1.00 µs", "10.0 µs", "100 µs", "1.23 s", "5000 s"]);
    }

    #[test]
    fn a_small_mean_is_not_shown_as_none() {
        let shown = [0.0, 0.0025, 0.5, 12.54, 99.96, 5406.4].map(mean_count);
        assert_eq!(shown, ["0", "0.00250", "0.50", "12.5", "100", "5,406"]);
    }
}
