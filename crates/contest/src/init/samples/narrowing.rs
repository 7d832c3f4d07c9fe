//! Turns a format that takes anything into a draft whose limits are those that the samples show.

use anyhow::Result;
use gridrace_core::problem::{InputFormat, Shape};
use itertools::Itertools;

use crate::{CellDraft, FormatDraft, Observed, Sample, bounds};

/// Samples are small, and hardly any problem's limit on a side or a number is below this.
const LEAST_LIMIT: i64 = 10;
/// For the positions that a board has once, and for those that are repeated.
const POSITION_NAMES: [[[&str; 2]; 2]; 2] = [[["sr", "sc"], ["tr", "tc"]], [["r", "c"], ["r2", "c2"]]];

/// `shape` with the kind of its cells. A pair of numbers becomes a position if it may be one, and `is_position` agrees.
pub(crate) fn narrowed(
    shape: &FormatDraft,
    samples: &[Sample],
    is_position: &dyn Fn(&FormatDraft, [usize; 2]) -> bool,
) -> Result<FormatDraft> {
    let (mut draft, any) = (shape.clone(), Observed::new(shape, samples)?);
    (draft.cells, draft.is_spaced) = any.cells_and_spacing();
    any.narrow_words(&mut draft);
    for (index, variable) in
        any.format.variables.iter().enumerate().filter(|own| !matches!(own.1.shape, Shape::Word(..)))
    {
        let (least, most) = any.values(index).minmax().into_option().unwrap_or((1, 1));
        draft.ranges[&variable.name] = bounds(least, most);
    }
    draft.most_boards = any.inputs.iter().map(Vec::len).max().unwrap_or(1);

    let (pairs, first_index) = any.likely_positions();
    let pairs = pairs.into_iter().filter(|&pair| is_position(&draft, pair)).collect_vec();
    let mut names = POSITION_NAMES.map(IntoIterator::into_iter);
    for pair in pairs {
        let old = pair.map(|own| &*any.format.variables[own].name);
        let new = names[usize::from(!any.format.is_single(pair[0]))].next().unwrap_or(old);
        for (old, new) in old.into_iter().zip(new) {
            draft.ranges.shift_remove(old);
            draft.rename(old, new);
        }
        draft.positions.insert(new.join(" "), "any".to_owned());
    }
    draft.first_index = first_index;
    let observed = Observed::new(&draft, samples)?;
    draft
        .positions
        .values_mut()
        .enumerate()
        .for_each(|(index, letters)| *letters = observed.letters_under(index));
    if let CellDraft::Roles(letters) = &mut draft.cells {
        observed.edges(letters);
    }
    Ok(draft)
}

/// A range that a few samples show, widened to a guess at the limits. An input outside the real limits would be a false
/// alarm, so the guess stays near.
pub(crate) fn guessed([least, most]: [i64; 2], lowest: i64) -> [i64; 2] {
    [least.min(lowest), most.max(LEAST_LIMIT)]
}

/// The bound on the area that a package's tests suggest, if their longest sides never come together.
pub(crate) fn area_bound(observed: &Observed) -> Option<usize> {
    let (area, whole) =
        (observed.boards().map(|board| board.size().area()).max()?, observed.format.largest().area());
    (2 * area < whole || whole > InputFormat::MOST_VALUES).then_some(area)
}
