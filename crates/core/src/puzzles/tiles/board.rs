//! An arrangement of tiles.

use std::hash::{Hash, Hasher};

use crate::{Cell, Direction, Flaw, Size};

/// The least height or width of a board.
pub const SHORTEST_SIDE: usize = 2;
/// The greatest height or width of a board.
pub const LONGEST_SIDE: usize = 5;
/// The cells of the largest board.
pub const MOST_CELLS: usize = LONGEST_SIDE * LONGEST_SIDE;

/// Numbered tiles and one blank, which is 0.
#[derive(Clone, Copy, Debug)]
pub struct TileBoard {
    height: u8,
    width: u8,
    tiles: [u8; MOST_CELLS],
    scrambled_in_file: Option<u32>,
}

impl TileBoard {
    /// The board of `size` with `tiles`, row by row.
    pub fn new(size: Size, tiles: &[u8]) -> Result<Self, Flaw> {
        Self::check_size(size)?;
        let (cells, highest) = (size.area(), size.area() - 1);
        if tiles.len() != cells {
            return Err(Flaw::new(format!("a {size} board has {cells} numbers, not {}", tiles.len())));
        }
        for (index, (cell, &tile)) in size.cells().zip(tiles).enumerate() {
            let rule = format_args!("a {size} board has each of 0 to {highest} once, with 0 for the blank");
            if usize::from(tile) > highest {
                return Err(Flaw::at(cell, format!("there is no tile {tile}: {rule}")));
            } else if tiles[..index].contains(&tile) {
                return Err(Flaw::at(cell, format!("a second {tile}: {rule}")));
            }
        }
        let (height, width) = (size.height as u8, size.width as u8);
        let tiles = std::array::from_fn(|cell| tiles.get(cell).copied().unwrap_or(0));
        Ok(Self { height, width, tiles, scrambled_in_file: None })
    }

    /// Refuses a size that no board has.
    pub fn check_size(size: Size) -> Result<(), Flaw> {
        match [size.height, size.width] {
            [SHORTEST_SIDE..=LONGEST_SIDE, SHORTEST_SIDE..=LONGEST_SIDE] => Ok(()),
            _ => Err(Flaw::new(format!(
                "each side must be from {SHORTEST_SIDE} to {LONGEST_SIDE}, and this is {size}"
            ))),
        }
    }

    /// The height and width.
    pub fn size(&self) -> Size {
        Size::new(self.height.into(), self.width.into())
    }

    /// The tile on each cell, row by row.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.size().area()]
    }

    /// The cell that has no tile.
    pub fn blank(&self) -> Cell {
        let index = self.tiles.iter().position(|&tile| tile == 0).expect("a board has a blank");
        Cell::new(index / usize::from(self.width), index % usize::from(self.width))
    }

    /// Moves the blank one cell in the direction `way`, and gives the tile that slid, unless the edge is there.
    pub fn slide(&mut self, way: Direction) -> Option<u8> {
        let (blank, size) = (self.blank(), self.size());
        let next = Some(blank.step(way)).filter(|&next| size.contains(next))?;
        let [blank, next] = [blank, next].map(|cell| cell.row * size.width + cell.column);
        self.tiles.swap(blank, next);
        Some(self.tiles[blank])
    }

    pub(super) fn among_scrambled(self, count: u32) -> Self {
        Self { scrambled_in_file: Some(count), ..self }
    }

    /// How many [scrambled](super::Tiles::is_scrambled) boards of this size its file is known to have, if it was read from
    /// one. That tells which tables repay building.
    pub fn scrambled_in_file(&self) -> Option<u32> {
        self.scrambled_in_file
    }
}

/// Boards are equal wherever they were read.
impl PartialEq for TileBoard {
    fn eq(&self, other: &Self) -> bool {
        (self.height, self.width, self.tiles) == (other.height, other.width, other.tiles)
    }
}

impl Eq for TileBoard {}

impl Hash for TileBoard {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.tiles.hash(state);
    }
}
