//! Erases an engine's type and keeps its puzzle's. `Engine` itself cannot be `dyn`, being generic over
//! the observer.

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::audit::SpaceFault;
use gridrace_core::{Engine, Heuristic, Outcome, Puzzle, Quiet, Run, Sink, Stop, Tally};
use gridrace_engines::Guided;

use super::solver::Bound;
use super::{AnyEngine, AnyPuzzle};

/// What `auto` tries, fastest first.
const AUTO_ORDER: [&str; 4] = ["bitboard", "astar", "bucket", "dijkstra"];

/// A run under either observer.
pub(super) enum AnyRun<'a> {
    Quiet(&'a mut Run<Quiet>),
    Tally(&'a mut Run<Tally>),
}

pub(super) trait DynEngine<P: Puzzle>: Send {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut AnyRun<'_>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome;

    fn memory(&self) -> usize;

    fn audit(&mut self, _: &P, _: &P::Board) -> Result<(), SpaceFault> {
        Ok(())
    }
}

type Audit<P, E> = fn(&mut E, &P, &<P as Puzzle>::Board) -> Result<(), SpaceFault>;

struct Plain<P: Puzzle, E> {
    engine: E,
    audit: Audit<P, E>,
}

impl<P: Puzzle, E: Engine<P>> DynEngine<P> for Plain<P, E> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut AnyRun<'_>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        match run {
            AnyRun::Quiet(run) => self.engine.solve(puzzle, board, run, moves),
            AnyRun::Tally(run) => self.engine.solve(puzzle, board, run, moves),
        }
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }

    fn audit(&mut self, puzzle: &P, board: &P::Board) -> Result<(), SpaceFault> {
        (self.audit)(&mut self.engine, puzzle, board)
    }
}

struct FirstThatAccepts<P>(Vec<Box<dyn DynEngine<P>>>);

impl<P: Puzzle> DynEngine<P> for FirstThatAccepts<P> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut AnyRun<'_>,
        mut moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        let mut outcomes = self.0.iter_mut().map(|engine| {
            engine.solve(puzzle, board, run, moves.as_mut().map(|moves| &mut **moves as Sink<'_, P::Move>))
        });
        let accepted = outcomes.find(|outcome| !matches!(outcome, Err(Stop::Declined(_))));
        accepted.unwrap_or_else(|| Err(Stop::declined("no engine accepts the board")))
    }

    fn memory(&self) -> usize {
        self.0.iter().map(|engine| engine.memory()).sum()
    }
}

/// Makes instances of one engine of the puzzle `P`.
#[derive(Clone)]
pub(crate) struct EngineMaker<P> {
    name: Arc<str>,
    summary: &'static str,
    make: Arc<dyn Fn() -> Box<dyn DynEngine<P>> + Send + Sync>,
}

impl<P: Puzzle> EngineMaker<P> {
    pub(crate) fn of<E: Engine<P>>(name: &str, summary: &'static str) -> Self {
        Self::audited::<E>(name, summary, |_, _, _| Ok(()))
    }

    pub(crate) fn guided_by<H: Heuristic<P>>(name: String, summary: &'static str) -> Self {
        Self::audited(&name, summary, Guided::<P, H>::audit)
    }

    fn audited<E: Engine<P>>(name: &str, summary: &'static str, audit: Audit<P, E>) -> Self {
        Self {
            name: name.into(),
            summary,
            make: Arc::new(move || Box::new(Plain { engine: E::default(), audit })),
        }
    }

    pub(super) fn auto(makers: &[Self]) -> Self {
        let named = |name: &&str| makers.iter().find(|maker| maker.name() == *name).cloned();
        let choices: Vec<Self> = AUTO_ORDER.iter().filter_map(named).collect();
        let make =
            move || Box::new(FirstThatAccepts(choices.iter().map(|maker| (maker.make)()).collect())) as _;
        Self {
            name: AnyPuzzle::AUTO.into(),
            summary: "The fastest engine that accepts the board",
            make: Arc::new(make),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn racer(&self, puzzle: &P) -> AnyEngine {
        let (puzzle, make) = (puzzle.clone(), Arc::clone(&self.make));
        let make = Arc::new(move || Box::new(Bound { puzzle: puzzle.clone(), engine: make() }) as _);
        AnyEngine { name: Arc::clone(&self.name), summary: self.summary, make }
    }
}
