//! Answers the boards of a file with one engine, unchecked: on every thread for `solve`, or timed for `compare --builds`.

use std::fmt::Display;
use std::hint::black_box;
use std::io::Write;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use gridrace_core::{Budget, Cell, Outcome};
use gridrace_harness::{
    AnyEngine, AnyPuzzle, BoardFile, Case, LazyInstance, LinkedTimer, MOST_KEPT, Replayed, SearchLimits,
    Solver,
};
use gridrace_system::{Caught, bytes, less_queueing, memory, pipeline, tell};
use itertools::Itertools;
use parking_lot::{Mutex, RwLock};

/// Enough to make handing a batch over cheap, and few enough that it is still in the cache when solved.
const BATCH_CELLS: usize = 128 << 10;

const PAGE: usize = 4096;

/// The time of one pass, and each board's outcome.
pub type Pass = (Duration, Vec<Outcome>);

pub struct Solving<'a> {
    pub file: &'a BoardFile,
    pub puzzle: &'a AnyPuzzle,
    pub engine: &'a AnyEngine,
    pub limits: SearchLimits,
}

impl Solving<'_> {
    /// Gives `deliver` each batch of boards with their outcomes, in the order of the file.
    pub fn run(
        &self,
        mut deliver: impl FnMut(&[Case], Vec<Caught<Outcome>>) -> Result<()> + Send,
    ) -> Result<()> {
        let is_stored = self.puzzle.engines.rules.is_stored();
        // The most cells on which this engine was seen to fit in memory on every thread.
        let (safe_cells, make) = (Mutex::new(0), &self.engine.make);
        let solve_batch = |instance: &mut LazyInstance, batch: Vec<Case>| {
            if is_stored {
                let solve = |case: &Case| {
                    self.sharing_memory((instance, case, self.limits), |own, limits| {
                        own.answer(&case.board, &limits)
                    })
                };
                return (batch.iter().map(solve).collect(), batch);
            }
            let largest = self.puzzle.format.largest(&batch);
            let limits = self.limits.for_board(largest);
            let solve_on = |instance: &mut LazyInstance| {
                let solve = |case: &Case| instance.run(make, |solver| solver.answer(&case.board, &limits).0);
                batch.iter().map(solve).collect()
            };
            let cells = largest.area();
            // A board that may not fit is solved under the lock, so only one at a time.
            let lock = memory::thread_limit_for(cells).map(|_| safe_cells.lock());
            let Some(mut safe) = lock.filter(|safe| cells > **safe) else {
                return (solve_on(instance), batch);
            };
            let outcomes = solve_on(instance);
            let held = instance.run(make, |solver| solver.memory()).unwrap_or(0);
            if memory::fits((held * rayon::current_num_threads()) as u64) {
                *safe = cells;
            } else {
                *instance = LazyInstance::default();
            }
            (outcomes, batch)
        };
        // A tiny board of a stored space may take minutes, so each is a batch.
        let cells = if is_stored { 1 } else { BATCH_CELLS };
        let batches = self.puzzle.format.batches(self.file.cases(&self.puzzle.format)?, cells);
        let work =
            |instance: &mut LazyInstance, batch: Result<_>| batch.map(|own| solve_batch(instance, own));
        pipeline::in_order(batches, work, |done| done.and_then(|(outcomes, batch)| deliver(&batch, outcomes)))
    }

    /// Gives `search` this thread's share of the memory. If it says that it ran out, it waits for the other threads and is
    /// given all.
    fn sharing_memory<T>(
        &self,
        (instance, case, limits): (&mut LazyInstance, &Case, SearchLimits),
        mut search: impl FnMut(&mut dyn Solver, SearchLimits) -> (T, Option<u64>),
    ) -> Caught<T> {
        static MEMORY_IN_USE: RwLock<()> = RwLock::new(());
        let mut attempt = |limits| {
            let (ending, held) =
                instance.run(&self.engine.make, |solver| (search(solver, limits), solver.memory()))?;
            if held > MOST_KEPT {
                *instance = LazyInstance::default();
            }
            Ok(ending)
        };
        let shared = limits.shared_among(rayon::current_num_threads());
        let (mut result, mut exhausted) = (MEMORY_IN_USE.read(), attempt(shared)?).1;
        if let Some(alone) = exhausted.and_then(|_| shared.alone()) {
            (result, exhausted) = (MEMORY_IN_USE.write(), attempt(alone)?).1;
        }
        exhausted
            .inspect(|&memory| tell(self.describe(case, format!("filled its {} of memory", bytes(memory)))));
        Ok(result)
    }

    /// Solves `case` again to stream its moves to `out`, each after a space, as a path may be too long to keep.
    pub fn write_moves(&self, case: &Case, instance: &mut LazyInstance, out: &mut dyn Write) -> Result<()> {
        let mut written = Ok(());
        // It has kept to its time and its expansions once already.
        let mut limits = SearchLimits { budget: Budget::default(), ..self.limits };
        limits.budget.max_memory = self.limits.budget.max_memory;
        let limits = limits.for_board(self.puzzle.format.size(&case.board));
        let mut go_on = |step: &dyn Display, _: &[Cell]| {
            written = write!(out, " {step}");
            written.is_ok()
        };
        let mut replay = |solver: &mut dyn Solver, limits: SearchLimits| {
            let run = &mut limits.counting();
            (solver.replay(&case.board, run, Some(&mut go_on)), run.exhausted_memory())
        };
        let replayed = match self.puzzle.engines.rules.is_stored() {
            true => self.sharing_memory((instance, case, limits), replay),
            false => instance.run(&self.engine.make, |solver| replay(solver, limits).0),
        };
        written?;
        match replayed.map_err(|panic| anyhow!(self.describe(case, panic)))? {
            (_, Replayed::Faulty(fault)) => bail!(self.describe(case, format!("has a wrong path: {fault}"))),
            (Err(stop), _) => bail!(self.describe(case, stop)),
            _ => Ok(()),
        }
    }

    /// The passes for another process to check. An engine's panic ends the process, which that one then reports.
    pub fn time_passes(&self, passes: u16, takes_off_queueing: bool) -> Result<Vec<Pass>> {
        let Solving { file, puzzle, engine, limits } = *self;
        // The system randomizes the heap's address by whole pages. This varies it within a page too, so that no
        // lucky alignment shows in every sample of one build.
        let _padding = black_box(vec![1u8; std::process::id() as usize * 1_237 % PAGE]);
        let cases: Vec<Case> = file.cases(&puzzle.format)?.try_collect()?;
        // No pass includes the preparation, or handing the first map's table to this instance.
        let _prepared = engine.prepare(&*puzzle.format.syntax, &cases.iter().collect_vec(), limits);
        let mut timer = LinkedTimer::new(puzzle, engine, limits);
        cases.first().inspect(|case| timer.get_ready(&case.board).unwrap_or_else(|panic| panic.resume()));
        let pass = |_| {
            let mut solve_all = || timer.pass(&cases, None).unwrap_or_else(|panic| panic.resume()).time;
            (if takes_off_queueing { less_queueing(solve_all) } else { solve_all() }, timer.outcomes.clone())
        };
        Ok((0..passes).map(pass).collect())
    }

    /// A message that the engine did `what` on `case`.
    pub fn describe(&self, case: &Case, what: impl Display) -> String {
        format!("{}, board {}: {} {what}", self.file.name(), case.number, self.engine.name)
    }
}
