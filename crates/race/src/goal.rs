//! What `evolve` maximizes on a puzzle.

use anyhow::{Result, bail};
use gridrace_core::{Answer, Cost};
use gridrace_harness::{
    AnyEngine, AnyPuzzle, Board, NoScore, Objective, PerThread, SearchLimits, Solver, Task, contradict,
};
use gridrace_system::Context;

pub struct EngineGoal<'a> {
    puzzle: &'a AnyPuzzle,
    /// The engine whose answer or expansions are the score, or that a ratio is over.
    quick: Instances,
    /// For a ratio.
    slow: Option<Instances>,
    is_answer: bool,
    allows_unsolvable: bool,
    limits: SearchLimits,
}

type Instances = (AnyEngine, PerThread<dyn Solver>);

impl<'a> EngineGoal<'a> {
    /// Reads `text`, which is `answer`, `expanded:ENGINE` or `ratio:A/B`.
    pub fn new(task: &'a Task, text: &str, allows_unsolvable: bool, limits: SearchLimits) -> Result<Self> {
        let puzzle = || task.require_puzzle("counting expansions");
        let solving = |engine: AnyEngine| (engine.clone(), engine.per_thread());
        let named = |name| anyhow::Ok(solving(puzzle()?.engine(name)?));
        let shown = text.escape_debug();
        let (quick, slow) = match text.split_once(':') {
            None if text == "answer" => (solving(puzzle()?.engines.quick_auto()), None),
            Some(("expanded", engine)) => (named(engine)?, None),
            Some(("ratio", pair)) if let Some((over, under)) = pair.split_once('/') => {
                (named(under)?, Some(named(over)?))
            }
            _ => bail!("`{shown}` is not a goal: give `answer`, `time`, `expanded:ENGINE` or `ratio:A/B`"),
        };
        Ok(Self { puzzle: puzzle()?, quick, slow, is_answer: text == "answer", allows_unsolvable, limits })
    }

    /// The answer, and the states expanded if the goal needs them.
    fn solve(&self, cx: &Context, own: &Instances, board: &Board) -> Result<(Answer, u64), NoScore> {
        let (engine, solvers) = own;
        let limits = self.limits.for_board(self.puzzle.format.size(board)).within(cx.time_left());
        let limits = limits.shared_among(rayon::current_num_threads());
        let mut run = limits.counting();
        let outcome = solvers.run(|own| {
            if self.is_answer { own.answer(board, &limits).0 } else { own.count(board, &mut run) }
        });
        let outcome = outcome.map_err(|panic| NoScore::Fault(format!("{} {panic}", engine.name)))?;
        let answer = outcome.map_err(|stop| NoScore::Because(format!("{}: {stop}", engine.name)))?;
        Ok((answer, run.counters().expanded))
    }
}

impl Objective for EngineGoal<'_> {
    fn score(&self, cx: &Context, board: &Board) -> Result<f64, NoScore> {
        // The engine that should be quick goes first, so the slow one never sees a board that is not kept.
        let (answer, expanded) = self.solve(cx, &self.quick, board)?;
        let slow = match &self.slow {
            _ if self.is_answer => return answer.cost().map(|cost| cost as f64).ok_or(NoScore::Unsolvable),
            _ if answer == Answer::Unsolvable && !self.allows_unsolvable => return Err(NoScore::Unsolvable),
            None => return Ok(expanded as f64),
            Some(slow) => slow,
        };
        let (over, under, (other_answer, many)) = (&slow.0, &self.quick.0, self.solve(cx, slow, board)?);
        if contradict(&[(answer, under.guarantee), (other_answer, over.guarantee)]) {
            let [one, other] = [other_answer, answer].map(|answer| self.puzzle.format_answer(answer));
            let fault = format!("{} answers {one}, but {} answers {other}", over.name, under.name);
            return Err(NoScore::Fault(fault));
        }
        Ok(many as f64 / expanded.max(1) as f64)
    }

    fn format(&self, score: f64) -> String {
        let count = format!("{score:.*}", if self.slow.is_some() { 2 } else { 0 });
        if self.is_answer { self.puzzle.format_answer(Answer::Solved(score as Cost)) } else { count }
    }
}
