//! Turns what the user asked for into workloads and engines.

mod boards;
mod engines;
mod families;

pub(crate) use boards::BoardSelection;
pub(crate) use engines::EngineSelection;
pub(crate) use families::{DefaultFamilies, FamilySelection};
