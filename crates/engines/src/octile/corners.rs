//! The cells that touch a convex corner of an obstacle, numbered in reading order.

use gridrace_core::puzzles::octile::{Map, Query};
use gridrace_core::{Cell, State, Stop};

use super::rays::pack_flags;
use super::steps::{DOWN, LEFT, RIGHT, UP, allows, sides};
use crate::storage::check_state_count;

/// Whether a cell with these `legal` steps has a corner at `diagonal`: both sides of that step are legal, and it
/// is not.
#[inline(always)]
pub(super) const fn has_corner_at(legal: u8, diagonal: usize) -> bool {
    let [vertical, horizontal] = sides(diagonal);
    let both_sides = 1 << vertical | 1 << horizontal;
    legal & (both_sides | 1 << diagonal) == both_sides
}

#[inline(always)]
pub(super) fn is_corner(legal: u8) -> bool {
    (4..8).fold(false, |is_any, diagonal| is_any | has_corner_at(legal, diagonal))
}

/// Whether a cell with these `legal` steps lies where two walls meet.
#[inline(always)]
fn is_nook(legal: u8) -> bool {
    let is_walled = |one: usize, other: usize| !allows(legal, one) | !allows(legal, other);
    (legal != 0) & is_walled(UP, DOWN) & is_walled(LEFT, RIGHT)
}

#[derive(Debug)]
pub(super) struct Corners {
    /// For each 32 cells, a bit for each corner and the number of corners before them.
    blocks: Vec<(u32, State)>,
    cells: Vec<[u32; 2]>,
}

impl Corners {
    pub(super) fn of(map: &Map) -> Result<Self, Stop> {
        // No search here numbers more states than twice the cells, and its two ends.
        check_state_count(2 * map.size().area() + 2)?;
        let (width, legal) = (map.size().width, map.legal_steps());
        let mut bits = vec![0; legal.len().div_ceil(32) * 4];
        pack_flags(legal, is_corner, &mut bits);
        let count = bits.iter().map(|byte| byte.count_ones() as usize).sum();

        let (mut blocks, mut cells) = (Vec::with_capacity(bits.len() / 4), Vec::with_capacity(count));
        for (block, &bytes) in bits.as_chunks().0.iter().enumerate() {
            let mut corners = u32::from_le_bytes(bytes);
            blocks.push((corners, cells.len() as State));
            while corners != 0 {
                let index = block as u32 * 32 + corners.trailing_zeros();
                cells.push([index / width as u32, index % width as u32]);
                corners &= corners - 1;
            }
        }
        Ok(Self { blocks, cells })
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of the corner that is the cell with this `index` in reading order.
    #[inline(always)]
    pub(super) fn number(&self, index: usize) -> State {
        let (corners, before) = self.blocks[index / 32];
        debug_assert!(corners >> (index % 32) & 1 == 1);
        before + (corners & !(u32::MAX << (index % 32))).count_ones()
    }

    #[inline(always)]
    pub(super) fn cell(&self, corner: State) -> Cell {
        let [row, column] = self.cells[corner as usize];
        Cell::new(row as usize, column as usize)
    }

    /// The states that a search gives its start and its goal, after those of the corners.
    #[inline(always)]
    pub(super) fn ends(&self) -> [State; 2] {
        [self.len() as State, self.len() as State + 1]
    }

    /// The cell of a corner, or of one of the [ends](Self::ends) of `query`.
    #[inline(always)]
    pub(super) fn cell_in(&self, query: &Query, state: State) -> Cell {
        match (state as usize).checked_sub(self.len()) {
            None => self.cell(state),
            Some(0) => query.start(),
            Some(_) => query.goal(),
        }
    }

    /// Whether the obstacles of `map` are mostly apart and convex, as trees and pillars are. Walls and coasts have
    /// about as many nooks as corners.
    pub(super) fn are_of_scattered_obstacles(&self, map: &Map) -> bool {
        let count = |cells: &[u8]| cells.iter().map(|&legal| u8::from(is_nook(legal))).sum::<u8>();
        let nooks: usize = map.legal_steps().chunks(128).map(count).map(usize::from).sum();
        3 * nooks < self.len()
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.blocks[..]) + size_of_val(&self.cells[..])
    }
}
