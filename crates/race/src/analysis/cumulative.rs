//! The curves of cactus plots and performance profiles.

use std::collections::HashMap;

use itertools::Itertools;

/// Each of `values` once and in order, with how many are at most that.
pub fn cumulative_counts(values: impl IntoIterator<Item = f64>) -> Vec<(f64, usize)> {
    let sorted = values.into_iter().sorted_by(f64::total_cmp).zip(1..);
    sorted.coalesce(|one, next| if one.0 == next.0 { Ok(next) } else { Err((one, next)) }).collect()
}

/// Each engine's times over the fastest's. Each of `races` has the engines that finished it, with their times.
pub fn factors_over_fastest<'a>(
    races: impl Iterator<Item = Vec<(&'a str, u64)>>,
) -> HashMap<&'a str, Vec<f64>> {
    let factors = races.flat_map(|times| {
        let fastest = times.iter().map(|&(_, time)| time).min().unwrap_or(1).max(1);
        times.into_iter().map(move |(engine, time)| (engine, time.max(1) as f64 / fastest as f64))
    });
    factors.into_group_map()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_make_one_step_and_an_unfinished_race_is_never_reached() {
        let races =
            [vec![("a", 10), ("b", 30)], vec![("a", 5), ("b", 5)], vec![("a", 8), ("b", 4)], vec![("a", 7)]];
        let factors = factors_over_fastest(races.into_iter());
        assert_eq!(cumulative_counts(factors["a"].clone()), [(1.0, 3), (2.0, 4)]);
        assert_eq!(cumulative_counts(factors["b"].clone()), [(1.0, 2), (3.0, 3)]);
    }
}
