//! Puzzles: as they are registered, and as commands get them.

mod any_puzzle;
mod catalog;
mod entry;
mod registered;

pub use self::{any_puzzle::*, catalog::*, entry::*, registered::*};
