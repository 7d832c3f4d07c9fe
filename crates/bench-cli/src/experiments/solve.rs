//! Answers the boards of a file with one engine, on every thread and unchecked.

use std::fmt::Display;
use std::io;

use anyhow::{Result, anyhow, bail};
use gridrace_core::{Cell, Outcome, Tally};

use crate::model::{
    AnyEngine, AnyPuzzle, Batch, BoardFile, Case, LazyInstance, Replayed, SearchLimits, batches,
};
use crate::system::panics::Caught;
use crate::system::pipeline;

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
        let solve_batch = |instance: &mut LazyInstance, batch: Batch| {
            let solve = |case: &Case| {
                instance.run(&self.engine.make, |solver| solver.answer(&case.board, &self.limits))
            };
            (batch.cases.iter().map(solve).collect(), batch)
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
        let mut run = SearchLimits::unbounded(self.limits.vector_level).start(Tally::default());
        let mut go_on = |step: &dyn Display, _: &[Cell]| {
            visited = visit(step);
            visited.is_ok()
        };
        let replayed =
            instance.run(&self.engine.make, |solver| solver.replay(&case.board, &mut run, Some(&mut go_on)));
        visited?;
        match replayed.map_err(|panic| anyhow!(self.describe(case, panic)))? {
            (_, Replayed::Faulty(fault)) => bail!(self.describe(case, format!("has a wrong path: {fault}"))),
            _ => Ok(()),
        }
    }

    /// A message that the engine did `what` on `case`.
    pub(crate) fn describe(&self, case: &Case, what: impl Display) -> String {
        format!("{}, board {}: {} {what}", self.file.name(), case.number, self.engine.name)
    }
}
