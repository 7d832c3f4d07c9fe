//! Chooses the cells that a problem's positions name.

use std::cell::OnceCell;

use gridrace_core::problem::{Cells, Grid, Position};
use gridrace_core::{Cell, Size};

use crate::Random;
use crate::grid_editor::nearby;

/// Among more cells than this, the next in reading order stands in for the nearest.
const MOST_COMPARED: usize = 1024;

#[derive(Clone, Copy)]
enum Spread {
    Anywhere,
    /// On or beside the position before.
    Near,
    /// In the corner or at the end of the layout that is furthest from the position before.
    Far,
    Border,
    /// At the layout's start or goal.
    End(Cell),
    /// Near the top left, or the bottom right.
    Corner {
        is_last: bool,
    },
}

const SPREADS: [Spread; 5] = [Spread::Anywhere, Spread::Anywhere, Spread::Near, Spread::Far, Spread::Border];

/// For one position, on all of its lines.
pub(super) struct CellPicker {
    /// Without one, each line has its own.
    spread: Option<Spread>,
    ends: [Cell; 2],
    /// The cells that the position may name, in reading order.
    allowed: OnceCell<Vec<Cell>>,
}

impl CellPicker {
    /// `ends` are the layout's. A position that stands for one `end` is mostly there.
    pub(super) fn new(ends: [Cell; 2], end: Option<usize>, random: &mut Random) -> Self {
        let at_end = end.filter(|_| random.chance(0.6)).map(|end| Spread::End(ends[end]));
        let spread = at_end.or_else(|| random.pick(&SPREADS).copied().filter(|_| random.chance(0.5)));
        Self { spread, ends, allowed: OnceCell::new() }
    }

    /// For one of the two corners of rectangles that cover nearly the whole grid.
    pub(super) fn at_corner(is_last: bool) -> Self {
        Self { spread: Some(Spread::Corner { is_last }), ends: Default::default(), allowed: OnceCell::new() }
    }

    pub(super) fn allows(cells: &Cells, grid: &Grid, position: &Position, cell: Cell) -> bool {
        position.letters.as_ref().is_none_or(|letters| letters.contains(&cells.value_at(grid, cell)))
    }

    /// A cell for `position`, unless `grid` has none.
    pub(super) fn pick(
        &self,
        cells: &Cells,
        grid: &Grid,
        position: &Position,
        previous: Option<Cell>,
        random: &mut Random,
    ) -> Option<Cell> {
        let (size @ Size { height, width }, from) = (grid.size(), previous.unwrap_or(self.ends[0]));
        let opposite = |at: usize, length: usize| if 2 * at < length { length - 1 } else { 0 };
        let wanted = match self.spread.or_else(|| random.pick(&SPREADS).copied())? {
            Spread::Anywhere if position.letters.is_some() => {
                *random.pick(self.allowed(cells, grid, position))?
            }
            Spread::Anywhere => random.cell(size),
            Spread::Near => Some(nearby(from, random.within(1..=2), random))
                .filter(|&own| size.contains(own))
                .unwrap_or(from),
            Spread::Far if random.chance(0.5) => {
                self.ends.into_iter().max_by_key(|&end| end.manhattan_distance(from))?
            }
            Spread::Far => Cell::new(opposite(from.row, height), opposite(from.column, width)),
            Spread::Border => {
                let Cell { row, column } = random.cell(size);
                *random.pick(
                    &[(0, column), (height - 1, column), (row, 0), (row, width - 1)]
                        .map(|(row, column)| Cell::new(row, column)),
                )?
            }
            Spread::End(end) => end,
            Spread::Corner { is_last } => {
                let Cell { row, column } = random.cell(Size::new(height.div_ceil(10), width.div_ceil(10)));
                if is_last { Cell::new(height - 1 - row, width - 1 - column) } else { Cell::new(row, column) }
            }
        };
        self.nearest(cells, grid, position, wanted)
    }

    /// The cell for `position` that is nearest to `wanted`, unless `grid` has none.
    pub(super) fn nearest(
        &self,
        cells: &Cells,
        grid: &Grid,
        position: &Position,
        wanted: Cell,
    ) -> Option<Cell> {
        let wanted =
            Cell::new(wanted.row.min(grid.size().height - 1), wanted.column.min(grid.size().width - 1));
        if Self::allows(cells, grid, position, wanted) {
            return Some(wanted);
        }
        match self.allowed(cells, grid, position) {
            few if few.len() <= MOST_COMPARED => {
                few.iter().copied().min_by_key(|&cell| cell.manhattan_distance(wanted))
            }
            many => many.get(many.partition_point(|&cell| cell < wanted)).or(many.last()).copied(),
        }
    }

    fn allowed(&self, cells: &Cells, grid: &Grid, position: &Position) -> &[Cell] {
        self.allowed.get_or_init(|| {
            grid.size().cells().filter(|&cell| Self::allows(cells, grid, position, cell)).collect()
        })
    }
}
