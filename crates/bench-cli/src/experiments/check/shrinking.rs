//! Makes the evidence for an engine's fault small: the fewest boards, and the simplest.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::checker::Checker;
use super::judge::BoardCheck;
use crate::model::{AnyPuzzle, Board, Case};
use crate::records::{Culprit, Failure, Fault, FaultKind};
use crate::system::interrupt;

/// A hang is shrunk only if there is time to wait for it this often.
const FEWEST_WAITS: u32 = 10;

/// A fault, with the boards that show it.
#[derive(Clone)]
pub(super) struct Evidence {
    /// What the engine must answer first.
    pub(super) earlier: Vec<Board>,
    pub(super) case: Case,
    pub(super) fault: Fault,
    /// Each engine's name and its outcome.
    pub(super) answers: Vec<(String, String)>,
}

impl Evidence {
    pub(super) fn new(
        puzzle: &AnyPuzzle,
        earlier: Vec<Board>,
        case: &Case,
        check: &BoardCheck,
        fault: &Fault,
    ) -> Self {
        let answers = check.attempts.iter().map(|attempt| {
            let outcome = match &attempt.outcome {
                _ if let Some(claim) = attempt.claim() => claim.text.clone(),
                Ok(Ok(answer)) => puzzle.format_answer(*answer),
                Ok(Err(stop)) => stop.to_string(),
                Err(Failure::Panic(_)) => "panicked".to_owned(),
                Err(failure) => failure.kind().to_string(),
            };
            (attempt.engine.to_string(), outcome)
        });
        Self { earlier, case: case.clone(), fault: fault.clone(), answers: answers.collect() }
    }

    pub(super) fn boards(&self) -> Vec<Board> {
        self.earlier.iter().chain([&self.case.board]).cloned().collect()
    }
}

/// How far shrinking got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Finished,
    /// Time ran out, or the user interrupted.
    CutShort,
    /// Each try that showed the fault would wait for the whole time limit.
    TooSlow,
    /// The fault did not show again, on its board alone or after the earlier ones.
    NotRepeated,
    /// Time ran out before it showed again.
    NotRepeatedInTime,
    /// The fault is the file's, and belongs to this very board.
    Needless,
}

/// Whether a try showed the fault. `Break` means that there is no time for it.
type Tried = ControlFlow<(), Option<Evidence>>;

struct Shrinker<'a> {
    checker: &'a Checker,
    first: &'a Evidence,
    deadline: Instant,
    is_cut_short: Cell<bool>,
}

/// The smallest evidence for the fault of `first` that is found in `time`. The earlier boards of `first` are all
/// that may matter.
pub(super) fn shrink(checker: &Checker, first: &Evidence, time: Duration) -> (Evidence, Progress) {
    let unshrunk = |progress| (Evidence { earlier: Vec::new(), ..first.clone() }, progress);
    let can_wait = checker.plan.limits.budget.timeout.is_some_and(|timeout| timeout * FEWEST_WAITS <= time);
    if first.fault.culprit == Culprit::ExpectedAnswer {
        return unshrunk(Progress::Needless);
    }
    if first.fault.kind == FaultKind::TimeLimit && !can_wait {
        return unshrunk(Progress::TooSlow);
    }
    let shrinker =
        Shrinker { checker, first, deadline: Instant::now() + time, is_cut_short: Cell::new(false) };
    let smallest = shrinker.shrink_one_board().or_else(|| shrinker.shrink_sequence());
    match (smallest, shrinker.is_cut_short.get()) {
        (Some(smallest), false) => (smallest, Progress::Finished),
        (Some(smallest), true) => (smallest, Progress::CutShort),
        (None, false) => unshrunk(Progress::NotRepeated),
        (None, true) => unshrunk(Progress::NotRepeatedInTime),
    }
}

impl Shrinker<'_> {
    /// Instances and processes that have seen no board: of every engine, or only of the culprit.
    fn fresh(&self, with_all: bool) -> Checker {
        self.checker.fresh(|name| with_all || self.first.fault.culprit == Culprit::Engine(name.into()))
    }

    fn show(&self, checker: &Checker, earlier: &[Board], case: &Case) -> Option<Evidence> {
        let check = checker.check_after(earlier, case);
        let fault = check.faults.iter().find(|fault| fault.is_like(&self.first.fault))?;
        Some(Evidence::new(&checker.puzzle, earlier.to_vec(), case, &check, fault))
    }

    /// As [`show`](Self::show), if there is time.
    fn attempt(&self, checker: &Checker, earlier: &[Board], case: &Case) -> Tried {
        if Instant::now() > self.deadline || interrupt::is_requested() {
            self.is_cut_short.set(true);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(self.show(checker, earlier, case))
    }

    /// None if the board does not show the fault alone.
    fn shrink_one_board(&self) -> Option<Evidence> {
        if interrupt::is_requested() {
            return None;
        }
        // Other engines may take seconds to prepare each map, and the proof mostly convicts without them.
        let (original, kept, with_all) = [false, true].into_iter().find_map(|with_all| {
            let checker = self.fresh(with_all);
            Some((self.show(&checker, &[], &self.first.case)?, checker, with_all))
        })?;
        let simplest = self.simplify(original.clone(), 0, || kept.with_same_processes());
        drop(kept);
        if interrupt::is_requested() {
            return Some(simplest);
        }
        // A process that was kept may have failed on account of an earlier try. This also gets every engine's answer.
        let confirmed = self.show(&self.fresh(true), &[], &simplest.case);
        Some(confirmed.unwrap_or_else(|| self.simplify(original, 0, || self.fresh(with_all))))
    }

    /// Finds the fewest of the earlier boards that the fault needs. Each try takes a new process, as the fault lies
    /// in what a process keeps.
    fn shrink_sequence(&self) -> Option<Evidence> {
        let Evidence { earlier: history, case, .. } = self.first;
        let (mut length, mut best) = (0, None);
        while best.is_none() && length < history.len() {
            length = (2 * length).clamp(1, history.len());
            best = self
                .attempt(&self.fresh(false), &history[history.len() - length..], case)
                .continue_value()?;
        }
        let mut best = best?;
        let _ = gridrace_gen::shorten(best.earlier.clone(), |fewer| {
            let shown = self.attempt(&self.fresh(false), fewer, case)?;
            ControlFlow::Continue(shown.map(|shown| best = shown).is_some())
        });
        let boards = best.boards();
        // An edit would take a query off the map that it shares.
        let is_alone = |place: &usize| {
            boards.iter().filter(|other| self.checker.puzzle.share_a_map(&boards[*place], other)).count() < 2
        };
        Some(
            (0..boards.len())
                .filter(is_alone)
                .fold(best, |best, place| self.simplify(best, place, || self.fresh(false))),
        )
    }

    /// Edits the board at `place` for as long as the fault shows on a `checker`.
    fn simplify(&self, mut best: Evidence, place: usize, checker: impl Fn() -> Checker) -> Evidence {
        let Some(editor) = &self.checker.puzzle.extras.editor else { return best };
        gridrace_gen::shrink(editor.as_ref(), best.boards().swap_remove(place), |simpler| {
            let (mut earlier, mut case) = (best.earlier.clone(), best.case.clone());
            match earlier.get_mut(place) {
                Some(board) => *board = simpler.clone(),
                None => case = Case::new(case.number, simpler.clone()),
            }
            let shown = self.attempt(&checker(), &earlier, &case)?;
            ControlFlow::Continue(shown.map(|shown| best = shown).is_some())
        });
        best
    }
}
