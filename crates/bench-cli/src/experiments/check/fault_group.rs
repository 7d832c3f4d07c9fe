//! Turns the faults of one culprit and kind into a finding: a small board, a file and a command.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::checker::Checker;
use super::judge::BoardCheck;
use crate::experiments::findings::FindingLog;
use crate::model::{AnyPuzzle, Board, Case, Source, Workload};
use crate::records::{Culprit, Fault, Finding};
use crate::system::interrupt;

const SHRINKING_TIME: Duration = Duration::from_secs(20);
/// A board with more text than this is saved and not printed.
const LONGEST_PRINTED: usize = 2000;

/// All faults of one culprit and kind, on one puzzle and variant.
pub(super) struct FaultGroup<'a> {
    workload: &'a Workload,
    checker: Checker,
    first: FaultyBoard,
    pub(super) boards: u64,
}

pub(super) struct FaultyBoard {
    board: Board,
    fault: Fault,
    /// Each engine's name and its outcome.
    answers: Vec<(String, String)>,
}

impl FaultyBoard {
    pub(super) fn new(puzzle: &AnyPuzzle, board: &Board, check: &BoardCheck, fault: &Fault) -> Self {
        let answers = check.attempts.iter().map(|attempt| {
            let outcome = match &attempt.outcome {
                Ok(Ok(answer)) => puzzle.format_answer(*answer),
                Ok(Err(stop)) => stop.to_string(),
                Err(_) => "panicked".to_owned(),
            };
            (attempt.engine.to_string(), outcome)
        });
        Self { board: board.clone(), fault: fault.clone(), answers: answers.collect() }
    }
}

impl<'a> FaultGroup<'a> {
    pub(super) fn new(workload: &'a Workload, checker: &Checker, first: FaultyBoard) -> Self {
        Self { workload, checker: checker.fresh(), first, boards: 1 }
    }

    pub(super) fn includes(&self, puzzle: &AnyPuzzle, fault: &Fault) -> bool {
        let own = &self.workload.puzzle;
        own.name == puzzle.name && own.variant == puzzle.variant && self.first.fault.is_like(fault)
    }

    /// The same fault on `board` alone, with instances that have seen nothing else.
    fn retry(&self, board: &Board) -> Option<FaultyBoard> {
        let check = self.checker.fresh().check(&Case::new(self.first.fault.board?, board.clone()));
        let fault = check.faults.iter().find(|fault| fault.is_like(&self.first.fault))?;
        Some(FaultyBoard::new(&self.workload.puzzle, board, &check, fault))
    }

    /// The simplest board found with the same fault, unless the first board does not show it alone.
    fn shrink(&self) -> Option<FaultyBoard> {
        let mut simplest = self.retry(&self.first.board)?;
        if let Some(editor) = &self.workload.puzzle.extras.editor {
            let deadline = Instant::now() + SHRINKING_TIME;
            gridrace_gen::shrink(editor.as_ref(), self.first.board.clone(), |board| {
                if Instant::now() > deadline || interrupt::is_requested() {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(self.retry(board).map(|simpler| simplest = simpler).is_some())
            });
        }
        Some(simplest)
    }

    pub(super) fn shrink_and_report(self, log: &mut FindingLog<'_>) {
        let puzzle = &self.workload.puzzle;
        // The expected answer belongs to the original board, so its fault cannot be shrunk.
        let can_shrink = || self.first.fault.culprit != Culprit::ExpectedAnswer && !interrupt::is_requested();
        let shrunk = can_shrink().then(|| self.shrink()).flatten();
        let FaultyBoard { board, fault, answers } = shrunk.as_ref().unwrap_or(&self.first);
        let (text, original) = (puzzle.text([board]), puzzle.text([&self.first.board]));
        let file = log.save(puzzle, &text);
        let is_piped = matches!(&self.workload.source, Source::File(file) if file.is_pipe());
        let command = match file.as_ref().filter(|_| shrunk.is_some() || is_piped) {
            Some(file) => log.invocation.command(&["check", file], self.arguments()),
            None => log.invocation.own_command(),
        };
        let mut finding = Finding::in_workload(self.workload, fault, command);
        if shrunk.is_none() && can_shrink() {
            finding.message += " (not on this board alone: it may keep something from earlier ones)";
        }
        (finding.boards, finding.answers, finding.file) = (self.boards, answers.clone(), file);
        finding.original_file = (original != text).then(|| log.save(puzzle, &original)).flatten();
        finding.board = (text.len() <= LONGEST_PRINTED).then_some(text);
        log.findings.push(finding);
    }

    /// The flags with which `check` finds the fault again.
    fn arguments(&self) -> Vec<String> {
        let Checker { puzzle, plan, .. } = &self.checker;
        let level = plan.limits.vector_level.to_string();
        let mut flags = vec![if plan.audit { "--audit" } else { "--prove" }, "--simd", &level];
        if let Culprit::Engine(engine) = &self.first.fault.culprit {
            flags.splice(..0, ["--engine", engine]);
        }
        puzzle.arguments(flags)
    }
}
