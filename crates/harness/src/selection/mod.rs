//! Turns the user's choices into tasks, workloads and engines.

mod boards;
mod engines;
mod families;
mod tasks;

pub use self::{boards::*, engines::*, families::*, tasks::*};
