//! Makes the evidence for an engine's fault small: the fewest boards, and the simplest.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use derive_more::Display;
use gridrace_harness::{AnyPuzzle, Board, BoardCheck, Case, CrossCheck, Culprit, Failure, Fault, FaultKind};
use gridrace_system::{Context, elapsed};
use itertools::Itertools;

/// A hang is shrunk only if there is time to wait for it this often.
const FEWEST_WAITS: u32 = 10;

/// A fault, with the boards that show it.
#[derive(Clone)]
pub struct Evidence {
    /// What the engine must answer first.
    pub earlier: Vec<Board>,
    pub case: Case,
    pub fault: Fault,
    /// Each engine's name and its outcome.
    pub answers: Vec<(String, String)>,
}

impl Evidence {
    pub fn new(puzzle: &AnyPuzzle, earlier: &[Board], case: &Case, check: &BoardCheck, own: &Fault) -> Self {
        let answers = check.attempts.iter().map(|attempt| {
            let outcome = match &attempt.outcome {
                _ if let Some(claim) = attempt.claim() => claim.text.clone(),
                Ok(Ok(answer)) => puzzle.format_answer(*answer),
                Ok(Err(stop)) => stop.to_string(),
                Err(Failure(FaultKind::Panic, _)) => "panicked".to_owned(),
                Err(Failure(kind, _)) => kind.to_string(),
            };
            (attempt.engine.to_string(), outcome)
        });
        Self { earlier: earlier.to_vec(), case: case.clone(), fault: own.clone(), answers: answers.collect() }
    }

    pub fn boards(&self) -> Vec<Board> {
        self.earlier.iter().chain([&self.case.board]).cloned().collect()
    }
}

/// How far shrinking got. It prints as the reason why the board may not be the smallest.
#[derive(Clone, Copy, Display)]
pub(crate) enum Progress {
    Finished,
    /// The fault is the file's, and belongs to this very board.
    Needless,
    #[display("time ran out after {}, so the board may get smaller", elapsed(*_0))]
    CutShort(Duration),
    #[display("not tried, as each hang takes the whole time limit; a lower --timeout is quicker")]
    TooSlow,
    #[display("the fault did not show again, on this board alone or after the earlier ones")]
    NotRepeated,
    #[display("this board alone does not show the fault, and time ran out after {} of trying earlier ones", elapsed(*_0))]
    NotRepeatedInTime(Duration),
}

/// Whether a try showed the fault. `Break` means that there is no time for it.
type Tried = ControlFlow<(), Option<Evidence>>;

struct Shrinker<'a> {
    checker: &'a CrossCheck,
    first: &'a Evidence,
    cx: Context,
    has_skipped_a_try: Cell<bool>,
}

/// The smallest evidence for the fault of `first` that is found in `time`. The earlier boards of `first` are all
/// that may matter.
pub(crate) fn shrink(
    cx: &Context,
    checker: &CrossCheck,
    first: &Evidence,
    time: Duration,
) -> (Evidence, Progress) {
    let unshrunk = |progress| (Evidence { earlier: Vec::new(), ..first.clone() }, progress);
    let can_wait = checker.plan.limits.budget.timeout.is_some_and(|timeout| timeout * FEWEST_WAITS <= time);
    if first.fault.culprit == Culprit::ExpectedAnswer {
        return unshrunk(Progress::Needless);
    }
    if first.fault.kind == FaultKind::TimeLimit && !can_wait {
        return unshrunk(Progress::TooSlow);
    }
    let shrinker = Shrinker { checker, first, cx: cx.within(time), has_skipped_a_try: Cell::new(false) };
    let smallest = shrinker.shrink_one_board().or_else(|| shrinker.shrink_sequence());
    match (smallest, shrinker.has_skipped_a_try.get() || cx.is_interrupted()) {
        (Some(smallest), false) => (smallest, Progress::Finished),
        (Some(smallest), true) => (smallest, Progress::CutShort(time)),
        (None, false) => unshrunk(Progress::NotRepeated),
        (None, true) => unshrunk(Progress::NotRepeatedInTime(time)),
    }
}

impl Shrinker<'_> {
    /// Instances and processes that have seen no board: of every engine, or only of the culprit.
    fn fresh(&self, with_all: bool) -> CrossCheck {
        self.checker.fresh(|name| with_all || self.first.fault.culprit.engine() == Some(name))
    }

    fn show(&self, checker: &CrossCheck, earlier: &[Board], case: &Case) -> Option<Evidence> {
        let check = checker.check_after(earlier, case);
        let fault = check.faults.iter().find(|fault| fault.is_like(&self.first.fault))?;
        Some(Evidence::new(&checker.puzzle, earlier, case, &check, fault))
    }

    /// As [`show`](Self::show), if there is time.
    fn attempt(&self, checker: &CrossCheck, earlier: &[Board], case: &Case) -> Tried {
        if self.cx.must_stop() {
            self.has_skipped_a_try.set(true);
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(self.show(checker, earlier, case))
        }
    }

    /// None if the board does not show the fault alone.
    fn shrink_one_board(&self) -> Option<Evidence> {
        if self.cx.is_interrupted() {
            return None;
        }
        // Other engines may take seconds to prepare each map, and the proof mostly convicts without them.
        let (original, kept, with_all) = [false, true].into_iter().find_map(|with_all| {
            let checker = self.fresh(with_all);
            Some((self.show(&checker, &[], &self.first.case)?, checker, with_all))
        })?;
        let simplest = self.simplify(original.clone(), 0, || {
            // External engines keep their processes, which are slow to start.
            CrossCheck::new(Arc::clone(&kept.puzzle), kept.engines.clone(), kept.external.clone(), kept.plan)
        });
        drop(kept);
        if self.cx.is_interrupted() {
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
            let latest = &history[history.len() - length..];
            best = self.attempt(&self.fresh(false), latest, case).continue_value()?;
        }
        let mut best = best?;
        let _ = gridrace_gen::shorten(best.earlier.clone(), |fewer| {
            let shown = self.attempt(&self.fresh(false), fewer, case)?;
            ControlFlow::Continue(shown.map(|shown| best = shown).is_some())
        });
        let boards = best.boards();
        // An edit would take a query off the map that it shares.
        let shares = |one: &Board, other: &Board| self.checker.puzzle.format.share_a_map(one, other);
        let alone =
            boards.iter().positions(|own| boards.iter().filter(|other| shares(own, other)).count() < 2);
        Some(alone.fold(best, |best, index| self.simplify(best, index, || self.fresh(false))))
    }

    /// Edits the board at `index` for as long as the fault shows on a `checker`.
    fn simplify(&self, mut best: Evidence, index: usize, checker: impl Fn() -> CrossCheck) -> Evidence {
        let Some(editor) = &self.checker.puzzle.format.editor else { return best };
        gridrace_gen::shrink(editor.as_ref(), best.boards().swap_remove(index), |simpler| {
            let (mut earlier, mut case) = (best.earlier.clone(), best.case.clone());
            match earlier.get_mut(index) {
                Some(board) => *board = simpler.clone(),
                None => case = Case::new(case.number, simpler.clone()),
            }
            let shown = self.attempt(&checker(), &earlier, &case)?;
            ControlFlow::Continue(shown.map(|shown| best = shown).is_some())
        });
        best
    }
}
