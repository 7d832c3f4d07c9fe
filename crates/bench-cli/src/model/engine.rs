//! Engines as they are registered: a name, and a way to make an instance.

use std::sync::Arc;

use gridrace_core::{Engine, Heuristic, Puzzle};
use gridrace_engines::Guided;

use super::dyn_engine::{Audit, Audited, DynEngine, FirstThatAccepts};
use super::solver::{EngineWithPuzzle, Solver};

/// The name of the fastest engine that accepts the board.
pub(crate) const AUTO: &str = "auto";
/// The name of the brute force that judges the state space.
pub(crate) const LITERAL: &str = "literal";
/// What `auto` tries, fastest first.
const AUTO_ORDER: [&str; 4] = ["bitboard", "astar", "bucket", "dijkstra"];

/// An engine with its own type and its puzzle's erased. Each thread makes its own instance.
#[derive(Clone)]
pub(crate) struct AnyEngine {
    pub(crate) name: Arc<str>,
    pub(crate) summary: &'static str,
    make: Arc<dyn Fn() -> Box<dyn Solver> + Send + Sync>,
}

impl AnyEngine {
    pub(crate) fn instance(&self) -> Box<dyn Solver> {
        (self.make)()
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
            make: Arc::new(move || Box::new(Audited { engine: E::default(), audit })),
        }
    }

    pub(super) fn auto(makers: &[Self]) -> Self {
        let named = |name: &&str| makers.iter().find(|maker| maker.name() == *name).cloned();
        let choices: Vec<Self> = AUTO_ORDER.iter().filter_map(named).collect();
        let make =
            move || Box::new(FirstThatAccepts(choices.iter().map(|maker| (maker.make)()).collect())) as _;
        Self { name: AUTO.into(), summary: "The fastest engine that accepts the board", make: Arc::new(make) }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn for_puzzle(&self, puzzle: &P) -> AnyEngine {
        let (puzzle, make) = (puzzle.clone(), Arc::clone(&self.make));
        let make =
            Arc::new(move || Box::new(EngineWithPuzzle { puzzle: puzzle.clone(), engine: make() }) as _);
        AnyEngine { name: Arc::clone(&self.name), summary: self.summary, make }
    }
}
