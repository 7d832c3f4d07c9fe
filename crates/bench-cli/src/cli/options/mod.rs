//! The flags that mean the same on every command.

mod boards;
mod budget;
mod engines;
mod format;
mod machine;
mod process_limits;
mod values;

pub(crate) use boards::{BoardOptions, FamilyOptions};
pub(crate) use budget::BudgetOptions;
pub(crate) use engines::EngineOptions;
pub(crate) use format::Format;
pub(crate) use machine::MachineOptions;
pub(crate) use process_limits::ProcessLimitOptions;
pub(crate) use values::{DEFAULT_SEED, FindingsFolder, seconds};
