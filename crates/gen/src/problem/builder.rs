//! Builds a board that fits its format, from values that are wanted and may not.
//!
//! The sides come first, then the numbers that the cells depend on, the grids, the other single numbers, and last the
//! lists and the repeated lines. Each value is the allowed one nearest to what was wanted, or else is drawn at random.

use std::ops::Range;

use gridrace_core::problem::{
    CellKind, Choices, Field, Grid, InputFormat, Interval, Position, ProblemBoard, Shape, Unknown, Variable,
};
use gridrace_core::{Cell, Size};

use super::letter_counts::with_allowed_counts;
use super::positions::CellPicker;
use super::{numbers, value_layouts};
use crate::Random;

/// A line is drawn this often before the board is given up.
const TRIES_PER_LINE: usize = 20;
/// The lists and words of one repeated line are drawn with about this many values in all, at most.
const VALUES_IN_REPEAT: usize = 2_000_000;

/// `board` with the fewest changes that make it fit `format`, unless a grid's size does not. Lists and repeats go round
/// again if they are too short. `seed` is for what is missing altogether, and for the cells that must change.
pub fn fitted(format: &InputFormat, board: ProblemBoard, seed: u64) -> Option<ProblemBoard> {
    let ProblemBoard { grids, fields } = board;
    let (mut builder, random) = (Builder::new(format, &fields, usize::MAX), &mut Random::new(seed));
    let sizes = Vec::from_iter(grids.iter().map(Grid::size));
    (builder.choose_sizes(&sizes)? == sizes).then_some(())?;
    builder.choose_cell_numbers(random)?;
    builder.finish(grids, random)
}

pub(super) struct Builder<'a> {
    format: &'a InputFormat,
    choices: Choices<'a>,
    /// The fields that are wanted, if any are.
    wanted: &'a [Field],
    /// What has been chosen.
    pub(super) board: ProblemBoard,
    /// For each variable, whether no condition and no other variable's range is about it. That saves the search.
    is_free: Vec<bool>,
    /// The most lines, numbers or letters to draw for one variable, where the format allows so few.
    longest_list: usize,
    /// The layout's start and goal, and the steps between them.
    pub(super) ends: [Cell; 2],
    pub(super) walk: usize,
    /// The position that was chosen last.
    previous: Option<Cell>,
}

/// What one line's values are taken from.
#[derive(Clone, Copy)]
enum Model {
    Wanted(usize),
    Built(usize),
    None,
}

/// What is drawn once for all the lines of a variable.
enum Style<'a> {
    Position(&'a Position, CellPicker),
    /// A value for each line.
    Column(Vec<i64>),
    Length(usize),
    Plain,
}

impl<'a> Builder<'a> {
    pub(super) fn new(format: &'a InputFormat, wanted: &'a [Field], longest_list: usize) -> Self {
        let mut is_free = vec![true; format.variables.len()];
        let formulas = format.variables.iter().flat_map(|own| &own.range).chain(&format.conditions);
        formulas.flat_map(|formula| formula.tree.variables()).for_each(|variable| is_free[variable] = false);
        let board = ProblemBoard { grids: Vec::new(), fields: vec![Field::default(); is_free.len()] };
        let (choices, ends) = (Choices::new(format), Default::default());
        Self { format, choices, wanted, board, is_free, longest_list, ends, walk: 0, previous: None }
    }

    /// The allowed size of each grid that is nearest to the one `wanted`.
    pub(super) fn choose_sizes(&mut self, wanted: &[Size]) -> Option<Vec<Size>> {
        let mut sizes = Vec::new();
        for (sides, &wanted) in self.format.grids().zip(wanted) {
            let Size { height, width } = *sizes.push_mut(self.choices.choose_size(sides, wanted)?);
            for (side, length) in sides.iter().zip([height, width]) {
                side.tree.as_variable().inspect(|&own| self.board.fields[own] = Field::single(length as i64));
            }
        }
        self.format.positions.iter().for_each(|position| self.reopen(position, sizes[0]));
        Some(sizes)
    }

    pub(super) fn choose_cell_numbers(&mut self, random: &mut Random) -> Option<()> {
        let formulas = self.format.cells.formulas();
        formulas
            .iter()
            .flat_map(|formula| formula.tree.variables())
            .try_for_each(|own| self.single(own, random))
    }

