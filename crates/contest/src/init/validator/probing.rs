//! Makes boards for a variant of a draft, asks the validator about them, and searches for the furthest value it accepts.

use std::cell::Cell;
use std::sync::Arc;

use gridrace_core::Size;
use gridrace_core::problem::{Choices, InputFormat, ProblemBoard};
use gridrace_gen::Request;
use gridrace_gen::problem::{fitted, problem_families, stretched};
use gridrace_system::Context;
use itertools::Itertools;

use crate::{Bounds, FormatDraft, Validators, bounds};

/// The families whose boards are tried after the samples. They break few rules, and each a different one.
const FAMILIES: [&str; 5] = ["open", "constant", "distinct", "ramp", "random"];

#[derive(Clone, Copy)]
pub(crate) struct Prober<'a> {
    pub cx: &'a Context,
    pub validators: &'a Validators,
}

impl Prober<'_> {
    /// A validator that crashes or hangs on a board has not accepted it.
    pub(crate) fn accepts_text(&self, input: &str) -> bool {
        matches!(self.validators.rejection(self.cx, input), Ok(None))
    }

    pub(crate) fn accepts(&self, format: &InputFormat, board: Option<ProblemBoard>) -> bool {
        board.is_some_and(|board| self.accepts_text(&format.text([&board].into_iter())))
    }

    /// Whether `board` is accepted once it is made to fit `draft`, in any of so many `ways` to choose the cells
    /// that change.
    pub(crate) fn accepts_fitted(&self, draft: &FormatDraft, board: &ProblemBoard, ways: u64) -> bool {
        draft.format().is_some_and(|format| {
            (0..ways).any(|seed| self.accepts(&format, fitted(&format, board.clone(), seed)))
        })
    }
}

/// Makes boards that fit any variant of a draft: from the samples, and from some families.
pub(crate) struct BoardMaker<'a> {
    pub prober: Prober<'a>,
    pub samples: Vec<ProblemBoard>,
    /// The way that last gave an accepted board. It is tried first.
    pub last_way: Cell<usize>,
}

impl BoardMaker<'_> {
    /// An accepted board of `draft` with `size`, whatever its ranges say of the sides.
    pub(crate) fn accepted(&self, draft: &FormatDraft, size: Size) -> Option<ProblemBoard> {
        let format = with_any_sides(draft)?.format()?;
        Choices::new(&format)
            .choose_size(format.sides(), size)
            .filter(|&own| own == size && size.area() <= InputFormat::MOST_VALUES)?;
        let ways =
            [self.last_way.get()].into_iter().chain(0..self.samples.len() + 2 * FAMILIES.len()).unique();
        ways.filter_map(|way| Some((way, self.board(&format, size, way)?))).find_map(|(way, board)| {
            self.prober.accepts(&format, Some(board.clone())).then(|| self.last_way.set(way)).map(|()| board)
        })
    }

    fn board(&self, format: &Arc<InputFormat>, size: Size, way: usize) -> Option<ProblemBoard> {
        let Some(turn) = way.checked_sub(self.samples.len()) else {
            return stretched(format, &self.samples[way], size);
        };
        let family = problem_families(format)
            .into_iter()
            .find(|family| family.name() == FAMILIES[turn % FAMILIES.len()])?;
        family.generate(&Request::new(size), 1, turn as u64).ok()?.filter(|board| board.size() == size)
    }
}

/// `draft` with the widest ranges for the sides of its first grid.
pub(crate) fn with_any_sides(draft: &FormatDraft) -> Option<FormatDraft> {
    let (mut wide, format) = (draft.clone(), draft.format()?);
    for side in format.sides().iter().filter(|side| side.tree.as_variable().is_some()) {
        wide.ranges[&side.text] = bounds(1, InputFormat::LONGEST_SIDE);
    }
    Some(wide)
}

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

/// The numbers of a range that has no formula.
pub(crate) fn numbers_of(range: &Bounds) -> [i64; 2] {
    range.each_ref().map(|bound| bound.parse().expect("it has not been given a formula yet"))
}

#[cfg(test)]
mod tests {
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
