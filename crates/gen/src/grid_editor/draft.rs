//! A board while it is being edited.

use gridrace_core::puzzles::octile::Terrain;
use gridrace_core::{BitGrid, Cell, Size, Sketch};

/// Ground, with marks on top. Unlike a [`Sketch`] it can hold water and costs, and a mark may be on a wall or on another
/// mark, as the ends of an octile query may. No edit puts one there, so a sketch stays a sketch.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Draft {
    walls: BitGrid,
    /// Absent if the board had none, so that a dry board does not pay for it.
    water: Option<BitGrid>,
    /// What each cell costs more than the cheapest land, in reading order. It is empty if all cost the same.
    surcharges: Vec<u32>,
    /// Sorted.
    marks: Vec<(Cell, u8)>,
    /// A bit for each ASCII letter that is never a piece, however few cells have it.
    ground_letters: u128,
}

impl Draft {
    /// Ground with nothing marked. No cell may be both wall and water.
    pub(super) fn new(walls: BitGrid, water: Option<BitGrid>) -> Self {
        Self { walls, water, surcharges: Vec::new(), marks: Vec::new(), ground_letters: 0 }
    }

    pub(super) fn from_sketch(sketch: &Sketch) -> Self {
        Self { marks: sketch.marks().to_vec(), ..Self::new(sketch.walls().clone(), None) }
    }

    /// Makes `letters` kinds of ground, which a cut takes away and does not move.
    pub(super) fn with_ground(self, letters: impl Iterator<Item = u8>) -> Self {
        Self { ground_letters: letters.fold(0, |bits, letter| bits | 1 << letter), ..self }
    }

    pub(super) fn is_ground(&self, letter: u8) -> bool {
        letter.is_ascii() && self.ground_letters >> letter & 1 == 1
    }

    /// The seven other ways to turn and mirror it.
    pub(super) fn images(&self) -> impl Iterator<Item = Self> {
        let Size { height, width } = self.size();
        (1..8).map(move |symmetry| {
            let flipped = |Cell { row, column }| {
                let row = if symmetry & 1 == 0 { row } else { height - 1 - row };
                Cell::new(row, if symmetry & 2 == 0 { column } else { width - 1 - column })
            };
            let turned = |cell: Cell| if symmetry & 4 == 0 { cell } else { Cell::new(cell.column, cell.row) };
            let corner = turned(Cell::new(height, width));
            let mut image =
                self.ground_from(Size::new(corner.row, corner.column), |cell| flipped(turned(cell)));
            image.marks = self.marks.iter().map(|&(cell, letter)| (turned(flipped(cell)), letter)).collect();
            image.marks.sort_unstable();
            image
        })
    }

    pub(super) fn into_sketch(self) -> Sketch {
        let mut sketch = Sketch::new(self.walls);
        self.marks.into_iter().for_each(|(cell, letter)| sketch.mark(cell, letter));
        sketch
    }

    /// An unmarked draft of `size`, in which each cell has the terrain of its `source` in this one.
    pub(super) fn ground_from(&self, size: Size, source: impl Fn(Cell) -> Cell) -> Self {
        let copy = |layer: &BitGrid| BitGrid::from_fn(size, |cell| !layer.is_clear(source(cell)));
        let costed = size.cells().take(if self.has_costs() { usize::MAX } else { 0 });
        Self {
            ground_letters: self.ground_letters,
            surcharges: costed.map(|cell| self.surcharge(source(cell))).collect(),
            ..Self::new(copy(&self.walls), self.water.as_ref().map(copy))
        }
    }

    pub(super) fn size(&self) -> Size {
        self.walls.size()
    }

    pub(super) fn walls(&self) -> &BitGrid {
        &self.walls
    }

    pub(super) fn water_cells(&self) -> usize {
        self.water.as_ref().map_or(0, BitGrid::count)
    }

    pub(super) fn with_surcharges(self, surcharges: Vec<u32>) -> Self {
        Self { surcharges, ..self }
    }

    pub(super) fn has_costs(&self) -> bool {
        !self.surcharges.is_empty()
    }

    pub(super) fn surcharged_cells(&self) -> usize {
        self.surcharges.iter().filter(|&&surcharge| surcharge > 0).count()
    }

    /// That of `cell`, which is on the grid.
    pub(super) fn surcharge(&self, cell: Cell) -> u32 {
        self.surcharges.get(cell.row * self.size().width + cell.column).copied().unwrap_or(0)
    }

    /// Does nothing unless `cell` is land, and the board has costs.
    pub(super) fn set_surcharge(&mut self, cell: Cell, surcharge: u32) {
        if self.has_costs() && self.terrain(cell) == Some(Terrain::Land) {
            self.surcharges[cell.row * self.walls.size().width + cell.column] = surcharge;
        }
    }

    /// The terrain of `cell`, or `None` off the grid.
    pub(super) fn terrain(&self, cell: Cell) -> Option<Terrain> {
        Some(match (self.walls.get(cell)?, &self.water) {
            (true, _) => Terrain::Blocked,
            (false, Some(water)) if !water.is_clear(cell) => Terrain::Water,
            (false, _) => Terrain::Land,
        })
    }

    /// Land is then the cheapest. Any mark stays where it is.
    pub(super) fn set_terrain(&mut self, cell: Cell, terrain: Terrain) {
        self.set_surcharge(cell, 0);
        self.walls.set(cell, terrain == Terrain::Blocked);
        if terrain == Terrain::Water || self.water.is_some() {
            let water = self.water.get_or_insert_with(|| BitGrid::new(self.walls.size()));
            water.set(cell, terrain == Terrain::Water);
        }
    }

    /// Every marked cell with its letter, row by row.
    pub(super) fn marks(&self) -> &[(Cell, u8)] {
        &self.marks
    }

    pub(super) fn is_marked(&self, cell: Cell) -> bool {
        self.marks.binary_search_by_key(&cell, |mark| mark.0).is_ok()
    }

    pub(super) fn has_mark(&self, cell: Cell, letter: u8) -> bool {
        self.marks.binary_search(&(cell, letter)).is_ok()
    }

    /// Leaves the terrain as it is.
    pub(super) fn mark(&mut self, cell: Cell, letter: u8) {
        if let Err(index) = self.marks.binary_search(&(cell, letter)) {
            self.marks.insert(index, (cell, letter));
        }
    }

    pub(super) fn unmark(&mut self, cell: Cell, letter: u8) {
        self.marks.retain(|&mark| mark != (cell, letter));
    }

    pub(super) fn unmark_where(&mut self, is_wiped: impl Fn(Cell) -> bool) {
        self.marks.retain(|&(cell, _)| !is_wiped(cell));
    }
}
