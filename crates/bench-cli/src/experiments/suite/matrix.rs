//! Runs every solution on every test, and derives the time limit.

use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::request::TestSuite;
use super::test_set::TestSet;
use crate::experiments::oracle::{Oracle, fatal};
use crate::experiments::stress::StressRun;
use crate::records::package::{PackageTest, Role, Solution, TestRun, TimeLimit};
use crate::records::{FaultKind, JudgedRun};
use crate::system::deadline::Stopped;
use crate::system::output::tell;
use crate::system::process::{ProcessLimits, Program};
use crate::system::progress;

/// What an accepted solution may take while there is no limit yet.
const LONGEST_ACCEPTED: Duration = Duration::from_secs(30);
/// Once a solution's time limits add up to this, it is given up on each test that takes over [`SHORT_TIME`].
const MOST_TIME_STOPPED: Duration = Duration::from_secs(60);
const SHORT_TIME: Duration = Duration::from_millis(500);
/// A slow solution is timed to this multiple of its margin, as a judge's machine may be faster.
const HEADROOM: f64 = 1.25;

pub(super) struct Matrix<'a> {
    pub(super) suite: &'a TestSuite<'a>,
    oracle: &'a Oracle,
    pub(super) set: TestSet<'a>,
    pub(super) solutions: Vec<Solution>,
    pub(super) limit: TimeLimit,
}

impl<'a> Matrix<'a> {
    pub(super) fn new(
        suite: &'a TestSuite<'a>,
        oracle: &'a Oracle,
        set: TestSet<'a>,
        solutions: Vec<Solution>,
    ) -> Self {
        let (time, is_given) = (suite.time_limit.unwrap_or(suite.limits.time), suite.time_limit.is_some());
        Self { suite, oracle, set, solutions, limit: TimeLimit { time, is_given, slowest_accepted: None } }
    }

    /// Makes the runs that are missing, as after a test is added.
    pub(super) fn fill(&mut self) -> Result<()> {
        let accepted = self.solutions.partition_point(|solution| solution.role == Role::Accepted);
        let time = self.suite.time_limit.unwrap_or(LONGEST_ACCEPTED);
        (0..accepted).try_for_each(|row| self.fill_row(row, time))?;
        let passing = self.solutions[..accepted].iter().filter(|solution| !solution.is_finding(time));
        self.limit.slowest_accepted = passing.filter_map(|solution| Some(solution.slowest()?.1)).max();
        if let Some(slowest) = self.limit.slowest_accepted.filter(|_| !self.limit.is_given) {
            self.limit.time = self.suite.folder.margins().time_limit_for(slowest);
        }
        for row in accepted..self.solutions.len() {
            self.fill_row(row, self.limit.time)?;
            self.time_past_the_limit(row)?;
        }
        Ok(())
    }

    /// How long a slow solution must take.
    pub(super) fn safely_slow(&self) -> Duration {
        self.suite.folder.margins().safely_slow(self.limit.time)
    }

    pub(super) fn comfortably_slow(&self) -> Duration {
        self.safely_slow().mul_f64(HEADROOM)
    }

    pub(super) fn stress<'s>(&'s self, program: &'s Program, time: Duration) -> StressRun<'s> {
        let limits = ProcessLimits { time, ..self.suite.limits };
        StressRun { oracle: self.oracle, program, limits, stops_at_time_limit: true }
    }

    fn fill_row(&mut self, row: usize, time: Duration) -> Result<()> {
        self.solutions[row].runs.resize(self.set.tests.len(), None);
        let Solution { name, program: Ok(program), runs, .. } = &self.solutions[row] else { return Ok(()) };
        let is_missing =
            |&place: &usize| runs[place].as_ref().is_none_or(|run| run.was_stopped() && run.time < time);
        let places = (0..runs.len()).filter(is_missing).collect_vec();
        if places.len() == runs.len() {
            tell(format!("Running {name} on {} tests...", runs.len()));
        }
        let stopped = runs.iter().flatten().filter(|run| run.was_stopped() && run.time >= time);
        let runner = Runner {
            stress: self.stress(program, time),
            time_stopped: Mutex::new(stopped.map(|run| run.time).sum()),
            progress: progress::bar("running", Some(places.len() as u64)),
        };
        // In order, so that the tests which are given up are the last.
        let done =
            places.into_iter().par_bridge().map(|place| Ok((place, runner.run(&self.set.tests[place])?)));
        for (place, run) in done.collect::<Result<Vec<_>>>()? {
            self.solutions[row].runs[place] = run;
        }
        Ok(())
    }

    /// Gives a slow solution more time on the tests that stopped it, until one shows that it keeps the margin.
    fn time_past_the_limit(&mut self, row: usize) -> Result<()> {
        let (limit, needed) = (self.limit.time, self.safely_slow());
        let is_due = |solution: &Solution| solution.is_slow(limit) && !solution.fails_every_test(limit);
        let Some(program) = self.solutions[row].program.clone().ok().filter(|_| is_due(&self.solutions[row]))
        else {
            return Ok(());
        };
        for place in 0..self.set.tests.len() {
            let solution = &self.solutions[row];
            let is_unknown = solution.runs[place].as_ref().is_some_and(TestRun::was_stopped);
            if is_unknown && solution.slowest().is_some_and(|(_, time)| time < needed) {
                let (run, _) =
                    run_once(self.stress(&program, self.comfortably_slow()), &self.set.tests[place])?;
                self.solutions[row].runs[place] = Some(run);
            }
        }
        Ok(())
    }

    /// With the tests in a judge's order.
    pub(super) fn finish(mut self) -> (Vec<PackageTest>, Vec<Solution>, TimeLimit) {
        let (order, tests): (Vec<_>, _) = self
            .set
            .tests
            .into_iter()
            .enumerate()
            .sorted_by(|one, other| one.1.stem.cmp(&other.1.stem))
            .unzip();
        for solution in &mut self.solutions {
            solution.runs = order.iter().map(|&place| solution.runs[place].take()).collect();
        }
        (tests, self.solutions, self.limit)
    }
}

/// The runs of one solution, on any number of threads.
struct Runner<'a> {
    stress: StressRun<'a>,
    time_stopped: Mutex<Duration>,
    progress: ProgressBar,
}

impl Runner<'_> {
    /// `None` means that the solution was given up.
    fn run(&self, test: &PackageTest) -> Result<Option<TestRun>> {
        let limit = self.stress.limits.time;
        let time = if *self.time_stopped.lock() < MOST_TIME_STOPPED { limit } else { limit.min(SHORT_TIME) };
        let (run, wall_time) = run_once(self.stress.with_time_limit(time), test)?;
        self.progress.inc(1);
        if run.was_stopped() && time < limit {
            return Ok(None);
        }

        if run.was_stopped() {
            *self.time_stopped.lock() += wall_time;
        }
        Ok(Some(run))
    }
}

/// With the time that it took by the wall clock.
fn run_once(
    stress: StressRun<'_>,
    PackageTest { stem, test, .. }: &PackageTest,
) -> Result<(TestRun, Duration)> {
    let run = stress.try_on(test, &|| false)?.ok_or(Stopped)?;
    if run.other_culprit().is_some() {
        return Err(fatal(&run)).with_context(|| {
            format!(
                "on the output of `{}` for {stem}",
                stress.program.path().file_name().unwrap_or_default().display()
            )
        });
    }
    let (fault, JudgedRun { execution, .. }) = (run.fault(), run);
    let time = if fault == Some(FaultKind::TimeLimit) { stress.limits.time } else { execution.cpu_time };
    Ok((TestRun { fault, time, end: execution.describe_end() }, execution.wall_time))
}
