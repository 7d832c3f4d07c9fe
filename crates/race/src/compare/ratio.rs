//! NEW's time over OLD's, from pairs of runs, and the verdict on it.
//!
//! The two runs of a pair are close in time and in random order, so a drift of the machine cancels and a
//! burst of noise is as likely to raise the ratio as to lower it. The estimate is the median of the ratios,
//! and its interval a pair of order statistics, which assumes nothing about the shape of the noise.

use itertools::Itertools;

use crate::{RISK, RowVerdict, fewest_samples, median, samples_outside};

/// Inputs with fewer pairs than this are pooled with the next in cost.
const FEWEST_IN_STRATUM: usize = 20;

/// A row is the same if its interval is within this many noise floors.
pub(crate) const SAME_WITHIN_FLOORS: f64 = 2.5;

/// One run of each side on the same input.
#[derive(Clone, Copy)]
pub struct Pair {
    pub input: usize,
    pub old_ns: f64,
    pub new_ns: f64,
}

impl Pair {
    pub fn ratio(&self) -> f64 {
        self.new_ns / self.old_ns
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub middle: f64,
    /// None if there are too few samples.
    pub interval: Option<(f64, f64)>,
}

impl Ratio {
    /// Slower or faster if the whole interval is past `floor`, and the same if it is all within `margin`.
    /// Both are in percent.
    pub fn verdict(self, floor: f64, margin: f64) -> RowVerdict {
        let [floor, margin] = [floor, margin].map(|percent| 1.0 + percent / 100.0);
        match self.interval {
            Some((low, _)) if low > floor => RowVerdict::Slower,
            Some((_, high)) if high < floor.recip() => RowVerdict::Faster,
            Some((low, high)) if low >= margin.recip() && high <= margin => RowVerdict::Same,
            _ => RowVerdict::TooNoisy,
        }
    }

    pub fn paired_verdict(self, floor: f64) -> RowVerdict {
        self.verdict(floor, SAME_WITHIN_FLOORS * floor)
    }

    /// Whether the interval rules out a slowdown of more than `percent`.
    pub fn is_at_most(self, percent: f64) -> bool {
        self.interval.is_some_and(|(_, high)| high <= 1.0 + percent / 100.0)
    }

    /// The geometric mean of `ratios`, each with the number of rows that it stands for. `add` joins two errors of the
    /// logarithms.
    pub fn mean(ratios: &[(Self, usize)], add: fn(f64, f64) -> f64) -> Option<Self> {
        let weighted = || ratios.iter().map(|&(ratio, rows)| (ratio, rows as f64));
        let count = weighted().map(|(_, weight)| weight).reduce(|sum, weight| sum + weight)?;
        let middle = (weighted().map(|(own, weight)| weight * own.middle.ln()).sum::<f64>() / count).exp();
        let errors = weighted().try_fold((0.0, 0.0), |(below, above), (ratio, weight)| {
            let (low, high) = ratio.interval?;
            let [down, up] = [ratio.middle / low, high / ratio.middle].map(|error| weight * error.ln());
            Some((add(below, down), add(above, up)))
        });
        let interval = errors.map(|(down, up)| (middle / (down / count).exp(), middle * (up / count).exp()));
        Some(Self { middle, interval })
    }
}

/// One input, or several of about the same cost.
struct Stratum {
    old_ns: f64,
    new_ns: f64,
    ratios: Vec<f64>,
}

impl Stratum {
    fn of(pairs: &[Pair]) -> Self {
        let fastest = |time: fn(&Pair) -> f64| pairs.iter().map(time).fold(f64::INFINITY, f64::min);
        let ratios = pairs.iter().map(Pair::ratio).collect();
        Self { old_ns: fastest(|pair| pair.old_ns), new_ns: fastest(|pair| pair.new_ns), ratios }
    }

