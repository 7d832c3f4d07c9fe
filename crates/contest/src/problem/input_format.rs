//! Turns the `[input]` and `[cells]` of a problem file into a format, and refuses one that no input could fit.

use std::iter::successors;
use std::sync::Arc;

use anyhow::anyhow;
use gridrace_core::Size;
use gridrace_core::problem::{
    Cells, Choices, Expression, Formula, Framing, InputFormat, Obstacle, Position, Shape, Statement, Unknown,
};
use gridrace_gen::Request;
use gridrace_gen::problem::problem_families;
use gridrace_harness::{MOST_DATASETS, unknown};
use itertools::Itertools;

use crate::{InputKeys, Layout, Located, Scope, Text, TopKeys, cell_kind, fail_at, letter_set};

pub(crate) const MOST_BOARDS: usize = 1_000_000;
const SOLVABLE: &str = "solvable";

/// `source` is the whole file.
pub(crate) fn input_format(keys: &TopKeys, source: &str) -> Located<Arc<InputFormat>> {
    let (format, conditions) = unchecked_format(keys, source)?;
    let format = Arc::new(format);
    ensure_closing_line_is_no_header(&format, keys)?;
    ensure_possible(&format, keys, &conditions).map(|()| format)
}

/// It may have no board, or boards that are too large. With it comes the byte of each of its conditions.
pub(crate) fn unchecked_format(keys: &TopKeys, source: &str) -> Located<(InputFormat, Vec<usize>)> {
    let (input, layout) = (keys.input.get_ref(), Layout::parse(&keys.input, source)?);
    let is_position = |own: &usize| input.is_in_position(&layout.variables[*own].name);
    let above_grids = layout.statements.iter().map_while(|own| {
        if let Statement::Line { variables, .. } = own { Some(variables.clone()) } else { None }
    });
    let above_grids = above_grids.flatten().filter(|own| layout.singles.contains(own) && !is_position(own));
    let (kind, counts) = cell_kind(
        &keys.cells,
        &layout.scope(above_grids, "it must be one number above the grid, and no position"),
    )?;
    let (framing, most_boards) = framing(input)?;
    let solvable = input.conditions.iter().find(|condition| condition.get_ref().trim() == SOLVABLE);
    if let Some(solvable) = solvable.filter(|_| keys.unsolvable.is_none()) {
        return fail_at(
            solvable,
            "`solvable` needs the key `unsolvable`, the answer of a board with no way through",
        );
    }
    if let Some(first) = input.first_index.as_ref().filter(|first| !(0..=1).contains(first.get_ref())) {
        return fail_at(first, "`first-index` is 0 or 1");
    }
    let mut format = InputFormat {
        statements: layout.statements.clone(),
        variables: layout.variables.clone(),
        cells: Cells::new(kind, input.spaced),
        positions: Vec::new(),
        first_index: input.first_index.as_ref().map_or(1, |first| *first.get_ref()),
        conditions: Vec::new(),
        must_be_solvable: solvable.is_some(),
        framing,
        most_boards,
    };
    for (pair, letters) in &input.positions {
        format.positions.push(position(&format, &layout, pair, letters)?);
    }
    format.positions.sort_by_key(|position| position.variables[0].min(position.variables[1]));

    let stated = input.conditions.iter().filter(|own| own.get_ref().trim() != SOLVABLE);
    let conditions = stated.map(|own| (own.get_ref().clone(), own.span().start)).chain(counts).collect_vec();
    let numbers = (0..format.variables.len()).filter(|&own| format.variables[own].shape == Shape::Number);
    let scope = Scope {
        alphabet: &format.cells.alphabet,
        ..layout.scope(numbers, "it is a list or a word, and not one number")
    };
    let parsed = conditions.iter().map(|(text, at)| condition(&format, &scope, text, *at)).try_collect()?;
    format.conditions = parsed;

    ensure_readable(&format, keys).map(|()| (format, conditions.iter().map(|own| own.1).collect()))
}

