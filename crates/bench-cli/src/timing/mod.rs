//! Times engines on boards whose answers are already checked.

mod checked;
mod race;
mod statistics;

pub(crate) use checked::Checked;
pub(crate) use race::{Schedule, race};
pub(crate) use statistics::estimate;
