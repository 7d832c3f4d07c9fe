//! Answers the boards of a file with one engine, on every thread and unchecked.

use std::fmt::Display;
use std::io;

use anyhow::{Result, anyhow, bail};
use gridrace_core::{Cell, Outcome, Tally};
use parking_lot::Mutex;

use crate::model::{
    AnyEngine, AnyPuzzle, Batch, BoardFile, Case, LazyInstance, Replayed, SearchLimits, batches,
};
use crate::system::panics::Caught;
use crate::system::{memory, pipeline};

/// Enough to make handing a batch over cheap, and few enough that it is still in the cache when solved.
const BATCH_CELLS: usize = 128 << 10;

pub(crate) struct Solving<'a> {
    pub(crate) file: &'a BoardFile,
    pub(crate) puzzle: &'a AnyPuzzle,
    pub(crate) engine: &'a AnyEngine,
    pub(crate) limits: SearchLimits,
}

impl Solving<'_> {
    /// Gives `deliver` each batch of boards with their outcomes, in the order of the file.
    pub(crate) fn run(
        &self,
        mut deliver: impl FnMut(&[Case], Vec<Caught<Outcome>>) -> Result<()> + Send,
    ) -> Result<()> {
        // The most cells on which this engine was seen to fit in memory on every thread.
        let safe_cells = Mutex::new(0);
        let solve_batch = |instance: &mut LazyInstance, batch: Batch| {
            let limits = self.limits.for_board(batch.largest);
            let solve_on = |instance: &mut LazyInstance| {
                let solve = |case: &Case| {
                    instance.run(&self.engine.make, |solver| solver.answer(&case.board, &limits))
                };
                batch.cases.iter().map(solve).collect()
            };
            let cells = batch.largest.area();
            // A board that may not fit is solved under the lock, so only one at a time.
            let lock = memory::thread_limit_for(cells).map(|_| safe_cells.lock());
            let Some(mut safe) = lock.filter(|safe| cells > **safe) else {
                return (solve_on(instance), batch);
            };
            let outcomes = solve_on(instance);
            let held = instance.run(&self.engine.make, |solver| solver.memory()).unwrap_or(0);
            if memory::fits((held * rayon::current_num_threads()) as u64) {
                *safe = cells;
            } else {
                *instance = LazyInstance::default();
            }
            (outcomes, batch)
        };
        let batches = batches(self.puzzle, self.file.cases(self.puzzle)?, BATCH_CELLS);
        pipeline::in_order(batches, solve_batch, |(outcomes, batch)| {
            deliver(&batch.cases, outcomes)?;
            batch.error.map_or(Ok(()), Err)
        })
    }

    /// Solves `case` again to stream its moves to `visit`, as a path may be too long to keep.
    pub(crate) fn visit_moves(
        &self,
        case: &Case,
        instance: &mut LazyInstance,
        mut visit: impl FnMut(&dyn Display) -> io::Result<()>,
    ) -> Result<()> {
        let mut visited = Ok(());
        let mut run = SearchLimits::unbounded(self.limits.vector_level)
            .for_board(self.puzzle.size(&case.board))
            .start(Tally::default());
        let mut go_on = |step: &dyn Display, _: &[Cell]| {
            visited = visit(step);
            visited.is_ok()
        };
        let replayed =
            instance.run(&self.engine.make, |solver| solver.replay(&case.board, &mut run, Some(&mut go_on)));
        visited?;
        match replayed.map_err(|panic| anyhow!(self.describe(case, panic)))? {
            (_, Replayed::Faulty(fault)) => bail!(self.describe(case, format!("has a wrong path: {fault}"))),
            (Err(stop), _) => bail!(self.describe(case, stop)),
            _ => Ok(()),
        }
    }

    /// A message that the engine did `what` on `case`.
    pub(crate) fn describe(&self, case: &Case, what: impl Display) -> String {
        format!("{}, board {}: {} {what}", self.file.name(), case.number, self.engine.name)
    }
}
