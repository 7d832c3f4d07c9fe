//! Arithmetic on numbers that are known only to lie between two bounds. On single values it is exact.

use std::ops::RangeInclusive;

use super::Operator;

/// The whole numbers from `least` to `most`. A condition is 1 if it holds, and 0 if not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The lower bound.
    pub least: i128,
    /// The upper bound.
    pub most: i128,
}

impl Interval {
    /// All that an input can hold.
    pub const ANY: Self = Self { least: i64::MIN as i128, most: i64::MAX as i128 };

    /// From `least` to `most`.
    pub fn new(least: impl Into<i128>, most: impl Into<i128>) -> Self {
        Self { least: least.into(), most: most.into() }
    }

    /// Only `value`.
    pub fn point(value: impl Into<i128> + Copy) -> Self {
        Self::new(value, value)
    }

    /// Whether it has no value.
    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    /// The values that are in both.
    pub fn within(self, other: Self) -> Self {
        Self::new(self.least.max(other.least), self.most.min(other.most))
    }

    /// Its values that an input can hold.
    pub fn range(self) -> RangeInclusive<i64> {
        let fitted = |bound: i128| bound.clamp(Self::ANY.least, Self::ANY.most) as i64;
        fitted(self.least)..=fitted(self.most)
    }

    /// Whether it may be true, as a condition.
    pub fn may_hold(self) -> bool {
        self != Self::point(0)
    }

    fn has_zero(self) -> bool {
        self.least <= 0 && 0 <= self.most
    }

    fn value(self) -> Option<i128> {
        (self.least == self.most).then_some(self.least)
    }

    fn magnitude(self) -> i128 {
        self.least.saturating_abs().max(self.most.saturating_abs())
    }

    /// Bounds on `operator` of any value of `self` and any of `other`. Dividing by 0 gives 0.
    pub(super) fn apply(self, operator: Operator, other: Self) -> Self {
        let (a, b) = (self, other);
        let is_equal = a.value().is_some() && a == b;
        match operator {
            Operator::Add => a.at_corners(b, i128::saturating_add),
            Operator::Subtract => a.at_corners(b, i128::saturating_sub),
            Operator::Multiply => a.at_corners(b, i128::saturating_mul),
            Operator::Divide | Operator::Remainder if !b.may_hold() => b,
            Operator::Divide if b.has_zero() => Self::new(-a.magnitude(), a.magnitude()),
            Operator::Divide => a.at_corners(b, i128::saturating_div),
            Operator::Remainder => a.remainder(b),
            Operator::Power => a.power(b),
            Operator::Min => a.at_corners(b, i128::min),
            Operator::Max => a.at_corners(b, i128::max),
            Operator::Less => Self::new(a.most < b.least, a.least < b.most),
            Operator::AtMost => Self::new(a.most <= b.least, a.least <= b.most),
            Operator::Equal => Self::new(is_equal, !a.within(b).is_empty()),
            Operator::Unequal => Self::new(a.within(b).is_empty(), !is_equal),
            Operator::And => Self::new(!a.has_zero() && !b.has_zero(), a.may_hold() && b.may_hold()),
            Operator::Or => Self::new(!a.has_zero() || !b.has_zero(), a.may_hold() || b.may_hold()),
        }
    }

    /// For an operation that is monotonic in each argument, so that its extremes are at theirs.
    fn at_corners(self, other: Self, operation: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b] = [self.least, self.most].map(|own| operation(own, other.least));
        let [c, d] = [self.least, self.most].map(|own| operation(own, other.most));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    fn remainder(self, divisor: Self) -> Self {
        match divisor.value().map(i128::saturating_abs) {
            Some(divisor) if self.least / divisor == self.most / divisor => {
                Self::new(self.least % divisor, self.most % divisor)
            }
            _ => {
                let most = divisor.magnitude() - 1;
                Self::new(self.least.min(0), self.most.max(0)).within(Self::new(-most, most))
            }
        }
    }

    /// A negative exponent counts as 0.
    fn power(self, exponent: Self) -> Self {
        let raised =
            |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, u32::MAX.into()) as u32);
        if self.least >= 0 || self.value().and(exponent.value()).is_some() {
            return self.at_corners(exponent, raised);
        }
        let most = raised(self.magnitude(), exponent.most);
        Self::new(-most, most)
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::*;

    #[test]
    fn the_bounds_hold_every_result_and_are_exact_on_single_values() {
        let intervals = || (-4..=4).flat_map(|least| (least..=4).map(move |most| Interval::new(least, most)));
        let points = |interval: Interval| interval.range().map(Interval::point);
        let arithmetic = [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max];
        for operator in arithmetic.into_iter().chain([Less, AtMost, Equal, Unequal, And, Or]) {
            for (a, b) in intervals().flat_map(|a| intervals().map(move |b| (a, b))) {
                for exact in points(a).flat_map(|x| points(b).map(move |y| x.apply(operator, y))) {
                    assert!(exact.value().is_some(), "{a:?} {operator:?} {b:?}");
                    assert_eq!(a.apply(operator, b).within(exact), exact, "{a:?} {operator:?} {b:?}");
                }
            }
        }
    }
}
