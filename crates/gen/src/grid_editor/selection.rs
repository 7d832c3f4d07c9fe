//! How the cells of an edited grid come from those of the original.

use gridrace_core::{Cell, Size};

/// The original line that each row and each column is a copy of. It states a cut, a stretch, a mirroring or a turn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Selection {
    pub(crate) rows: Vec<usize>,
    pub(crate) columns: Vec<usize>,
    /// Whether the rows are copies of columns, and the columns of rows.
    pub(crate) is_turned: bool,
}

impl Selection {
    pub(crate) fn upright(rows: Vec<usize>, columns: Vec<usize>) -> Self {
        Self { rows, columns, is_turned: false }
    }

    pub(crate) fn size(&self) -> Size {
        Size::new(self.rows.len(), self.columns.len())
    }

    /// The original of `cell`.
    pub(crate) fn source(&self, cell: Cell) -> Cell {
        self.turned(Cell::new(self.rows[cell.row], self.columns[cell.column]))
    }

    /// Where each cell of an `original` size goes. One that is cut away goes where the line before it does.
    pub(crate) fn destinations(&self, original: Size) -> impl Fn(Cell) -> Cell {
        let inverse = |lines: &[usize], length: usize| {
            let mut places = vec![None; length];
            lines.iter().enumerate().rev().for_each(|(place, &line)| places[line] = Some(place));
            let first = places.iter().flatten().next().copied().unwrap_or(0);
            Vec::from_iter(places.into_iter().scan(first, |last, place| {
                *last = place.unwrap_or(*last);
                Some(*last)
            }))
        };
        let lengths = self.turned(Cell::new(original.height, original.width));
        let (rows, columns) = (inverse(&self.rows, lengths.row), inverse(&self.columns, lengths.column));
        move |cell| {
            let Cell { row, column } = self.turned(cell);
            Cell::new(rows[row], columns[column])
        }
    }

    /// This one, and then `next`.
    pub(crate) fn then(&self, next: &Self) -> Self {
        let mut earlier = [&self.rows, &self.columns];
        earlier.rotate_left(usize::from(next.is_turned));
        let through = |lines: &[usize], earlier: &[usize]| lines.iter().map(|&line| earlier[line]).collect();
        let (rows, columns) = (through(&next.rows, earlier[0]), through(&next.columns, earlier[1]));
        Self { rows, columns, is_turned: self.is_turned != next.is_turned }
    }

    fn turned(&self, cell: Cell) -> Cell {
        if self.is_turned { Cell::new(cell.column, cell.row) } else { cell }
    }
}
