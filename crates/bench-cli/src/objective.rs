//! What `evolve` maximizes.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use anyhow::{Result, bail, ensure};
use gridrace_core::{Answer, Tally};

use crate::game::{Board, Game, Limits, Racer, Solver, Worker};
use crate::interrupt;

#[derive(Clone, Copy)]
enum Measure<'a> {
    Answer,
    Expanded(&'a Racer),
    Ratio(&'a Racer, &'a Racer),
}

/// Scores boards, and remembers why it could not.
pub(crate) struct Objective<'a> {
    game: &'a Game,
    measure: Measure<'a>,
    allows_unsolvable: bool,
    limits: Limits,
    stop: OnceLock<String>,
    fault: OnceLock<(Board, String)>,
}

impl<'a> Objective<'a> {
    /// Reads `goal`, which is `answer`, `expanded:ENGINE` or `ratio:A/B`.
    pub(crate) fn new(game: &'a Game, goal: &str, allows_unsolvable: bool, limits: Limits) -> Result<Self> {
        let measure = if goal == "answer" {
            ensure!(
                !allows_unsolvable,
                "an unsolvable board has no answer to maximize: drop --allow-unsolvable"
            );
            Measure::Answer
        } else if let Some(engine) = goal.strip_prefix("expanded:") {
            Measure::Expanded(game.engine(engine)?)
        } else if let Some((over, under)) = goal.strip_prefix("ratio:").and_then(|pair| pair.split_once('/'))
        {
            Measure::Ratio(game.engine(over)?, game.engine(under)?)
        } else {
            bail!("`{}` is no goal: give `answer`, `expanded:ENGINE` or `ratio:A/B`", goal.escape_debug())
        };
        Ok(Self { game, measure, allows_unsolvable, limits, stop: OnceLock::new(), fault: OnceLock::new() })
    }

    /// The score of `board`, unless it must not be kept. `workers` belong to one thread.
    pub(crate) fn score(&self, workers: &mut [Worker<dyn Solver>; 2], board: &Board) -> Option<f64> {
        let [first, second] = workers;
        let is_kept = |&(answer, _): &(Answer, u64)| self.allows_unsolvable || answer != Answer::Unsolvable;
        match self.measure {
            Measure::Answer => Some(self.solve(first, &self.game.auto, board)?.0.cost()? as f64),
            Measure::Expanded(racer) => Some(self.solve(first, racer, board).filter(is_kept)?.1 as f64),
            Measure::Ratio(over, under) => {
                // The engine that should be quick goes first, and spares the other the unsolvable boards.
                let (answer, few) = self.solve(second, under, board).filter(is_kept)?;
                let (other_answer, many) = self.solve(first, over, board)?;
                if answer != other_answer {
                    let [one, other] =
                        [other_answer, answer].map(|answer| self.game.rules.format_answer(answer));
                    self.halt(
                        board,
                        format!("{} answers {one}, but {} answers {other}", over.name, under.name),
                    );
                }
                Some(many as f64 / few.max(1) as f64)
            }
        }
    }

    /// The answer, and the states expanded if the measure needs them.
    fn solve(&self, worker: &mut Worker<dyn Solver>, racer: &Racer, board: &Board) -> Option<(Answer, u64)> {
        let mut run = self.limits.start(Tally::default());
        let outcome = worker.run(racer, |solver| match self.measure {
            Measure::Answer => solver.answer(board, &self.limits),
            _ => solver.count(board, &mut run),
        });
        match outcome {
            Ok(Ok(answer)) => return Some((answer, run.counters().expanded)),
            Ok(Err(stop)) => _ = self.stop.get_or_init(|| format!("{}: {stop}", racer.name)),
            Err(panic) => self.halt(board, format!("{} {panic}", racer.name)),
        }
        None
    }

    /// A broken engine matters more than any score, so the search winds up as it does on Ctrl-C.
    fn halt(&self, board: &Board, fault: String) {
        self.fault.get_or_init(|| (board.clone(), fault));
        interrupt::REQUESTED.store(true, Ordering::Relaxed);
    }

    /// The board on which an engine panicked or two disagreed, and what happened.
    pub(crate) fn fault(&self) -> Option<&(Board, String)> {
        self.fault.get()
    }

    /// Why no board had a score.
    pub(crate) fn refusal(&self) -> &str {
        self.stop.get().map_or("none can be solved", String::as_str)
    }

    pub(crate) fn format(&self, score: f64) -> String {
        let decimals = if matches!(self.measure, Measure::Ratio(..)) { 2 } else { 0 };
        format!("{score:.decimals$}")
    }
}
