//! Narrows a format that takes anything to what the samples show: the kind of its cells, its positions and its limits.

use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use gridrace_core::Size;
use gridrace_core::problem::{Grid, InputFormat, Letters, ProblemBoard, Shape};
use itertools::{Itertools, iproduct};

use crate::{CellDraft, FormatDraft, Sample, boards, bounds, letter_set_text};

/// The usual letters of each role, the likeliest first.
const FLOORS: &[u8] = b".0_-o1";
const WALLS: &[u8] = b"#X*x@1BW";
const ENDS: [&[u8]; 2] = [b"Ss@APJ", b"GgETtFfeDB$"];
/// The letters of one of these may be all alike to a problem.
const CLASSES: [fn(&u8) -> bool; 3] = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];

/// How many cells of one grid have some letter, and the area of that grid.
type Share = (usize, usize);

/// The samples as one draft reads them.
pub(crate) struct Observed {
    pub format: Arc<InputFormat>,
    pub inputs: Vec<Vec<ProblemBoard>>,
}

impl Observed {
    pub(crate) fn new(draft: &FormatDraft, samples: &[Sample]) -> Result<Self> {
        let format = draft.format().context("the draft states no format")?;
        let inputs = samples
            .iter()
            .map(|sample| boards(&format, sample).map_err(|cause| anyhow!(cause)))
            .try_collect()?;
        Ok(Self { format, inputs })
    }

    pub(crate) fn boards(&self) -> impl Iterator<Item = &ProblemBoard> + Clone {
        self.inputs.iter().flatten()
    }

    fn grids(&self) -> impl Iterator<Item = &Grid> + Clone {
        self.boards().flat_map(|board| &board.grids)
    }

    pub(crate) fn values(&self, variable: usize) -> impl Iterator<Item = i64> + Clone {
        self.boards().flat_map(move |board| board.fields[variable].values()).copied()
    }

    /// The numbers in the cells of a grid of numbers.
    pub(crate) fn cells(&self) -> impl Iterator<Item = i64> + Clone {
        self.grids()
            .flat_map(|grid| if let Grid::Values(values) = grid { &values.cells[..] } else { &[] })
            .copied()
    }

    /// For each grid, its area and the count of each letter of the alphabet.
    fn counts(&self) -> Vec<(usize, Vec<usize>)> {
        self.grids().map(|grid| (grid.size().area(), self.format.cells.counts(grid))).collect()
    }

    /// The kind of the cells, with the letters or the values that the samples have.
    pub(crate) fn cells_and_spacing(&self) -> (CellDraft, bool) {
        let (cells, counts) = (&self.format.cells, self.counts());
        if cells.alphabet.is_empty() {
            return self.numbers();
        }
        let of_letter =
            |index: usize| counts.iter().map(|(area, counts)| (counts[index], *area)).collect_vec();
        let seen = (0..cells.alphabet.len()).map(|index| (cells.alphabet[index], of_letter(index)));
        let seen = seen.filter(|own| own.1.iter().any(|count| count.0 > 0)).sorted().collect_vec();
        let is_once = |own: &(u8, Vec<Share>)| {
            ENDS.concat().contains(&own.0) && own.1.len() > 1 && own.1.iter().all(|count| count.0 == 1)
        };
        let is_free = seen.len() > 2
            && CLASSES.iter().any(|class| seen.iter().all(|own| class(&own.0)))
            && !seen.iter().any(is_once);
        (if is_free { self.free_letters(&seen) } else { CellDraft::Roles(roles(seen)) }, cells.is_spaced)
    }

    fn numbers(&self) -> (CellDraft, bool) {
        let (least, most) = self.cells().minmax().into_option().unwrap_or_default();
        let others =
            self.cells().filter(|&value| value != -1).min().filter(|&others| least == -1 && others > 0);
        match (least, most) {
            (0..=1, 0..=1) => {
                let letters = Letters {
                    floor: b'0',
                    wall: Some(b'1'),
                    ends: [None; 2],
                    others: Vec::new(),
                    has_border: false,
                    has_open_corners: false,
                };
                (CellDraft::Roles(letters), true)
            }
            _ => (
                CellDraft::Numbers { range: bounds(others.unwrap_or(least), most), wall: others.map(|_| -1) },
                false,
            ),
        }
    }

    /// A number may say how many letters are in use, if on each board that is just the first so many.
    fn free_letters(&self, seen: &[(u8, Vec<Share>)]) -> CellDraft {
        let (first, last) = (seen[0].0, seen[seen.len() - 1].0);
        let on_boards = |index: usize| {
            seen.iter().filter(move |own| own.1[index * self.format.grids().count()].0 > 0).map(|own| own.0)
        };
        let says_how_many = |variable: &usize| {
            let mut boards = self
                .boards()
                .enumerate()
                .map(|(index, board)| (board.fields[*variable].number(0), on_boards(index).collect_vec()));
            boards.all(|(count, letters)| {
                count == letters.len() as i64 && count == i64::from(letters[letters.len() - 1] - first) + 1
            })
        };
        let used = self
            .plain_numbers()
            .filter(|&own| self.format.is_single(own) && b"Aa01".contains(&first))
            .find(says_how_many);
        let used = used.map(|variable| self.format.variables[variable].name.clone());
        CellDraft::Free {
            letters: (first..=last).collect(),
            each: used.as_ref().map(|_| bounds(1, InputFormat::MOST_VALUES)),
            used,
        }
    }

    fn plain_numbers(&self) -> impl Iterator<Item = usize> {
        let format = &self.format;
        (0..format.variables.len()).filter(|&own| {
            format.variables[own].shape == Shape::Number && !format.is_side(own) && !format.is_length(own)
        })
    }

