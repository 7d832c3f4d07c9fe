//! The tuned engines: one for each contest puzzle, bit-parallel, and with a search of its own.

mod crate_chucking;
mod sliding;

pub use crate_chucking::CrateBitboard;
pub use sliding::SlidingBitboard;
