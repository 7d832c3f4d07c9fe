//! What a puzzle from a contest has besides its rules.

use gridrace_core::text::ContestLimits;

/// The most boards in one input, where the contest has several and states no bound.
pub(crate) const MOST_DATASETS: usize = 30;

/// The most boards that a contest's program is given at once.
pub(crate) fn boards_per_input(contest: ContestLimits) -> usize {
    if contest.has_datasets() { MOST_DATASETS } else { 1 }
}
