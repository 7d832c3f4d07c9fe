//! Times engines and outside programs on boards whose answers are already checked.

mod checked;
mod engine_runner;
mod feed;
mod program_runner;
mod race;

pub(crate) use checked::CheckedWorkload;
pub(crate) use feed::{Failure, Feed, allowance, ensure_one_puzzle, plays};
pub(crate) use race::{Race, Sampling};
