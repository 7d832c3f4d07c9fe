//! What the cells of a problem's grids may hold.

use std::ops::RangeInclusive;

use super::{Formula, Grid, ValueGrid};
use crate::{BitGrid, Cell, GridFormat, Mark, Size, Sketch};

/// Letters that each have a role. They are all different, and printable ASCII.
#[derive(Clone, Debug)]
pub struct Letters {
    /// A plain cell.
    pub floor: u8,
    /// A grid of weights may have none.
    pub wall: Option<u8>,
    /// The start and the goal, each on exactly one cell.
    pub ends: [Option<u8>; 2],
    /// The other letters, with the number of cells that each may have.
    pub others: Vec<(u8, RangeInclusive<usize>)>,
    /// Whether the outermost cells are all walls.
    pub has_border: bool,
    /// Whether a corner that is the start or the goal is always plain floor.
    pub has_open_corners: bool,
}

impl Letters {
    /// Each letter but the floor and the wall, with the number of cells that it may have.
    pub fn marks(&self) -> impl Iterator<Item = (u8, RangeInclusive<usize>)> {
        self.ends.into_iter().flatten().map(|letter| (letter, 1..=1)).chain(self.others.iter().cloned())
    }

    /// `size` without the border.
    pub fn inner_size(&self, size: Size) -> Size {
        let border = 2 * usize::from(self.has_border);
        Size::new(size.height.saturating_sub(border), size.width.saturating_sub(border))
    }

    /// Whether `cell` of a grid of `size` must be a wall.
    pub fn is_on_border(&self, size: Size, cell: Cell) -> bool {
        self.has_border && !self.inner_size(size).contains(cell.offset(-1, -1))
    }
}

/// Letters of which none is special.
#[derive(Clone, Debug)]
pub struct FreeLetters {
    /// In their order. They are all different, and printable ASCII.
    pub letters: Vec<u8>,
    /// How many of the first ones a board may use.
    pub used: Formula,
    /// The least and the most cells that have each of those.
    pub each: [Formula; 2],
}

/// The three kinds of grid.
#[derive(Clone, Debug)]
pub enum CellKind {
    /// Floor, walls and marks, which make a [`Grid::Sketch`].
    Roles(Letters),
    /// These make a [`Grid::Values`], in which a letter is its index.
    Free(FreeLetters),
    /// Whole numbers, which make a [`Grid::Values`].
    Numbers {
        /// The least and the most.
        range: [Formula; 2],
        /// A number outside the range, which marks a blocked cell.
        wall: Option<i64>,
    },
}

/// A kind of grid, and how it is written.
#[derive(Clone, Debug)]
pub struct Cells {
    /// The counts in it may be changed, but its letters must stay those of `alphabet`.
    pub kind: CellKind,
    /// Whether cells have spaces between them, as numbers always have.
    pub is_spaced: bool,
    /// Every letter. The floor is first, and any wall second.
    pub alphabet: Vec<u8>,
    /// The letters as the reader and the pictures take them.
    pub grid: GridFormat,
}

impl Cells {
    /// It leaks a few bytes, so keep the result.
    pub fn new(kind: CellKind, is_spaced: bool) -> Self {
        let (floor, wall, marks): (_, _, Vec<_>) = match &kind {
            CellKind::Roles(letters) => {
                let marks = letters.marks().map(|(letter, range)| Mark::new(letter).at_most(*range.end()));
                (letters.floor, letters.wall, marks.collect())
            }
            CellKind::Free(FreeLetters { letters, .. }) => {
                (letters[0], None, letters[1..].iter().copied().map(Mark::new).collect())
            }
            CellKind::Numbers { .. } => (b'.', Some(b'#'), Vec::new()),
        };
        let grid = GridFormat::new(floor, wall.unwrap_or(GridFormat::NO_LETTER), marks.leak());
        let are_numbers = matches!(kind, CellKind::Numbers { .. });
        let alphabet = grid.letters().filter(|_| !are_numbers).collect();
        Self {
            kind,
            is_spaced: is_spaced || are_numbers,
            alphabet,
            grid: GridFormat { case_matters: true, ..grid },
        }
    }

    /// The letters, if they have roles.
    pub fn roles(&self) -> Option<&Letters> {
        if let CellKind::Roles(letters) = &self.kind { Some(letters) } else { None }
    }

    /// The number that marks a blocked cell in a grid of numbers.
    pub fn wall_number(&self) -> Option<i64> {
        if let CellKind::Numbers { wall, .. } = self.kind { wall } else { None }
    }

    /// The formulas that say what a cell may hold.
    pub fn formulas(&self) -> Vec<&Formula> {
        match &self.kind {
            CellKind::Roles(_) => Vec::new(),
            CellKind::Free(FreeLetters { used, each: [least, most], .. }) => vec![used, least, most],
            CellKind::Numbers { range, .. } => range.iter().collect(),
        }
    }

    /// The number in `cell`, or the index of its letter in the alphabet.
    pub fn value_at(&self, grid: &Grid, cell: Cell) -> i64 {
        match grid {
            Grid::Sketch(sketch) => self.index_of(self.grid.letter_at(sketch, cell)),
            Grid::Values(values) => values[cell],
        }
    }

    /// The [value](Self::value_at) of every cell.
    pub fn values(&self, grid: &Grid) -> ValueGrid {
        match grid {
            Grid::Sketch(sketch) => {
                let mut values =
                    ValueGrid::from_fn(sketch.size(), |cell| (!sketch.walls().is_clear(cell)).into());
                sketch.marks().iter().for_each(|&(cell, letter)| values[cell] = self.index_of(letter));
                values
            }
            Grid::Values(values) => values.clone(),
        }
    }

    /// The grid that has these [`values`](Self::values).
    pub fn grid_of(&self, values: ValueGrid) -> Grid {
        if self.roles().is_some() { Grid::Sketch(self.sketch(&values)) } else { Grid::Values(values) }
    }

    /// The letters whose indices are `values`.
    pub fn sketch(&self, values: &ValueGrid) -> Sketch {
        let letter = |cell: Cell| self.alphabet[values[cell] as usize];
        let walls = BitGrid::from_fn(values.size, |cell| letter(cell) == self.grid.wall);
        let marked = values.size.cells().filter(|&cell| values[cell] > 0 && walls.is_clear(cell));
        Sketch { marks: marked.map(|cell| (cell, letter(cell))).collect(), walls }
    }

    /// How many cells of `grid` have each letter of the alphabet.
    pub fn counts(&self, grid: &Grid) -> Vec<usize> {
        let mut counts = vec![0; self.alphabet.len()];
        match grid {
            Grid::Sketch(sketch) => {
                let walls = sketch.walls().count();
                counts[0] = sketch.size().area() - walls - sketch.marks().len();
                counts.iter_mut().skip(1).take(1).for_each(|count| *count = walls);
                sketch.marks().iter().for_each(|&(_, letter)| counts[self.index_of(letter) as usize] += 1);
            }
            Grid::Values(_) if counts.is_empty() => {}
            Grid::Values(values) => values.cells.iter().for_each(|&index| counts[index as usize] += 1),
        }
        counts
    }

    fn index_of(&self, letter: u8) -> i64 {
        self.alphabet.iter().position(|&own| own == letter).expect("a grid has only its problem's letters")
            as i64
    }
}
