//! Changes as few cells as it takes for each letter to have a count that the format allows.

use std::iter::repeat_n;

use gridrace_core::problem::{Choices, Grid, InputFormat, Interval, Unknown};

use crate::Random;

/// The counts of the result are chosen in `choices`.
pub(super) fn with_allowed_counts(
    format: &InputFormat,
    choices: &mut Choices<'_>,
    grid: Grid,
    random: &mut Random,
) -> Option<Grid> {
    let (cells, size) = (&format.cells, grid.size());
    let (counts, mut unchanged) = (cells.counts(&grid), choices.clone());
    for (letter, &count) in counts.iter().enumerate() {
        unchanged.set(Unknown::Count(letter), Interval::point(count as u64));
    }
    if unchanged.obstacle().is_none() {
        *choices = unchanged;
        return Some(grid);
    }
    // The early letters must leave the cells that a condition asks for a later one.
    for letter in (0..counts.len()).map(Unknown::Count) {
        let (least, most) = choices.range(letter)?.into_inner();
        choices.set(letter, Interval::new(least, most));
    }
    // The floor is chosen last, so it makes up the difference.
    let mut surplus = vec![0; counts.len()];
    for (letter, &count) in counts.iter().enumerate().rev() {
        surplus[letter] = count as i64 - choices.choose(Unknown::Count(letter), count as i64)?;
    }
    let lacking = (0..).zip(&surplus).flat_map(|(letter, &extra)| repeat_n(letter, (-extra).max(0) as usize));
    let (mut lacking, mut values) = (Vec::from_iter(lacking), cells.values(&grid));
    let corners = Vec::from_iter(format.open_corners(size));
    let is_fixed =
        |cell| cells.roles().is_some_and(|own| own.is_on_border(size, cell)) || corners.contains(&cell);
    let mut spare =
        Vec::from_iter(size.cells().filter(|&cell| surplus[values[cell] as usize] > 0 && !is_fixed(cell)));
    while !lacking.is_empty() && !spare.is_empty() {
        let cell = spare.swap_remove(random.below(spare.len()));
        if let extra @ 1.. = &mut surplus[values[cell] as usize] {
            *extra -= 1;
            values[cell] = lacking.pop()?;
        }
    }
    lacking.is_empty().then(|| cells.grid_of(values))
}
