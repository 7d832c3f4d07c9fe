//! Proves a board's answer, and audits its state space.

use std::sync::Arc;

use gridrace_core::audit::{SpaceFault, audit_within};
use gridrace_core::proof::{ProofFault, verify};
use gridrace_core::{Answer, Puzzle, Run, Search, Sink, Space, State, Stop, Tally};
use gridrace_engines::Dijkstra;

use super::board::Board;
use super::instance::Maker;
use super::replay::{Replayed, replay};

/// The state space's answer, and both halves of the evidence for it.
pub(crate) struct Proof {
    pub(crate) answer: Answer,
    /// Whether the labels show that no path in the space is cheaper.
    pub(crate) labels: Result<(), ProofFault>,
    /// Whether the literal rules accept a path of that cost.
    pub(crate) path: Replayed,
}

/// Examines a puzzle's state space.
pub(crate) trait Prover: Send {
    fn prove(&mut self, board: &Board, run: &mut Run<Tally>) -> Result<Proof, Stop>;
    fn audit(&mut self, board: &Board, run: &mut Run<Tally>) -> Result<Result<(), SpaceFault>, Stop>;
    fn memory(&self) -> usize;
}

pub(super) struct SpaceProver<P: Puzzle> {
    puzzle: P,
    space: P::Space,
    dijkstra: Dijkstra,
    path: Vec<State>,
}

impl<P: Puzzle> SpaceProver<P> {
    pub(super) fn maker(puzzle: P) -> Maker<dyn Prover> {
        Arc::new(move || {
            let (space, dijkstra, path) = Default::default();
            Box::new(Self { puzzle: puzzle.clone(), space, dijkstra, path })
        })
    }
}

impl<P: Puzzle> Prover for SpaceProver<P> {
    fn prove(&mut self, board: &Board, run: &mut Run<Tally>) -> Result<Proof, Stop> {
        let Self { puzzle, space, dijkstra, path } = self;
        puzzle.load(board.typed(), space);
        path.clear();
        let answer = dijkstra.search(space, run, Some(path))?;
        let labels = dijkstra.labels(space.shape());
        let labels = verify(space, labels, answer);
        let mut spell = |moves: Sink<'_, P::Move>| {
            let _ = answer.cost().map(|_| puzzle.spell(space, path, moves));
            Ok(answer)
        };
        Ok(Proof { answer, labels, path: replay(puzzle, board.typed(), &mut spell, None).1 })
    }

    fn audit(&mut self, board: &Board, run: &mut Run<Tally>) -> Result<Result<(), SpaceFault>, Stop> {
        self.puzzle.load(board.typed(), &mut self.space);
        audit_within(&mut self.space, run)
    }

    fn memory(&self) -> usize {
        self.space.memory() + self.dijkstra.memory()
    }
}
