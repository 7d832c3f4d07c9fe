//! Searches for the furthest number that a validator accepts.

use itertools::Itertools;

/// The value furthest from `known` towards `end` that `accepts`, if all between are accepted too. Limits are mostly round,
/// so round values are tried first.
pub(crate) fn furthest(known: i64, end: i64, accepts: impl Fn(i64) -> bool) -> i64 {
    // The search goes upwards, on values with the sign that makes it so.
    let sign = if end < known { -1 } else { 1 };
    let (mut good, end, accepts) =
        (sign * i128::from(known), sign * i128::from(end), |value: i128| accepts((sign * value) as i64));
    let powers = || (0..19).map(|exponent| 10_i128.pow(exponent));
    let ladder = powers()
        .map(|power| -power)
        .chain([0])
        .chain(powers())
        .sorted()
        .filter(|&own| good < own && own < end)
        .chain([end]);
    let mut bad = end + 1;
    for value in ladder.collect_vec() {
        if value > good && !accepts(value) {
            bad = value;
            break;
        }
        good = value;
    }
    let mut is_new = true;
    while good + 1 < bad {
        let middle = good + (bad - good) / 2;
        let round = powers()
            .rev()
            .map(|unit| middle.div_euclid(unit) * unit)
            .find(|&own| own > good + (bad - good) / 4);
        // Just past a round value that is accepted, there is often the first that is not.
        let value = if is_new { good + 1 } else { round.unwrap_or(middle) };
        let is_accepted = accepts(value);
        *if is_accepted { &mut good } else { &mut bad } = value;
        is_new = is_accepted && !is_new;
    }
    (sign * good) as i64
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn any_limit_is_found_and_a_round_one_in_few_tries() {
        for (known, end, limit, most_tries) in [
            (3, 1_000_000, 100, 5),
            (3, 1_000_000, 700, 12),
            (5, i64::MAX, (1 << 31) - 1, 70),
            (4, i64::MIN, -1000, 8),
            (4, 1, 2, 4),
            (4, 9, 9, 1),
            (7, 7, 7, 0),
        ] {
            let tries = Cell::new(0);
            let accepts = |value: i64| {
                tries.set(tries.get() + 1);
                if end < known { value >= limit } else { value <= limit }
            };
            assert_eq!(furthest(known, end, accepts), limit);
            assert!(tries.get() <= most_tries, "{limit} took {}", tries.get());
        }
    }
}
