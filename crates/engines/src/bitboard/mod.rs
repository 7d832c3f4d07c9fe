//! The tuned engines: one for each contest puzzle, bit-parallel, and independent of the state spaces.

mod crate_chucking;

pub use crate_chucking::CrateBitboard;
