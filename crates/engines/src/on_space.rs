//! Makes an engine for a puzzle out of a search for any space.

use gridrace_core::{
    Answer, Engine, Guarantee, Observer, Outcome, Parameter, Preparation, Prepared, Puzzle, Run, Search,
    Sink, Space, State, Stop,
};

/// Runs the search `S` on the state space of the puzzle `P`: loads the space, searches it, and spells the
/// path out as moves.
pub struct OnSpace<P: Puzzle, S> {
    pub(crate) space: P::Space,
    pub(crate) search: S,
    pub(crate) path: Vec<State>,
}

impl<P: Puzzle, S: Search> Default for OnSpace<P, S> {
    fn default() -> Self {
        Self { space: P::Space::default(), search: S::default(), path: Vec::new() }
    }
}

impl<P: Puzzle, S: Search> OnSpace<P, S> {
    /// Sends the path of the last search to `moves`, if that found one.
    pub(crate) fn spell(&mut self, puzzle: &P, answer: Answer, moves: Option<Sink<'_, P::Move>>) -> Outcome {
        if let (Answer::Solved(_), Some(moves)) = (answer, moves) {
            // The answer stands even if the sink stops the path early.
            let _ = puzzle.spell(&mut self.space, &self.path, moves);
        }
        Ok(answer)
    }
}

/// Runs `search` within the memory of `run`, unless it needs more of the bounds than `space` promises.
#[inline]
pub(crate) fn search_if_fit(
    search: &mut impl Search,
    space: &mut impl Space,
    run: &mut Run<impl Observer>,
    mut path: Option<&mut Vec<State>>,
) -> Outcome {
    if search.needs_consistency() && !space.shape().is_consistent() {
        return Err(Stop::declined("it needs a consistent heuristic, and this one is only admissible"));
    }
    if space.shape().is_solvable() == Some(false) {
        return Ok(Answer::Unsolvable);
    }
    path.iter_mut().for_each(|path| path.clear());
    space.fit_in(run.max_memory(), search.bytes_per_state());
    let outcome = search.search(space, run, path);
    if space.shape().is_stored() {
        run.count("stored", space.stored() as u64);
    }
    if space.is_full() { Err(run.out_of_memory()) } else { outcome }
}

impl<P: Puzzle, S: Search> Engine<P> for OnSpace<P, S> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        puzzle.load(board, &mut self.space);
        let path = moves.is_some().then_some(&mut self.path);
        let answer = search_if_fit(&mut self.search, &mut self.space, run, path)?;
        self.spell(puzzle, answer, moves)
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        self.search.parameters()
    }

    fn guarantee(&self) -> Guarantee {
        self.search.guarantee()
    }

    fn prepare(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<impl Observer>) -> Preparation {
        // A search prepares by going through the states, and a stored space has none before a search.
        if P::Space::IS_STORED {
            return Ok(None);
        }
        puzzle.load(map, &mut self.space);
        self.search.prepare(&mut self.space, run)
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.search.adopt(prepared);
    }

    fn memory(&self) -> usize {
        self.space.memory() + self.search.memory() + self.path.capacity() * size_of::<State>()
    }
}
