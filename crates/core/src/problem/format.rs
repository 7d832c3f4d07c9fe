//! What an input of a problem may hold, as a syntax tree.

use std::ops::{Range, RangeInclusive};

use super::{Cells, Expression, Formula, ProblemBoard};
use crate::{Cell, Size};

/// What a variable stands for on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One number.
    Number,
    /// This many numbers.
    List(Formula),
    /// This many of these letters, with no space between them.
    Word(Formula, Vec<u8>),
}

impl Shape {
    /// How many values it has, unless that is always one.
    pub fn length(&self) -> Option<&Formula> {
        match self {
            Self::Number => None,
            Self::List(length) | Self::Word(length, _) => Some(length),
        }
    }
}

/// A name in a format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// As the user typed it.
    pub name: String,
    /// What it stands for.
    pub shape: Shape,
    /// The least and the most of each value, in terms of earlier numbers.
    pub range: [Formula; 2],
    /// A side of a grid or the length of a word may be left out of the input, which then only shows it.
    pub is_written: bool,
}

/// A part of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// A line that has `variables`.
    Line {
        /// Their indices.
        variables: Range<usize>,
        /// How often the line comes, unless that is once.
        repeat: Option<Formula>,
    },
    /// A grid, with its rows and its columns. Each is a constant or a variable.
    Grid([Formula; 2]),
}

/// Two numbers that name a cell of the first grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The variables of its row and its column.
    pub variables: [usize; 2],
    /// What the cell may hold, as indices in the alphabet, unless that is anything.
    pub letters: Option<Vec<i64>>,
}

/// How an input says where its boards end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Framing {
    /// Nothing but the end of the file does.
    Plain,
    /// Their number comes first.
    Counted,
    /// A line of these words comes last.
    Until(Vec<String>),
}

/// The exact form and the limits of an input.
#[derive(Clone, Debug)]
pub struct InputFormat {
    /// The parts of one board, in order. At least one is a grid.
    pub statements: Vec<Statement>,
    /// In the order of the statements.
    pub variables: Vec<Variable>,
    /// What every grid is made of.
    pub cells: Cells,
    /// In the order of their variables.
    pub positions: Vec<Position>,
    /// The number of the first row, and of the first column.
    pub first_index: i64,
    /// What must hold. One about a repeated line holds for each, and one with a sum for the whole input.
    pub conditions: Vec<Formula>,
    /// Whether every board must have a way through, which only the reference can tell.
    pub must_be_solvable: bool,
    /// How an input shows the number of its boards.
    pub framing: Framing,
    /// The most boards in one input.
    pub most_boards: usize,
}

impl InputFormat {
    /// The most rows or columns of a grid.
    pub const LONGEST_SIDE: usize = 1_000_000;
    /// The most cells of a grid, and the most values of one variable on a board.
    pub const MOST_VALUES: usize = 4096 * 4096;

    /// The rows and the columns of each grid.
    pub fn grids(&self) -> impl Iterator<Item = &[Formula; 2]> {
        self.statements
            .iter()
            .filter_map(|own| if let Statement::Grid(sides) = own { Some(sides) } else { None })
    }

    /// Those of the first, which give a board its size.
    pub fn sides(&self) -> &[Formula; 2] {
        self.grids().next().expect("a format has a grid")
    }

    /// The variables of each line, and how often it is repeated.
    pub fn lines(&self) -> impl Iterator<Item = (Range<usize>, Option<&Formula>)> {
        self.statements.iter().filter_map(|statement| match statement {
            Statement::Line { variables, repeat } => Some((variables.clone(), repeat.as_ref())),
            Statement::Grid(_) => None,
        })
    }

    /// How often the line of `variable` comes, unless that is once.
    pub fn repeat_of(&self, variable: usize) -> Option<&Formula> {
        self.lines().find(|line| line.0.contains(&variable))?.1
    }

    /// Whether `variable` is one number for the whole board.
    pub fn is_single(&self, variable: usize) -> bool {
        self.variables[variable].shape == Shape::Number && self.repeat_of(variable).is_none()
    }

