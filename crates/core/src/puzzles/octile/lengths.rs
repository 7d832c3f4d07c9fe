//! What the lengths in a `.scen` file say about its queries.

use super::{Octile, Query};
use crate::Cost;
use crate::text::{Entry, Published};

const ALL_ZERO: &str = "every length is 0, so the file has no expected lengths";
const OTHER_RULES: &str = "the lengths are not used: they assume that a diagonal step is the square root of 2, no cut corners and no costs";
const BLOCKED_END: &str =
    "an end is on a blocked cell; every such query is unreachable, whatever length the file gives";

/// What a file's lengths have shown so far.
#[derive(Default)]
pub(super) struct Lengths {
    /// The most decimals.
    decimals: usize,
    /// The most significant digits. It is 0 while every length is.
    digits: usize,
    notes_given: Vec<&'static str>,
}

impl Lengths {
    pub(super) fn observe(&mut self, length: &str) {
        self.decimals = self.decimals.max(length.split_once('.').map_or(0, |(_, decimals)| decimals.len()));
        self.digits = self.digits.max(length.trim_start_matches(['0', '.']).replace('.', "").len());
    }

    /// `query` with its expected length, unless that is no evidence. The first such entry says why.
    pub(super) fn entry(&mut self, query: Query, usual_rules: bool) -> Entry<Query> {
        let doubts = [
            (self.digits == 0, ALL_ZERO),
            (!usual_rules || query.map.is_weighted(), OTHER_RULES),
            (query.has_blocked_end(), BLOCKED_END),
        ];
        let doubt = doubts.into_iter().find_map(|(applies, doubt)| applies.then_some(doubt));
        let note = doubt.filter(|note| !self.notes_given.contains(note));
        self.notes_given.extend(note);
        Entry { published: doubt.is_none().then(|| self.published(&query)), note, ..Entry::new(query) }
    }

    /// Allows half a unit of the last digit, and 1e-7 of the length for the rounded square roots of 2 that
    /// the published lengths were computed with. No file is rounded to fewer than 2 decimals or 6 digits.
    fn published(&self, query: &Query) -> Published {
        let length: f64 = query.length.parse().unwrap_or_default();
        if length == 0.0 && query.start != query.goal {
            return Published::new(format!("{} (unreachable)", query.length), None);
        }
        let sixth_digit = if self.digits <= 6 { 10f64.powf(length.log10().floor() - 5.0) } else { 0.0 };
        let unit = 0.1f64.powi(self.decimals.max(2) as i32).max(sixth_digit);
        let slack = unit / 2.0 + length * 1e-7;
        let cost = |length: f64| length * Octile::STRAIGHT as f64;
        Published::new(
            &query.length,
            Some(cost(length - slack).ceil() as Cost..=cost(length + slack) as Cost),
        )
    }
}
