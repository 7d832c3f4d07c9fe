//! What `evolve` maximizes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gridrace_core::{Answer, Cost, Tally};

use crate::experiments::reference::Reference;
use crate::model::{AnyEngine, AnyPuzzle, Board, Case, LazyInstance, SearchLimits, Truth, contradict};
use crate::system::deadline::unless_stopped;
use crate::system::interrupt;

/// How far past the deadline the first score may come, so that a very short search still gives a board.
const TIME_FOR_FIRST_SCORE: Duration = Duration::from_secs(1);
const TIME_IS_UP: &str = "the time was up first: raise --seconds, or lower --size";

enum Goal {
    /// By this engine.
    Answer(AnyEngine),
    /// By a problem's reference.
    PrintedAnswer,
    Expanded(AnyEngine),
    Ratio(AnyEngine, AnyEngine),
}

/// Scores boards, and remembers why it could not.
pub(crate) struct Objective<'a> {
    puzzle: &'a AnyPuzzle,
    goal: Goal,
    allows_unsolvable: bool,
    limits: SearchLimits,
    /// No search goes on past this, except briefly if no board has a score yet.
    pub(super) deadline: Option<Instant>,
    has_score: AtomicBool,
    /// The first decline or spent budget.
    stop: OnceLock<String>,
    /// The board on which an engine panicked or two disagreed, and what happened.
    pub(super) fault: OnceLock<(Board, String)>,
    /// Why one of a problem's programs could not be run.
    pub(super) error: OnceLock<anyhow::Error>,
}

impl<'a> Objective<'a> {
    /// Reads `text`, which is `answer`, `expanded:ENGINE` or `ratio:A/B`.
    pub(super) fn new(
        puzzle: &'a AnyPuzzle,
        text: &str,
        allows_unsolvable: bool,
        limits: SearchLimits,
    ) -> Result<Self> {
        let goal = match text.split_once(':') {
            None if text == "answer" => match &puzzle.truth {
                Truth::Engines(judges) => Goal::Answer(judges.auto.clone()),
                Truth::Reference(problem) => problem.build().map(|()| Goal::PrintedAnswer)?,
            },
            Some(("expanded" | "ratio", _)) if let Err(error) = puzzle.judges("counting expansions") => {
                return Err(error);
            }
            Some(("expanded", engine)) => Goal::Expanded(puzzle.engine(engine)?),
            Some(("ratio", pair)) if let Some((over, under)) = pair.split_once('/') => {
                Goal::Ratio(puzzle.engine(over)?, puzzle.engine(under)?)
            }
            _ => {
                bail!(
                    "`{}` is not a goal: give `answer`, `time`, `expanded:ENGINE` or `ratio:A/B`",
                    text.escape_debug()
                )
            }
        };
        if allows_unsolvable && matches!(goal, Goal::Answer(_) | Goal::PrintedAnswer) {
            bail!("an unsolvable board has no answer to maximize: drop --allow-unsolvable");
        }
        let (deadline, has_score, stop, fault, error) = Default::default();
        Ok(Self { puzzle, goal, allows_unsolvable, limits, deadline, has_score, stop, fault, error })
    }

    /// The score of `board`, unless it must not be kept. `instances` belong to one thread.
    pub(crate) fn score(&self, instances: &mut [LazyInstance; 2], board: &Board) -> Option<f64> {
        let [first, second] = instances;
        let is_kept = |&(answer, _): &(Answer, u64)| self.allows_unsolvable || answer != Answer::Unsolvable;
        let score = match &self.goal {
            Goal::Answer(auto) => Some(self.solve(first, auto, board)?.0.cost()? as f64),
            Goal::PrintedAnswer => self.printed_answer(board).unwrap_or_else(|error| {
                self.error.get_or_init(|| error);
                interrupt::REQUESTED.store(true, Ordering::Relaxed);
                None
            }),
            Goal::Expanded(engine) => Some(self.solve(first, engine, board).filter(is_kept)?.1 as f64),
            Goal::Ratio(over, under) => {
                // The engine that should be quick goes first, so the slow one never sees a board that is not kept.
                let (answer, few) = self.solve(second, under, board).filter(is_kept)?;
                let (other_answer, many) = self.solve(first, over, board)?;
                if contradict(&[(answer, under.guarantee), (other_answer, over.guarantee)]) {
                    let [one, other] = [other_answer, answer].map(|answer| self.puzzle.format_answer(answer));
                    let fault = format!("{} answers {one}, but {} answers {other}", over.name, under.name);
                    self.note_fault(board, fault);
                }
                Some(many as f64 / few.max(1) as f64)
            }
        };
        score.inspect(|_| self.has_score.store(true, Ordering::Relaxed))
    }

