//! Runs a program on input after input, on every thread, until one fails.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::Size;
use indicatif::ProgressBar;

use super::oracle::{Oracle, Test};
use super::schedule::{InputSchedule, PendingInput};
use crate::system::process::{Execution, ProcessLimits, Program, RunVerdict};
use crate::system::{interrupt, progress};

/// One run, judged.
#[derive(Clone)]
pub(crate) struct JudgedRun {
    /// The input's place in the schedule, from 0.
    pub(crate) place: usize,
    pub(crate) test: Test,
    pub(crate) execution: Execution,
    pub(crate) verdict: RunVerdict,
}

/// What a hunt brings back.
#[derive(Default)]
pub(crate) struct StressResult {
    /// The earliest failure that is not a time limit.
    pub(crate) failure: Option<JudgedRun>,
    /// The first time limit that a run alone confirmed.
    pub(crate) time_limit: Option<JudgedRun>,
    /// A time limit that there was no time to confirm.
    pub(crate) suspect: Option<JudgedRun>,
    /// The slowest run that passed. The fields below also count only those.
    pub(crate) slowest: Option<JudgedRun>,
    pub(crate) inputs: u64,
    pub(crate) boards: u64,
    pub(crate) sources: BTreeSet<String>,
    pub(crate) largest: Size,
    pub(crate) peak_memory: u64,
    /// Given inputs that got no verdict.
    pub(crate) not_run: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct StressRun<'a> {
    pub(crate) oracle: &'a Oracle,
    pub(crate) program: &'a Program,
    pub(crate) allowance: ProcessLimits,
    pub(crate) deadline: Option<Instant>,
    /// Whether a time limit is all that the caller needs.
    pub(crate) stops_at_time_limit: bool,
}

