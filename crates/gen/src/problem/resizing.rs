//! Cuts, stretches and turns a whole board, so that its positions and its other grids follow the cells.

use gridrace_core::problem::{Choices, Field, Formula, Grid, InputFormat, ProblemBoard, ValueGrid};
use gridrace_core::{Cell, Size};

use super::builder::fitted;
use crate::Random;
use crate::grid_editor::Selection;

/// For a side that had the first length and gets the second: the line that each new one is a copy of.
type Fill = fn(usize, usize, usize) -> usize;

const STRETCH: Fill = |old, new, line| line * old / new;
/// Each keeps another kind of rule, such as an order of the values, or a pattern.
const FILLS: [Fill; 5] = [
    STRETCH,
    |old, _, line| line % old,
    |old, _, line| (line % (2 * old)).min(2 * old - 1 - line % (2 * old)),
    |old, _, line| line.min(old - 1),
    // The middle two lines come again and again, between the two edges.
    |old, new, line| match line {
        _ if line < old / 2 => line,
        _ if new - line <= old.div_ceil(2) => old - (new - line),
        _ => (old / 2 + (line - old / 2) % 2).min(old - 1),
    },
];

/// `board` at `size`, if `format` allows that. Its rows and columns are repeated or left out evenly.
pub fn stretched(format: &InputFormat, board: &ProblemBoard, size: Size) -> Option<ProblemBoard> {
    filled(format, board, size, [STRETCH; 2], 0)
}

/// `board` at another size within `most`, which is mostly a larger one.
pub(super) fn resized(
    format: &InputFormat,
    board: &ProblemBoard,
    most: Size,
    random: &mut Random,
) -> Option<ProblemBoard> {
    let (old, kind) = (board.size(), random.below(6));
    let mut side = |old: usize, most: usize| match kind {
        0 => random.within(old.saturating_sub(2).max(1)..=old).min(most),
        1 | 2 => random.within(old..=old + 2).min(most),
        3 | 4 => random.within(old..=3 * old).min(most),
        _ => most,
    };
    let wanted = Size::new(side(old.height, most.height), side(old.width, most.width));
    let size = Choices::new(format)
        .choose_size(format.sides(), wanted)
        .filter(|&size| size != old && size.fits_in(most))?;
    filled(format, board, size, [*random.pick(&FILLS)?, *random.pick(&FILLS)?], random.word())
}

fn filled(
    format: &InputFormat,
    board: &ProblemBoard,
    size: Size,
    fills: [Fill; 2],
    seed: u64,
) -> Option<ProblemBoard> {
    let lines = |fill: Fill, old: usize, new: usize| (0..new).map(|line| fill(old, new, line)).collect();
    let Size { height, width } = board.size();
    let selection =
        Selection::upright(lines(fills[0], height, size.height), lines(fills[1], width, size.width));
    let grid = selected(format, &board.grids[0], &selection);
    fitted(format, with_grid(format, board, 0, grid, Some(&selection)), seed)
}

/// `board` with `grid` at `index`. If that came by a `selection`, all that is tied to its sides follows. The result may
/// not fit the format.
pub(super) fn with_grid(
    format: &InputFormat,
    board: &ProblemBoard,
    index: usize,
    grid: Grid,
    selection: Option<&Selection>,
) -> ProblemBoard {
    let (mut grid, sides) = (Some(grid), format.grids().nth(index).expect("it is there"));
    let grids = board.grids.iter().zip(format.grids()).enumerate().map(|(other, (old, own_sides))| {
        let follows = selection.filter(|_| own_sides == sides);
        grid.take_if(|_| other == index)
            .unwrap_or_else(|| follows.map_or_else(|| old.clone(), |own| selected(format, old, own)))
    });
    let mut changed = ProblemBoard { grids: grids.collect(), fields: board.fields.clone() };
    let Some(selection) = selection else { return changed };
    if sides == format.sides() {
        move_positions(format, board, selection, &mut changed);
    }
    if !selection.is_turned {
        (0..changed.fields.len())
            .for_each(|own| follow_sides(format, own, sides, selection, &mut changed.fields[own]));
    }
    changed
}

/// The cells that `selection` takes from `grid`, with any border and open corners mended.
fn selected(format: &InputFormat, grid: &Grid, selection: &Selection) -> Grid {
    let (old, size) = (format.cells.values(grid), selection.size());
    let is_wall = |cell| format.cells.roles().is_some_and(|letters| letters.is_on_border(size, cell));
    let mut values =
        ValueGrid::from_fn(size, |cell| if is_wall(cell) { 1 } else { old[selection.source(cell)] });
    if format.check_size(size).is_ok() {
        format.open_corners(size).for_each(|corner| values[corner] = 0);
    }
    format.cells.grid_of(values)
}

fn move_positions(format: &InputFormat, old: &ProblemBoard, selection: &Selection, new: &mut ProblemBoard) {
    let destination = selection.destinations(old.size());
    for position in &format.positions {
        for line in 0..old.fields[position.variables[0]].lines().len() {
            let Cell { row, column } = destination(format.cell_of(old, position, line));
            for (variable, value) in position.variables.into_iter().zip([row, column]) {
                new.fields[variable].values_mut()[line] = value as i64 + format.first_index;
            }
        }
    }
}

/// A line that comes once for each row, or a list with a value for each row or column, goes with those.
fn follow_sides(
    format: &InputFormat,
    variable: usize,
    sides: &[Formula; 2],
    selection: &Selection,
    field: &mut Field,
) {
    let lines_of = |length: Option<&Formula>, order: [usize; 2]| {
        let side = order.into_iter().find(|&side| length.is_some_and(|own| own.tree == sides[side].tree))?;
        Some([&selection.rows, &selection.columns][side])
    };
    let repeat = format.repeat_of(variable);
    if let Some(lines) = lines_of(repeat, [0, 1]) {
        *field = lines.iter().map(|&line| field.line(line)).collect();
    }
    if let Some(places) =
        lines_of(format.variables[variable].shape.length(), if repeat.is_some() { [1, 0] } else { [0, 1] })
    {
        *field = field.lines().map(|line| Vec::from_iter(places.iter().map(|&place| line[place]))).collect();
    }
}