    pub(super) fn finish(mut self, grids: Vec<Grid>, random: &mut Random) -> Option<ProblemBoard> {
        let format = self.format;
        for (index, mut grid) in grids.into_iter().enumerate() {
            if let (CellKind::Numbers { range: [least, most], wall }, Grid::Values(values)) =
                (&format.cells.kind, &mut grid)
            {
                let (least, most) = (self.board.value(least, 0), self.board.value(most, 0));
                let cells = values.cells.iter_mut().filter(|value| Some(**value) != *wall);
                cells.for_each(|value| *value = (*value).clamp(least, most));
            }
            let mut later = (index > 0).then(|| self.choices.for_later_grid(index));
            self.board.grids.push(with_allowed_counts(
                format,
                later.as_mut().unwrap_or(&mut self.choices),
                grid,
                random,
            )?);
        }
        self.choices.stop_counting();
        (0..format.variables.len())
            .filter(|&own| format.is_single(own))
            .try_for_each(|own| self.single(own, random))?;
        for (variables, repeat) in format.lines() {
            match repeat {
                Some(repeat) => {
                    self.repeat(variables, usize::try_from(self.board.value(repeat, 0)).ok()?, random)?
                }
                None => variables.into_iter().try_for_each(|variable| self.single(variable, random))?,
            }
        }
        format.check(&self.board).is_ok().then_some(self.board)
    }

    /// Chooses a `variable` whose line is not repeated, unless it has been chosen.
    fn single(&mut self, variable: usize, random: &mut Random) -> Option<()> {
        if self.lines(variable) > 0 {
            return Some(());
        }
        let style = self.style(variable, 1, random)?;
        let first = self.wanted_line(variable, 0);
        (0..TRIES_PER_LINE).find_map(|tries| {
            self.choose(variable, &style, if tries == 0 { first } else { Model::None }, random)
        })
    }

    fn repeat(&mut self, variables: Range<usize>, count: usize, random: &mut Random) -> Option<()> {
        let mut styles = variables
            .clone()
            .map(|variable| self.style(variable, count, random))
            .collect::<Option<Vec<_>>>()?;
        let on_line =
            Vec::from_iter(self.format.positions.iter().filter(|own| variables.contains(&own.variables[0])));
        if on_line.len() == 2 && random.chance(0.25) {
            for style in &mut styles {
                if let Style::Position(position, picker) = style {
                    *picker = CellPicker::at_corner(*position == on_line[1]);
                }
            }
        }
        let share_repeated = *random.pick(&[0.0, 0.0, 0.0, 0.1, 0.3, 0.95])?;
        for line in 0..count {
            let first = match self.wanted_line(variables.start, line) {
                Model::None if line > 0 && random.chance(share_repeated) => Model::Built(random.below(line)),
                model => model,
            };
            (0..TRIES_PER_LINE).find_map(|tries| {
                for (variable, style) in variables.clone().zip(&styles) {
                    self.board.fields[variable].truncate(line);
                    match style {
                        Style::Position(position, _) => self.reopen(position, self.board.size()),
                        _ => self.choices.set(Unknown::Number(variable), Interval::ANY),
                    }
                }
                let model = if tries == 0 { first } else { Model::None };
                variables.clone().zip(&styles).try_for_each(|(variable, style)| {
                    // The two halves of a position are chosen together.
                    if self.lines(variable) > line {
                        Some(())
                    } else {
                        self.choose(variable, style, model, random)
                    }
                })
            })?;
        }
        Some(())
    }

    fn lines(&self, variable: usize) -> usize {
        self.board.fields[variable].lines().len()
    }

    fn wanted_line(&self, variable: usize, line: usize) -> Model {
        let lines = self.wanted.get(variable).map_or(0, |field| field.lines().len());
        line.checked_rem(lines).map_or(Model::None, Model::Wanted)
    }

    fn values_of(&self, variable: usize, model: Model) -> &[i64] {
        match model {
            Model::Wanted(line) => self.wanted[variable].line(line),
            Model::Built(line) => self.board.fields[variable].line(line),
            Model::None => &[],
        }
    }

