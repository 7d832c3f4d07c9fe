//! What `stress` found out about an outside program.

use std::collections::BTreeSet;
use std::time::Duration;

use gridrace_core::Size;

use super::fault::FaultKind;
use super::scene::Scene;
use super::test::Test;
use crate::system::process::Execution;

/// One run of a program on one test.
#[derive(Clone)]
pub(crate) struct JudgedRun {
    /// The test's place among those of its stress run, from 0. A shrunk test has 0.
    pub(crate) place: usize,
    pub(crate) test: Test,
    /// The family or file of each board. A shrunk test has none.
    pub(crate) sources: Vec<String>,
    pub(crate) execution: Execution,
    /// None if the run was accepted.
    pub(crate) fault: Option<FaultKind>,
    /// Why, if the output's tokens and the way that it ended do not say.
    pub(crate) cause: Option<String>,
    /// Whether the fault is that of a problem's reference, and not of the program under test.
    pub(crate) blames_reference: bool,
    /// Where the input was saved, with its answers beside it, once it has been.
    pub(crate) path: Option<String>,
}

/// Totals over the accepted runs.
#[derive(Default)]
pub(crate) struct Passed {
    pub(crate) inputs: u64,
    pub(crate) boards: u64,
    pub(crate) sources: BTreeSet<String>,
    pub(crate) largest: Size,
    pub(crate) peak_memory: u64,
}

#[derive(Default)]
pub(crate) struct StressReport {
    /// The earliest failure other than a time limit. `stress` replaces it with the shrunk run or, if there
    /// is none, moves `time_limit` here.
    pub(crate) failure: Option<JudgedRun>,
    /// A best path on its first wrongly answered board, if the input is small enough to print.
    pub(crate) best_path: Option<Scene>,
    /// The failure as it was first met.
    pub(crate) original: Option<JudgedRun>,
    /// The first time limit, confirmed by a run with no other beside it.
    pub(crate) time_limit: Option<JudgedRun>,
    /// A time limit that there was no time to confirm.
    pub(crate) unconfirmed: Option<JudgedRun>,
    /// The slowest run that passed.
    pub(crate) slowest: Option<JudgedRun>,
    pub(crate) passed: Passed,
    /// Whether the program passed nothing, not even a sample, and so may not be running at all.
    pub(crate) fails_samples: bool,
    /// Inputs from the user's files that got no verdict.
    pub(crate) not_run: usize,
    /// The longest that a generated input had been under way when the time was up.
    pub(crate) longest_cut_short: Duration,
    /// Generated inputs of which a problem's validator passed no board, and what it said of the first.
    pub(crate) rejected: Option<(u64, String)>,
}

impl StressReport {
    /// Whether every given input and every time limit got its verdict.
    pub(crate) fn is_complete(&self) -> bool {
        self.not_run == 0 && self.unconfirmed.is_none()
    }
}
