//! Edits a board of a user's own problem: its grids as any other's, and its letters, values and lines too.

use std::iter::{empty, once};
use std::rc::Rc;
use std::sync::Arc;

use gridrace_core::problem::{Field, Grid, InputFormat, Letters, ProblemBoard, ValueGrid};
use gridrace_core::puzzles::octile::Terrain;
use gridrace_core::{BitGrid, Cell, Size};

use super::builder::fitted;
use super::line_edits::{self, own_variables, plain_numbers, with_value};
use super::resizing::{resized, with_grid};
use super::value_edits::{self, cell_range};
use super::{numbers, walk_length};
use crate::families::framed;
use crate::grid_editor::{Draft, Selection, complexity, cropped, mutated, nearby, simpler};
use crate::{Editor, Random};

/// Every board that comes out fits the format. One is simpler if it has fewer cells; failing that, fewer other values;
/// then plainer grids; then cells nearer to 0; then other values nearer to 0.
pub struct ProblemEditor(pub Arc<InputFormat>);

impl Editor<ProblemBoard> for ProblemEditor {
    fn simpler<'a>(&'a self, board: &'a ProblemBoard) -> Box<dyn Iterator<Item = ProblemBoard> + 'a> {
        let (format, own_complexity) = (&*self.0, self.complexity(board));
        let fit = move |edited| fitted(format, edited, 0);
        let first = line_edits::shorter(format, board).chain(line_edits::lower_numbers(format, board));
        let grids = (0..board.grids.len()).flat_map(move |index| self.simpler_grids(board, index));
        let last = value_edits::lower(format, board).chain(line_edits::lower_values(format, board));
        let edits = first.filter_map(fit).chain(grids).chain(last.filter_map(fit));
        Box::new(edits.filter(move |edited| self.complexity(edited) < own_complexity))
    }

    fn mutate(&self, board: &ProblemBoard, random: &mut Random) -> Option<ProblemBoard> {
        let (format, variables) = (&*self.0, Vec::from_iter(own_variables(&self.0)));
        let share = if variables.len() == plain_numbers(format).count() { 0.1 } else { 0.4 };
        let mutant = if !variables.is_empty() && random.chance(share) {
            self.with_line_changed(board, *random.pick(&variables)?, random)?
        } else {
            self.with_grid_changed(board, random)?
        };
        (mutant != *board).then_some(mutant)
    }

    /// Each image, with all the single numbers at their greatest, as they are, and at their least.
    fn variants(&self, board: &ProblemBoard) -> Vec<ProblemBoard> {
        let format = &*self.0;
        let with_all = |value: i64| {
            let mut changed = board.clone();
            let singles = own_variables(format)
                .filter(|&own| format.is_single(own) && format.position_of(own).is_none());
            singles.for_each(|own| changed.fields[own] = Field::single(value));
            fitted(format, changed, 0)
        };
        let mut choices = Vec::from_iter(
            [with_all(i64::MAX), Some(board.clone()), with_all(i64::MIN)].into_iter().flatten(),
        );
        choices.dedup();
        let variants = choices.iter().flat_map(|choice| {
            let draft = self.draft(choice, 0);
            let images = Vec::from_iter(once(draft.clone()).chain(draft.images()));
            images
                .into_iter()
                .filter_map(move |image| self.board(choice, 0, self.with_corners_of(&draft, image)))
        });
        variants.filter(|variant| variant != board).collect()
    }

    fn resized(&self, board: &ProblemBoard, most: Size, random: &mut Random) -> Option<ProblemBoard> {
        resized(&self.0, board, most, random)
    }
}

impl ProblemEditor {
    /// Compared in lexicographic order. It cannot fall for ever, so shrinking ends.
    fn complexity(&self, board: &ProblemBoard) -> (usize, usize, Vec<[usize; 5]>, u128, u128) {
        let values = || board.fields.iter().flat_map(Field::values).copied();
        let magnitude = |value: i64| u128::from(value.unsigned_abs());
        (
            board.grids.iter().map(|grid| grid.size().area()).sum(),
            values().count(),
            (0..board.grids.len()).map(|index| complexity(&self.draft(board, index))).collect(),
            value_edits::cells(&self.0, board).map(magnitude).sum(),
            values().map(magnitude).sum(),
        )
    }

