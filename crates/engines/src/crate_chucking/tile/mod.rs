//! One tile of 8x8 cells: its bits, and how they advance by a layer.

pub(super) mod delays;
pub(super) mod landed;
pub(super) mod placements;
pub(super) mod state;
pub(super) mod vectors;
pub(super) mod visit;
