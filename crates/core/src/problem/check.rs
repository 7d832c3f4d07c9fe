//! The rules that need a whole grid, a whole board or a whole input. The range of a single number is for whoever reads
//! or chooses it.

use super::{CellKind, Expression, Formula, FreeLetters, Grid, InputFormat, Interval, Letters, ProblemBoard};
use crate::{Flaw, Sketch};

/// A rule that a board breaks.
pub struct Breach {
    /// What is wrong.
    pub cause: String,
    /// A variable that is to blame, and the index of its line.
    pub(super) at: Option<(usize, usize)>,
}

impl InputFormat {
    /// The first rule that `board` breaks, if its numbers are in their ranges.
    pub fn check(&self, board: &ProblemBoard) -> Result<(), Breach> {
        let mut flaws = board.grids.iter().filter_map(|grid| self.check_grid(board, grid).err());
        flaws
            .next()
            .map_or_else(|| self.check_lines(board), |flaw| Err(Breach { cause: flaw.cause, at: None }))
    }

    /// The first condition with a sum that `boards` break together.
    pub fn broken_total<'a>(
        &self,
        boards: impl Iterator<Item = &'a ProblemBoard> + Clone,
    ) -> Option<&Formula> {
        let total = |sum: &Expression| {
            let Expression::Sum(term) = sum else { unreachable!("such a condition has only sums") };
            let terms =
                boards.clone().map(|board| board.evaluate(term, 0, &self.counts_for(term, board)).least);
            Interval::point(terms.fold(0, i128::saturating_add))
        };
        self.conditions.iter().find(|own| own.tree.has_sum() && !own.tree.bounds(&total).may_hold())
    }

    /// `board` needs only the numbers that come before `grid`.
    pub(super) fn check_grid(&self, board: &ProblemBoard, grid: &Grid) -> Result<(), Flaw> {
        match (&self.cells.kind, grid) {
            (CellKind::Roles(letters), Grid::Sketch(sketch)) => {
                check_marks(letters, sketch)?;
                self.check_edges(letters, sketch)
            }
            (CellKind::Free(free), _) => check_free_letters(free, board, &self.cells.counts(grid)),
            _ => Ok(()),
        }
    }

    /// The positions and the conditions.
    pub(super) fn check_lines(&self, board: &ProblemBoard) -> Result<(), Breach> {
        for position in &self.positions {
            let [row, column] = position.variables;
            for line in 0..board.fields[row].lines().len() {
                let cell = self.cell_of(board, position, line);
                let value = board.size().contains(cell).then(|| self.cells.value_at(&board.grids[0], cell));
                let fault = match (value, &position.letters) {
                    (None, _) => {
                        format!("off the {} grid, which counts from {}", board.size(), self.first_index)
                    }
                    (Some(value), Some(letters)) if !letters.contains(&value) => {
                        format!("on a `{}`", char::from(self.cells.alphabet[value as usize]))
                    }
                    _ => continue,
                };
                let names = position.variables.map(|own| &*self.variables[own].name).join(" ");
                let numbers =
                    position.variables.map(|own| board.fields[own].number(line).to_string()).join(" ");
                return Err(Breach {
                    cause: format!("`{names}` is {numbers}, {fault}"),
                    at: Some((row.min(column), line)),
                });
            }
        }
        for condition @ Formula { tree, .. } in self.conditions.iter().filter(|own| !own.tree.has_sum()) {
            let repeated = tree.variables().find(|&variable| !self.is_single(variable));
            let (lines, counts) =
                (repeated.map_or(1, |own| board.fields[own].lines().len()), self.counts_for(tree, board));
            if let Some(line) = (0..lines).find(|&line| !board.evaluate(tree, line, &counts).may_hold()) {
                let at = repeated.or(tree.variables().max()).map(|variable| (variable, line));
                return Err(Breach { cause: format!("the board breaks `{condition}`"), at });
            }
        }
        Ok(())
    }

    /// Counting takes a pass over the grid, so it is done only for an `expression` that needs it.
    fn counts_for(&self, expression: &Expression, board: &ProblemBoard) -> Vec<usize> {
        let counts = expression.leaves().iter().any(|leaf| matches!(leaf, Expression::Count(_)));
        if counts { self.cells.counts(&board.grids[0]) } else { Vec::new() }
    }

    fn check_edges(&self, letters: &Letters, sketch: &Sketch) -> Result<(), Flaw> {
        let (size, walls) = (sketch.size(), sketch.walls());
        if !self.has_room(letters.inner_size(size)) {
            return Err(Flaw::new(format!("the size {size} has no room for the problem's letters")));
        }
        if letters.has_border
            && size.cells().any(|cell| letters.is_on_border(size, cell) && walls.is_clear(cell))
        {
            return Err(Flaw::new("the board's border is not all walls"));
        }
        if !self.open_corners(size).all(|corner| walls.is_clear(corner) && sketch.mark_at(corner).is_none()) {
            return Err(Flaw::new("a corner that is the start or the goal is not floor"));
        }
        Ok(())
    }
}

fn check_marks(letters: &Letters, sketch: &Sketch) -> Result<(), Flaw> {
    if letters.wall.is_none() && sketch.walls().count() > 0 {
        return Err(Flaw::new("the board has a letter that the problem does not"));
    }
    letters.marks().try_for_each(|(letter, range)| {
        let (count, (least, most)) = (sketch.marked(letter).count(), range.into_inner());
        let flaw = |cause| Flaw { cell: sketch.marked(letter).nth(most.min(count)), cause };
        miscount(letter, count as u64, least as u64, most as u64).map(flaw).map_or(Ok(()), Err)
    })
}

fn check_free_letters(free: &FreeLetters, board: &ProblemBoard, counts: &[usize]) -> Result<(), Flaw> {
    let used = board.value(&free.used, 0);
    let each = free.each.each_ref().map(|bound| board.value(bound, 0).max(0) as u64);
    let mut causes = (0..).zip(&free.letters).zip(counts).filter_map(|((index, &letter), &count)| {
        let [least, most] = if index < used { each } else { [0, 0] };
        miscount(letter, count as u64, least, most)
    });
    causes.next().map(Flaw::new).map_or(Ok(()), Err)
}

fn miscount(letter: u8, count: u64, least: u64, most: u64) -> Option<String> {
    let letter = char::from(letter);
    let too_many = (count > most).then(|| format!("more `{letter}` than the {most} that a board may have"));
    too_many
        .or_else(|| (count < least).then(|| format!("the board has {count} `{letter}`, and needs {least}")))
}
