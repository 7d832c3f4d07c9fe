//! What a puzzle from a contest has besides its rules.

use std::io::Read;

use anyhow::Result;
use gridrace_core::text::{ContestLimits, ReadError};

/// The most boards in one input, where the contest has several and states no bound.
pub(crate) const MOST_DATASETS: usize = 30;

/// A contest's limits, and its strict reader.
#[derive(Clone, Copy)]
pub(crate) struct Contest {
    pub(crate) limits: ContestLimits,
    pub(crate) validate: Validate,
}

/// Gives the number of boards in a named stream, or its first departure from the exact format.
type Validate = fn(&str, Box<dyn Read + Send>, ContestLimits) -> Result<u64, ReadError>;

/// The most boards that a contest's program is given at once.
pub(crate) fn boards_per_input(contest: ContestLimits) -> usize {
    if contest.has_datasets() { MOST_DATASETS } else { 1 }
}
