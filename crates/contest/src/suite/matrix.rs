//! Runs every solution on every test, and derives the time limit.

use std::time::Duration;

use anyhow::{Result, bail};
use gridrace_harness::{FaultKind, JudgedRun};
use gridrace_system::{Context, ProcessLimits, Program, tell};
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::{PackageTest, Purpose, Role, Solution, StressRun, TestRun, TestSet, TestSuite, TimeLimit};

/// What an accepted solution may take while there is no limit yet.
const LONGEST_ACCEPTED: Duration = Duration::from_secs(30);
/// Once a solution's time limits add up to this, it is given up on each test that takes over [`SHORT_TIME`].
const MOST_TIME_STOPPED: Duration = Duration::from_secs(60);
const SHORT_TIME: Duration = Duration::from_millis(500);
/// A slow solution is timed to this multiple of its margin, as a judge's machine may be faster.
const HEADROOM: f64 = 1.25;

pub(crate) struct Matrix<'a> {
    pub suite: &'a TestSuite<'a>,
    pub cx: &'a Context,
    pub set: TestSet<'a>,
    pub solutions: Vec<Solution>,
    pub limit: TimeLimit,
}

impl<'a> Matrix<'a> {
    pub(crate) fn new(suite: &'a TestSuite<'a>, set: TestSet<'a>, solutions: Vec<Solution>) -> Self {
        let (time, is_given) = (suite.time_limit.unwrap_or(suite.limits.time), suite.time_limit.is_some());
        let limit = TimeLimit { time, is_given, slowest_accepted: None, margins: suite.folder.margins() };
        Self { suite, cx: set.source.cx, set, solutions, limit }
    }

    /// Makes the runs that are missing, as after a test is added.
    pub(crate) fn fill(&mut self) -> Result<()> {
        let accepted = self.solutions.partition_point(|solution| solution.role == Role::Accepted);
        let time = self.suite.time_limit.unwrap_or(LONGEST_ACCEPTED);
        (0..accepted).try_for_each(|row| self.fill_row(row, time))?;
        let passing = self.solutions[..accepted].iter().filter(|solution| !solution.is_finding(time));
        self.limit.slowest_accepted = passing.filter_map(|solution| Some(solution.slowest()?.1)).max();
        if let Some(slowest) = self.limit.slowest_accepted.filter(|_| !self.limit.is_given) {
            self.limit.time = self.limit.margins.time_limit_for(slowest);
        }
        for row in accepted..self.solutions.len() {
            self.fill_row(row, self.limit.time)?;
            self.time_past_the_limit(row)?;
        }
        Ok(())
    }

    pub(crate) fn comfortably_slow(&self) -> Duration {
        self.limit.safely_slow().mul_f64(HEADROOM)
    }

    pub(crate) fn stress<'s>(&'s self, program: &'s Program, time: Duration) -> StressRun<'s> {
        let limits = ProcessLimits { time, ..self.suite.limits };
        StressRun {
            cx: self.cx,
            task: self.suite.task,
            program,
            limits,
            purpose: Purpose::AnyFaultOrTimeLimit,
        }
    }

    fn fill_row(&mut self, row: usize, time: Duration) -> Result<()> {
        self.solutions[row].runs.resize(self.set.tests.len(), None);
        let Solution { name, program: Ok(program), runs, .. } = &self.solutions[row] else { return Ok(()) };
        let is_missing =
            |&index: &usize| runs[index].as_ref().is_none_or(|run| run.was_stopped() && run.time < time);
        let indices = (0..runs.len()).filter(is_missing).collect_vec();
        if indices.len() == runs.len() {
            tell(format!("Running {name} on {} tests...", runs.len()));
        }
        let stopped = runs.iter().flatten().filter(|run| run.was_stopped() && run.time >= time);
        let time_stopped = Mutex::new(stopped.map(|run| run.time).sum::<Duration>());
        let progress = self.cx.progress("running", Some(indices.len() as u64));
        let run = |index: usize| {
            let limit = if *time_stopped.lock() < MOST_TIME_STOPPED { time } else { time.min(SHORT_TIME) };
            let (run, wall_time) = run_once(self.stress(program, limit), &self.set.tests[index])?;
            progress.inc(1);
            *time_stopped.lock() += if run.was_stopped() { wall_time } else { Duration::ZERO };
            let is_given_up = run.was_stopped() && limit < time;
            Ok((index, (!is_given_up).then_some(run)))
        };
        // In order, so that the tests which are given up are the last.

        for (index, run) in indices.into_iter().par_bridge().map(run).collect::<Result<Vec<_>>>()? {
            self.solutions[row].runs[index] = run;
        }
        Ok(())
    }

    /// Gives a slow solution more time on the tests that stopped it, until one shows that it keeps the margin.
    fn time_past_the_limit(&mut self, row: usize) -> Result<()> {
        let (limit, needed) = (self.limit.time, self.limit.safely_slow());
        let solution = &self.solutions[row];
        let is_due = solution.is_slow(limit) && !solution.fails_every_test(limit);
        let Some(program) = solution.program.clone().ok().filter(|_| is_due) else { return Ok(()) };
        for index in 0..self.set.tests.len() {
            let solution = &self.solutions[row];
            let is_unknown = solution.runs[index].as_ref().is_some_and(TestRun::was_stopped);
            if is_unknown && solution.slowest().is_some_and(|(_, time)| time < needed) {
                let (run, _) =
                    run_once(self.stress(&program, self.comfortably_slow()), &self.set.tests[index])?;
                self.solutions[row].runs[index] = Some(run);
            }
        }
        Ok(())
    }

    /// With the tests in a judge's order.
    pub(crate) fn finish(mut self) -> (Vec<PackageTest>, Vec<Solution>, TimeLimit) {
        let tests = self.set.tests.into_iter().enumerate();
        let (order, tests): (Vec<_>, _) = tests.sorted_by(|one, other| one.1.stem.cmp(&other.1.stem)).unzip();
        for solution in &mut self.solutions {
            solution.runs = order.iter().map(|&index| solution.runs[index].take()).collect();
        }
        (tests, self.solutions, self.limit)
    }
}

/// With the time that it took by the wall clock.
fn run_once(stress: StressRun, PackageTest { stem, test, .. }: &PackageTest) -> Result<(TestRun, Duration)> {
    let run = stress.try_on(test)?;
    if run.other_culprit().is_some() {
        let path = stress.program.path();
        let name = path.file_name().unwrap_or_default().display();
        bail!(run.fatal().context(format!("on the output of `{name}` for {stem}")));
    }
    let (fault, JudgedRun { execution, .. }) = (run.fault(), run);
    let time = if fault == Some(FaultKind::TimeLimit) { stress.limits.time } else { execution.cpu_time };
    Ok((TestRun { fault, time, end: execution.describe_end() }, execution.wall_time))
}