    fn style(&mut self, variable: usize, lines: usize, random: &mut Random) -> Option<Style<'a>> {
        let format = self.format;
        Some(match format.position_of(variable) {
            Some(position) => {
                let end = format.end_positions().iter().position(|&end| end == Some(position));
                Style::Position(position, CellPicker::new(self.ends, end, random))
            }
            None if format.is_length(variable) => {
                Style::Length(self.longest_list.min(VALUES_IN_REPEAT / lines.max(1)))
            }
            None if lines > 1
                && self.wanted.is_empty()
                && format.variables[variable].shape == Shape::Number =>
            {
                Style::Column(value_layouts::any_row(
                    lines,
                    &self.choices.range(Unknown::Number(variable))?,
                    random,
                ))
            }
            None => Style::Plain,
        })
    }

    /// Gives `variable` its next line.
    fn choose(
        &mut self,
        variable: usize,
        style: &Style<'_>,
        model: Model,
        random: &mut Random,
    ) -> Option<()> {
        let (Variable { shape, range: [least, most], .. }, line) =
            (&self.format.variables[variable], self.lines(variable));
        if let Style::Position(position, picker) = style {
            return self.choose_position(position, picker, model, random);
        }
        let range = Interval::new(self.choices.bounds(least).least, self.choices.bounds(most).most).range();
        if let Some(length) = shape.length() {
            let length = usize::try_from(self.board.value(length, line)).ok()?;
            let is_possible = length == 0 || !range.is_empty();
            (is_possible && self.board.fields[variable].values().len() + length <= InputFormat::MOST_VALUES)
                .then_some(())?;
            let values = match self.values_of(variable, model) {
                [] if length > 0 => value_layouts::any_row(length, &range, random),
                values => values
                    .iter()
                    .cycle()
                    .take(length)
                    .map(|&own| own.clamp(*range.start(), *range.end()))
                    .collect(),
            };
            self.board.fields[variable].push(&values);
            return Some(());
        }
        let wanted = match (self.values_of(variable, model).first().copied(), style) {
            (Some(value), _) => value,
            (_, Style::Column(column)) if self.choices.allows(Unknown::Number(variable), column[line]) => {
                column[line]
            }
            (_, &Style::Length(longest)) => {
                numbers::length(&self.choices.range(Unknown::Number(variable))?, longest, random)
            }
            _ => numbers::drawn(&self.choices.range(Unknown::Number(variable))?, self.walk, random),
        };
        let value = self.number(variable, wanted)?;
        self.board.fields[variable].push(&[value]);
        Some(())
    }

    fn number(&mut self, variable: usize, wanted: i64) -> Option<i64> {
        let [least, most] =
            self.format.variables[variable].range.each_ref().map(|bound| self.choices.bounds(bound));
        let is_plainly_allowed = self.is_free[variable] && (least.most..=most.least).contains(&wanted.into());
        if !is_plainly_allowed {
            return self.choices.choose(Unknown::Number(variable), wanted);
        }
        self.choices.set(Unknown::Number(variable), Interval::point(wanted));
        Some(wanted)
    }

    fn choose_position(
        &mut self,
        position: &Position,
        picker: &CellPicker,
        model: Model,
        random: &mut Random,
    ) -> Option<()> {
        let (format, first) = (self.format, self.format.first_index);
        let wanted = position
            .variables
            .map(|own| Some(self.values_of(own, model).first()?.saturating_sub(first).max(0) as usize));
        let (cells, grid) = (&format.cells, &self.board.grids[0]);
        let cell = match wanted {
            [Some(row), Some(column)] => picker.nearest(cells, grid, position, Cell::new(row, column))?,
            _ => picker.pick(cells, grid, position, self.previous, random)?,
        };
        // A condition may move it again, and perhaps onto a letter that it must not hold.
        self.reopen(position, self.board.size());
        let mut coordinate = |axis: usize, value: usize| {
            let (variable, mut value) = (position.variables[axis], value as i64 + first);
            // The nearest allowed value would often be the other corner's, and make a rectangle of one row.
            if wanted[axis].is_none()
                && !self.is_free[variable]
                && !self.choices.allows(Unknown::Number(variable), value)
            {
                let (least, most) = self.choices.range(Unknown::Number(variable))?.into_inner();
                value = numbers::between(least, most, random);
            }
            self.number(variable, value)
        };
        let (row, column) = (coordinate(0, cell.row)?, coordinate(1, cell.column)?);
        let cell = Cell::new((row - first) as usize, (column - first) as usize);
        CellPicker::allows(cells, &self.board.grids[0], position, cell).then_some(())?;
        position
            .variables
            .into_iter()
            .zip([row, column])
            .for_each(|(own, value)| self.board.fields[own].push(&[value]));
        self.previous = Some(cell);
        Some(())
    }

    /// Lets `position` be any cell of a grid of `size`.
    fn reopen(&mut self, position: &Position, size: Size) {
        let first = self.format.first_index;
        for (&variable, side) in position.variables.iter().zip([size.height, size.width]) {
            self.choices.set(Unknown::Number(variable), Interval::new(first, first + side as i64 - 1));
        }
    }
}