/// What the threads of one hunt share.
struct Chase<'a> {
    hunt: StressRun<'a>,
    /// With the number of inputs handed out.
    schedule: Mutex<(InputSchedule<'a>, usize)>,
    haul: Mutex<StressResult>,
    /// Runs from this place on are not wanted. Earlier ones finish, so the threads do not choose the failure.
    end: AtomicUsize,
    /// Read by every run, and written by one that must be alone.
    machine: RwLock<()>,
    progress: ProgressBar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> StressRun<'a> {
    pub(crate) fn run(self, schedule: InputSchedule<'a>) -> Result<StressResult> {
        let chase = Chase {
            hunt: self,
            schedule: Mutex::new((schedule, 0)),
            haul: Mutex::default(),
            end: AtomicUsize::new(usize::MAX),
            machine: RwLock::default(),
            progress: progress::bar("runs", None),
        };
        // The first run is alone, so a program that always hangs costs one time limit and not two.
        if chase.step(true)? {
            let work = |threads: rayon::BroadcastContext<'_>| {
                while chase.step(threads.num_threads() == 1).inspect_err(|_| chase.end_at(0))? {}
                anyhow::Ok(())
            };
            rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
        }
        let mut haul = std::mem::take(&mut *lock(&chase.haul));
        haul.not_run += lock(&chase.schedule).0.left();
        Ok(haul)
    }

    pub(super) fn is_over(&self) -> bool {
        interrupt::is_requested() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// One run within `time`, unless the hunt ends first.
    pub(super) fn try_on(
        &self,
        test: Test,
        place: usize,
        time: Duration,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Option<JudgedRun>> {
        let allowance = ProcessLimits { time, ..self.allowance };
        let execution =
            self.program.run_unless(test.input.as_bytes(), allowance, &|| self.is_over() || is_unwanted())?;
        Ok(execution.map(|execution| JudgedRun {
            place,
            verdict: execution.verdict(&test.answers),
            test,
            execution,
        }))
    }
}

impl Chase<'_> {
    fn end_at(&self, place: usize) {
        self.end.fetch_min(place, Ordering::Relaxed);
    }

    fn is_past_end(&self, place: usize) -> bool {
        place >= self.end.load(Ordering::Relaxed)
    }

    /// Tries the next input. Says whether to go on.
    fn step(&self, is_alone: bool) -> Result<bool> {
        let (ticket, place) = {
            let (schedule, handed_out) = &mut *lock(&self.schedule);
            let is_wanted = !self.hunt.is_over() && !self.is_past_end(*handed_out);
            let Some(ticket) = is_wanted.then(|| schedule.next()).flatten() else { return Ok(false) };
            *handed_out += 1;
            (ticket, *handed_out - 1)
        };
        let started = Instant::now();
        let trial = self.try_ticket(&ticket, place, is_alone)?;
        lock(&self.schedule).0.charge(&ticket, started.elapsed());
        self.progress.inc(1);
        match trial {
            Some(trial) => self.record(trial),
            None => lock(&self.haul).not_run += usize::from(matches!(ticket, PendingInput::Given(_))),
        }
        Ok(true)
    }

    fn try_ticket(
        &self,
        ticket: &PendingInput<'_>,
        place: usize,
        is_alone: bool,
    ) -> Result<Option<JudgedRun>> {
        let Some(test) = self.hunt.oracle.test(ticket.draw())? else { return Ok(None) };
        let has_time_limit = || lock(&self.haul).time_limit.is_some();
        let run = |test, time| self.hunt.try_on(test, place, time, &|| self.is_past_end(place));
        let limit = self.hunt.allowance.time;
        let trial = {
            let _shared = self.machine.read();
            // A second time limit would tell nothing new, so it is not waited for.
            let is_impatient = has_time_limit() && matches!(ticket, PendingInput::Generated(..));
            run(test, if is_impatient { limit / 4 } else { limit })?
        };
        match trial {
            Some(suspect) if suspect.verdict == RunVerdict::TimeLimit && !is_alone && !has_time_limit() => {
                let _alone = self.machine.write();
                if has_time_limit() {
                    return Ok(Some(suspect));
                }
                match run(suspect.test.clone(), limit)? {
                    // Recorded before the machine is shared again, or the next suspect would be tried too.
                    Some(trial) if trial.verdict == RunVerdict::TimeLimit => self.record(trial),
                    Some(trial) => return Ok(Some(trial)),
                    None => {
                        lock(&self.haul).suspect = Some(suspect);
                        return Ok(None);
                    }
                }
                Ok(Some(suspect))
            }
            trial => Ok(trial),
        }
    }

    fn record(&self, trial: JudgedRun) {
        let sizes: Vec<Size> =
            trial.test.draw.boards.iter().map(|board| self.hunt.oracle.size(board)).collect();
        let mut haul = lock(&self.haul);
        match trial.verdict {
            RunVerdict::Accepted => {
                haul.inputs += 1;
                haul.boards += sizes.len() as u64;
                haul.sources.extend(trial.test.draw.sources.iter().cloned());
                haul.largest = sizes
                    .into_iter()
                    .chain([haul.largest])
                    .max_by_key(|size| size.area())
                    .unwrap_or_default();
                haul.peak_memory = haul.peak_memory.max(trial.execution.peak_memory);
                if haul
                    .slowest
                    .as_ref()
                    .is_none_or(|slowest| slowest.execution.wall_time < trial.execution.wall_time)
                {
                    haul.slowest = Some(trial);
                }
            }
            RunVerdict::TimeLimit => {
                if self.hunt.stops_at_time_limit {
                    self.end_at(trial.place);
                }
                let side = sizes.iter().map(|size| size.height.max(size.width)).max();
                lock(&self.schedule).0.retreat_from(side.unwrap_or(0));
                haul.time_limit.get_or_insert(trial);
            }
            _ => {
                self.end_at(trial.place);
                if haul.failure.as_ref().is_none_or(|failure| trial.place < failure.place) {
                    haul.failure = Some(trial);
                }
            }
        }
    }
}
