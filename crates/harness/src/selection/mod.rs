//! Turns the user's choices into tasks, workloads and engines.

mod boards;
mod engines;
mod families;
mod sweep;
mod tasks;

pub use self::{boards::*, engines::*, families::*, sweep::*, tasks::*};
