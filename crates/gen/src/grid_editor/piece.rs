//! Marked cells that move together.

use gridrace_core::{Cell, Direction, Size, Sketch};

/// A letter on more cells than this is a kind of ground, like the walls.
const MOST_CELLS: usize = 8;
/// How far a displaced piece looks for floor.
const SEARCH_RADIUS: isize = 3;

/// A connected component of cells with one letter.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    letter: u8,
    /// The first is the first in reading order, and says where the piece is.
    cells: Vec<Cell>,
}

impl Piece {
    /// The pieces of `sketch`, largest first, as those are the hardest to find room for.
    pub(super) fn all(sketch: &Sketch) -> Vec<Self> {
        let mut counts = [0; 256];
        sketch.marks().iter().for_each(|&(_, letter)| counts[usize::from(letter)] += 1);
        let mut pieces: Vec<Self> = Vec::new();
        for &(cell, letter) in sketch.marks() {
            if counts[usize::from(letter)] <= MOST_CELLS
                && !pieces.iter().any(|piece| piece.cells.contains(&cell))
            {
                pieces.push(Self::component_of(cell, letter, sketch));
            }
        }
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.cells.len()));
        pieces
    }

    /// Every piece, and the two halves of each pair, which may only happen to touch.
    pub(super) fn movable(sketch: &Sketch) -> Vec<Self> {
        let pieces = Self::all(sketch);
        let pairs = pieces.iter().filter(|piece| piece.cells.len() == 2);
        let halves = pairs
            .flat_map(|pair| pair.cells.iter().map(|&cell| Self { letter: pair.letter, cells: vec![cell] }));
        pieces.iter().cloned().chain(halves).collect()
    }

    fn component_of(first: Cell, letter: u8, sketch: &Sketch) -> Self {
        let mut cells = vec![first];
        let mut grown = 0;
        while let Some(&cell) = cells.get(grown) {
            for next in Direction::ALL.map(|direction| cell.step(direction)) {
                if sketch.mark_at(next) == Some(letter) && !cells.contains(&next) {
                    cells.push(next);
                }
            }
            grown += 1;
        }
        Self { letter, cells }
    }

    pub(super) fn place(&self) -> Cell {
        self.cells[0]
    }

    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// `sketch` with floor in place of this piece.
    pub(super) fn removed(&self, sketch: &Sketch) -> Sketch {
        let mut removed = sketch.clone();
        self.cells.iter().for_each(|&cell| removed.set_wall(cell, false));
        removed
    }

    /// `sketch` with this piece at `place`, over any walls, unless it does not fit there.
    pub(super) fn moved(&self, sketch: &Sketch, place: Cell) -> Option<Sketch> {
        let mut moved = self.removed(sketch);
        self.fits(&moved, place).then(|| {
            self.put(&mut moved, place);
            moved
        })
    }

    /// Adds this piece to `sketch` near `place`, on floor if it can, unless there is no room.
    pub(super) fn put_near(&self, sketch: &mut Sketch, place: Cell) -> Option<()> {
        let Size { height, width } = sketch.size();
        let place = Cell::new(place.row.min(height - 1), place.column.min(width - 1));
        let reach = -SEARCH_RADIUS..=SEARCH_RADIUS;
        let offsets = reach.clone().flat_map(|rows| reach.clone().map(move |columns| (rows, columns)));
        let (_, _, best) = offsets
            .map(|(rows, columns)| (rows.abs() + columns.abs(), place.offset(rows, columns)))
            .filter(|&(_, near)| self.fits(sketch, near))
            .map(|(distance, near)| {
                (self.cells_at(near).any(|cell| !sketch.walls().is_clear(cell)), distance, near)
            })
            .min()?;
        self.put(sketch, best);
        Some(())
    }

    fn fits(&self, sketch: &Sketch, place: Cell) -> bool {
        self.cells_at(place).all(|cell| sketch.size().contains(cell) && sketch.mark_at(cell).is_none())
    }

    fn put(&self, sketch: &mut Sketch, place: Cell) {
        self.cells_at(place).for_each(|cell| sketch.mark(cell, self.letter));
    }

    fn cells_at(&self, place: Cell) -> impl Iterator<Item = Cell> {
        let first = self.place();
        self.cells.iter().map(move |cell| {
            place.offset(cell.row as isize - first.row as isize, cell.column as isize - first.column as isize)
        })
    }
}
