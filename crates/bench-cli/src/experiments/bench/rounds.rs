//! Times every engine and program on one workload, on one thread.
//!
//! They take turns in a fresh random order each round, so that a drift of the machine falls on all alike.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_gen::Random;
use itertools::{Itertools, chain};

use super::checked::{CheckedWorkload, WHOLE};
use super::lookalikes::Lookalikes;
use super::outside_timer::OutsideTimer;
use super::racer::Racer;
use super::timers::{EngineTimer, ProgramTimer};
use crate::model::{SearchLimits, VARIANT_NOT_ASKED_FOR};
use crate::records::{Fault, RISK, Row, Test, fewest_samples};
use crate::system::interrupt;
use crate::system::process::Program;

const MOST_ROUNDS: usize = 100;

/// How long to keep sampling.
#[derive(Clone, Copy)]
pub(super) enum Sampling {
    /// For about this long, and for enough rounds to give an interval.
    For(Duration),
    /// For this many rounds.
    Exactly(usize),
}

impl Sampling {
    fn wants_more(self, rounds: usize, spent: Duration) -> bool {
        match self {
            Self::For(time) => rounds < fewest_samples(RISK) || (rounds < MOST_ROUNDS && spent < time),
            Self::Exactly(wanted) => rounds < wanted,
        }
    }
}

/// A row for each engine and program, with its fault if timing showed one.
pub(super) type TimedRows = Vec<(Row, Option<Fault>)>;

#[derive(Clone, Copy)]
pub(super) struct Rounds<'a> {
    pub(super) limits: SearchLimits,
    pub(super) sampling: Sampling,
    pub(super) programs: &'a [Program],
    /// False for a variant that the user did not ask for. Programs are not told the variant, so they skip
    /// it.
    pub(super) programs_know_rules: bool,
}

impl Rounds<'_> {
    /// The rows of each of the workload's [parts](CheckedWorkload::parts), unless the user interrupts.
    pub(super) fn run(
        self,
        checked: &CheckedWorkload<'_>,
        random: &mut Random,
    ) -> Result<Option<Vec<TimedRows>>> {
        let (parts, lookalikes) = (&checked.parts(), &Lookalikes::of(checked, random));
        let tests: &Vec<_> = &parts.iter().map(|part| self.tests(part)).try_collect()?;
        let rows = |place| parts.iter().map(|part| part.row(place)).collect();
        let table_bytes = |place| checked.table_bytes(place);
        let inside = checked.engines.iter().enumerate().map(|(place, engine)| {
            Racer::new(
                EngineTimer::new(engine, parts, self.limits),
                rows(place),
                lookalikes,
                table_bytes(place),
            )
        });
        let outside = checked.outside.iter().zip(checked.engines.len()..).map(|(engine, place)| {
            let timer = OutsideTimer::new(engine, parts, self.limits, checked.time_in_check(place));
            Racer::new(timer, rows(place), lookalikes, table_bytes(place))
        });
        let programs = self.programs.iter().map(|program| {
            let row = Row { required: self.programs_know_rules, ..checked.blank_row(program.to_string()) };
            let rows =
                parts.iter().map(|part| Row { boards: part.cases.len() as u64, ..row.clone() }).collect();
            Racer::new(
                ProgramTimer { program, tests, timeout: self.limits.budget.timeout },
                rows,
                lookalikes,
                0,
            )
        });
        let mut racers = chain!(inside, outside, programs).collect_vec();

        racers.iter_mut().try_for_each(Racer::warm_up)?;
        racers.iter_mut().for_each(Racer::probe_for_kept_answers);
        take_samples(&mut racers, WHOLE..WHOLE + 1, self.sampling, random)?;
        // There may be thousands of boards, so they get the fewest rounds that will do.
        let briefly =
            if let Sampling::For(_) = self.sampling { Sampling::For(Duration::ZERO) } else { self.sampling };
        take_samples(&mut racers, WHOLE + 1..parts.len(), briefly, random)?;
        racers.iter_mut().try_for_each(Racer::look_at_first_pass)?;

        let mut by_racer = racers.into_iter().map(Racer::finish).collect_vec();
        let by_part = parts.iter().map(|_| by_racer.iter_mut().filter_map(Iterator::next).collect());
        Ok((!interrupt::is_requested()).then(|| by_part.collect()))
    }

    /// What the programs are given, or why they can be given nothing.
    fn tests(self, part: &CheckedWorkload<'_>) -> Result<Result<Vec<Test>, &'static str>> {
        let is_wanted = !self.programs.is_empty() && self.programs_know_rules;
        let mut tests = if is_wanted { part.tests() } else { Err(VARIANT_NOT_ASKED_FOR) };
        tests.iter_mut().flatten().try_for_each(|test| test.write_maps(&part.workload.puzzle))?;
        Ok(tests)
    }
}

fn take_samples(
    racers: &mut [Racer<'_>],
    parts: Range<usize>,
    sampling: Sampling,
    random: &mut Random,
) -> Result<()> {
    let (start, mut rounds, mut order) = (Instant::now(), 0, (0..racers.len()).collect_vec());
    while sampling.wants_more(rounds, start.elapsed()) && !interrupt::is_requested() {
        random.shuffle(&mut order);
        order.iter().try_for_each(|&place| racers[place].sample(parts.clone()))?;
        rounds += 1;
    }
    Ok(())
}