    fn absorb(&mut self, other: Self) {
        self.old_ns += other.old_ns;
        self.new_ns += other.new_ns;
        self.ratios.extend(other.ratios);
    }
}

/// What a row's pairs show. A side's time is the sum of its fastest run on each input.
pub(crate) struct PairedTimes {
    pub old_ns: f64,
    pub new_ns: f64,
    pub ratio: Ratio,
}

/// The ratio of the total times, whose interval shows a change that is not there with probability `risk`.
///
/// Rows share the risk of such a false alarm. They need not share the risk of missing a slowdown, since a pass needs
/// every row to rule one out. So as far as the upper end is above 1, it is that of a row alone.
///
/// One median over all inputs would not see a slowdown on the few that take most of the time. So each
/// stratum has its own, weighed by its share of OLD's time, and their errors add as independent ones do.
pub(crate) fn summarize(pairs: &[Pair], risk: f64) -> Option<PairedTimes> {
    let mut strata = strata(pairs, FEWEST_IN_STRATUM.max(fewest_samples(risk)));
    let (old_ns, new_ns) =
        strata.iter().map(|one| (one.old_ns, one.new_ns)).reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
    let (mut middle, mut below, mut above) = (0.0, 0.0, [0.0; 2]);
    for Stratum { old_ns: own_ns, ratios, .. } in &mut strata {
        let (weight, own) = (*own_ns / old_ns, median(ratios));
        middle += weight * own;
        below = f64::hypot(below, weight * (own - ratios[samples_outside(ratios.len(), risk)]));
        for (above, risk) in above.iter_mut().zip([risk, RISK]) {
            let high = ratios[ratios.len() - 1 - samples_outside(ratios.len(), risk)];
            *above = f64::hypot(*above, weight * (high - own));
        }
    }
    let [shared, alone] = above.map(|above| middle + above);
    let interval =
        (pairs.len() >= fewest_samples(risk)).then_some((middle - below, shared.min(1.0).max(alone)));
    Some(PairedTimes { old_ns, new_ns, ratio: Ratio { middle, interval } })
}

/// Whether `pairs` show with 95% confidence that NEW is at most `percent` slower. That takes fewer of them than an
/// interval, as it concerns one end only.
pub(crate) fn rule_out_slowdown(pairs: &[Pair], percent: f64) -> bool {
    let slower = pairs.iter().filter(|pair| pair.ratio() > 1.0 + percent / 100.0).count();
    pairs.len() >= fewest_samples(2.0 * RISK) && slower <= samples_outside(pairs.len(), 2.0 * RISK)
}

/// Independent 95% intervals for the overall ratio, each with the number of `rows` that it stands for.
///
/// Rows with too few pairs for an interval at `risk` share an approximate one: that of the median of all their
/// pairs, widened to leave the same room round their geometric mean.
pub(crate) fn weighted_ratios(rows: &[&[Pair]], risk: f64) -> Vec<(Ratio, usize)> {
    let (enough, few): (Vec<&[Pair]>, Vec<_>) =
        rows.iter().partition(|pairs| pairs.len() >= fewest_samples(risk));
    let ratio = |pairs: &&[Pair]| Some((summarize(pairs, RISK)?.ratio, 1));
    let pooled = || {
        let ratios = few.iter().filter_map(ratio).collect_vec();
        let middle = Ratio::mean(&ratios, f64::hypot)?.middle;
        let pool = few.concat().into_iter().map(|pair| Pair { input: 0, ..pair }).collect_vec();
        let of_pool = summarize(&pool, RISK)?.ratio;
        let ((low, high), shift) = (of_pool.interval?, middle / of_pool.middle);
        Some((Ratio { middle, interval: Some((low * shift.min(1.0), high * shift.max(1.0))) }, ratios.len()))
    };
    enough.iter().filter_map(ratio).chain(pooled()).collect()
}

/// The inputs, costliest first, pooled so that each stratum has at least `fewest` pairs unless it is the only one.
fn strata(pairs: &[Pair], fewest: usize) -> Vec<Stratum> {
    let by_input = pairs.iter().copied().sorted_by_key(|pair| pair.input).collect_vec();
    let mut inputs = by_input.chunk_by(|one, other| one.input == other.input).map(Stratum::of).collect_vec();
    inputs.sort_by(|one, other| (other.old_ns + other.new_ns).total_cmp(&(one.old_ns + one.new_ns)));
    let (mut strata, mut left) = (Vec::<Stratum>::new(), pairs.len());
    for input in inputs {
        let count = input.ratios.len();
        match strata.last_mut() {
            Some(last) if last.ratios.len().min(left) < fewest => last.absorb(input),
            _ => strata.push(input),
        }
        left -= count;
    }
    strata
}

#[cfg(test)]
mod tests {
    use gridrace_gen::Random;

    use super::*;

    /// Pairs from a machine that drifts, jitters, and now and then stalls. An input is its two true times.
    fn noisy_pairs(inputs: &[(f64, f64)], count: usize, random: &mut Random) -> Vec<Pair> {
        let pair = |turn: usize| {
            let (input, drift) = (turn % inputs.len(), 1.0 + turn as f64 / count as f64);
            let mut noise = || {
                drift * (1.0 + random.below(600) as f64 / 1e4) * if random.chance(0.15) { 2.5 } else { 1.0 }
            };
            Pair { input, old_ns: inputs[input].0 * noise(), new_ns: inputs[input].1 * noise() }
        };
        (0..count).map(pair).collect()
    }

