//! One engine's real search of one board, recorded for drawing.

use std::ops::ControlFlow;

use gridrace_core::{Answer, Cell, Outcome, Stop, Tally};

use super::trail::PathDrawing;
use crate::model::{AnyEngine, AnyPuzzle, Board, LONGEST_REPLAY, Replayed, SearchLimits, Solver, Worker};
use crate::system::units::counted;

pub(super) struct Trace {
    pub(super) engine: String,
    pub(super) answer: Option<Answer>,
    /// How it ended, in a few words.
    pub(super) verdict: String,
    /// What the verdict has no room for.
    pub(super) remark: Option<String>,
    /// Whether the engine panicked, or its path belies its answer.
    pub(super) is_faulty: bool,
    pub(super) expanded: u64,
    /// In the order of their first visits.
    pub(super) explored: Vec<Cell>,
    pub(super) trail: PathDrawing,
}

impl Trace {
    /// Whatever goes wrong, what was explored and walked until then is kept.
    pub(super) fn new(
        game: &AnyPuzzle,
        board: &Board,
        racer: &AnyEngine,
        limits: &SearchLimits,
        observer: Tally,
    ) -> Self {
        let mut run = limits.start(observer);
        let mut trail = PathDrawing::starting_on(game.rules.first_footprint(board));
        let walked = Worker::<dyn Solver>::default().run(racer, |solver| {
            solver.walk(board, &mut run, &mut |_, footprint| {
                trail.follow(footprint);
                if trail.moves < LONGEST_REPLAY { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        let (verdict, remark) = match &walked {
            Ok((outcome, replayed)) => describe(game, outcome, replayed, trail.moves),
            Err(panic) => ("panicked".to_owned(), Some(panic.to_string())),
        };
        let is_faulty = match &walked {
            Ok((outcome, Replayed::Legal(cost))) => *outcome != Ok(Answer::Solved(*cost)),
            Ok((_, Replayed::NoPath | Replayed::TooLong)) => false,
            Ok((_, Replayed::Faulty(_))) | Err(_) => true,
        };
        Self {
            engine: racer.name.to_string(),
            answer: walked.ok().and_then(|(outcome, _)| outcome.ok()),
            verdict,
            remark: remark.map(|remark| format!("{} {remark}", racer.name)),
            is_faulty,
            expanded: run.counters().expanded,
            explored: run.into_trace(),
            trail,
        }
    }

    pub(super) fn work(&self) -> String {
        format!("{} expanded", counted(self.expanded, "state"))
    }

    /// Each explored cell, with which of `bands` equal parts of the order it is in.
    pub(super) fn banded(&self, bands: usize) -> impl Iterator<Item = (Cell, usize)> {
        self.explored
            .iter()
            .enumerate()
            .map(move |(place, &cell)| (cell, place * bands / self.explored.len()))
    }
}

/// The verdict, and a remark that follows the engine's name.
fn describe(
    game: &AnyPuzzle,
    outcome: &Outcome,
    replayed: &Replayed,
    moves: u64,
) -> (String, Option<String>) {
    let (answer, moves) = match outcome {
        Ok(Answer::Unsolvable) => return ("no solution".to_owned(), None),
        Ok(answer) => (*answer, counted(moves, "move")),
        Err(stop @ Stop::Declined(_)) => return ("declined".to_owned(), Some(stop.to_string())),
        Err(stop) => return (stop.to_string(), None),
    };
    let claim = format!("cost {}", game.rules.format_answer(answer));
    let fault = match replayed {
        Replayed::Faulty(fault) => fault.to_string(),
        Replayed::Legal(cost) if Answer::Solved(*cost) != answer => {
            format!("it costs {}", game.rules.format_answer(Answer::Solved(*cost)))
        }
        Replayed::TooLong => return (claim, Some(format!("has a path too long to draw past {moves}"))),
        _ => return (format!("{claim} in {moves}"), None),
    };
    (format!("{claim}, wrong path"), Some(format!("has a wrong path: {fault}")))
}
