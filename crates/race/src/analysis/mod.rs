//! What follows from saved results: means, rankings and trade-offs.

mod common_boards;
mod cumulative;
mod folders;
mod joining;
mod means;
mod metric;
mod queries;
mod ranking;
mod sweeps;

pub use self::{
    cumulative::*, folders::*, joining::*, means::*, metric::*, queries::*, ranking::*, sweeps::*,
};
