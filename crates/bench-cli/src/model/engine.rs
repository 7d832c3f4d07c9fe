//! Engines as they are registered: a name, and a way to make an instance.

use std::sync::Arc;

use gridrace_core::{Engine, Heuristic, Puzzle};
use gridrace_engines::Guided;

use super::instance::Maker;
use super::solver::{FirstThatAccepts, Solver, TypedSolver};

/// The name of the engine that tries those of [`AUTO_ORDER`] in turn.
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
    pub(crate) make: Maker<dyn Solver>,
}

impl AnyEngine {
    /// The first of `engines`, in [`AUTO_ORDER`], that accepts the board.
    pub(super) fn auto(engines: &[Self]) -> Self {
        let named = |name: &&str| engines.iter().find(|engine| *engine.name == **name).cloned();
        let choices: Vec<Self> = AUTO_ORDER.iter().filter_map(named).collect();
        let make =
            move || Box::new(FirstThatAccepts(choices.iter().map(|engine| (engine.make)()).collect())) as _;
        Self { name: AUTO.into(), summary: "The fastest engine that accepts the board", make: Arc::new(make) }
    }
}

/// Makes instances of one engine of the puzzle `P`, under any rules.
#[derive(Clone)]
pub(super) struct EngineMaker<P> {
    pub(super) name: Arc<str>,
    summary: &'static str,
    make: fn(P) -> Box<dyn Solver>,
}

impl<P: Puzzle> EngineMaker<P> {
    pub(super) fn of<E: Engine<P>>(name: &str, summary: &'static str) -> Self {
        let make =
            |puzzle| Box::new(TypedSolver { puzzle, engine: E::default(), audit: |_, _, _| Ok(()) }) as _;
        Self { name: name.into(), summary, make }
    }

    /// `astar:NAME`, whose audit covers the heuristic.
    pub(super) fn guided_by<H: Heuristic<P>>(name: &str, summary: &'static str) -> Self {
        let make = |puzzle| {
            Box::new(TypedSolver { puzzle, engine: Guided::<P, H>::default(), audit: Guided::audit }) as _
        };
        Self { name: format!("astar:{name}").into(), summary, make }
    }

    pub(super) fn for_puzzle(&self, puzzle: &P) -> AnyEngine {
        let (puzzle, Self { name, summary, make }) = (puzzle.clone(), self.clone());
        AnyEngine { name, summary, make: Arc::new(move || make(puzzle.clone())) }
    }
}
