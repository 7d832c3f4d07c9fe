//! What `stress` found out about an outside program.

use std::collections::BTreeSet;

use gridrace_core::Size;

use super::fault::{Culprit, FaultKind};
use super::scene::Scene;
use super::test::Test;
use super::tokens::first_difference;
use super::verdict::Gap;
use crate::system::process::Execution;
use crate::system::units::counted;

const FEWEST_LARGE_INPUTS: u64 = 3;

/// Why a run was not accepted.
#[derive(Clone)]
pub(crate) struct Rejection {
    pub(crate) culprit: Culprit,
    pub(crate) kind: FaultKind,
    /// If the output's tokens and the way that the run ended do not say.
    pub(crate) cause: Option<String>,
}

impl Rejection {
    pub(crate) fn new(culprit: Culprit, kind: FaultKind, cause: impl Into<Option<String>>) -> Self {
        Self { culprit, kind, cause: cause.into() }
    }
}

/// One run of a program on one test.
#[derive(Clone)]
pub(crate) struct JudgedRun {
    /// The test's place among those of its stress run, from 0. A shrunk test has 0.
    pub(crate) place: usize,
    pub(crate) test: Test,
    /// The family or file of each board. A shrunk test has none.
    pub(crate) sources: Vec<String>,
    pub(crate) execution: Execution,
    pub(crate) rejection: Option<Rejection>,
    /// Whether it is held to a file of answers, which a smaller input would not have.
    pub(crate) needs_answer_file: bool,
    /// Where the input was saved, with its answers beside it, once it has been.
    pub(crate) path: Option<String>,
}

impl JudgedRun {
    pub(crate) fn new(test: Test, execution: Execution, rejection: Option<Rejection>) -> Self {
        Self {
            place: 0,
            test,
            sources: Vec::new(),
            execution,
            rejection,
            needs_answer_file: false,
            path: None,
        }
    }

    pub(crate) fn fault(&self) -> Option<FaultKind> {
        self.rejection.as_ref().map(|rejection| rejection.kind)
    }

    /// Who is at fault, if that is not the program under test.
    pub(crate) fn other_culprit(&self) -> Option<&Culprit> {
        self.rejection
            .as_ref()
            .map(|rejection| &rejection.culprit)
            .filter(|&culprit| *culprit != Culprit::Program)
    }

    /// How its output is wrong, if it is.
    pub(crate) fn wrong_answer(&self) -> Option<String> {
        let rejection =
            self.rejection.as_ref().filter(|rejection| rejection.kind == FaultKind::WrongAnswer)?;
        let difference = || Some(first_difference(&self.test.answers, &self.execution.stdout)?.to_string());
        rejection.cause.clone().or_else(difference)
    }

    /// The words that follow the culprit's name.
    pub(crate) fn describe_failure(&self) -> String {
        let cause = self.rejection.as_ref().and_then(|rejection| rejection.cause.as_ref());
        cause.map_or_else(
            || format!("ended with {}", self.execution.describe_end()),
            |cause| format!("failed: {cause}"),
        )
    }
}

/// Totals over the accepted runs.
#[derive(Default)]
pub(crate) struct Passed {
    pub(crate) inputs: u64,
    pub(crate) boards: u64,
    pub(crate) sources: BTreeSet<String>,
    pub(crate) largest: Size,
    /// The inputs that had a board of about the wanted size.
    pub(crate) large_inputs: u64,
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
    /// The first time limit.
    pub(crate) time_limit: Option<JudgedRun>,
    /// A run that had taken far longer than any that passed when the time was up.
    pub(crate) unfinished: Option<JudgedRun>,
    /// The slowest run that passed.
    pub(crate) slowest: Option<JudgedRun>,
    pub(crate) passed: Passed,
    /// Whether the program passed nothing, not even a sample, and so may not be running at all.
    pub(crate) fails_samples: bool,
    /// Inputs from the user's files that got no verdict.
    pub(crate) not_run: usize,
    /// The size that generated inputs must about reach for a pass.
    pub(crate) wanted_size: Option<Size>,
    /// Whether the time was up before the failure was as small as it could be.
    pub(crate) is_shrinking_cut_short: bool,
    /// Generated inputs of which a problem's validator passed no board, and what it said of the first.
    pub(crate) rejected: Option<(u64, String)>,
}

impl StressReport {
    /// Whether enough inputs that passed were about as large as they should be. One alone may be trivial.
    pub(crate) fn has_reached_size(&self) -> bool {
        self.wanted_size.is_none() || self.passed.large_inputs >= FEWEST_LARGE_INPUTS
    }

    /// What keeps a run that passed some inputs from being a pass.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = Gap> {
        let (reached, rejects_some) = (self.passed.largest, self.rejected.is_some());
        let too_small = self.wanted_size.filter(|_| !self.has_reached_size()).map(|wanted| {
            let remedy = if rejects_some {
                "raise --seconds, give the problem a `generator` of large boards, or give the largest valid --size"
            } else {
                "raise --seconds, or ask for less with --size"
            };
            let what = match self.passed.large_inputs {
                0 => format!("no board above {reached} was tested, of up to {wanted}"),
                count => format!("only {} reached about {wanted}", counted(count, "input")),
            };
            Gap::partial(what, remedy)
        });
        let unfinished = (self.not_run > 0 || self.unfinished.is_some()).then(|| {
            Gap::partial(
                "the time was up before some input had a verdict",
                "raise --seconds, or lower --time-limit",
            )
        });
        unfinished.into_iter().chain(too_small).filter(|_| self.passed.inputs > 0 && self.failure.is_none())
    }
}
