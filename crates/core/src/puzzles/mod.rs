//! The built-in puzzles.

pub mod crate_chucking;
pub mod octile;
pub mod sliding;
pub mod tiles;
