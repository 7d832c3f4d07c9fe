//! The heuristics that suit any puzzle, and the way to put a search under one.

mod guided;
mod landmarks;
mod zero;

pub use guided::Guided;
pub use landmarks::Landmarks;
pub(crate) use landmarks::distances_of_landmarks;
pub use zero::Zero;
