//! What `evolve` maximizes on a puzzle.

use anyhow::{Result, bail};
use gridrace_core::{Answer, Cost};
use gridrace_harness::{
    AnyEngine, AnyPuzzle, Board, NoScore, Objective, PerThread, SearchLimits, Solver, Task, contradict,
};
use gridrace_system::Context;

pub struct EngineGoal<'a> {
    puzzle: &'a AnyPuzzle,
    measure: Measure,
    allows_unsolvable: bool,
    limits: SearchLimits,
}

enum Measure {
    Answer(Instances),
    Expanded(Instances),
    Ratio(Box<Instances>, Instances),
}

type Instances = (AnyEngine, PerThread<dyn Solver>);

impl<'a> EngineGoal<'a> {
    /// Reads `text`, which is `answer`, `expanded:ENGINE` or `ratio:A/B`.
    pub fn new(task: &'a Task, text: &str, allows_unsolvable: bool, limits: SearchLimits) -> Result<Self> {
        let puzzle = || task.require_puzzle("counting expansions");
        let solving = |engine: AnyEngine| (engine.clone(), engine.per_thread());
        let named = |name| anyhow::Ok(solving(puzzle()?.engine(name)?));
        let shown = text.escape_debug();
        let measure = match text.split_once(':') {
            None if text == "answer" => Measure::Answer(solving(puzzle()?.engines.quick_auto())),
            Some(("expanded", engine)) => Measure::Expanded(named(engine)?),
            Some(("ratio", pair)) if let Some((over, under)) = pair.split_once('/') => {
                Measure::Ratio(Box::new(named(over)?), named(under)?)
            }
            _ => bail!("`{shown}` is not a goal: give `answer`, `time`, `expanded:ENGINE` or `ratio:A/B`"),
        };
        Ok(Self { puzzle: puzzle()?, measure, allows_unsolvable, limits })
    }

    /// The answer, and the states expanded if the goal needs them.
    fn solve(&self, cx: &Context, own: &Instances, board: &Board) -> Result<(Answer, u64), NoScore> {
        let (engine, solvers) = own;
        let limits = self.limits.for_board(self.puzzle.format.size(board)).within(cx.time_left());
        let mut run = limits.counting();
        let outcome = solvers.run(|solver| match self.measure {
            Measure::Answer(_) => solver.answer(board, &limits),
            _ => solver.count(board, &mut run),
        });
        let outcome = outcome.map_err(|panic| NoScore::Fault(format!("{} {panic}", engine.name)))?;
        let answer = outcome.map_err(|stop| NoScore::Because(format!("{}: {stop}", engine.name)))?;
        Ok((answer, run.counters().expanded))
    }
}

impl Objective for EngineGoal<'_> {
    fn score(&self, cx: &Context, board: &Board) -> Result<f64, NoScore> {
        // The engine that should be quick goes first, so the slow one never sees a board that is not kept.
        let (Measure::Answer(quick) | Measure::Expanded(quick) | Measure::Ratio(_, quick)) = &self.measure;
        let (answer, expanded) = self.solve(cx, quick, board)?;
        match &self.measure {
            Measure::Answer(_) => answer.cost().map(|cost| cost as f64).ok_or(NoScore::Unsolvable),
            _ if answer == Answer::Unsolvable && !self.allows_unsolvable => Err(NoScore::Unsolvable),
            Measure::Expanded(_) => Ok(expanded as f64),
            Measure::Ratio(slow, (under, _)) => {
                let over = &slow.0;
                let (other_answer, many) = self.solve(cx, slow, board)?;
                if contradict(&[(answer, under.guarantee), (other_answer, over.guarantee)]) {
                    let [one, other] = [other_answer, answer].map(|answer| self.puzzle.format_answer(answer));
                    let fault = format!("{} answers {one}, but {} answers {other}", over.name, under.name);
                    return Err(NoScore::Fault(fault));
                }
                Ok(many as f64 / expanded.max(1) as f64)
            }
        }
    }

    fn format(&self, score: f64) -> String {
        match self.measure {
            Measure::Answer(_) => self.puzzle.format_answer(Answer::Solved(score as Cost)),
            Measure::Expanded(_) => format!("{score:.0}"),
            Measure::Ratio(..) => format!("{score:.2}"),
        }
    }
}
