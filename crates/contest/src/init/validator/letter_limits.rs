//! Asks a package's validator which letters the cells and the words may have, how many of each, and where.

use gridrace_core::problem::{Grid, InputFormat, Letters, ProblemBoard, Shape};
use gridrace_core::{Cell, Size};
use gridrace_gen::problem::fitted;
use itertools::{Itertools, chain};
use rayon::prelude::*;

use crate::{
    CellDraft, FormatDraft, LimitSearch, Prober, bounds, count_of, furthest, letter_set_text, with_any_sides,
};

/// What the set of letters is called among the limits.
pub(crate) const LETTERS: &str = "letters";
/// Letters that are scattered at random may break a rule of the problem's own, so they are scattered again.
const WAYS_TO_SCATTER: u64 = 4;
/// No problem has these, so a validator that takes them checks no letters.
const ABSURD: [u8; 2] = [b'`', b'~'];

/// `draft` with the letters that are accepted besides its own. Says too whether the validator checks them at all.
pub(crate) fn with_accepted_letters(
    prober: Prober<'_>,
    draft: &FormatDraft,
    samples: &[ProblemBoard],
) -> (FormatDraft, bool) {
    let (mut wider, mut is_checked) = (draft.clone(), true);
    let Some(format) = draft.format() else { return (wider, is_checked) };
    let mut accepted = |known: &[u8], accepts: &(dyn Fn(u8) -> bool + Sync)| {
        let is_any_accepted = ABSURD.into_iter().all(accepts);
        is_checked &= !is_any_accepted;
        let others =
            (b'!'..=b'~').into_par_iter().filter(|letter| !is_any_accepted && !known.contains(letter));
        others.filter(|&letter| accepts(letter)).collect::<Vec<_>>()
    };
    match &mut wider.cells {
        CellDraft::Numbers { .. } => {}
        // The number of letters in use has a limit of its own, which then says how far they go.
        CellDraft::Free { letters, used: Some(_), .. } => {
            *letters = (letters[0]..).take_while(u8::is_ascii_alphanumeric).collect();
        }
        CellDraft::Free { letters, .. } => {
            letters.extend(accepted(&format.cells.alphabet, &|letter| {
                accepts_in_cell(prober, &format, samples, letter)
            }));
            letters.sort_unstable();
        }
        CellDraft::Roles(letters) => {
            let new =
                accepted(&format.cells.alphabet, &|letter| accepts_in_cell(prober, &format, samples, letter));
            let wall = new.iter().copied().find(|&letter| letter == b'#' && letters.wall.is_none());
            letters.wall = letters.wall.or(wall);
            letters
                .others
                .extend(new.into_iter().filter(|&own| Some(own) != wall).map(|letter| (letter, 0..=1)));
            letters.others.sort_by_key(|other| other.0);
        }
    }
    for (index, variable) in format.variables.iter().enumerate() {
        let Shape::Word(length, known) = &variable.shape else { continue };
        let Some(sample) = samples.iter().find(|sample| !sample.fields[index].values().is_empty()) else {
            continue;
        };
        let accepts = |letter: u8| {
            let (mut format, mut board) = (InputFormat::clone(&format), sample.clone());
            format.variables[index].shape = Shape::Word(length.clone(), [known, &[letter][..]].concat());
            board.fields[index].values_mut()[0] = known.len() as i64;
            prober.accepts(&format, Some(board))
        };
        let (start, all) = (
            format!("{}[{length}] of ", variable.name),
            chain(known.clone(), accepted(known, &accepts)).sorted().collect_vec(),
        );
        wider
            .lines
            .iter_mut()
            .flatten()
            .filter(|word| word.starts_with(&start))
            .for_each(|word| *word = format!("{start}{}", letter_set_text(&all)));
    }
    (wider, is_checked)
}

/// Whether `letter` is accepted in a sample, or alone on the floor of one.
fn accepts_in_cell(prober: Prober<'_>, format: &InputFormat, samples: &[ProblemBoard], letter: u8) -> bool {
    let (sample, mut wider) = (&samples[0], format.clone());
    let (mut values, index) = (format.cells.values(&sample.grids[0]), format.cells.alphabet.len() as i64);
    // Only the writer sees this format, and with an alphabet it writes any grid of values.
    wider.cells.alphabet.push(letter);
    let Size { height, width } = values.size;
    let (middle, floor) =
        (Cell::new(height / 2, width / 2), values.size.cells().filter(|&cell| values[cell] == 0).nth(1));
    let is_end = |value: i64| {
        format
            .cells
            .roles()
            .is_some_and(|own| own.ends.contains(&Some(format.cells.alphabet[value as usize])))
    };
    let mut bare = values.clone();
    bare.cells.iter_mut().filter(|value| !is_end(**value)).for_each(|value| *value = 0);
    [&mut values, &mut bare].into_iter().any(|values| {
        values[floor.unwrap_or(middle)] = index;
        let mut board = sample.clone();
        board.grids[0] = Grid::Values(values.clone());
        prober.accepts(&wider, Some(board))
    })
}

