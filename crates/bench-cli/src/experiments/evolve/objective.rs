//! What `evolve` maximizes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use gridrace_core::{Answer, Tally};

use crate::model::{AnyEngine, AnyPuzzle, Board, SearchLimits, Solver, Worker};

#[derive(Clone, Copy)]
enum Goal<'a> {
    Answer,
    Expanded(&'a AnyEngine),
    Ratio(&'a AnyEngine, &'a AnyEngine),
}

/// Scores boards, and remembers why it could not.
pub(crate) struct Objective<'a> {
    puzzle: &'a AnyPuzzle,
    goal: Goal<'a>,
    allows_unsolvable: bool,
    limits: SearchLimits,
    halt: &'a AtomicBool,
    /// The first decline or spent budget.
    stop: OnceLock<String>,
    fault: OnceLock<(Board, String)>,
}

impl<'a> Objective<'a> {
    /// Reads `text`, which is `answer`, `expanded:ENGINE` or `ratio:A/B`. A fault sets `halt`.
    pub(crate) fn new(
        puzzle: &'a AnyPuzzle,
        text: &str,
        allows_unsolvable: bool,
        limits: SearchLimits,
        halt: &'a AtomicBool,
    ) -> Result<Self> {
        let goal = if text == "answer" {
            ensure!(
                !allows_unsolvable,
                "an unsolvable board has no answer to maximize: drop --allow-unsolvable"
            );
            Goal::Answer
        } else if let Some(engine) = text.strip_prefix("expanded:") {
            Goal::Expanded(puzzle.engine(engine)?)
        } else if let Some((over, under)) = text.strip_prefix("ratio:").and_then(|pair| pair.split_once('/'))
        {
            Goal::Ratio(puzzle.engine(over)?, puzzle.engine(under)?)
        } else {
            bail!("`{}` is no goal: give `answer`, `expanded:ENGINE` or `ratio:A/B`", text.escape_debug())
        };
        Ok(Self {
            puzzle,
            goal,
            allows_unsolvable,
            limits,
            halt,
            stop: OnceLock::new(),
            fault: OnceLock::new(),
        })
    }

    /// The score of `board`, unless it must not be kept. `workers` belong to one thread.
    pub(crate) fn score(&self, workers: &mut [Worker<dyn Solver>; 2], board: &Board) -> Option<f64> {
        let [first, second] = workers;
        let is_kept = |&(answer, _): &(Answer, u64)| self.allows_unsolvable || answer != Answer::Unsolvable;
        match self.goal {
            Goal::Answer => Some(self.solve(first, &self.puzzle.auto, board)?.0.cost()? as f64),
            Goal::Expanded(engine) => Some(self.solve(first, engine, board).filter(is_kept)?.1 as f64),
            Goal::Ratio(over, under) => {
                // The engine that should be quick goes first, so the slow one never sees a board that is not kept.
                let (answer, few) = self.solve(second, under, board).filter(is_kept)?;
                let (other_answer, many) = self.solve(first, over, board)?;
                if answer != other_answer {
                    let [one, other] =
                        [other_answer, answer].map(|answer| self.puzzle.rules.format_answer(answer));
                    self.note_fault(
                        board,
                        format!("{} answers {one}, but {} answers {other}", over.name, under.name),
                    );
                }
                Some(many as f64 / few.max(1) as f64)
            }
        }
    }

    /// The answer, and the states expanded if the goal needs them.
    fn solve(
        &self,
        worker: &mut Worker<dyn Solver>,
        engine: &AnyEngine,
        board: &Board,
    ) -> Option<(Answer, u64)> {
        let mut run = self.limits.start(Tally::default());
        let outcome = worker.run(engine, |solver| match self.goal {
            Goal::Answer => solver.answer(board, &self.limits),
            _ => solver.count(board, &mut run),
        });
        match outcome {
            Ok(Ok(answer)) => return Some((answer, run.counters().expanded)),
            Ok(Err(stop)) => _ = self.stop.get_or_init(|| format!("{}: {stop}", engine.name)),
            Err(panic) => self.note_fault(board, format!("{} {panic}", engine.name)),
        }
        None
    }

    /// A broken engine matters more than any score, so the search stops.
    fn note_fault(&self, board: &Board, fault: String) {
        self.fault.get_or_init(|| (board.clone(), fault));
        self.halt.store(true, Ordering::Relaxed);
    }

    /// The board on which an engine panicked or two disagreed, and what happened.
    pub(crate) fn fault(&self) -> Option<&(Board, String)> {
        self.fault.get()
    }

    /// Why no board had a score.
    pub(crate) fn why_no_score(&self) -> &str {
        self.stop.get().map_or("none can be solved", String::as_str)
    }

    pub(crate) fn format(&self, score: f64) -> String {
        let decimals = if matches!(self.goal, Goal::Ratio(..)) { 2 } else { 0 };
        format!("{score:.decimals$}")
    }
}

#[cfg(test)]
mod tests {
    use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
    use gridrace_core::text::Input;
    use gridrace_core::{Direction, Engine, Observer, Outcome, Run, Sink, VectorLevel};

    use super::*;
    use crate::model::{AnyEntry, PuzzleEntry, Variant};

    /// Always answers `COST`, and panics if that is 0.
    #[derive(Default)]
    struct Says<const COST: u64>;

    impl<const COST: u64> Engine<CrateChucking> for Says<COST> {
        fn solve(
            &mut self,
            _: &CrateChucking,
            _: &CrateBoard,
            _: &mut Run<impl Observer>,
            _: Option<Sink<'_, Direction>>,
        ) -> Outcome {
            assert!(COST > 0, "no cost");
            Ok(Answer::Solved(COST))
        }
    }

    fn fault_under(goal: &str) -> Option<String> {
        let entry = PuzzleEntry::new("crate", "", CrateChucking::default())
            .engine::<Says<0>>("broken", "")
            .engine::<Says<6>>("six", "")
            .engine::<Says<8>>("eight", "");
        let puzzle = entry.build(&Variant::default()).unwrap();
        let board = puzzle.rules.read(Input::text("2 3\nS..\nE..\n")).next()?.unwrap().board;
        let halt = AtomicBool::new(false);
        let objective =
            Objective::new(&puzzle, goal, false, SearchLimits::unbounded(VectorLevel::Portable), &halt)
                .unwrap();
        objective.score(&mut Default::default(), &board);
        assert_eq!(halt.load(Ordering::Relaxed), objective.fault().is_some());
        objective.fault().map(|fault| fault.1.clone())
    }

    #[test]
    fn a_panic_or_a_disagreement_halts_the_search() {
        assert_eq!(fault_under("ratio:six/six"), None);
        assert_eq!(fault_under("ratio:eight/six").unwrap(), "eight answers 8, but six answers 6");
        assert!(fault_under("expanded:broken").unwrap().starts_with("broken panicked"));
    }
}
