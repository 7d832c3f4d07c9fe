//! The flags that mean the same on every command.

mod boards;
mod format;
mod limits;
mod machine;
mod output;
mod outside;
mod problem;
mod program;
mod values;

pub(crate) use boards::{BoardOptions, FamilyOptions};
pub(crate) use format::{Format, TableFormat};
pub(crate) use limits::{BudgetOptions, ProcessLimitOptions};
pub(crate) use machine::MachineOptions;
pub(crate) use output::ResultsOutput;
pub(crate) use outside::OutsideOptions;
pub(crate) use problem::{PROBLEM, chosen_problem, with_problem_flag};
pub(crate) use program::ProgramOptions;
pub(crate) use values::{
    DEFAULT_SEED, EngineOptions, FindingsFolder, PartialOption, refuse_unused_seed, seconds,
};