    fn simpler_grids<'a>(
        &'a self,
        board: &'a ProblemBoard,
        index: usize,
    ) -> impl Iterator<Item = ProblemBoard> + 'a {
        let (draft, walk) = (Rc::new(self.draft(board, index)), walk_length(&self.0, board));
        // A grid with the sides of the first is cut with that one.
        let keeps_size = index > 0 && self.0.grids().nth(index) == Some(self.0.sides());
        let (size, own_complexity) = (draft.size(), complexity(&draft));
        simpler(Rc::clone(&draft), empty())
            .filter(move |edited| !keeps_size || edited.size() == size)
            .flat_map(|edited| self.squared(edited))
            .map(move |edited| self.with_corners_of(&draft, edited))
            .filter(move |edited| complexity(edited) < own_complexity)
            .filter_map(move |edited| self.board(board, index, edited))
            .flat_map(move |edited| self.with_budgets_moved(edited, walk))
    }

    /// The grid at `index`, inside any border. A letter that the board can do with fewer of is ground, and the rest are
    /// pieces. A value is a cost, which is nothing for the simplest.
    fn draft(&self, board: &ProblemBoard, index: usize) -> Draft {
        match (&board.grids[index], self.0.cells.roles()) {
            (Grid::Sketch(sketch), Some(letters)) => {
                let spare = letters
                    .others
                    .iter()
                    .filter(|(letter, range)| sketch.marked(*letter).count() > *range.start());
                let whole = Draft::from_sketch(sketch).with_ground(spare.map(|other| other.0));
                let inside = letters
                    .has_border
                    .then(|| cropped(&whole, Cell::new(1, 1), letters.inner_size(sketch.size())));
                inside.flatten().unwrap_or(whole)
            }
            (grid, _) => {
                let (values, wall) = (self.0.cells.values(grid), self.0.cells.wall_number());
                let simplest = numbers::simplest(&cell_range(&self.0, board));
                let surcharge =
                    |&value: &i64| if Some(value) == wall { 0 } else { value.wrapping_sub(simplest) as u64 };
                let walls = BitGrid::from_fn(values.size, |cell| Some(values[cell]) == wall);
                Draft::new(walls, None).with_surcharges(values.cells.iter().map(surcharge).collect())
            }
        }
    }

    /// `board` with `draft` as its grid at `index`, if that fits.
    fn board(&self, board: &ProblemBoard, index: usize, draft: Draft) -> Option<ProblemBoard> {
        let (format, mut selection) = (&*self.0, draft.selection().cloned());
        let Some(letters) = format.cells.roles() else {
            let (simplest, wall) =
                (numbers::simplest(&cell_range(format, board)), format.cells.wall_number());
            (wall.is_some() || draft.walls().count() == 0).then_some(())?;
            let value = |cell| {
                wall.filter(|_| !draft.walls().is_clear(cell))
                    .unwrap_or(simplest.wrapping_add_unsigned(draft.surcharge(cell)))
            };
            let edited = with_grid(
                format,
                board,
                index,
                Grid::Values(ValueGrid::from_fn(draft.size(), value)),
                selection.as_ref(),
            );
            return fitted(format, value_edits::with_letters_recounted(format, edited), 0);
        };
        (letters.wall.is_some() || draft.walls().count() == 0).then_some(())?;
        let mut sketch = draft.into_sketch();
        if letters.has_border {
            sketch = framed(&sketch);
            selection = selection.map(|inner| with_border(inner, board.grids[index].size()));
        }
        let grid = Grid::Sketch(sketch);
        // To mend a letter's count would undo the edit, or make a second one.
        fitted(format, with_grid(format, board, index, grid.clone(), selection.as_ref()), 0)
            .filter(|own| own.grids[index] == grid)
    }

    /// `draft`, or if it must be square and is not, the squares at its two ends.
    fn squared(&self, draft: Draft) -> Vec<Draft> {
        let Size { height, width } = draft.size();
        if !self.0.is_square() || height == width {
            return vec![draft];
        }
        let corners = [Cell::default(), Cell::new(height, width)];
        corners
            .into_iter()
            .filter_map(|corner| cropped(&draft, corner, Size::square(height.min(width))))
            .collect()
    }

    /// No edit blocks a corner that is an end, or shrinking could turn any fault into that one.
    fn with_corners_of(&self, before: &Draft, mut edited: Draft) -> Draft {
        let Some(letters) = self.0.cells.roles() else { return edited };
        let [old, new] = [before.size(), edited.size()].map(|size| self.0.corner_ends(size));
        // Where positions say where to go, the corners are cells like any other.
        let has_corner_ends = self.0.positions.is_empty() || letters.has_open_corners;
        for (old, new) in old.into_iter().flatten().zip(new.into_iter().flatten()).filter(|_| has_corner_ends)
        {
            if before.walls().is_clear(old) {
                edited.set_terrain(new, Terrain::Land);
            }
            if letters.has_open_corners {
                edited.unmark_where(|cell| cell == new);
            }
        }
        edited
    }

    /// `edited`, and then with each number moved by as much as the walk has, in case it is a budget that the fault
    /// needs to be tight.
    fn with_budgets_moved(&self, edited: ProblemBoard, old_walk: Option<usize>) -> Vec<ProblemBoard> {
        let format = &*self.0;
        let walks = old_walk
            .filter(|_| plain_numbers(format).count() > 0)
            .and_then(|old| Some((old, walk_length(format, &edited)?)));
        let change = walks.map_or(0, |(old, new)| new as i64 - old as i64);
        let moved = plain_numbers(format).filter_map(|variable| {
            let value = edited.fields[variable].number(0).checked_add(change)?;
            let is_allowed = change != 0 && format.range_on(&edited, variable, 0).contains(&value);
            fitted(format, is_allowed.then(|| with_value(&edited, variable, 0, value))?, 0)
        });
        once(edited.clone()).chain(moved).collect()
    }

    fn with_line_changed(
        &self,
        board: &ProblemBoard,
        variable: usize,
        random: &mut Random,
    ) -> Option<ProblemBoard> {
        let format = &*self.0;
        if plain_numbers(format).all(|plain| plain != variable) {
            return fitted(format, line_edits::mutated(format, board, variable, random)?, random.word());
        }
        let (range, walk) = (format.range_on(board, variable, 0), walk_length(format, board).unwrap_or(0));
        fitted(format, with_value(board, variable, 0, numbers::drawn(&range, walk, random)), 0)
    }

    fn with_grid_changed(&self, board: &ProblemBoard, random: &mut Random) -> Option<ProblemBoard> {
        let (format, cells) = (&*self.0, &self.0.cells);
        let index = if board.grids.len() > 1 { random.below(board.grids.len()) } else { 0 };
        let Some(letters) = cells.roles() else {
            let values = value_edits::mutated(
                &cells.values(&board.grids[index]),
                &cell_range(format, board),
                cells.wall_number(),
                random,
            );
            return fitted(
                format,
                with_grid(format, board, index, Grid::Values(values), None),
                random.word(),
            );
        };
        let (draft, share) = (self.draft(board, index), if letters.wall.is_some() { 0.35 } else { 0.9 });
        let edited = if !letters.others.is_empty() && random.chance(share) {
            with_letter_changed(letters, draft.clone(), random)?
        } else {
            mutated(&draft, random)?
        };
        self.board(board, index, self.with_corners_of(&draft, edited))
    }
}