fn position(format: &InputFormat, layout: &Layout<'_>, pair: &Text, letters: &str) -> Located<Position> {
    let at = pair.span().start;
    let variable = |name: &str| {
        let names = format.variables.iter().map(|own| &*own.name);
        let variable =
            layout.index_of(name).ok_or_else(|| (at, unknown("name in the format", name, names)))?;
        let has_another_job =
            format.is_side(variable) || format.is_length(variable) || format.position_of(variable).is_some();
        let is_free = format.variables[variable].shape == Shape::Number && !has_another_job;
        if is_free {
            Ok(variable)
        } else {
            fail_at(
                pair,
                format!("`{name}` must be one number, and no side, length or part of another position"),
            )
        }
    };
    let variables: Vec<_> = pair.get_ref().split_whitespace().map(variable).try_collect()?;
    let variables = match variables[..] {
        [row, column]
            if row != column
                && are_on_one_line(format, [row, column])
                && format.is_single(row) == format.is_single(column) =>
        {
            [row, column]
        }
        _ => {
            return fail_at(
                pair,
                "a position is the names of a row and a column, as in \"r c\". If one is repeated, both are on that line",
            );
        }
    };
    let index = |letter: u8| match format.cells.alphabet.iter().position(|&own| own == letter) {
        Some(index) => Ok(index as i64),
        None if format.cells.alphabet.is_empty() => {
            fail_at(pair, "the cells are numbers, so a position cannot name letters: write \"any\"")
        }
        None => fail_at(
            pair,
            format!("`{}` is not one of the grid's letters: give letters, or \"any\"", char::from(letter)),
        ),
    };
    let letters = (letters != "any").then(|| letter_set(letters, at)?.into_iter().map(index).try_collect());
    Ok(Position { variables, letters: letters.transpose()? })
}

/// Whether all of `variables` that are repeated are on the same line.
fn are_on_one_line(format: &InputFormat, variables: impl IntoIterator<Item = usize>) -> bool {
    let repeated = variables.into_iter().filter(|&own| !format.is_single(own));
    repeated.map(|own| format.lines().position(|line| line.0.contains(&own))).all_equal()
}

fn condition(format: &InputFormat, scope: &Scope<'_>, text: &str, at: usize) -> Located<Formula> {
    let condition = scope.condition(text, at)?;
    let is_plain_sum = |leaf: &&Expression| match leaf {
        Expression::Sum(term) => !term.has_sum() && term.variables().all(|own| format.is_single(own)),
        _ => false,
    };
    let cause = match &condition.tree {
        tree if !tree.is_condition() => "it compares nothing",
        tree if tree.has_sum() && !tree.leaves().iter().all(is_plain_sum) => {
            "a `sum` is over the boards, of numbers that each has once, and is compared with a constant or another sum"
        }
        tree if !are_on_one_line(format, tree.variables()) => "it is about two different repeated lines",
        _ => return Ok(condition),
    };
    Err((at, anyhow!("`{condition}` is no condition, as {cause}")))
}

fn framing(InputKeys { boards, most_boards, .. }: &InputKeys) -> Located<(Framing, usize)> {
    let words = boards.as_ref().map_or(vec!["one"], |boards| boards.get_ref().split_whitespace().collect());
    let framing = match (&words[..], boards) {
        (["one"] | ["until", "EOF"], _) | (_, None) => Framing::Plain,
        (["counted"], _) => Framing::Counted,
        (["until", closing @ ..], _) if !closing.is_empty() => {
            Framing::Until(closing.iter().map(|&word| word.to_owned()).collect())
        }
        (_, Some(boards)) => {
            let choices = ["one", "counted", "until 0 0", "until EOF"];
            return Err((boards.span().start, unknown("value of `boards`", boards.get_ref(), choices)));
        }
    };
    let limit = if words == ["one"] { 1 } else { MOST_BOARDS };
    match most_boards {
        None => Ok((framing, limit.min(MOST_DATASETS))),
        Some(most) if (1..=limit).contains(most.get_ref()) => Ok((framing, *most.get_ref())),
        Some(most) if limit == 1 => fail_at(most, "`most-boards` must be 1 while `boards` is \"one\""),
        Some(most) => fail_at(most, format!("`most-boards` must be from 1 to {limit}")),
    }
}

