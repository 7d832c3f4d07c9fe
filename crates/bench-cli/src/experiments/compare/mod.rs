//! The regression gate: is NEW as right as OLD, and as fast?

mod executable;
mod paired;
mod paired_run;
mod saved;
mod side;
mod sides;

pub(crate) use executable::Executable;
pub(crate) use paired::PairedComparison;
pub(crate) use saved::{SavedThresholds, compare_saved};
pub(crate) use side::SideCannotRun;
pub(crate) use sides::Sides;
