//! A puzzle's rules, with its type erased: its answers as text, the replay of a path, and the proof and audit of its
//! state space.

use std::any::Any;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use gridrace_core::audit::{SpaceFault, audit_sample, audit_within};
use gridrace_core::proof::{MOST_STORED_STATES, ProofFault, verify};
use gridrace_core::{
    Answer, Cell, Cost, Outcome, Puzzle, Quiet, Replay, Run, Search, Shape, Sink, Space, State, Stop, Tally,
};
use gridrace_engines::Dijkstra;

use crate::{Board, LONGEST_REPLAY, Replayed, Syntax, is_set};

pub trait Rules: Syntax + Any {
    /// `answer` as a judge expects it.
    fn format_answer(&self, answer: Answer) -> String;

    /// The cells under the piece before the first move.
    fn first_footprint(&self, board: &Board) -> Vec<Cell>;

    fn prover(&self) -> Box<dyn Prover>;

    /// Whether the puzzle's states are numbered as a search meets them.
    fn is_stored(&self) -> bool;

    /// The shape of the space of `board`, if that is stored.
    fn stored_shape(&self, board: &Board) -> Option<Shape>;

    /// Whether the space of `board` can be searched in full, for a proof or an audit.
    fn is_provable(&self, board: &Board) -> bool {
        self.stored_shape(board).is_none_or(|shape| shape.states() <= MOST_STORED_STATES)
    }
}

impl<P: Puzzle> Rules for P {
    fn format_answer(&self, answer: Answer) -> String {
        Puzzle::format_answer(self, answer)
    }

    fn first_footprint(&self, board: &Board) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.footprint(&self.start(board.typed()), |cell| cells.push(cell));
        cells
    }

    fn prover(&self) -> Box<dyn Prover> {
        let (space, dijkstra) = (P::Space::default(), Dijkstra::default());
        Box::new(SpaceProver { puzzle: self.clone(), space, dijkstra, path: Vec::new() })
    }

    fn is_stored(&self) -> bool {
        P::Space::IS_STORED
    }

    fn stored_shape(&self, board: &Board) -> Option<Shape> {
        let mut space = P::Space::IS_STORED.then(P::Space::default)?;
        self.load(board.typed(), &mut space);
        Some(space.shape())
    }
}

impl dyn Rules {
    pub fn typed<P: Puzzle>(&self) -> P {
        (self as &dyn Any).downcast_ref::<P>().expect("what is registered stays with its puzzle").clone()
    }
}

/// The state space's answer, and both halves of the evidence for it.
pub struct Proof {
    pub answer: Answer,
    /// Whether the labels show that no path in the space is cheaper.
    pub labels: Result<(), ProofFault>,
    /// Whether the literal rules accept a path of that cost.
    pub path: Replayed,
}

/// What an audit found, if it kept to its budget.
type Audited = Result<Result<(), SpaceFault>, Stop>;

/// Examines a puzzle's state space.
pub trait Prover: Send {
    fn prove(&mut self, board: &Board, run: &mut Run<Tally>) -> Result<Proof, Stop>;
    fn audit(&mut self, board: &Board, run: &mut Run<Tally>) -> Audited;
    /// For a board that is not [provable](Rules::is_provable).
    fn audit_sample(&mut self, board: &Board, legal_cost: Option<Cost>, run: &mut Run<Quiet>) -> Audited;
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
        let mut spell = |moves: Sink<'_, P::Move>| {
            let _ = answer.cost().map(|_| puzzle.spell(space, path, moves));
            Ok(answer)
        };
        Ok(Proof { answer, labels, path: replay(puzzle, board.typed(), &mut spell, None, run.interrupt()).1 })
    }

    fn audit(&mut self, board: &Board, run: &mut Run<Tally>) -> Audited {
        self.puzzle.load(board.typed(), &mut self.space);
        audit_within(&mut self.space, run)
    }

    fn audit_sample(&mut self, board: &Board, legal_cost: Option<Cost>, run: &mut Run<Quiet>) -> Audited {
        audit_sample(&mut self.space, |space| self.puzzle.load(board.typed(), space), legal_cost, run)
    }

    fn memory(&self) -> usize {
        self.space.memory() + self.dijkstra.memory()
    }
}

/// Takes each legal move of a path, with the cells under the piece after it, and says whether to go on.
pub(crate) type Visitor<'a> = dyn FnMut(&dyn Display, &[Cell]) -> bool + 'a;

/// An engine's outcome, and what became of its path.
pub(crate) type ReplayResult = (Outcome, Replayed);

/// Plays the moves that `solve` sends: as many as `visit` wants, or with no visitor [`LONGEST_REPLAY`].
pub fn replay<P: Puzzle>(
    puzzle: &P,
    board: &P::Board,
    solve: &mut dyn FnMut(Sink<'_, P::Move>) -> Outcome,
    mut visit: Option<&mut Visitor<'_>>,
    interrupt: Option<&AtomicBool>,
) -> ReplayResult {
    let (mut replay, mut cut_short, mut cells) = (Replay::new(puzzle, board), None, Vec::new());
    let mut wants_more = |step: P::Move, replay: &Replay<'_, P>| {
        let Some(visit) = &mut visit else {
            return replay.moves() < LONGEST_REPLAY && !is_set(interrupt);
        };
        cells.clear();
        puzzle.footprint(replay.position(), |cell| cells.push(cell));
        visit(&step, &cells)
    };
    let outcome = solve(&mut |step| {
        if cut_short.is_none() {
            cut_short = match replay.play(step) {
                Ok(()) => (!wants_more(step, &replay)).then_some(Replayed::TooLong),
                Err(fault) => Some(Replayed::Faulty(fault)),
            };
        }
        if cut_short.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let finish = || replay.finish().map_or_else(Replayed::Faulty, Replayed::Legal);
    let is_solved = matches!(outcome, Ok(Answer::Solved(_)));
    (outcome, if is_solved { cut_short.unwrap_or_else(finish) } else { Replayed::NoPath })
}