    fn verdicts(inputs: &[(f64, f64)], count: usize, wanted: RowVerdict) -> usize {
        let ratio =
            |seed| summarize(&noisy_pairs(inputs, count, &mut Random::new(seed)), RISK).unwrap().ratio;
        (0..100).filter(|&seed| ratio(seed).verdict(2.0, 5.0) == wanted).count()
    }

    #[test]
    fn noise_raises_no_alarm_and_a_tenth_more_work_does() {
        assert_eq!(verdicts(&[(100.0, 100.0)], 60, RowVerdict::Slower), 0);
        assert!(verdicts(&[(100.0, 100.0)], 60, RowVerdict::Same) >= 95);
        assert!(verdicts(&[(100.0, 110.0)], 60, RowVerdict::Slower) >= 99);
        assert!(verdicts(&[(110.0, 100.0)], 60, RowVerdict::Faster) >= 99);
        assert_eq!(verdicts(&[(100.0, 900.0)], 5, RowVerdict::TooNoisy), 100);
    }

    #[test]
    fn many_rows_of_few_pairs_raise_no_alarm_and_show_together_what_none_shows_alone() {
        let overall_verdicts = |new: f64, pairs, floor, wanted| {
            let verdict = |seed| {
                let mut random = Random::new(seed);
                let rows = (0..50).map(|_| noisy_pairs(&[(100.0, new)], pairs, &mut random)).collect_vec();
                let ratios = weighted_ratios(&rows.iter().map(Vec::as_slice).collect_vec(), RISK / 50.0);
                Ratio::mean(&ratios, f64::hypot).unwrap().verdict(floor, 5.0)
            };
            (0..100).filter(|&seed| verdict(seed) == wanted).count()
        };
        assert!(overall_verdicts(100.0, 20, 0.0, RowVerdict::Same) >= 95);
        for pairs in [1, 3, 8, 20] {
            assert!(overall_verdicts(100.0, pairs, 0.0, RowVerdict::Slower) <= 5, "{pairs} pairs");
        }
        for pairs in [3, 8, 20] {
            assert!(overall_verdicts(110.0, pairs, 2.0, RowVerdict::Slower) >= 90, "{pairs} pairs");
        }
        assert!(verdicts(&[(100.0, 110.0)], 8, RowVerdict::Slower) < 50);
    }

    #[test]
    fn one_stray_pair_does_not_hold_up_a_row_of_many_but_claims_no_gain() {
        let pairs = |usual: f64, count: usize| {
            let ratios = [9.0].into_iter().chain([usual].repeat(count - 1));
            ratios.map(|new_ns| Pair { input: 0, old_ns: 1.0, new_ns }).collect_vec()
        };
        assert_eq!([7, 8].map(|count| rule_out_slowdown(&pairs(1.0, count), 25.0)), [false, true]);
        assert!(!rule_out_slowdown(&pairs(1.3, 100), 25.0));
        let high = |usual| summarize(&pairs(usual, 9), RISK / 10.0).unwrap().ratio.interval.unwrap().1;
        assert_eq!([1.125, 0.5].map(high), [1.125, 1.0]);
    }

    #[test]
    fn a_slowdown_on_the_one_costly_input_is_not_outvoted() {
        let inputs = [(10.0, 10.0), (10.0, 10.0), (100.0, 130.0), (10.0, 10.0), (10.0, 10.0)];
        assert!(verdicts(&inputs, 150, RowVerdict::Slower) >= 99);
    }

    #[test]
    fn intervals_hold_the_truth_however_the_pairs_are_spread() {
        for (inputs, count) in [(1, 8), (1, 100), (4, 100), (50, 100), (200, 100)] {
            let inputs: Vec<_> = (1..=inputs).map(|cost| (f64::from(cost), f64::from(cost) * 1.2)).collect();
            let misses = (0..400).filter(|&seed| {
                let summary = summarize(&noisy_pairs(&inputs, count, &mut Random::new(seed)), RISK).unwrap();
                summary.ratio.interval.is_none_or(|(low, high)| !(low..=high).contains(&1.2))
            });
            assert!(misses.count() <= 28, "{} inputs, {count} pairs", inputs.len());
        }
    }
}
