//! Changes to what a board has besides its grids. Their results may not fit the format.

use std::ops::Range;

use gridrace_core::problem::{Field, Formula, InputFormat, ProblemBoard};

use super::numbers;
use crate::Random;
use crate::grid_editor::halvings;

/// A list is cut into at most this many runs, and only so many values of one are lowered one by one. More would keep the
/// grid from its turn.
const MOST_PARTS: usize = 64;

/// The variables that no grid's size settles.
pub(super) fn own_variables(format: &InputFormat) -> impl Iterator<Item = usize> {
    (0..format.variables.len()).filter(|&variable| !format.is_side(variable))
}

/// Those of them that are one number with a meaning of its own.
pub(super) fn plain_numbers(format: &InputFormat) -> impl Iterator<Item = usize> {
    own_variables(format)
        .filter(|&own| format.is_single(own) && format.position_of(own).is_none() && !format.is_length(own))
}

pub(super) fn with_value(board: &ProblemBoard, variable: usize, index: usize, value: i64) -> ProblemBoard {
    let mut changed = board.clone();
    changed.fields[variable].values_mut()[index] = value;
    changed
}

/// Drops runs of repeated lines, of a list's numbers or of a word's letters, the longest runs first.
pub(super) fn shorter<'a>(
    format: &'a InputFormat,
    board: &'a ProblemBoard,
) -> impl Iterator<Item = ProblemBoard> + 'a {
    let lengths = own_variables(format).filter(|&variable| format.is_length(variable));
    lengths.flat_map(move |variable| {
        board.fields[variable].values().iter().enumerate().take(MOST_PARTS).flat_map(
            move |(line, &length)| {
                let length = length.clamp(0, InputFormat::MOST_VALUES as i64) as usize;
                let parts = halvings(length).take_while(move |&part| part > 0 && part * MOST_PARTS >= length);
                let runs = parts.flat_map(move |part| {
                    (0..length).step_by(part).rev().map(move |start| start..length.min(start + part))
                });
                runs.map(move |run| without(format, board, variable, line, run))
            },
        )
    })
}

/// Takes `run` out of all whose length depends on `variable`, which has that length on `line`.
fn without(
    format: &InputFormat,
    board: &ProblemBoard,
    variable: usize,
    line: usize,
    run: Range<usize>,
) -> ProblemBoard {
    let depends =
        |length: Option<&Formula>| length.is_some_and(|own| own.tree.variables().any(|own| own == variable));
    let field = |(other, field): (usize, &Field)| {
        let (drops_lines, drops_values) =
            (depends(format.repeat_of(other)), depends(format.variables[other].shape.length()));
        let lines = field.lines().enumerate().filter(|(index, _)| !drops_lines || !run.contains(index));
        Field::from_iter(lines.map(|(index, values)| {
            let is_cut = drops_values && (index == line || format.is_single(variable));
            Vec::from_iter(
                values.iter().enumerate().filter(|own| !is_cut || !run.contains(&own.0)).map(|own| *own.1),
            )
        }))
    };
    let mut changed = ProblemBoard {
        grids: board.grids.clone(),
        fields: board.fields.iter().enumerate().map(field).collect(),
    };
    changed.fields[variable].values_mut()[line] -= run.len() as i64;
    changed
}

/// Brings each plain number nearer to 0.
pub(super) fn lower_numbers<'a>(
    format: &'a InputFormat,
    board: &'a ProblemBoard,
) -> impl Iterator<Item = ProblemBoard> + 'a {
    plain_numbers(format).flat_map(move |variable| {
        let values = numbers::simpler(&format.range_on(board, variable, 0), board.fields[variable].number(0));
        values.map(move |value| with_value(board, variable, 0, value))
    })
}

/// Brings the values of positions, lists, words and repeated lines nearer to 0: all of a variable's, and then each.
pub(super) fn lower_values<'a>(
    format: &'a InputFormat,
    board: &'a ProblemBoard,
) -> impl Iterator<Item = ProblemBoard> + 'a {
    let others = own_variables(format)
        .filter(|&own| !format.is_length(own) && plain_numbers(format).all(|plain| plain != own));
    others.flat_map(move |variable| {
        let values = board.fields[variable].values();
        let together = [i64::MAX, 1000, 2].into_iter().filter(|_| values.len() > 1).map(move |divisor| {
            let mut changed = board.clone();
            changed.fields[variable].values_mut().iter_mut().for_each(|value| *value /= divisor);
            changed
        });
        let each = values.iter().enumerate().take(MOST_PARTS).flat_map(move |(index, &value)| {
            numbers::rounder(value).map(move |value| with_value(board, variable, index, value))
        });
        together.chain(each)
    })
}

/// Changes one value of a `variable` that is no plain number, or copies one of its lines over others.
pub(super) fn mutated(
    format: &InputFormat,
    board: &ProblemBoard,
    variable: usize,
    random: &mut Random,
) -> Option<ProblemBoard> {
    let (field, mut changed) = (&board.fields[variable], board.clone());
    let (lines, index) = (field.lines().len(), random.below(field.values().len()));
    let old = *field.values().get(index)?;
    if lines > 1 && random.chance(0.2) {
        // A slow program is slowest if its worst query comes again and again.
        let (model, step) = (random.below(lines), 1 << random.below(lines.ilog2() as usize + 1));
        let source = |line: usize| if (line + 1).is_multiple_of(step) { model } else { line };
        for other in format.lines().find(|line| line.0.contains(&variable))?.0 {
            changed.fields[other] = (0..lines).map(|line| board.fields[other].line(source(line))).collect();
        }
        return Some(changed);
    }
    changed.fields[variable].values_mut()[index] = match random.below(3) {
        0 => old.saturating_add(if random.chance(0.5) { 1 } else { -1 }),
        1 if field.values().len() > 1 => *random.pick(field.values())?,
        _ if format.is_length(variable) => {
            numbers::between(0, old.saturating_mul(2).saturating_add(1), random)
        }
        _ => match format.position_of(variable) {
            Some(position) => {
                let side =
                    if position.variables[0] == variable { board.size().height } else { board.size().width };
                format.first_index + random.below(side) as i64
            }
            None => numbers::drawn(
                &Some(format.range_on(board, variable, random.below(lines))).filter(|own| !own.is_empty())?,
                0,
                random,
            ),
        },
    };
    Some(changed)
}
