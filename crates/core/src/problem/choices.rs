//! Which values are still open while a board is built, so that it is valid by construction.
//!
//! Every unknown has an interval. The format's ranges and conditions are evaluated on those intervals, which shows
//! whether they may still hold. Halving an unknown's interval, and dropping each half in which they cannot, finds its
//! allowed value nearest to any other. So one method serves `H * W <= 40000`, `K = [1, "H * W"]`, `N % 2 == 1` and
//! `count(".") >= 2`. It can be too hopeful while much is unknown, and is exact once all is chosen.

use std::ops::RangeInclusive;

use super::{CellKind, Expression, Formula, InputFormat, Interval, Operator, Position};
use crate::{Flaw, Size};

/// A search for one value gives up after this many intervals.
const MOST_TRIES: usize = 2000;

/// Something that is chosen for a board.
#[derive(Clone, Copy, Debug)]
pub enum Unknown {
    /// The variable with this index, on the line that is being built.
    Number(usize),
    /// How many cells have the letter with this index in the alphabet.
    Count(usize),
}

/// Why no board has the choices that were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The range of the variable with this index.
    Range(usize),
    /// The cells cannot hold the letters that they must.
    Room,
    /// The condition with this index.
    Condition(usize),
}

/// What has been chosen for one board.
#[derive(Clone)]
pub struct Choices<'a> {
    format: &'a InputFormat,
    /// The grid whose letters are counted, until that is done.
    counted: Option<usize>,
    /// What the choices leave of each variable, and then of each letter's count.
    chosen: Vec<Interval>,
    /// The same within the format's ranges, as of the last look for an obstacle.
    open: Vec<Interval>,
}

impl<'a> Choices<'a> {
    /// With nothing chosen.
    pub fn new(format: &'a InputFormat) -> Self {
        let chosen = vec![Interval::ANY; format.variables.len() + format.cells.alphabet.len()];
        let mut choices = Self { format, counted: Some(0), open: chosen.clone(), chosen };
        choices.obstacle();
        choices
    }

    /// Goes on to the letters of the grid with this index, which the conditions are not about.
    pub fn for_later_grid(&self, grid: usize) -> Self {
        let mut choices = Self { counted: Some(grid), ..self.clone() };
        choices.chosen[self.format.variables.len()..].fill(Interval::ANY);
        choices
    }

    /// Says that every count has been chosen, which makes later choices quicker.
    pub fn stop_counting(&mut self) {
        self.obstacle();
        self.counted = None;
    }

    /// Limits `unknown` to `interval`, in place of any earlier choice.
    pub fn set(&mut self, unknown: Unknown, interval: Interval) {
        let index = self.index(unknown);
        (self.chosen[index], self.open[index]) = (interval, interval);
    }

    /// Bounds on the value of `formula`, as of the last choice.
    pub fn bounds(&self, formula: &Formula) -> Interval {
        self.bounds_of(&formula.tree)
    }

    /// From the least allowed value of `unknown` to the most, if it has any. Some between them may not be allowed.
    pub fn range(&mut self, unknown: Unknown) -> Option<RangeInclusive<i64>> {
        Some(self.nearest(unknown, i64::MIN)?..=self.nearest(unknown, i64::MAX)?)
    }

    /// Chooses the allowed value of `unknown` that is nearest to `wanted`, if it has any.
    pub fn choose(&mut self, unknown: Unknown, wanted: i64) -> Option<i64> {
        self.nearest(unknown, wanted).inspect(|&value| self.set(unknown, Interval::point(value)))
    }

    /// Chooses the size nearest to `wanted` for a grid with these `sides`.
    pub fn choose_size(&mut self, sides: &[Formula; 2], wanted: Size) -> Option<Size> {
        let mut side = |side: &Formula, wanted: usize| match side.tree.as_variable() {
            Some(variable) => self.choose(Unknown::Number(variable), wanted as i64).map(|own| own as usize),
            None => Some(self.bounds(side).least as usize),
        };
        Some(Size::new(side(&sides[0], wanted.height)?, side(&sides[1], wanted.width)?))
    }

