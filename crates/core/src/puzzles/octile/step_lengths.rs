//! The lengths of the two kinds of step, in whole units.

use super::Octile;
use crate::Cost;

/// With more, the length of a step would not fit 32 bits.
const MOST_DECIMALS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepLengths {
    pub(super) straight: Cost,
    pub(super) diagonal: Cost,
}

impl Default for StepLengths {
    fn default() -> Self {
        Self { straight: Octile::STRAIGHT, diagonal: Octile::DIAGONAL }
    }
}

impl StepLengths {
    /// Without diagonal steps, it takes two straight ones to go one cell each way.
    pub(super) const FOUR_CONNECTED: Self = Self { straight: 1, diagonal: 2 };

    pub(super) fn times(self, factor: Cost) -> Self {
        Self { straight: self.straight * factor, diagonal: self.diagonal * factor }
    }

    /// The convergents of the square root of 2 before the usual one, for as long as they are within 5 parts in 10^8.
    pub(super) fn rougher_roots() -> impl Iterator<Item = Self> {
        let earlier = |&Self { straight, diagonal }: &Self| {
            (diagonal > 3363)
                .then(|| Self { straight: diagonal - straight, diagonal: 2 * straight - diagonal })
        };
        std::iter::successors(Some(Self::default()), earlier).skip(1)
    }

    /// The smallest units in which a diagonal is exactly the decimal `length`. Outside 1 to 2 there are none, as
    /// the octile distance would be no lower bound.
    pub(super) fn with_diagonal(length: &str) -> Option<Self> {
        let (whole, decimals) = length.split_once('.').unwrap_or((length, ""));
        let decimals =
            Some(decimals.trim_end_matches('0')).filter(|decimals| decimals.len() <= MOST_DECIMALS)?;
        let mut straight = Cost::pow(10, decimals.len() as u32);
        let mut diagonal: Cost = format!("{whole}{decimals}").parse().ok()?;
        for factor in [2, 5] {
            while straight.is_multiple_of(factor) && diagonal.is_multiple_of(factor) {
                (straight, diagonal) = (straight / factor, diagonal / factor);
            }
        }
        (straight..=2 * straight).contains(&diagonal).then_some(Self { straight, diagonal })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_becomes_the_smallest_whole_units() {
        let units = |length| StepLengths::with_diagonal(length).map(|costs| (costs.straight, costs.diagonal));
        let good = [
            ("1.5", (2, 3)),
            ("1.500000000000", (2, 3)),
            ("1", (1, 1)),
            ("2.0", (1, 2)),
            ("1.4", (5, 7)),
            ("1.414213562", (500_000_000, 707_106_781)),
        ];
        good.into_iter().for_each(|(length, costs)| assert_eq!(units(length), Some(costs), "{length}"));
        for length in ["", ".", "0.99", "2.01", "-1.5", "1,5", "1.5.0", "1.4142135624", "nan", "1e0", ".15"] {
            assert_eq!(units(length), None, "{length}");
        }
    }
}
