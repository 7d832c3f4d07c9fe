//! What a cell of a map is made of, and what it costs.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

/// What a step of length 1 costs on a cell. It is above 0, at most a million, and has up to 3 decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellCost(NonZeroU32);

impl CellCost {
    /// The cost of plain land, and of water.
    pub const ONE: Self = Self(NonZeroU32::new(1000).unwrap());

    /// A cost of so many thousandths, unless that is 0 or too high.
    pub fn from_thousandths(thousandths: u32) -> Option<Self> {
        NonZeroU32::new(thousandths).filter(|own| own.get() <= 1_000_000_000).map(Self)
    }

    /// The cost, exactly.
    #[inline]
    pub fn thousandths(self) -> u32 {
        self.0.get()
    }

    /// The cost as a number.
    pub fn get(self) -> f64 {
        f64::from(self.thousandths()) / 1000.0
    }

    /// The highest cost of which both are multiples.
    pub(super) fn common_divisor(self, other: Self) -> Self {
        NonZeroU32::new(self.0.get() % other.0).map_or(other, |rest| other.common_divisor(Self(rest)))
    }
}

impl FromStr for CellCost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let digits = format!("{whole}{:0<3}", decimals.trim_end_matches('0'));
        let is_decimal = digits.len() == whole.len() + 3 && digits.bytes().all(|own| own.is_ascii_digit());
        let cost = digits.parse().ok().filter(|_| is_decimal).and_then(Self::from_thousandths);
        cost.ok_or("a cost is above 0 and at most 1000000, with up to 3 decimals")
    }
}

impl fmt::Display for CellCost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// Where a step may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Terrain {
    /// Passable, at any cost.
    Land,
    /// Passable, but never to or from land.
    Water,
    /// A wall, or off the map.
    Blocked,
}

/// The terrain of a cell, with its cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ground {
    /// Land of this cost.
    Land(CellCost),
    /// Water, which costs 1.
    Water,
    /// A wall.
    Blocked,
}

impl Ground {
    /// Land that costs 1.
    pub const PLAIN: Self = Self::Land(CellCost::ONE);

    /// Its cost, unless it is blocked.
    #[inline]
    pub fn cost(self) -> Option<CellCost> {
        match self {
            Self::Land(cost) => Some(cost),
            Self::Water => Some(CellCost::ONE),
            Self::Blocked => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cost_is_a_plain_decimal_within_its_limits() {
        let read = |text: &str| text.parse().ok().map(CellCost::thousandths);
        let good = [("2", 2000), ("0.001", 1), (".5", 500), ("1.2500", 1250), ("1000000", 1_000_000_000)];
        good.into_iter().for_each(|(text, cost)| assert_eq!(read(text), Some(cost), "{text}"));
        for text in
            ["", ".", "0", "0.0004", "1.0005", "-1", "+1", "1e3", "nan", "1000000.001", "4294968", "1.2.3"]
        {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