    /// Whether `unknown` may be `value`.
    pub fn allows(&mut self, unknown: Unknown, value: i64) -> bool {
        self.allows_any(self.index(unknown), Interval::point(value))
    }

    /// The first rule that no board with these choices can keep.
    pub fn obstacle(&mut self) -> Option<Obstacle> {
        let format = self.format;
        for (index, variable) in format.variables.iter().enumerate() {
            let [least, most] = variable.range.each_ref().map(|bound| self.bounds(bound));
            self.open[index] = self.chosen[index].within(Interval::new(least.least, most.most));
            if self.open[index].is_empty() {
                return Some(Obstacle::Range(index));
            }
        }
        if self.counted.is_some_and(|grid| !self.letters_fit(grid)) {
            return Some(Obstacle::Room);
        }
        let conditions = if self.counted > Some(0) { &[][..] } else { &format.conditions };
        conditions.iter().position(|condition| !self.bounds(condition).may_hold()).map(Obstacle::Condition)
    }

    fn index(&self, unknown: Unknown) -> usize {
        match unknown {
            Unknown::Number(variable) => variable,
            Unknown::Count(letter) => self.format.variables.len() + letter,
        }
    }

    fn bounds_of(&self, expression: &Expression) -> Interval {
        expression.bounds(&|leaf| match leaf {
            &Expression::Number(variable) => self.open[variable],
            Expression::Count(letters) => {
                total(letters.iter().map(|&own| self.open[self.index(Unknown::Count(own))]))
            }
            // The input may have any number of other boards.
            Expression::Sum(term) => match self.bounds_of(term) {
                Interval { least: least @ 0.., .. } => Interval::new(least, i128::MAX),
                _ => Interval::new(i128::MIN, i128::MAX),
            },
            _ => unreachable!("no other expression is a leaf"),
        })
    }

    /// Narrows the counts of the letters in `grid`, and says whether they can add up to its area, with a cell for
    /// each position.
    fn letters_fit(&mut self, grid: usize) -> bool {
        let (format, first) = (self.format, self.format.variables.len());
        let [rows, columns] =
            format.grids().nth(grid).expect("it is there").each_ref().map(|own| self.bounds(own));
        let area = rows.apply(Operator::Multiply, columns);
        let mut allowed = vec![Interval::new(0, area.most); format.cells.alphabet.len()];
        match &format.cells.kind {
            CellKind::Numbers { range: [least, most], .. } => {
                return self.bounds(least).least <= self.bounds(most).most;
            }
            CellKind::Roles(letters) => {
                if !format.has_room(letters.inner_size(Size::new(rows.most as usize, columns.most as usize)))
                {
                    return false;
                }
                let marks = allowed.iter_mut().skip(1 + usize::from(letters.wall.is_some()));
                for (count, (_, range)) in marks.zip(letters.marks()) {
                    *count = count.within(Interval::new(*range.start() as u64, *range.end() as u64));
                }
            }
            CellKind::Free(free) => {
                let (used, [least, most]) =
                    (self.bounds(&free.used), free.each.each_ref().map(|own| self.bounds(own)));
                for (letter, count) in (0..).zip(&mut allowed) {
                    let least = if letter < used.least { least.least } else { 0 };
                    *count =
                        count.within(Interval::new(least, if letter < used.most { most.most } else { 0 }));
                }
            }
        }
        for (index, allowed) in (first..).zip(allowed) {
            self.open[index] = self.chosen[index].within(allowed);
        }
        let counts = &self.open[first..];
        let has_a_cell = |position: &Position| {
            let is_needed = grid == 0
                && format.repeat_of(position.variables[0]).is_none_or(|lines| self.bounds(lines).least > 0);
            position
                .letters
                .as_ref()
                .is_none_or(|letters| !is_needed || letters.iter().any(|&own| counts[own as usize].most > 0))
        };
        format.positions.iter().all(has_a_cell)
            && !counts.iter().any(|count| count.is_empty())
            && !total(counts.iter().copied()).within(area).is_empty()
    }