/// Adds one of the other letters, or takes one off, or moves it.
fn with_letter_changed(letters: &Letters, mut draft: Draft, random: &mut Random) -> Option<Draft> {
    let is_end = |letter: u8| letters.ends.contains(&Some(letter));
    let (mut cell, mut letter) = (random.cell(draft.size()), random.pick(&letters.others)?.0);
    let old = random.pick(draft.marks()).copied().filter(|mark| !is_end(mark.1) && random.chance(0.5));
    if let Some((from, old_letter)) = old {
        draft.unmark(from, old_letter);
        match random.below(3) {
            0 => return Some(draft),
            1 => (cell, letter) = (nearby(from, 1, random), old_letter),
            _ => letter = old_letter,
        }
    }
    draft.size().contains(cell).then(|| {
        draft.unmark_where(|marked| marked == cell);
        draft.set_terrain(cell, Terrain::Land);
        draft.mark(cell, letter);
        draft
    })
}

/// A selection from the `inner` cells of a grid of `size`, with the border round it again.
fn with_border(inner: Selection, size: Size) -> Selection {
    let framed = |lines: Vec<usize>, length: usize| {
        let mut edges = [0, length - 1];
        edges.rotate_left(usize::from(lines.first() > lines.last()));
        once(edges[0]).chain(lines).chain([edges[1]]).collect()
    };
    let mut lengths = [size.height, size.width];
    lengths.rotate_left(usize::from(inner.is_turned));
    Selection { rows: framed(inner.rows, lengths[0]), columns: framed(inner.columns, lengths[1]), ..inner }
}
