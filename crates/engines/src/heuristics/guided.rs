//! Any search under any heuristic.

use gridrace_core::audit::{SpaceFault, audit};
use gridrace_core::{
    Cell, Cost, Engine, Guarantee, Heuristic, Observer, Outcome, Parameter, Preparation, Prepared, Puzzle,
    Run, Search, Shape, Sink, Space, State, Stop,
};

use crate::on_space::search_if_fit;
use crate::{AStar, OnSpace, must_expand};

/// The search `S` on the puzzle `P`, with the heuristic `H` in place of the space's own lower bounds.
pub struct Guided<P: Puzzle, H, S = AStar> {
    engine: OnSpace<P, S>,
    heuristic: H,
    edges: Vec<(State, Cost)>,
}

impl<P: Puzzle, H: Heuristic<P> + Default, S: Search> Default for Guided<P, H, S> {
    fn default() -> Self {
        Self::new(H::default())
    }
}

impl<P: Puzzle, H: Heuristic<P>, S: Search> Guided<P, H, S> {
    /// A new search under `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { engine: OnSpace::default(), heuristic, edges: Vec::new() }
    }

    /// Checks what the heuristic claims on `board`: that it is consistent and 0 at its ends, or only that it is
    /// admissible. On a board that it declines it claims nothing.
    pub fn audit(&mut self, puzzle: &P, board: &P::Board) -> Result<(), SpaceFault> {
        self.load(puzzle, board).map_or(Ok(()), |(mut space, ..)| audit(&mut space))
    }

    /// The [fewest states](must_expand()) that any optimal search must expand on `board` with this heuristic.
    pub fn must_expand(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut Run<impl Observer>,
    ) -> Result<u64, Stop> {
        must_expand(&mut self.load(puzzle, board)?.0, run)
    }

    fn load(&mut self, puzzle: &P, board: &P::Board) -> Result<Loaded<'_, P, H, S>, Stop> {
        let Self { engine: OnSpace { space, search, path }, heuristic, edges } = self;
        heuristic.load(puzzle, board);
        puzzle.load(board, space);
        heuristic.load_space(space)?;
        Ok((GuidedSpace { space, heuristic, edges }, search, path))
    }
}

/// A board's space, the search, and room for its path.
type Loaded<'a, P, H, S> = (GuidedSpace<'a, P, H>, &'a mut S, &'a mut Vec<State>);

/// What the search and the heuristic prepared, in that order.
type Parts = [Option<Prepared>; 2];

impl<P: Puzzle, H: Heuristic<P> + Default, S: Search> Engine<P> for Guided<P, H, S> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        let (mut space, search, path) = self.load(puzzle, board)?;
        let answer = search_if_fit(search, &mut space, run, moves.is_some().then_some(path))?;
        self.engine.spell(puzzle, answer, moves)
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        self.engine.parameters().into_iter().chain(self.heuristic.parameters()).collect()
    }

    fn guarantee(&self) -> Guarantee {
        self.engine.guarantee()
    }

    fn prepare(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<impl Observer>) -> Preparation {
        let parts: Parts =
            [self.engine.prepare(puzzle, map, run)?, self.heuristic.prepare(puzzle, map, run)?];
        let bytes = parts.iter().flatten().map(Prepared::bytes).reduce(usize::saturating_add);
        Ok(bytes.map(|bytes| Prepared::new(parts, bytes)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        let [of_search, of_heuristic] = &*prepared.table::<Parts>();
        of_search.iter().for_each(|part| self.engine.adopt(part));
        of_heuristic.iter().for_each(|part| self.heuristic.adopt(part));
    }

    fn memory(&self) -> usize {
        self.engine.memory() + self.heuristic.memory()
    }
}

/// A space whose lower bounds are a heuristic's.
struct GuidedSpace<'a, P: Puzzle, H> {
    space: &'a mut P::Space,
    heuristic: &'a H,
    /// The inner space is borrowed while it lists a state's edges, so they wait here for the visitor.
    edges: &'a mut Vec<(State, Cost)>,
}

impl<P: Puzzle, H: Heuristic<P>> Space for GuidedSpace<'_, P, H> {
    const IS_STORED: bool = P::Space::IS_STORED;

    #[inline]
    fn shape(&self) -> Shape {
        let shape = self.space.shape().with_to_goal().with_from_start();
        if self.heuristic.is_consistent() { shape } else { shape.with_inconsistent_bounds() }
    }

    #[inline]
    fn start(&self) -> State {
        self.space.start()
    }

    #[inline]
    fn is_goal(&self, state: State) -> bool {
        self.space.is_goal(state)
    }

    #[inline]
    fn successors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        self.edges.clear();
        self.space.successors(state, |_, next, edge| self.edges.push((next, edge)));
        self.edges.iter().for_each(|&(next, edge)| visit(self, next, edge));
    }

    #[inline]
    fn predecessors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        self.edges.clear();
        self.space.predecessors(state, |_, next, edge| self.edges.push((next, edge)));
        self.edges.iter().for_each(|&(next, edge)| visit(self, next, edge));
    }

    fn goals(&self, visit: impl FnMut(State)) {
        self.space.goals(visit);
    }

    #[inline]
    fn to_goal(&self, state: State) -> Cost {
        self.heuristic.to_goal(self.space, state)
    }

    #[inline]
    fn from_start(&self, state: State) -> Cost {
        self.heuristic.from_start(self.space, state)
    }

    fn cell(&self, state: State) -> Option<Cell> {
        self.space.cell(state)
    }

    fn memory(&self) -> usize {
        self.space.memory()
    }

    #[inline]
    fn branches(&mut self, line: &[State], mut visit: impl FnMut(&Self, State, Cost)) {
        self.edges.clear();
        self.space.branches(line, |_, next, edge| self.edges.push((next, edge)));
        self.edges.iter().for_each(|&(next, edge)| visit(self, next, edge));
    }

    fn fit_in(&mut self, bytes: Option<u64>, per_state: usize) {
        self.space.fit_in(bytes, per_state);
    }

    fn stored(&self) -> usize {
        self.space.stored()
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.space.is_full()
    }
}