    fn allows_any(&mut self, index: usize, values: Interval) -> bool {
        let before = self.chosen[index];
        self.chosen[index] = before.within(values);
        let allows = self.obstacle().is_none();
        self.chosen[index] = before;
        allows
    }

    /// Of two that are equally near, the lower.
    fn nearest(&mut self, unknown: Unknown, wanted: i64) -> Option<i64> {
        let index = self.index(unknown);
        self.obstacle().is_none().then_some(())?;
        let open = self.open[index];
        let wanted = i128::from(wanted).clamp(open.least, open.most);
        let nearest = if self.allows_any(index, Interval::point(wanted)) {
            Some(wanted)
        } else {
            let [below, above] = [(open.least, wanted - 1, true), (wanted + 1, open.most, false)].map(
                |(least, most, is_below)| {
                    let mut tries = MOST_TRIES;
                    self.extreme(index, Interval::new(least, most), is_below, &mut tries)
                },
            );
            below.into_iter().chain(above).min_by_key(|value| value.abs_diff(wanted))
        };
        // The tries have left their own intervals behind.
        self.obstacle();
        nearest.map(|value| value as i64)
    }

    /// The least allowed value among `values`, or the greatest.
    fn extreme(
        &mut self,
        index: usize,
        values: Interval,
        is_greatest: bool,
        tries: &mut usize,
    ) -> Option<i128> {
        *tries = tries.checked_sub(1)?;
        if values.is_empty() || !self.allows_any(index, values) {
            return None;
        }
        if values.least == values.most {
            return Some(values.least);
        }
        let middle = (values.least + values.most).div_euclid(2);
        let mut halves = [Interval::new(values.least, middle), Interval::new(middle + 1, values.most)];
        halves.rotate_left(usize::from(is_greatest));
        halves.into_iter().find_map(|half| self.extreme(index, half, is_greatest, tries))
    }
}

fn total(counts: impl Iterator<Item = Interval>) -> Interval {
    counts.fold(Interval::point(0), |total, count| total.apply(Operator::Add, count))
}

impl InputFormat {
    /// The least height and width that the ranges allow.
    pub fn smallest(&self) -> Size {
        let [height, width] =
            self.sides().each_ref().map(|side| Choices::new(self).bounds(side).least as usize);
        Size::new(height, width)
    }

    /// The greatest height of a board, and the greatest width. A bound on the area may forbid both at once.
    pub fn largest(&self) -> Size {
        let [rows, columns] = self.sides();
        let longest = |side: &Formula| {
            let (sides, most) = ([side.clone(), side.clone()], Size::square(Self::LONGEST_SIDE));
            Choices::new(self).choose_size(&sides, most).unwrap_or_default().height
        };
        Size::new(longest(rows), longest(columns))
    }

    /// Checks that some board may have `size`.
    pub fn check_size(&self, size: Size) -> Result<(), Flaw> {
        let (smallest, largest, mut choices) = (self.smallest(), self.largest(), Choices::new(self));
        for (side, length) in self.sides().iter().zip([size.height, size.width]) {
            let length = Interval::point(length as u64);
            side.tree.as_variable().inspect(|&variable| choices.set(Unknown::Number(variable), length));
        }
        let cause = match choices.obstacle() {
            _ if !smallest.fits_in(size) || !size.fits_in(largest) => {
                format!("is outside the problem's {smallest} to {largest}")
            }
            _ if self.is_square() && size.height != size.width => {
                "is not square, as the problem's boards are".to_owned()
            }
            Some(Obstacle::Room) => "has no room for the problem's letters".to_owned(),
            Some(Obstacle::Range(variable)) => {
                format!("leaves no value for `{}`", self.variables[variable].name)
            }
            Some(Obstacle::Condition(index)) => format!("breaks `{}`", self.conditions[index]),
            None => return Ok(()),
        };
        Err(Flaw::new(format!("the size {size} {cause}")))
    }
}
