//! How the crate lies, and the table of what each tip does to it.

use super::CrateChucking;
use crate::{Cost, Direction};

/// How the crate lies. A lying crate is placed by the first of its two cells in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pose {
    /// Upright on one cell.
    Standing,
    /// On a cell and the one to its right.
    AlongRow,
    /// On a cell and the one below it.
    AlongColumn,
}

impl Pose {
    /// Every pose. `as usize` is a pose's index here.
    pub const ALL: [Self; 3] = [Self::Standing, Self::AlongRow, Self::AlongColumn];

    /// The pose after a tip, and the rows and columns that it adds to the crate's first cell.
    pub const fn tipped(self, direction: Direction) -> (Self, isize, isize) {
        use Direction::{Down, Left, Right, Up};
        match (self, direction) {
            (Self::Standing, Up) => (Self::AlongColumn, -2, 0),
            (Self::Standing, Down) => (Self::AlongColumn, 1, 0),
            (Self::Standing, Left) => (Self::AlongRow, 0, -2),
            (Self::Standing, Right) => (Self::AlongRow, 0, 1),
            (Self::AlongRow, Left) => (Self::Standing, 0, -1),
            (Self::AlongRow, Right) => (Self::Standing, 0, 2),
            (Self::AlongColumn, Up) => (Self::Standing, -1, 0),
            (Self::AlongColumn, Down) => (Self::Standing, 2, 0),
            (lying, across) => (lying, across.delta().0, across.delta().1),
        }
    }

    pub(super) fn energy(self, direction: Direction, rules: &CrateChucking) -> Cost {
        match (self, self.tipped(direction).0) {
            (Self::Standing, _) => rules.topple,
            (_, Self::Standing) => rules.stand,
            _ => rules.roll,
        }
    }
}
