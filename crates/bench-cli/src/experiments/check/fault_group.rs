//! Turns the faults of one culprit and kind into a finding: a small board, a file and a command.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::checker::Checker;
use super::shrinking::{Evidence, Progress, shrink};
use crate::experiments::findings::FindingLog;
use crate::model::{AnyPuzzle, Board, Invocation, OutsideEngine, Source, Workload};
use crate::records::{Culprit, Fault, FaultKind, Finding};
use crate::system::units::{counted, elapsed};
use crate::system::{interrupt, shell};

/// For each finding of `check` and `bench`.
const SHRINKING_TIME: Duration = Duration::from_secs(20);
/// The command that continues the shrinking gives it this many times as long.
const MORE_TIME: u32 = 30;
/// A board with more text than this is saved and not printed.
const LONGEST_PRINTED: usize = 2000;

/// All faults of one culprit and kind, on one puzzle and variant.
pub(crate) struct FaultGroup<'a> {
    workload: &'a Workload,
    checker: Checker,
    first: Evidence,
    pub(super) boards: u64,
}

impl<'a> FaultGroup<'a> {
    pub(super) fn new(workload: &'a Workload, checker: &Checker, first: Evidence) -> Self {
        Self { workload, checker: checker.fresh(|_| true), first, boards: 1 }
    }

    pub(super) fn includes(&self, puzzle: &AnyPuzzle, fault: &Fault) -> bool {
        let own = &self.workload.puzzle;
        own.name == puzzle.name && own.variant == puzzle.variant && self.first.fault.is_like(fault)
    }

    /// The engine that is at fault, if it is one.
    pub(super) fn engine(&self) -> Option<&str> {
        if let Culprit::Engine(engine) = &self.first.fault.culprit { Some(engine) } else { None }
    }

    pub(super) fn shrink_and_report(self, log: &mut FindingLog<'_>) {
        let (puzzle, original) = (&self.workload.puzzle, std::slice::from_ref(&self.first.case.board));
        let finding =
            self.shrink_to_finding(SHRINKING_TIME, log.invocation, |boards| Ok(log.save(puzzle, boards)));
        log.findings.extend(finding.map(|finding| {
            let original_file = log.save(puzzle, original).filter(|file| Some(file) != finding.file.as_ref());
            Finding { original_file, ..finding }
        }));
    }

    /// Shrinks for up to `time`. `save` writes the boards that are left, and gives the file if there is one.
    pub(crate) fn shrink_to_finding(
        &self,
        time: Duration,
        invocation: &Invocation,
        save: impl FnOnce(&[Board]) -> Result<Option<String>>,
    ) -> Result<Finding> {
        let (evidence, progress) = shrink(&self.checker, &self.first, time);
        let (boards, needs_earlier) = (evidence.boards(), !evidence.earlier.is_empty());
        let (text, file) = (self.workload.puzzle.readable_in_order(&boards), save(&boards)?);
        let is_piped = matches!(&self.workload.source, Source::File(file) if file.is_pipe());
        let is_in_file = matches!(progress, Progress::Finished | Progress::CutShort);
        let command = match file.as_ref().filter(|_| is_in_file || is_piped) {
            Some(file) => {
                let evidence = if self.checker.plan.audit { "--audit" } else { "--prove" };
                invocation.command(&["check", file], self.arguments(needs_earlier, vec![evidence.to_owned()]))
            }
            None => invocation.own_command(),
        };
        let mut finding = Finding::in_workload(self.workload, &evidence.fault, command);
        if needs_earlier {
            let earlier = counted(evidence.earlier.len() as u64, "earlier board");
            finding.message +=
                &format!(" (only after {earlier}, so it keeps something from one to the next)");
        }
        let can_go_on = matches!(progress, Progress::CutShort | Progress::TooSlow);
        Ok(Finding {
            boards: self.boards,
            board: (text.len() <= LONGEST_PRINTED).then_some(text),
            answers: evidence.answers,
            shrinking: why_unfinished(progress, time),
            shrink_command: file
                .as_ref()
                .filter(|_| can_go_on)
                .map(|file| self.shrink_command(invocation, file, time, needs_earlier)),
            file,
            ..finding
        })
    }

    /// The command that goes on from `file`. `check` shrinks what it finds too, and serves where `shrink` cannot.
    fn shrink_command(
        &self,
        invocation: &Invocation,
        file: &str,
        time: Duration,
        needs_earlier: bool,
    ) -> String {
        if self.engine().is_none() || self.first.fault.kind == FaultKind::FailedAudit {
            return invocation
                .command(&["check", file], self.arguments(needs_earlier, vec!["--audit".to_owned()]));
        }
        let name = Path::new(file).file_name().unwrap_or_default().display();
        let out = shell::path_argument(Path::new(file).with_file_name(format!("shrunk-{name}")));
        let seconds = (time.max(SHRINKING_TIME) * MORE_TIME).as_secs().to_string();
        let flags = ["--seconds".to_owned(), seconds, "--out".to_owned(), out];
        invocation.command(&["shrink", file], self.arguments(needs_earlier, flags.into()))
    }

    /// The flags with which the saved boards show the fault again, with `more` among them.
    fn arguments(&self, needs_earlier: bool, more: Vec<String>) -> Vec<String> {
        let Checker { puzzle, outside, plan, .. } = &self.checker;
        let timeout = plan.limits.budget.timeout.filter(|_| self.first.fault.kind == FaultKind::TimeLimit);
        let flags = [
            ("--engine", self.engine().map(str::to_owned)),
            ("--simd", Some(plan.limits.vector_level.to_string())),
            ("--timeout", timeout.map(|timeout| timeout.as_secs_f64().to_string())),
            // Each thread has its own instance, and only one must see all the boards.
            ("--threads", needs_earlier.then(|| "1".to_owned())),
        ];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        let outside = outside.iter().filter(|engine| self.engine().is_none_or(|name| name == &*engine.name));
        puzzle.arguments_for_saved_file(flags.chain(more).chain(outside.flat_map(OutsideEngine::arguments)))
    }
}

fn why_unfinished(progress: Progress, time: Duration) -> Option<String> {
    let why = match progress {
        Progress::Finished | Progress::Needless => return None,
        _ if interrupt::is_requested() => "it was interrupted".to_owned(),
        Progress::CutShort => format!("time ran out after {}, so the board may get smaller", elapsed(time)),
        Progress::TooSlow => {
            "not tried, as each hang takes the whole time limit; a lower --timeout is quicker".to_owned()
        }
        Progress::NotRepeated => {
            "the fault did not show again, on this board alone or after the earlier ones".to_owned()
        }
        Progress::NotRepeatedInTime => {
            format!(
                "this board alone does not show the fault, and time ran out after {} of trying earlier ones",
                elapsed(time)
            )
        }
    };
    Some(why)
}
