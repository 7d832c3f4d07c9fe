//! What `stress`, `evolve` and `suite` found, as text.

mod slowest;
mod stress;
mod submissions;
mod suite;

pub use self::{slowest::*, stress::*, submissions::*, suite::*};