    /// Sets the flags that every sample has.
    pub(crate) fn edges(&self, letters: &mut Letters) {
        let holds = |grid: &Grid, cell, letter: Option<u8>| {
            Some(self.format.cells.alphabet[self.format.cells.value_at(grid, cell) as usize]) == letter
        };
        letters.has_border = true;
        letters.has_border = self.grids().all(|grid| {
            let mut border = grid.size().cells().filter(|&cell| letters.is_on_border(grid.size(), cell));
            letters.inner_size(grid.size()).area() > 0 && border.all(|cell| holds(grid, cell, letters.wall))
        });
        let border = isize::from(letters.has_border);
        let are_corners_floor = self.grids().all(|grid| {
            let mut corners = self.format.corner_ends(letters.inner_size(grid.size())).into_iter().flatten();
            corners.all(|corner| holds(grid, corner.offset(border, border), Some(letters.floor)))
        });
        letters.has_open_corners = are_corners_floor
            && letters.wall.is_some()
            && letters.ends == [None; 2]
            && self.format.positions.is_empty();
    }

    /// Pairs of neighbouring numbers that always name a cell, each as its row and its column, and the first index.
    pub(crate) fn likely_positions(&self) -> (Vec<[usize; 2]>, i64) {
        let is_on_grid = |pair: [usize; 2], first: i64| {
            let fits = |board: &ProblemBoard| {
                let Size { height, width } = board.size();
                let is_within = |(variable, side): (usize, usize)| {
                    board.fields[variable]
                        .values()
                        .iter()
                        .all(|value| (first..first + side as i64).contains(value))
                };
                pair.into_iter().zip([height, width]).all(is_within)
            };
            self.boards().all(fits) && self.values(pair[0]).next().is_some()
        };
        let pairs_from = |(first, is_swapped): (i64, bool)| {
            let mut pairs: Vec<[usize; 2]> = Vec::new();
            for (one, next) in self.plain_numbers().tuple_windows() {
                let pair = if is_swapped { [next, one] } else { [one, next] };
                let are_neighbours = next == one + 1
                    && self.format.lines().any(|line| line.0.contains(&one) && line.0.contains(&next));
                if are_neighbours && !pairs.as_flattened().contains(&one) && is_on_grid(pair, first) {
                    pairs.push(pair);
                }
            }
            (pairs, first)
        };
        let readings =
            iproduct!([false, true], [1, 0]).map(|(is_swapped, first)| pairs_from((first, is_swapped)));
        readings.min_by_key(|own| std::cmp::Reverse(own.0.len())).unwrap_or_default()
    }

    /// The letters that the position with this index is on, or "any" if those include the wall or there is no wall.
    pub(crate) fn letters_under(&self, index: usize) -> String {
        let (format, position) = (&self.format, &self.format.positions[index]);
        let Some(wall) = format.cells.roles().and_then(|letters| letters.wall) else {
            return "any".to_owned();
        };
        let under = self.boards().flat_map(|board| {
            let lines = 0..board.fields[position.variables[0]].lines().len();
            lines.map(|line| {
                format.cells.alphabet
                    [format.cells.value_at(&board.grids[0], format.cell_of(board, position, line)) as usize]
            })
        });
        let under = under.unique().sorted().collect_vec();
        if under.contains(&wall) { "any".to_owned() } else { letter_set_text(&under) }
    }

    /// Gives each word of `draft` only the letters that it has in the samples.
    pub(crate) fn narrow_words(&self, draft: &mut FormatDraft) {
        for (index, variable) in self.format.variables.iter().enumerate() {
            let Shape::Word(length, letters) = &variable.shape else { continue };
            let seen = self.values(index).unique().sorted().map(|own| letters[own as usize]).collect_vec();
            let start = format!("{}[{length}] of ", variable.name);
            let words =
                draft.lines.iter_mut().flatten().filter(|word| word.starts_with(&start) && !seen.is_empty());
            words.for_each(|word| *word = format!("{start}{}", letter_set_text(&seen)));
        }
    }
}

/// `seen` has each letter with its share of each grid.
fn roles(mut seen: Vec<(u8, Vec<Share>)>) -> Letters {
    let are_weights = seen.iter().filter(|own| own.0.is_ascii_digit()).count() > 2;
    let commonest = seen
        .iter()
        .max_by_key(|own| own.1.iter().map(|count| count.0).sum::<usize>())
        .map_or(b'.', |own| own.0);
    let mut take = |usual: &[u8], suits: &dyn Fn(u8, &[Share]) -> bool| {
        let index = usual
            .iter()
            .find_map(|&letter| seen.iter().position(|own| own.0 == letter && suits(letter, &own.1)))?;
        Some(seen.remove(index).0)
    };
    let floor = take(FLOORS, &|_, _| true).or_else(|| take(&[commonest], &|letter, _| letter != WALLS[0]));
    let ends = ENDS.map(|usual| take(usual, &|_, counts| counts.iter().all(|count| count.0 == 1)));
    let wall = take(WALLS, &|letter, _| !are_weights || !letter.is_ascii_digit());
    let other = |(letter, counts): (u8, Vec<Share>)| {
        let (least, most) = counts.iter().map(|count| count.0).minmax().into_option().unwrap_or_default();
        let is_common = counts.iter().any(|&(count, area)| count > 2 && 8 * count >= area && least != most);
        (
            letter,
            if is_common || are_weights && letter.is_ascii_digit() {
                0..=InputFormat::MOST_VALUES
            } else {
                least.min(1)..=most
            },
        )
    };
    Letters {
        floor: floor.unwrap_or(FLOORS[0]),
        wall,
        ends,
        others: seen.into_iter().map(other).collect(),
        has_border: false,
        has_open_corners: false,
    }
}
