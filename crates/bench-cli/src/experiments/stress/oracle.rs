//! Answers that are sure enough to accuse a program on.

use std::sync::Arc;

use anyhow::{Result, bail};
use gridrace_core::text::ContestLimits;
use gridrace_core::{Answer, Size, VectorLevel};

use super::draws::InputBoards;
use crate::experiments::check::{Checker, ExtraChecks};
use crate::model::{AnyPuzzle, Board, Case, PerThread, SearchLimits, Solver, Worker};
use crate::system::interrupt;

/// One input file, and its checked answers.
#[derive(Clone)]
pub(crate) struct Test {
    pub(crate) draw: InputBoards,
    pub(crate) input: String,
    pub(crate) answers: String,
}

pub(crate) struct Oracle {
    pub(crate) game: Arc<AnyPuzzle>,
    pub(crate) contest: ContestLimits,
    limits: SearchLimits,
    checker: Checker,
    guessers: PerThread<Worker<dyn Solver>>,
}

impl Oracle {
    /// `command` is named in the error for a puzzle that has no contest.
    pub(crate) fn new(game: Arc<AnyPuzzle>, vector_level: VectorLevel, command: &str) -> Result<Self> {
        let contest = game.require(&game.extras.contest, "contest format", command)?.limits;
        let racers = vec![game.auto.clone(), game.engine("dijkstra")?.clone()];
        let limits = SearchLimits::unbounded(vector_level);
        let checker = Checker::new(Arc::clone(&game), racers, limits, ExtraChecks::default());
        Ok(Self { game, contest, limits, checker, guessers: PerThread::default() })
    }

    pub(crate) fn size(&self, board: &Board) -> Size {
        self.game.rules.size(board)
    }

    pub(crate) fn cells(&self, boards: &[Board]) -> usize {
        boards.iter().map(|board| self.size(board).area()).sum()
    }

    /// The fastest engine's word: good enough to choose boards by, and for nothing else.
    pub(crate) fn guess(&self, board: &Board) -> Answer {
        let outcome = self
            .guessers
            .with(|worker| worker.run(&self.game.auto, |solver| solver.answer(board, &self.limits)));
        outcome.ok().and_then(Result::ok).unwrap_or(Answer::Unsolvable)
    }

    /// `draw` with answers that two engines and their replayed paths agree on, or that are proved. `None`
    /// means that the user interrupted.
    pub(crate) fn test(&self, draw: InputBoards) -> Result<Option<Test>> {
        let mut answers = String::new();
        for board in &draw.boards {
            let seen = self.checker.examine(&Case { number: 0, board: board.clone(), expected: None });
            let is_agreed =
                seen.faults.is_empty() && seen.attempts.iter().all(|attempt| attempt.answer().is_some());
            match seen.answer {
                _ if interrupt::is_requested() => return Ok(None),
                Some(answer) if is_agreed || seen.is_proved => {
                    answers += &(self.game.rules.format_answer(answer) + "\n");
                }
                _ => bail!(
                    "the engines cannot settle this board; give it to `check`:\n{}",
                    self.game.text([board])
                ),
            }
        }
        Ok(Some(Test { input: self.game.text(&draw.boards), answers, draw }))
    }
}
