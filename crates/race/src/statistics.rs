//! The median of noisy samples, and how far to trust it.

/// How often an interval may miss.
pub const RISK: f64 = 0.05;

/// The median, and the ends of an interval that holds the true median 95 times in 100.
///
/// The interval is a pair of order statistics, so it assumes nothing about the noise but independence.
/// With fewer than six samples no pair reaches 95%, and there is none.
pub(crate) fn estimate(samples: &[u64]) -> Option<(u64, Option<(u64, u64)>)> {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable();
    let last = sorted.len().checked_sub(1)?;
    let outside = samples_outside(sorted.len(), RISK);
    let interval = (sorted.len() >= fewest_samples(RISK)).then(|| (sorted[outside], sorted[last - outside]));
    Some((sorted[last / 2].midpoint(sorted[last.div_ceil(2)]), interval))
}

/// The median of `values`, which it sorts. There must be one.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The fewest samples whose whole range misses the median with probability at most `risk`.
pub fn fewest_samples(risk: f64) -> usize {
    (2.0 / risk).log2().ceil() as usize
}

/// The most of `count` samples that can be left out at each end, if the interval may miss the median with
/// probability `risk`. Each sample falls below the median as a fair coin does.
pub(crate) fn samples_outside(count: usize, risk: f64) -> usize {
    let mut log_chance = -(count as f64) * std::f64::consts::LN_2;
    let mut tail = 0.0;
    let within_risk = (0..count / 2).take_while(|&below| {
        tail += log_chance.exp();
        log_chance += ((count - below) as f64 / (below + 1) as f64).ln();
        2.0 * tail <= risk
    });
    within_risk.last().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_sign_test_tables() {
        for (count, low, high) in [(6, 1, 6), (9, 2, 8), (20, 6, 15), (100, 40, 61)] {
            let found = estimate(&(1..=count).rev().collect::<Vec<_>>()).unwrap();
            assert_eq!(found.1, Some((low, high)), "{count} samples");
        }
        assert_eq!(estimate(&[10, 40, 20, 1000]), Some((30, None)));
        assert_eq!(estimate(&[]), None);
        assert_eq!([RISK, RISK / 100.0].map(fewest_samples), [6, 12]);
    }
}
