//! Times an engine in this process. Every timed answer is kept, and verified once the clock has stopped.

use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::{Outcome, Quiet, Stop};

use super::checked::CheckedWorkload;
use super::feed::Failure;
use super::race::{Dropout, Runner};
use crate::model::{AnyEngine, SearchLimits, Solver, Worker};
use crate::system::process::RunVerdict;

pub(super) struct EngineRunner<'a> {
    racer: &'a AnyEngine,
    checked: &'a CheckedWorkload<'a>,
    limits: SearchLimits,
    worker: Worker<dyn Solver>,
    /// How many times a sample goes through the boards.
    passes: u32,
    outcomes: Vec<Outcome>,
}

impl<'a> EngineRunner<'a> {
    pub(super) fn new(racer: &'a AnyEngine, checked: &'a CheckedWorkload<'a>, limits: SearchLimits) -> Self {
        Self { racer, checked, limits, worker: Worker::default(), passes: 1, outcomes: Vec::new() }
    }

    fn verify(&self) -> Result<(), Dropout> {
        let spell = |answer| self.checked.workload.game.rules.format_answer(answer);
        let mut outcomes = self.outcomes.iter().zip(self.checked.cases.iter().cycle());
        outcomes.try_for_each(|(outcome, (case, truth))| match (outcome, *truth) {
            (&Ok(answer), Some(truth)) if answer != truth => {
                let detail = format!("answers {} and not {} when timed", spell(answer), spell(truth));
                Err(failed(RunVerdict::WrongAnswer, detail, case.number))
            }
            (Ok(_), _) => Ok(()),
            (Err(Stop::Declined(reason)), _) => Err(Dropout::Declined(reason.clone())),
            (Err(_), _) => Err(Dropout::OutOfBudget(format!("when timed on board {}", case.number))),
        })
    }
}

fn failed(verdict: RunVerdict, detail: String, board: u64) -> Dropout {
    Dropout::Failed(Failure { verdict, detail, board, replay: None })
}

impl Runner for EngineRunner<'_> {
    /// The first pass grows the scratch memory. If it was short, a second says how many make a sample.
    fn warm_up(&mut self, shortest_sample: Duration) -> Result<Option<u64>, Dropout> {
        let cold = self.sample()?;
        let memory = self.worker.run(self.racer, |solver| solver.memory() as u64).ok();
        if cold < 20 * shortest_sample {
            let warm = self.sample()?.max(Duration::from_nanos(100));
            self.passes = shortest_sample.div_duration_f64(warm).ceil() as u32;
        }
        Ok(memory.filter(|&bytes| bytes > 0))
    }

    fn sample(&mut self) -> Result<Duration, Dropout> {
        let Self { racer, checked: CheckedWorkload { cases, .. }, limits, worker, passes, outcomes } = self;
        outcomes.clear();
        outcomes.reserve(cases.len() * *passes as usize);
        let time = worker.run(racer, |solver| {
            let start = Instant::now();
            for _ in 0..*passes {
                outcomes.extend(
                    cases.iter().map(|(case, _)| solver.solve(&case.board, &mut limits.start(Quiet))),
                );
            }
            start.elapsed()
        });
        let board = cases[outcomes.len() % cases.len()].0.number;
        let time = time.map_err(|panic| failed(RunVerdict::Crash, format!("{panic} when timed"), board))?;
        self.verify().map(|()| time / self.passes)
    }
}