    /// The first number that a problem's reference prints for `board`, if that is valid and solvable.
    fn printed_answer(&self, board: &Board) -> Result<Option<f64>> {
        let reference =
            Reference::of(self.puzzle, self.limits.budget.timeout).expect("only a problem has this goal");
        let stop = |why: String| {
            self.stop.get_or_init(|| why);
            Ok(None)
        };
        let Some(rejection) = unless_stopped(reference.problem.rejection(std::slice::from_ref(board)))?
        else {
            return stop(TIME_IS_UP.to_owned());
        };
        if let Some(why) = rejection {
            return stop(format!("the validator rejects them, with {why}"));
        }
        let is_late = || self.end().is_some_and(|end| Instant::now() >= end);
        let is_cancelled = &|| is_late() || interrupt::is_requested();
        let Some(run) = reference.run(&[Case::new(1, board.clone())], is_cancelled)? else {
            return stop(TIME_IS_UP.to_owned());
        };
        if run.rejection.is_some() {
            self.note_fault(board, format!("the reference {}", run.describe_failure()));
        }
        let number = run
            .test
            .answers
            .split_whitespace()
            .find_map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
        match number {
            _ if reference.problem.says_unsolvable(&run.test.answers) => Ok(None),
            None => stop("the reference prints no number".to_owned()),
            number => Ok(number),
        }
    }

    /// When scoring must stop.
    fn end(&self) -> Option<Instant> {
        let grace =
            if self.has_score.load(Ordering::Relaxed) { Duration::ZERO } else { TIME_FOR_FIRST_SCORE };
        self.deadline.map(|deadline| deadline + grace)
    }

    /// The answer, and the states expanded if the goal needs them.
    fn solve(&self, instance: &mut LazyInstance, engine: &AnyEngine, board: &Board) -> Option<(Answer, u64)> {
        let mut limits = self.limits.for_board(self.puzzle.size(board));
        let end = self.end();
        let time_left = end.map(|end| end.saturating_duration_since(Instant::now()));
        if time_left.is_some_and(|time| time.is_zero()) {
            self.stop.get_or_init(|| TIME_IS_UP.to_owned());
            return None;
        }
        limits.budget.timeout = limits.budget.timeout.into_iter().chain(time_left).min();
        let mut run = limits.start(Tally::default());
        let outcome = instance.run(&engine.make, |solver| match self.goal {
            Goal::Answer(_) => solver.answer(board, &limits),
            _ => solver.count(board, &mut run),
        });
        match outcome {
            Ok(Ok(answer)) => return Some((answer, run.counters().expanded)),
            Ok(Err(_)) if end.is_some_and(|end| Instant::now() >= end) => {
                _ = self.stop.get_or_init(|| TIME_IS_UP.to_owned())
            }
            Ok(Err(stop)) => _ = self.stop.get_or_init(|| format!("{}: {stop}", engine.name)),
            Err(panic) => self.note_fault(board, format!("{} {panic}", engine.name)),
        }
        None
    }

    /// A broken engine matters more than any score, so the search stops.
    fn note_fault(&self, board: &Board, fault: String) {
        self.fault.get_or_init(|| (board.clone(), fault));
        interrupt::REQUESTED.store(true, Ordering::Relaxed);
    }

    /// Why no board had a score.
    pub(crate) fn why_no_score(&self) -> &str {
        self.stop.get().map_or("none can be solved", String::as_str)
    }

    pub(crate) fn format(&self, score: f64) -> String {
        match self.goal {
            Goal::Answer(_) => self.puzzle.format_answer(Answer::Solved(score as Cost)),
            Goal::PrintedAnswer => score.to_string(),
            Goal::Expanded(_) => format!("{score:.0}"),
            Goal::Ratio(..) => format!("{score:.2}"),
        }
    }
}
