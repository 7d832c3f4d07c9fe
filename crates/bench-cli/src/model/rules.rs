//! A puzzle's files and proofs, for boards of any puzzle.

use std::io::{self, Write};

use anyhow::Result;
use gridrace_core::audit::{SpaceFault, audit};
use gridrace_core::proof::{ProofFault, verify};
use gridrace_core::text::{Boards, Entry, Input};
use gridrace_core::{Answer, Cell, Puzzle, Run, Search, Sink, Size, Space, State, Stop, Tally};
use gridrace_engines::Dijkstra;

use super::board::Board;
use super::solver::{Replayed, replay, within_replay_limit};

/// The methods of [`Puzzle`] that commands need.
pub(crate) trait Rules: Send + Sync {
    fn read(&self, input: Input) -> Boards<Board>;
    fn write(&self, board: &Board, out: &mut dyn Write) -> io::Result<()>;
    fn opening(&self) -> &'static str;
    fn closing(&self) -> &'static str;
    fn resemblance(&self, head: &[u8]) -> usize;
    fn size(&self, board: &Board) -> Size;
    fn format_answer(&self, answer: Answer) -> String;
    /// The cells under the piece before the first move.
    fn first_footprint(&self, board: &Board) -> Vec<Cell>;
    fn prover(&self) -> Box<dyn Prover>;
}

impl<P: Puzzle> Rules for P {
    fn read(&self, input: Input) -> Boards<Board> {
        Box::new(Puzzle::read(self, input).map(|entry| {
            entry.map(|Entry { board, published, .. }| {
                let mut erased = Entry::new(Board::new(board));
                erased.published = published;
                erased
            })
        }))
    }

    fn write(&self, board: &Board, out: &mut dyn Write) -> io::Result<()> {
        Puzzle::write(self, board.typed(), out)
    }

    fn opening(&self) -> &'static str {
        Puzzle::opening(self)
    }

    fn closing(&self) -> &'static str {
        Puzzle::closing(self)
    }

    fn resemblance(&self, head: &[u8]) -> usize {
        Puzzle::resemblance(self, head)
    }

    fn size(&self, board: &Board) -> Size {
        Puzzle::size(self, board.typed())
    }

    fn format_answer(&self, answer: Answer) -> String {
        Puzzle::format_answer(self, answer)
    }

    fn first_footprint(&self, board: &Board) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.footprint(&self.start(board.typed()), |cell| cells.push(cell));
        cells
    }

    fn prover(&self) -> Box<dyn Prover> {
        Box::new(SpaceProver {
            puzzle: self.clone(),
            space: P::Space::default(),
            dijkstra: Dijkstra::default(),
            path: Vec::new(),
        })
    }
}

/// The state space's answer, and both halves of the evidence for it.
pub(crate) struct Proof {
    pub(crate) answer: Answer,
    /// That nothing in the space is cheaper.
    pub(crate) labels: Result<(), ProofFault>,
    /// That the literal rules can reach it.
    pub(crate) path: Replayed,
}

/// Examines a puzzle's state space.
pub(crate) trait Prover: Send {
    fn prove(&mut self, board: &Board, run: &mut Run<Tally>) -> Result<Proof, Stop>;
    fn audit(&mut self, board: &Board) -> Result<(), SpaceFault>;
    fn memory(&self) -> usize;
}

struct SpaceProver<P: Puzzle> {
    puzzle: P,
    space: P::Space,
    dijkstra: Dijkstra,
    path: Vec<State>,
}

impl<P: Puzzle> Prover for SpaceProver<P> {
    fn prove(&mut self, board: &Board, run: &mut Run<Tally>) -> Result<Proof, Stop> {
        let Self { puzzle, space, dijkstra, path } = self;
        puzzle.load(board.typed(), space);
        path.clear();
        let answer = dijkstra.search(space, run, Some(path))?;
        let labels = dijkstra.labels(space.shape());
        let labels = verify(space, labels, answer);
        let spell = |moves: Sink<'_, P::Move>| {
            let _ = answer.cost().map(|_| puzzle.spell(space, path, moves));
            Ok(answer)
        };
        Ok(Proof { answer, labels, path: replay(puzzle, board.typed(), spell, within_replay_limit).1 })
    }

    fn audit(&mut self, board: &Board) -> Result<(), SpaceFault> {
        self.puzzle.load(board.typed(), &mut self.space);
        audit(&mut self.space)
    }

    fn memory(&self) -> usize {
        self.space.memory() + self.dijkstra.memory()
    }
}
