//! One board of a problem: its grids, and the values of its other lines.

use std::ops::{Index, IndexMut, RangeInclusive};

use super::{Expression, Formula, Interval};
use crate::{Cell, Size, Sketch};

/// A number for each cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValueGrid {
    /// The height and width.
    pub size: Size,
    /// In reading order.
    pub cells: Vec<i64>,
}

impl ValueGrid {
    /// `value` is asked row by row.
    pub fn from_fn(size: Size, value: impl FnMut(Cell) -> i64) -> Self {
        Self { size, cells: size.cells().map(value).collect() }
    }
}

impl Index<Cell> for ValueGrid {
    type Output = i64;

    fn index(&self, cell: Cell) -> &i64 {
        &self.cells[cell.row * self.size.width + cell.column]
    }
}

impl IndexMut<Cell> for ValueGrid {
    fn index_mut(&mut self, cell: Cell) -> &mut i64 {
        &mut self.cells[cell.row * self.size.width + cell.column]
    }
}

/// Which one a problem has follows from its [`CellKind`](super::CellKind).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Grid {
    /// Every letter but the floor and the wall is a mark.
    Sketch(Sketch),
    /// Numbers, or the indices of letters.
    Values(ValueGrid),
}

impl Grid {
    /// The height and width.
    pub fn size(&self) -> Size {
        match self {
            Self::Sketch(sketch) => sketch.size(),
            Self::Values(values) => values.size,
        }
    }
}

/// The values of one variable, on each line that has it. A letter of a word is its index.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field {
    values: Vec<i64>,
    /// Where in `values` each line ends.
    ends: Vec<usize>,
}

impl Field {
    /// One number on one line.
    pub fn single(value: i64) -> Self {
        Self::from_iter([[value]])
    }

    /// Adds a line.
    pub fn push(&mut self, values: &[i64]) {
        self.values.extend(values);
        self.ends.push(self.values.len());
    }

    /// Keeps only the first `lines`.
    pub fn truncate(&mut self, lines: usize) {
        self.ends.truncate(lines);
        self.values.truncate(self.ends.last().copied().unwrap_or(0));
    }

    /// The values on the line with this `index`.
    pub fn line(&self, index: usize) -> &[i64] {
        &self.values[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// The values, line by line.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &[i64]> + Clone {
        (0..self.ends.len()).map(|index| self.line(index))
    }

    /// The values of all lines.
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// The same, to be changed.
    pub fn values_mut(&mut self) -> &mut [i64] {
        &mut self.values
    }

    /// For a variable that is one number: its value on `line` of a `repeat`. One outside that has the same on all.
    pub fn number(&self, line: usize) -> i64 {
        self.values[line.min(self.values.len() - 1)]
    }
}

impl<L: AsRef<[i64]>> FromIterator<L> for Field {
    fn from_iter<I: IntoIterator<Item = L>>(lines: I) -> Self {
        let mut field = Self::default();
        lines.into_iter().for_each(|line| field.push(line.as_ref()));
        field
    }
}

/// What one board of an input holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProblemBoard {
    /// In the order of the format.
    pub grids: Vec<Grid>,
    /// One for each of the format's variables.
    pub fields: Vec<Field>,
}

impl ProblemBoard {
    /// That of its first grid.
    pub fn size(&self) -> Size {
        self.grids[0].size()
    }

    /// The value of `formula`, which has no count or sum, on `line` of any `repeat` that it is about.
    pub fn value(&self, formula: &Formula, line: usize) -> i64 {
        *self.evaluate(&formula.tree, line, &[]).range().start()
    }

    /// The same for the least and the most of a range.
    pub fn range(&self, [least, most]: &[Formula; 2], line: usize) -> RangeInclusive<i64> {
        self.value(least, line)..=self.value(most, line)
    }

    /// The same for an expression that may have counts, which are those of the first grid's letters.
    pub(super) fn evaluate(&self, expression: &Expression, line: usize, counts: &[usize]) -> Interval {
        expression.bounds(&|leaf| match leaf {
            &Expression::Number(variable) => Interval::point(self.fields[variable].number(line)),
            Expression::Count(letters) => {
                Interval::point(letters.iter().map(|&own| counts[own] as i64).sum::<i64>())
            }
            _ => unreachable!("a sum is over an input"),
        })
    }
}
