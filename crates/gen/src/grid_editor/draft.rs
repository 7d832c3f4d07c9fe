//! A board while it is being edited.

use gridrace_core::puzzles::octile::Terrain;
use gridrace_core::{BitGrid, Cell, Size, Sketch};

use super::selection::Selection;

/// Ground, with marks on top. Unlike a [`Sketch`] it can hold water and costs, and a mark may be on a wall or on another
/// mark, as the ends of an octile query may. No edit puts one there, so a sketch stays a sketch.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Draft {
    walls: BitGrid,
    /// Absent if the board had none, so that a dry board does not pay for it.
    water: Option<BitGrid>,
    /// What each cell costs more than the cheapest land, in reading order. It is empty if all cost the same.
    surcharges: Vec<u64>,
    /// Sorted.
    marks: Vec<(Cell, u8)>,
    /// A bit for each ASCII letter that is never a piece, however few cells have it.
    ground_letters: u128,
    /// How it was cut or turned, if it was.
    selection: Option<Selection>,
}

impl Draft {
    /// Ground with nothing marked. No cell may be both wall and water.
    pub(crate) fn new(walls: BitGrid, water: Option<BitGrid>) -> Self {
        Self { walls, water, surcharges: Vec::new(), marks: Vec::new(), ground_letters: 0, selection: None }
    }

    pub(crate) fn from_sketch(sketch: &Sketch) -> Self {
        Self { marks: sketch.marks().to_vec(), ..Self::new(sketch.walls().clone(), None) }
    }

    /// Makes `letters` kinds of ground, which a cut takes away and does not move.
    pub(crate) fn with_ground(self, letters: impl Iterator<Item = u8>) -> Self {
        Self { ground_letters: letters.fold(0, |bits, letter| bits | 1 << letter), ..self }
    }

    pub(crate) fn is_ground(&self, letter: u8) -> bool {
        letter.is_ascii() && self.ground_letters >> letter & 1 == 1
    }

    /// The seven other ways to turn and mirror it.
    pub(crate) fn images(&self) -> impl Iterator<Item = Self> {
        let Size { height, width } = self.size();
        (1..8).map(move |symmetry| {
            let lines = |length: usize, is_flipped: bool| {
                Vec::from_iter((0..length).map(|line| if is_flipped { length - 1 - line } else { line }))
            };
            let (mut sides, is_turned) =
                ([lines(height, symmetry & 1 != 0), lines(width, symmetry & 2 != 0)], symmetry & 4 != 0);
            sides.rotate_left(usize::from(is_turned));
            let [rows, columns] = sides;
            let selection = Selection { rows, columns, is_turned };
            let (mut image, destination) =
                (self.ground_from(&selection), selection.destinations(self.size()));
            image.marks = self.marks.iter().map(|&(cell, letter)| (destination(cell), letter)).collect();
            image.marks.sort_unstable();
            image
        })
    }

    pub(crate) fn into_sketch(self) -> Sketch {
        let mut sketch = Sketch::new(self.walls);
        self.marks.into_iter().for_each(|(cell, letter)| sketch.mark(cell, letter));
        sketch
    }

    /// An unmarked draft of the cells that `selection` takes from this one.
    pub(crate) fn ground_from(&self, selection: &Selection) -> Self {
        let (size, source) = (selection.size(), |cell| selection.source(cell));
        let copy = |layer: &BitGrid| BitGrid::from_fn(size, |cell| !layer.is_clear(source(cell)));
        let costed = size.cells().take(if self.has_costs() { usize::MAX } else { 0 });
        Self {
            ground_letters: self.ground_letters,
            selection: Some(
                self.selection.as_ref().map_or_else(|| selection.clone(), |own| own.then(selection)),
            ),
            surcharges: costed.map(|cell| self.surcharge(source(cell))).collect(),
            ..Self::new(copy(&self.walls), self.water.as_ref().map(copy))
        }
    }

    pub(crate) fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }

    pub(crate) fn size(&self) -> Size {
        self.walls.size()
    }

    pub(crate) fn walls(&self) -> &BitGrid {
        &self.walls
    }

    pub(crate) fn water_cells(&self) -> usize {
        self.water.as_ref().map_or(0, BitGrid::count)
    }

    pub(crate) fn with_surcharges(self, surcharges: Vec<u64>) -> Self {
        Self { surcharges, ..self }
    }

    pub(crate) fn has_costs(&self) -> bool {
        !self.surcharges.is_empty()
    }

    pub(crate) fn surcharged_cells(&self) -> usize {
        self.surcharges.iter().filter(|&&surcharge| surcharge > 0).count()
    }

    /// That of `cell`, which is on the grid.
    pub(crate) fn surcharge(&self, cell: Cell) -> u64 {
        self.surcharges.get(cell.row * self.size().width + cell.column).copied().unwrap_or(0)
    }

    /// Does nothing unless `cell` is land, and the board has costs.
    pub(crate) fn set_surcharge(&mut self, cell: Cell, surcharge: u64) {
        if self.has_costs() && self.terrain(cell) == Some(Terrain::Land) {
            self.surcharges[cell.row * self.walls.size().width + cell.column] = surcharge;
        }
    }

    /// The terrain of `cell`, or `None` off the grid.
    pub(crate) fn terrain(&self, cell: Cell) -> Option<Terrain> {
        Some(match (self.walls.get(cell)?, &self.water) {
            (true, _) => Terrain::Blocked,
            (false, Some(water)) if !water.is_clear(cell) => Terrain::Water,
            (false, _) => Terrain::Land,
        })
    }

    /// Land is then the cheapest. Any mark stays where it is.
    pub(crate) fn set_terrain(&mut self, cell: Cell, terrain: Terrain) {
        self.set_surcharge(cell, 0);
        self.walls.set(cell, terrain == Terrain::Blocked);
        if terrain == Terrain::Water || self.water.is_some() {
            let water = self.water.get_or_insert_with(|| BitGrid::new(self.walls.size()));
            water.set(cell, terrain == Terrain::Water);
        }
    }

    /// Every marked cell with its letter, row by row.
    pub(crate) fn marks(&self) -> &[(Cell, u8)] {
        &self.marks
    }

    pub(crate) fn is_marked(&self, cell: Cell) -> bool {
        self.marks.binary_search_by_key(&cell, |mark| mark.0).is_ok()
    }

    pub(crate) fn has_mark(&self, cell: Cell, letter: u8) -> bool {
        self.marks.binary_search(&(cell, letter)).is_ok()
    }

    /// Leaves the terrain as it is.
    pub(crate) fn mark(&mut self, cell: Cell, letter: u8) {
        if let Err(index) = self.marks.binary_search(&(cell, letter)) {
            self.marks.insert(index, (cell, letter));
        }
    }

    pub(crate) fn unmark(&mut self, cell: Cell, letter: u8) {
        self.marks.retain(|&mark| mark != (cell, letter));
    }

    pub(crate) fn unmark_where(&mut self, is_wiped: impl Fn(Cell) -> bool) {
        self.marks.retain(|&(cell, _)| !is_wiped(cell));
    }
}
