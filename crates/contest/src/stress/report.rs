//! What `stress` found out about a program.

use std::collections::BTreeSet;
use std::sync::Arc;

use gridrace_core::Size;
use gridrace_harness::{BoardFormat, Culprit, FaultKind, Gap, JudgedRun};
use gridrace_system::{bytes, counted};
use itertools::Itertools;

use crate::EDITS;

const MORE_TIME: &str = "raise --seconds, or lower --time-limit";
const FEWEST_LARGE_INPUTS: u64 = 3;

/// Totals over the accepted runs.
#[derive(Default)]
pub struct Passed {
    pub inputs: u64,
    pub boards: u64,
    pub sources: BTreeSet<Arc<str>>,
    pub largest: Size,
    /// The inputs that had a board of about the wanted size.
    pub large_inputs: u64,
    pub peak_memory: u64,
}

#[derive(Default)]
pub struct StressReport {
    /// The earliest failure other than a time limit. `stress` replaces it with the shrunk run or, if there
    /// is none, moves `time_limit` here.
    pub failure: Option<JudgedRun>,

    /// The failure as it was first met.
    pub original: Option<JudgedRun>,
    /// The first time limit.
    pub time_limit: Option<JudgedRun>,
    /// A run that had taken far longer than any that passed when the time was up.
    pub unfinished: Option<JudgedRun>,
    /// The slowest run that passed.
    pub slowest: Option<JudgedRun>,
    /// The first run in which another than the program failed, if the search then went on.
    pub skipped: Option<JudgedRun>,
    pub passed: Passed,
    /// Whether the program passed nothing, not even a sample, and so may not be running at all.
    pub fails_samples: bool,
    /// Inputs from the user's files that got no verdict.
    pub not_run: usize,
    /// The size that generated inputs must about reach for a pass.
    pub wanted_size: Option<Size>,
    /// Whether the time was up before the failure was as small as it could be.
    pub is_shrinking_cut_short: bool,
    /// Generated inputs of which a problem's validator passed no board, and what it said of the first.
    pub rejected: Option<(u64, String)>,
}

impl StressReport {
    /// Whether enough inputs that passed were about as large as they should be. One alone may be trivial.
    pub fn has_reached_size(&self) -> bool {
        self.wanted_size.is_none() || self.passed.large_inputs >= FEWEST_LARGE_INPUTS
    }

    /// What keeps a run that passed some inputs from being a pass.
    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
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
        let late = Gap::partial("the time was up before some input had a verdict", MORE_TIME);
        let unfinished = (self.not_run > 0 || self.unfinished.is_some()).then_some(late);
        unfinished.into_iter().chain(too_small).filter(|_| self.passed.inputs > 0 && self.failure.is_none())
    }

    /// What passed, as the start of a sentence.
    pub fn coverage(&self, format: &BoardFormat) -> String {
        let StressReport { failure, passed, not_run, .. } = self;
        let opening = if failure.is_some() { "Before that it passed" } else { "Passed" };
        let mut text = format!("{opening} {}", counted(passed.inputs, "input"));
        if passed.inputs > 0 {
            let families = &format.families;
            let sources = match families.iter().filter(|own| passed.sources.contains(own.name())).count() {
                0 if passed.sources.contains(EDITS) => "edits of the samples".to_owned(),
                0 => counted(passed.sources.len(), "file"),
                covered if passed.sources.contains(EDITS) => {
                    format!("{covered} of {} families and edits of valid boards", families.len())
                }
                covered => format!("{covered} of {} families", families.len()),
            };
            let (boards, memory) = (counted(passed.boards, "board"), bytes(passed.peak_memory));
            text += &format!(": {boards} of up to {}, from {sources}, in at most {memory}", passed.largest);
        }
        // Any failure but a time limit ends the search, so it is no news that inputs are left.
        if *not_run > 0 && failure.as_ref().is_none_or(|run| run.fault() == Some(FaultKind::TimeLimit)) {
            text += &format!(". Stopped with {} not run", counted(*not_run, "input"));
        }
        text
    }
}

pub fn fault_name(run: &JudgedRun) -> String {
    let kind = run.fault().iter().join("");
    match run.other_culprit() {
        Some(Culprit::ExpectedAnswer) => format!("{kind} in the `.ans` file"),
        Some(culprit) => format!("{kind} of {culprit}"),
        None => kind,
    }
}

/// Such as "a board of 3x4".
pub fn boards_in(JudgedRun { test, .. }: &JudgedRun) -> String {
    match test.cases.len() {
        1 => format!("a board of {}", test.largest()),
        count => format!("{count} boards of up to {}", test.largest()),
    }
}

pub fn out_of_time() -> Gap {
    Gap::essential("the time was up before there was a verdict", MORE_TIME)
}
