//! Times every engine on one workload, on one thread.
//!
//! Engines take turns in a fresh random order each round, so that a drift of the machine falls on all
//! alike. Every timed answer is kept, and verified once the clock has stopped.

use std::time::{Duration, Instant};

use gridrace_core::{Outcome, Quiet, Stop};
use gridrace_gen::Random;

use super::Checked;
use super::statistics::estimate;
use crate::game::{Limits, Racer, Solver, Worker};
use crate::interrupt;
use crate::results::{Row, RowStatus};

/// The fewest samples that give a 95% interval.
const FEWEST_ROUNDS: usize = 6;
const MOST_ROUNDS: usize = 100;
/// A shorter workload is repeated within a sample, so that the clock's grain and a cold start do not show.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(2);

/// How long to keep sampling.
#[derive(Clone, Copy)]
pub(crate) enum Schedule {
    /// For about this long, within the fewest and the most rounds.
    For(Duration),
    Rounds(usize),
}

impl Schedule {
    fn wants_more(self, rounds: usize, spent: Duration) -> bool {
        match self {
            Self::For(time) => rounds < FEWEST_ROUNDS || (rounds < MOST_ROUNDS && spent < time),
            Self::Rounds(wanted) => rounds < wanted,
        }
    }
}

/// A row for each engine, unless the user interrupts.
pub(crate) fn race(
    checked: &Checked<'_>,
    limits: &Limits,
    schedule: Schedule,
    random: &mut Random,
) -> Option<Vec<Row>> {
    let mut lanes: Vec<Lane<'_>> = checked
        .entrants
        .iter()
        .map(|(racer, coverage)| Lane::new(racer, checked.row(racer, coverage)))
        .collect();
    lanes.iter_mut().for_each(|lane| lane.warm_up(checked, limits));
    let (start, mut rounds) = (Instant::now(), 0);
    let mut order: Vec<usize> = (0..lanes.len()).collect();
    while schedule.wants_more(rounds, start.elapsed()) && !interrupt::is_requested() {
        random.shuffle(&mut order);
        for &lane in &order {
            let sample = lanes[lane].sample(checked, limits);
            lanes[lane].row.samples_ns.extend(sample.map(|time| time.as_nanos() as u64));
        }
        rounds += 1;
    }
    (!interrupt::is_requested()).then(|| lanes.into_iter().map(Lane::finish).collect())
}

/// One engine's part in a race.
struct Lane<'a> {
    racer: &'a Racer,
    worker: Worker<dyn Solver>,
    row: Row,
    /// How many times a sample goes through the boards.
    passes: u32,
    outcomes: Vec<Outcome>,
}

impl<'a> Lane<'a> {
    fn new(racer: &'a Racer, row: Row) -> Self {
        Self { racer, worker: Worker::default(), row, passes: 1, outcomes: Vec::new() }
    }

    /// The first pass grows the scratch memory. If it was short, a second says how many make a sample.
    fn warm_up(&mut self, checked: &Checked<'_>, limits: &Limits) {
        let Some(cold) = self.sample(checked, limits) else { return };
        self.row.memory_bytes =
            self.worker.run(self.racer, |solver| solver.memory() as u64).ok().filter(|&bytes| bytes > 0);
        if cold < 20 * SHORTEST_SAMPLE
            && let Some(warm) = self.sample(checked, limits)
        {
            self.passes = SHORTEST_SAMPLE.div_duration_f64(warm.max(Duration::from_nanos(100))).ceil() as u32;
        }
    }

    /// The time of one pass, unless the engine is out of the race or now drops out.
    fn sample(&mut self, checked: &Checked<'_>, limits: &Limits) -> Option<Duration> {
        if self.row.status != RowStatus::Timed {
            return None;
        }
        let (outcomes, passes) = (&mut self.outcomes, self.passes);
        outcomes.clear();
        outcomes.reserve(checked.cases.len() * passes as usize);
        let time = self.worker.run(self.racer, |solver| {
            let start = Instant::now();
            for _ in 0..passes {
                outcomes.extend(
                    checked.cases.iter().map(|(case, _)| solver.solve(&case.board, &mut limits.start(Quiet))),
                );
            }
            start.elapsed()
        });
        let failure = time
            .as_ref()
            .map_or_else(|panic| Some((RowStatus::Wrong, panic.to_string())), |_| self.verify(checked));
        if let Some((status, reason)) = failure {
            (self.row.status, self.row.reason) = (status, Some(reason));
            return None;
        }
        time.ok().map(|time| time / passes)
    }

    fn verify(&self, checked: &Checked<'_>) -> Option<(RowStatus, String)> {
        let spell = |answer| checked.workload.game.rules.format_answer(answer);
        self.outcomes.iter().zip(checked.cases.iter().cycle()).find_map(|(outcome, (case, truth))| {
            match (outcome, *truth) {
                (&Ok(answer), Some(truth)) if answer != truth => Some((
                    RowStatus::Wrong,
                    format!(
                        "answers {} and not {} when timed on board {}",
                        spell(answer),
                        spell(truth),
                        case.number
                    ),
                )),
                (Ok(_), _) => None,
                (Err(Stop::Declined(reason)), _) => Some((RowStatus::Declined, reason.clone())),
                (Err(_), _) => Some((RowStatus::OutOfBudget, format!("when timed on board {}", case.number))),
            }
        })
    }

    fn finish(mut self) -> Row {
        if self.row.status != RowStatus::Timed {
            self.row.samples_ns.clear();
        }
        let time = estimate(&self.row.samples_ns);
        Row {
            median_ns: time.map(|time| time.median),
            low_ns: time.map(|time| time.low),
            high_ns: time.map(|time| time.high),
            ..self.row
        }
    }
}
