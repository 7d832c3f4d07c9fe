//! One instance of an engine, for boards of any puzzle. `Engine` itself cannot be `dyn`, as it is generic over
//! the puzzle and the observer.

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::audit::SpaceFault;
use gridrace_core::{
    Engine, Guarantee, Observer, Outcome, Parameter, Puzzle, Quiet, Run, Space, Stop, Tally,
};
use gridrace_system::memory;
use parking_lot::Mutex;

use crate::{
    Board, CacheFolder, ReplayResult, Replayed, SearchLimits, TableCache, TableSlot, Visitor,
    memory_beside_tables, replay,
};

/// One instance of an engine, with its scratch memory.
///
/// Whichever call first meets a map prepares it, off the clock of its `run`.
pub trait Solver: Send {
    /// Solves with no counting and no path. This is what is timed.
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome;

    /// Solves with counters and no path.
    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome;

    /// Counts, and replays the path under the literal rules.
    fn replay(&mut self, board: &Board, run: &mut Run<Tally>, visit: Option<&mut Visitor>) -> ReplayResult;

    /// Audits the engine's own heuristic, if it has one.
    fn audit(&mut self, _: &Board, _: &mut Run<Tally>) -> Result<(), SpaceFault> {
        Ok(())
    }

    /// The fewest states that any search could expand under this engine's heuristic, if that can be told.
    fn must_expand(&mut self, _: &Board, _: &mut Run<Tally>) -> Option<u64> {
        None
    }

    /// Gets ready for the map of a board, and gives what was prepared for it.
    fn prepare(&mut self, _: &Board, _: &mut Run<Tally>) -> Option<Arc<TableSlot>> {
        None
    }

    /// Whether it holds what was prepared for the last board's map.
    fn is_prepared(&self) -> bool {
        false
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn memory(&self) -> usize;

    /// A search of a stored space reserves room for all the states that it may meet. Where that counts against a limit,
    /// one instance must go before the next comes.
    fn can_be_kept(&self) -> bool;

    /// Solves without counting, unless `limits` cap the expansions, which only a counting run can enforce. It also gives
    /// the bytes that the search had, if it ran out of them.
    fn answer(&mut self, board: &Board, limits: &SearchLimits) -> (Outcome, Option<u64>) {
        if limits.budget.max_expanded.is_none() {
            let run = &mut limits.start(Quiet);
            (self.solve(board, run), run.exhausted_memory())
        } else {
            let run = &mut limits.counting();
            (self.count(board, run), run.exhausted_memory())
        }
    }
}

type Audit<P, E> = fn(&mut E, &P, &<P as Puzzle>::Board) -> Result<(), SpaceFault>;
type MustExpand<P, E> = fn(&mut E, &P, &<P as Puzzle>::Board, &mut Run<Tally>) -> Result<u64, Stop>;

pub(crate) struct TypedSolver<P: Puzzle, E> {
    puzzle: P,
    engine: E,
    pub audit: Option<Audit<P, E>>,
    must_expand: Option<MustExpand<P, E>>,
    tables: Arc<TableCache>,
    /// The key of the map whose table the engine has.
    adopted: Option<(u64, Arc<TableSlot>)>,
}

impl<P: Puzzle, E: Engine<P>> TypedSolver<P, E> {
    pub(crate) fn new(puzzle: P, engine: E, tables: Arc<TableCache>) -> Self {
        Self { puzzle, engine, audit: None, must_expand: None, tables, adopted: None }
    }

    pub(crate) fn with_must_expand(self, must_expand: MustExpand<P, E>) -> Self {
        Self { must_expand: Some(must_expand), ..self }
    }

    /// Gives the engine the table for the map of `board`, if it lacks one that it needs. A search of a stored space gets
    /// the memory that the tables leave.
    #[inline]
    fn get_ready(&mut self, board: &P::Board, run: &mut Run<impl Observer>) -> Result<(), Stop> {
        let is_lacking = |&map: &u64| {
            !self.tables.are_needless() && self.adopted.as_ref().is_none_or(|(own, _)| *own != map)
        };
        if let Some(map) = self.puzzle.map_key(board).filter(is_lacking) {
            run.aside(|run| self.adopt(map, board, run))?;
        }
        if P::Space::IS_STORED {
            run.limit_memory(memory_beside_tables());
        }
        Ok(())
    }

    #[cold]
    fn adopt(&mut self, map: u64, board: &P::Board, run: &mut Run<Tally>) -> Result<(), Stop> {
        let Self { puzzle, engine, tables, adopted, .. } = self;
        *adopted = None;
        // Such tables can take most of the memory, and two engines may want the same file.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn =
            P::Space::IS_STORED.then(|| (ONE_AT_A_TIME.lock(), run.limit_memory(memory_beside_tables())));
        run.keep_tables_in(&CacheFolder);
        let shared = tables.of_map(map, run, &mut |run| {
            puzzle.without_query(board).map_or(Ok(None), |map| engine.prepare(puzzle, &map, run))
        });
        let table = shared.wait().result.clone().unwrap_or_else(|panic| panic.resume())?;
        table.iter().for_each(|table| engine.adopt(table));
        *adopted = Some((map, shared));
        Ok(())
    }
}

impl<P: Puzzle, E: Engine<P>> Solver for TypedSolver<P, E> {
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome {
        let board = board.typed();
        self.get_ready(board, run)?;
        self.engine.solve(&self.puzzle, board, run, None)
    }

    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome {
        let board = board.typed();
        self.get_ready(board, run)?;
        self.engine.solve(&self.puzzle, board, run, None)
    }

    fn replay(&mut self, board: &Board, run: &mut Run<Tally>, visit: Option<&mut Visitor>) -> ReplayResult {
        let board = board.typed();
        if let Err(stop) = self.get_ready(board, run) {
            return (Err(stop), Replayed::NoPath);
        }
        let (Self { puzzle, engine, .. }, interrupt) = (self, run.interrupt());
        replay(puzzle, board, &mut |moves| engine.solve(puzzle, board, run, Some(moves)), visit, interrupt)
    }

    fn audit(&mut self, board: &Board, run: &mut Run<Tally>) -> Result<(), SpaceFault> {
        let audit = self.audit.filter(|_| self.get_ready(board.typed(), run).is_ok());
        audit.map_or(Ok(()), |audit| audit(&mut self.engine, &self.puzzle, board.typed()))
    }

    fn must_expand(&mut self, board: &Board, run: &mut Run<Tally>) -> Option<u64> {
        let must_expand = self.must_expand.filter(|_| self.get_ready(board.typed(), run).is_ok())?;
        must_expand(&mut self.engine, &self.puzzle, board.typed(), run).ok()
    }

    fn prepare(&mut self, board: &Board, run: &mut Run<Tally>) -> Option<Arc<TableSlot>> {
        self.get_ready(board.typed(), run).ok()?;
        self.adopted.as_ref().map(|(_, shared)| Arc::clone(shared))
    }

    fn is_prepared(&self) -> bool {
        self.adopted.is_some()
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        self.engine.parameters()
    }

    fn guarantee(&self) -> Guarantee {
        self.engine.guarantee()
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }

    fn can_be_kept(&self) -> bool {
        !P::Space::IS_STORED || !memory::is_address_space_limited()
    }
}
