//! Plays an engine's moves under the literal rules.

use std::ops::ControlFlow;

use gridrace_core::{Answer, Cost, Outcome, PathFault, Puzzle, Replay, Sink};

use crate::system::interrupt;

/// The most moves that are replayed. A path can have 10^11.
pub(crate) const LONGEST_REPLAY: u64 = 50_000_000;

/// The result of replaying a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Replayed {
    /// The engine claimed no solution.
    NoPath,
    Legal(Cost),
    /// Legal for its first [`LONGEST_REPLAY`] moves, or until the user interrupted.
    TooLong,
    Faulty(PathFault),
}

impl Replayed {
    /// Whether the path is illegal, or costs something other than `answer`.
    pub(crate) fn contradicts(&self, answer: Answer) -> bool {
        match *self {
            Self::Legal(cost) => Answer::Solved(cost) != answer,
            Self::Faulty(_) => true,
            Self::NoPath | Self::TooLong => false,
        }
    }
}

pub(super) fn within_replay_limit<P: Puzzle>(_: P::Move, replay: &Replay<'_, P>) -> ControlFlow<()> {
    if replay.moves() < LONGEST_REPLAY && !interrupt::is_requested() {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}

/// Plays the moves that `solve` sends, and asks `go_on` after each.
pub(super) fn replay<P: Puzzle>(
    puzzle: &P,
    board: &P::Board,
    solve: impl FnOnce(Sink<'_, P::Move>) -> Outcome,
    mut go_on: impl FnMut(P::Move, &Replay<'_, P>) -> ControlFlow<()>,
) -> (Outcome, Replayed) {
    let mut replay = Replay::new(puzzle, board);
    let mut cut_short = None;
    let outcome = solve(&mut |step| {
        if cut_short.is_none() {
            cut_short = match replay.play(step) {
                Ok(()) => go_on(step, &replay).break_value().map(|()| Replayed::TooLong),
                Err(fault) => Some(Replayed::Faulty(fault)),
            };
        }
        if cut_short.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let replayed = match outcome {
        Ok(Answer::Solved(_)) => {
            cut_short.unwrap_or_else(|| replay.finish().map_or_else(Replayed::Faulty, Replayed::Legal))
        }
        _ => Replayed::NoPath,
    };
    (outcome, replayed)
}
