//! The twelve squares round the king, which give the exact cost of most steps.
//!
//! Round a corner, each open square walks 3 if the corner square is free. Straight on, each walks 5 if both
//! flanks of the king are free, and 6 in single file if one is. Nothing can be shorter: a walk of 5 or less
//! must stay next to the king, and parity puts the next length at 7 for the square that must leave the
//! neighbourhood. So every other step costs at least 2 x 7 + 1.

use gridrace_core::{Cell, Cost, Direction};

use super::padded_grid::PaddedGrid;

/// The cheapest step round a corner.
pub(super) const TURN: Cost = 7;
/// The cheapest step straight on.
pub(super) const STRAIGHT: Cost = 11;
/// The least that a step can cost when the neighbourhood does not give its cost.
pub(super) const NEIGHBOURHOOD_BOUND: Cost = 15;

/// The 4x4 squares that have the king in their middle, four bits a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbourhood(pub(super) u32);

impl Neighbourhood {
    /// The two squares of each side, in the order of [`Direction::ALL`].
    pub(super) const SIDES: [u32; 4] = [0x0006, 0x6000, 0x0110, 0x0880];
    /// Each side with its two corners.
    const FLANKS: [u32; 4] = [0x000f, 0xf000, 0x1111, 0x8888];

    #[inline(always)]
    pub(super) fn of(grid: &PaddedGrid, king: Cell) -> Self {
        let [first, second, third, fourth] = grid.window::<4>(king);
        Self(first & 15 | (second & 15) << 4 | (third & 15) << 8 | (fourth & 15) << 12)
    }

    #[inline(always)]
    fn has(self, squares: u32) -> bool {
        self.0 & squares == squares
    }

    /// Whether the king has room to take `step`.
    #[inline(always)]
    pub(super) fn allows(self, step: Direction) -> bool {
        self.has(Self::SIDES[step as usize])
    }

    /// The cost of taking `last` again, or [`NEIGHBOURHOOD_BOUND`].
    #[inline(always)]
    pub(super) fn straight(self, last: Direction) -> Cost {
        let free_flanks = turns(last).map(|side| Cost::from(self.has(Self::FLANKS[side as usize])));
        NEIGHBOURHOOD_BOUND - 2 * (free_flanks[0] + free_flanks[1])
    }

    /// The cost of taking `step` at right angles to `last`, or [`NEIGHBOURHOOD_BOUND`].
    #[inline(always)]
    pub(super) fn turn(self, last: Direction, step: Direction) -> Cost {
        let corner = Self::FLANKS[last.opposite() as usize] & Self::FLANKS[step as usize];
        if self.has(corner) { TURN } else { NEIGHBOURHOOD_BOUND }
    }
}

/// The two directions at right angles to `last`.
#[inline(always)]
pub(super) fn turns(last: Direction) -> [Direction; 2] {
    if last.is_vertical() { [Direction::Right, Direction::Left] } else { [Direction::Down, Direction::Up] }
}
