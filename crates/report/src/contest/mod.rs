//! What `stress`, `evolve` and `suite` found, as text.

mod slowest;
mod stress;
mod suite;

pub use self::{slowest::*, stress::*, suite::*};