    /// Whether `variable` is the rows or the columns of a grid.
    pub fn is_side(&self, variable: usize) -> bool {
        self.grids().flatten().any(|side| side.tree == Expression::Number(variable))
    }

    /// Whether `variable` comes before the first grid, so that the cells may depend on it.
    pub fn is_above_grids(&self, variable: usize) -> bool {
        let mut above = self.statements.iter().take_while(|own| !matches!(own, Statement::Grid(_)));
        above.any(|own| matches!(own, Statement::Line { variables, .. } if variables.contains(&variable)))
    }

    /// The formulas that say how many lines, numbers or letters there are.
    pub fn lengths(&self) -> impl Iterator<Item = &Formula> {
        self.lines()
            .filter_map(|line| line.1)
            .chain(self.variables.iter().filter_map(|own| own.shape.length()))
    }

    /// Whether one of the [`lengths`](Self::lengths) depends on `variable`.
    pub fn is_length(&self, variable: usize) -> bool {
        self.lengths().any(|length| length.tree.variables().any(|own| own == variable))
    }

    /// The range of `variable` on `line` of `board`, which needs only the numbers that come before.
    pub fn range_on(&self, board: &ProblemBoard, variable: usize, line: usize) -> RangeInclusive<i64> {
        board.range(&self.variables[variable].range, line)
    }

    /// The position that `variable` is a half of.
    pub fn position_of(&self, variable: usize) -> Option<&Position> {
        self.positions.iter().find(|position| position.variables.contains(&variable))
    }

    /// The cell of `position`, on `line` of any `repeat` that it is in. It may be off the grid.
    pub fn cell_of(&self, board: &ProblemBoard, position: &Position, line: usize) -> Cell {
        let [row, column] = position.variables.map(|own| board.fields[own].number(line));
        Cell::new(row.wrapping_sub(self.first_index) as usize, column.wrapping_sub(self.first_index) as usize)
    }

    /// Whether one number gives both sides of a board.
    pub fn is_square(&self) -> bool {
        self.sides()[0].tree == self.sides()[1].tree
    }

    /// The positions that stand for a start and a goal with no letter: the first ones that a board has just once.
    pub fn end_positions(&self) -> [Option<&Position>; 2] {
        let mut singles = self.positions.iter().filter(|position| self.is_single(position.variables[0]));
        self.end_letters().map(|letter| if letter.is_some() { None } else { singles.next() })
    }

    /// The ends that are neither a letter nor a position, within an `inner` size: the top left and the bottom right.
    pub fn corner_ends(&self, inner: Size) -> [Option<Cell>; 2] {
        let corners = [Cell::default(), Cell::new(inner.height - 1, inner.width - 1)];
        let (letters, positions) = (self.end_letters(), self.end_positions());
        [0, 1].map(|end| (letters[end].is_none() && positions[end].is_none()).then_some(corners[end]))
    }

    /// The cells of a grid of `size` that must be plain floor.
    pub fn open_corners(&self, size: Size) -> impl Iterator<Item = Cell> {
        self.cells.roles().filter(|letters| letters.has_open_corners).into_iter().flat_map(move |letters| {
            let (corners, border) =
                (self.corner_ends(letters.inner_size(size)), isize::from(letters.has_border));
            corners.into_iter().flatten().map(move |corner| corner.offset(border, border))
        })
    }

    /// Whether an `inner` size has a cell for each letter with a role that a board must have.
    pub fn has_room(&self, inner: Size) -> bool {
        inner.area() > 0
            && self.cells.roles().is_none_or(|letters| {
                let marks =
                    letters.marks().fold(0_usize, |sum, (_, range)| sum.saturating_add(*range.start()));
                let corners =
                    self.corner_ends(inner).iter().flatten().filter(|_| letters.has_open_corners).count();
                marks <= inner.area() - corners.min(inner.area())
            })
    }

    fn end_letters(&self) -> [Option<u8>; 2] {
        self.cells.roles().map_or([None; 2], |letters| letters.ends)
    }
}
