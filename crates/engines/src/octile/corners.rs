//! The cells at which a shortest path may have to bend round an obstacle, numbered in reading order.
//!
//! Where no corner may be cut, such a cell touches the obstacle at a corner. Where one may, it lies beside it.

use gridrace_core::puzzles::octile::{Map, Query};
use gridrace_core::{Cell, State, Stop};

use super::grid::Grid;
use super::rays::pack_flags;
use super::steps::{DOWN, LEFT, RIGHT, UP, allows, diagonals_along, mirrored_along, opposite, sides};
use crate::storage::check_state_count;

/// The steps that turn round an obstacle after `step` has led to a cell with these `legal` steps. Any other turn can be
/// made earlier, or cut short, at no more cost.
#[inline(always)]
pub(super) const fn forced_turns(cuts_corners: bool, step: usize, legal: u8) -> u8 {
    forced_turn(cuts_corners, step, legal, 0) | forced_turn(cuts_corners, step, legal, 1)
}

/// Those of the [`forced_turns`] that go to one `hand`.
#[inline(always)]
const fn forced_turn(cuts_corners: bool, step: usize, legal: u8, hand: usize) -> u8 {
    let (turns, is_forced) = if step >= 4 {
        let behind = sides(opposite(step))[hand];
        (1 << mirrored_along(opposite(step), behind), cuts_corners & !allows(legal, behind))
    } else {
        let (behind, forward) = (diagonals_along(opposite(step))[hand], diagonals_along(step)[hand]);
        let aside = sides(forward)[1 - step / 2];
        match cuts_corners {
            true => (1 << forward, !allows(legal, aside)),
            false => (1 << forward | 1 << aside, has_corner_at(legal, behind)),
        }
    };
    if is_forced { turns & legal } else { 0 }
}

/// Whether both sides of `diagonal` are among the `legal` steps, and it is not.
#[inline(always)]
const fn has_corner_at(legal: u8, diagonal: usize) -> bool {
    let [vertical, horizontal] = sides(diagonal);
    let both_sides = 1 << vertical | 1 << horizontal;
    legal & (both_sides | 1 << diagonal) == both_sides
}

/// Whether some step into a cell with these `legal` steps has [`forced_turns`].
#[inline(always)]
pub(super) const fn is_corner(cuts_corners: bool, legal: u8) -> bool {
    // With no loop, the compiler tests many cells in one vector.
    match cuts_corners {
        true => passes(legal, UP) | passes(legal, DOWN) | passes(legal, LEFT) | passes(legal, RIGHT),
        false => {
            has_corner_at(legal, 4)
                | has_corner_at(legal, 5)
                | has_corner_at(legal, 6)
                | has_corner_at(legal, 7)
        }
    }
}

/// Whether a path can go round an obstacle that blocks the straight step `wall`: by a diagonal on one hand, and on the other
/// by a diagonal or along the obstacle.
#[inline(always)]
const fn passes(legal: u8, wall: usize) -> bool {
    let [one, other] = diagonals_along(wall);
    let (along_one, along_other) = (sides(one)[1 - wall / 2], sides(other)[1 - wall / 2]);
    let by_one = allows(legal, one) & (allows(legal, other) | allows(legal, along_other));
    !allows(legal, wall) & (by_one | allows(legal, other) & allows(legal, along_one))
}

/// Whether the obstacles of `map` are mostly apart and convex, as trees and pillars are. Walls and coasts have about as
/// many nooks as corners.
pub(super) fn has_scattered_obstacles(map: &Map) -> bool {
    fn count(map: &Map, is_one: impl Fn(u8) -> bool) -> usize {
        let in_part = |cells: &[u8]| cells.iter().map(|&legal| u8::from(is_one(legal))).sum::<u8>();
        map.legal_steps().chunks(128).map(in_part).map(usize::from).sum()
    }
    3 * count(map, is_nook) < count(map, |legal| is_corner(false, legal))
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
    pub(super) fn of(grid: &Grid) -> Result<Self, Stop> {
        // No search here numbers more states than twice the cells, and its two ends.
        check_state_count(2 * grid.size.area() + 2)?;
        let (width, legal) = (grid.size.width, grid.legal);
        let mut bits = vec![0; legal.len().div_ceil(32) * 4];
        match grid.cuts_corners {
            true => pack_flags(legal, |legal| is_corner(true, legal), &mut bits),
            false => pack_flags(legal, |legal| is_corner(false, legal), &mut bits),
        }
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

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.blocks[..]) + size_of_val(&self.cells[..])
    }
}
