//! Values for a problem's numbers, whose meaning is not known.

use std::iter::successors;
use std::ops::RangeInclusive;

use crate::Random;

/// Any value from `low` to `high`.
pub(super) fn between(low: i64, high: i64, random: &mut Random) -> i64 {
    let span = u128::from(high.abs_diff(low)) + 1;
    low.wrapping_add_unsigned(((u128::from(random.word()) * span) >> 64) as u64)
}

/// Often an extreme or a small value. It may be a budget of steps, so it is also often near `walk`, the length of
/// the shortest walk.
pub(super) fn drawn(range: &RangeInclusive<i64>, walk: usize, random: &mut Random) -> i64 {
    let (least, most, walk) = (*range.start(), *range.end(), walk as i64);
    let mut between = |low: i64, high: i64| between(low, high, random);
    let small = simplest(range);
    let value = match between(0, 19) {
        0..2 => least,
        2..5 => most,
        5..10 => small.saturating_add(between(if least < 0 { -4 } else { 0 }, 4)),
        10..13 => walk + between(-1, 2),
        13..17 => between(walk / 2, 3 * walk + 4),
        17..19 => between(least, most) >> between(0, most.unsigned_abs().max(1).ilog2().into()),
        _ => between(least, most),
    };
    if range.contains(&value) { value } else { between(least, most) }
}

/// How many lines, numbers or letters there are: mostly as many as `range` allows, up to `longest`.
pub(super) fn length(range: &RangeInclusive<i64>, longest: usize, random: &mut Random) -> i64 {
    let least = *range.start();
    let most = i64::try_from(longest).unwrap_or(i64::MAX).clamp(least, *range.end());
    match random.below(10) {
        0 => least,
        1..4 => between(least, most, random),
        _ => most,
    }
}

/// The values nearer to 0 than `value` that are worth a try, those nearest to 0 first.
pub(super) fn simpler(range: &RangeInclusive<i64>, value: i64) -> impl Iterator<Item = i64> + use<> {
    let cuts = successors(Some(value - simplest(range)), |cut| Some(cut / 2));
    cuts.take_while(|&cut| cut != 0).map(move |cut| value - cut)
}

/// A few values that are nearer to 0 than `value`, and shorter or rounder. It is for one value among many, where a
/// search for the very least of each would take too long.
pub(super) fn rounder(value: i64) -> impl Iterator<Item = i64> {
    let unit = 10_i64.pow(value.unsigned_abs().max(1).ilog10());
    let mut values = vec![0, value.signum(), value / 1000, value / 10, value / 2, value - value % unit];
    values.extend((value % unit == 0).then(|| value - unit * value.signum()));
    values.sort_by_key(|own| own.unsigned_abs());
    values.dedup();
    values.into_iter().filter(move |&own| own != value)
}

pub(super) fn simplest(range: &RangeInclusive<i64>) -> i64 {
    0.clamp(*range.start(), *range.end())
}