impl LimitSearch<'_> {
    /// Drops the rules on the border, the corners and the letters under positions that the validator does not have.
    pub(crate) fn edges(&mut self) {
        let (Some(format), CellDraft::Roles(mut letters)) = (self.narrow.format(), self.narrow.cells.clone())
        else {
            return;
        };
        let (sample, prober) = (&self.maker.samples[0], self.maker.prober);
        let accepts_with = |cell: Cell, value: i64| {
            let (mut board, mut values) = (sample.clone(), format.cells.values(&sample.grids[0]));
            values[cell] = value;
            board.grids[0] = format.cells.grid_of(values);
            prober.accepts(&format, Some(board))
        };
        letters.has_open_corners &= !format.open_corners(sample.size()).any(|corner| accepts_with(corner, 1));
        letters.has_border &= !accepts_with(Cell::default(), 0);
        for (position, allowed) in format.positions.iter().zip(self.narrow.positions.values_mut()) {
            let is_there = sample.fields[position.variables[0]].lines().len() > 0;
            if position.letters.is_some() && is_there && accepts_with(format.cell_of(sample, position, 0), 1)
            {
                "any".clone_into(allowed);
            }
        }
        self.narrow.cells = CellDraft::Roles(letters);
        self.found = self.narrow.clone();
    }

    /// Finds how many cells may have each letter.
    pub(crate) fn counts(&mut self) {
        let Some(wide) = with_any_sides(&self.narrow) else { return };
        let base = self.middling_base().unwrap_or_else(|| self.maker.samples[0].clone());
        let (Some(format), area) = (wide.format(), base.size().area() as i64) else { return };
        let counts = format.cells.counts(&base.grids[0]);
        // A few cells may have to hold other letters, and half of the board is more than any real limit.
        let (half, unlimited) = (area / 2 + 1, InputFormat::MOST_VALUES as i64);
        let passes = |draft: &FormatDraft, letter: u8, count: i64, base: &ProblemBoard| {
            self.maker.prober.accepts_fitted(
                &draft.with(format!("{} == {count}", count_of(letter))),
                base,
                WAYS_TO_SCATTER,
            )
        };
        match self.narrow.cells.clone() {
            CellDraft::Numbers { .. } => {}
            CellDraft::Free { letters, used, each } => {
                let free = FormatDraft {
                    cells: CellDraft::Free { letters: letters.clone(), used: used.clone(), each: None },
                    ..wide
                };
                let several = self
                    .maker
                    .samples
                    .iter()
                    .chain([&base])
                    .find(|own| format.cells.counts(&own.grids[0])[1] > 0)
                    .unwrap_or(&base);
                let least = i64::from(each.is_some() && !passes(&free, letters[1], 0, several));
                let most = furthest(counts[0] as i64, half.max(counts[0] as i64), |count| {
                    passes(&free, letters[0], count, &base)
                });
                let most = if most >= half { unlimited } else { most };
                let letters =
                    match used.as_ref().and_then(|used| self.found.ranges[used][1].parse::<usize>().ok()) {
                        Some(count) => letters[..count].to_vec(),
                        None => letters,
                    };
                self.found.cells = CellDraft::Free {
                    letters,
                    used,
                    each: (least > 0 || most < unlimited).then(|| bounds(least, most)),
                };
            }
            CellDraft::Roles(mut letters) => {
                let others = letters.others.iter().map(|other| (other.0, 0..=unlimited as usize)).collect();
                let free =
                    FormatDraft { cells: CellDraft::Roles(Letters { others, ..letters.clone() }), ..wide };
                let bare = self.bare(&free, &base);
                for (letter, range) in &mut letters.others {
                    let passes = |count| {
                        [&base].into_iter().chain(&bare).any(|base| passes(&free, *letter, count, base))
                    };
                    let most = furthest(*range.end() as i64, half.max(*range.end() as i64), passes);
                    *range = furthest(*range.start() as i64, 0, passes) as usize..=if most >= half {
                        unlimited
                    } else {
                        most
                    }
                        as usize;
                }
                self.found.conditions.extend(self.floor_rule(&free, &letters));
                self.found.cells = CellDraft::Roles(letters);
            }
        }
    }

    /// `base` with floor in place of all the other letters, which some rule of the problem's own may tie together.
    fn bare(&self, free: &FormatDraft, base: &ProblemBoard) -> Option<ProblemBoard> {
        let CellDraft::Roles(letters) = &free.cells else { return None };
        let others = letters.others.iter().map(|other| (other.0, 0..=0)).collect();
        fitted(
            &*FormatDraft { cells: CellDraft::Roles(Letters { others, ..letters.clone() }), ..free.clone() }
                .format()?,
            base.clone(),
            0,
        )
    }

    /// A condition that there is some floor, or something else, where nothing in the draft says so yet.
    fn floor_rule(&self, free: &FormatDraft, letters: &Letters) -> Option<String> {
        let (format, floor, sample) = (free.format()?, count_of(letters.floor), &self.maker.samples[0]);
        let area = format.sides().iter().join(" * ");
        let is_rejected = |condition: String| {
            let format = free.with(condition).format();
            format.is_some_and(|format| {
                fitted(&format, sample.clone(), 0)
                    .is_some_and(|board| !self.maker.prober.accepts(&format, Some(board)))
            })
        };
        let is_plain = letters.others.is_empty() && letters.ends == [None; 2] && format.positions.is_empty();
        let needs_floor = (is_plain && is_rejected(format!("{floor} == 0"))).then(|| format!("{floor} >= 1"));
        let needs_no_mark = letters.marks().all(|mark| *mark.1.start() == 0);
        needs_floor.or_else(|| {
            (needs_no_mark && is_rejected(format!("{floor} == {area}"))).then(|| format!("{floor} < {area}"))
        })
    }
}
