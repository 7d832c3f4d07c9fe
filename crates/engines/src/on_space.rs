//! Makes an engine for a puzzle out of a search for any space.

use gridrace_core::{Answer, Engine, Observer, Outcome, Puzzle, Run, Search, Sink, Space, State};

/// Runs the search `S` on the state space of the puzzle `P`: loads the space, searches it, and spells the
/// path out as moves.
pub struct OnSpace<P: Puzzle, S> {
    pub(crate) space: P::Space,
    search: S,
    path: Vec<State>,
}

impl<P: Puzzle, S: Search> Default for OnSpace<P, S> {
    fn default() -> Self {
        Self { space: P::Space::default(), search: S::default(), path: Vec::new() }
    }
}

impl<P: Puzzle, S: Search> OnSpace<P, S> {
    /// Loads `board`, lets `search` fill the path if `moves` are wanted, and spells it.
    pub(crate) fn solve_by(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        moves: Option<Sink<'_, P::Move>>,
        search: impl FnOnce(&mut S, &mut P::Space, Option<&mut Vec<State>>) -> Outcome,
    ) -> Outcome {
        puzzle.load(board, &mut self.space);
        self.path.clear();
        let answer = search(&mut self.search, &mut self.space, moves.is_some().then_some(&mut self.path))?;
        if let (Answer::Solved(_), Some(moves)) = (answer, moves) {
            // The answer stands even if the sink stops the path early.
            let _ = puzzle.spell(&mut self.space, &self.path, moves);
        }
        Ok(answer)
    }
}

impl<P: Puzzle, S: Search> Engine<P> for OnSpace<P, S> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        self.solve_by(puzzle, board, moves, |search, space, path| search.search(space, run, path))
    }

    fn memory(&self) -> usize {
        self.space.memory() + self.search.memory() + self.path.capacity() * size_of::<State>()
    }
}
