//! Engines with their types erased, so that every command is written and compiled once.
//!
//! An [`EngineEntry`] is an engine as it was registered. A name picks it from the puzzle's [`EngineSet`], with a
//! heuristic and parameters, as an [`AnyEngine`]. That makes a [`Solver`] for each thread. The erasure costs a few
//! dynamic calls a board, and inside an engine everything is still static.

mod any_engine;
mod auto;
mod entry;
mod failure;
pub mod guarantee;
mod heuristic;
mod limits;
mod parameters;
mod rules;
mod set;
mod solver;
mod tables;

pub(crate) use self::heuristic::*;
pub use self::{
    any_engine::*, auto::*, entry::*, failure::*, limits::*, parameters::*, rules::*, set::*, solver::*,
    tables::*,
};
