//! What follows from saved results: means, rankings and trade-offs.

mod folders;
mod joining;
mod means;
mod metric;
mod queries;
mod ranking;

pub use self::{folders::*, joining::*, means::*, metric::*, queries::*, ranking::*};