/// The reader measures a hidden side on the rest of the file.
fn ensure_readable(format: &InputFormat, keys: &TopKeys) -> Located<()> {
    let ends_with_its_grid =
        format.grids().count() == 1 && matches!(format.statements.last(), Some(Statement::Grid(_)));
    let is_simple = ends_with_its_grid && format.lines().all(|line| line.1.is_none());
    if format.hides_a_side() && !(is_simple && format.most_boards == 1 && format.framing == Framing::Plain) {
        let rule = "then an input must be one board that ends with its only grid, and has no `repeat`";
        return fail_at(&keys.input, format!("a side of the grid is on no line of the format: {rule}"));
    }
    Ok(())
}

fn ensure_closing_line_is_no_header(format: &InputFormat, keys: &TopKeys) -> Located<()> {
    let (Framing::Until(words), Statement::Line { variables, .. }) = (&format.framing, &format.statements[0])
    else {
        return Ok(());
    };
    let fits = |(word, variable): (&String, usize)| {
        word.parse().is_ok_and(|value| Choices::new(format).allows(Unknown::Number(variable), value))
    };
    match &keys.input.get_ref().boards {
        Some(boards) if words.len() == variables.len() && words.iter().zip(variables.clone()).all(fits) => {
            fail_at(boards, "the line that ends the input could also start a board: narrow the ranges")
        }
        _ => Ok(()),
    }
}

/// Refuses a format that has no board, or boards that are too large. `conditions` has the byte of each.
fn ensure_possible(format: &Arc<InputFormat>, keys: &TopKeys, conditions: &[usize]) -> Located<()> {
    let (input, limit) = (keys.input.get_ref(), InputFormat::MOST_VALUES);
    let at_ranges = input.ranges.keys().next().map_or(keys.input.span().start, |key| key.span().start);
    match Choices::new(format).obstacle() {
        Some(Obstacle::Condition(index)) => {
            return Err((
                conditions[index],
                anyhow!("no board within the ranges has `{}`", format.conditions[index]),
            ));
        }
        Some(_) => {
            return Err((at_ranges, anyhow!("even the largest board has no room for the problem's letters")));
        }
        None => {}
    }
    let heights = successors(Some(1), |&height| (height < InputFormat::LONGEST_SIDE).then_some(2 * height));
    for (sides, height) in format.grids().flat_map(|sides| heights.clone().map(move |height| (sides, height)))
    {
        let mut choices = Choices::new(format);
        let Some(size) = choices.choose_size(sides, Size::new(height, InputFormat::LONGEST_SIDE)) else {
            continue;
        };
        if size.area() > limit {
            let remedy = "narrow the ranges, or bound `H * W` in `where`";
            return Err((
                at_ranges,
                anyhow!("a grid may be {size}, past the limit of {limit} cells: {remedy}"),
            ));
        }
        for length in format.lengths().filter(|_| sides == format.sides()) {
            let mut choices = choices.clone();
            length
                .tree
                .variables()
                .for_each(|variable| _ = choices.choose(Unknown::Number(variable), i64::MAX));
            if choices.bounds(length).most > limit as i128 {
                return Err((
                    at_ranges,
                    anyhow!("`{length}` may be past the limit of {limit} lines or values: narrow its range"),
                ));
            }
        }
    }
    let request = Request::new(format.smallest()).with_longest_list(Some(1));
    let has_board = || {
        problem_families(format)
            .iter()
            .any(|family| family.generate(&request, 1, 0).is_ok_and(|board| board.is_some()))
    };
    match conditions.first().copied().or(input.positions.keys().next().map(|key| key.span().start)) {
        Some(at) if !has_board() => {
            Err((at, anyhow!("gridrace finds no board that keeps all the conditions and positions")))
        }
        _ => Ok(()),
    }
}
