//! The last part of a stress test in which nothing has failed: a climb towards the slowest input.

use std::time::Duration;

use anyhow::Result;
use gridrace_harness::{FaultKind, JudgedRun, SearchPlan, Shard, Test};
use gridrace_system::{Execution, unless_stopped};
use itertools::chain;

use crate::{Climb, InputSource, SlowestEnd, StressReport, StressRun, seems_to_hang};

/// The input that the climb ends with must still be answered and judged, in this share of the time at least.
const SHARE_FOR_JUDGING: f64 = 0.05;

impl StressRun<'_> {
    /// Starts from the slowest input of `report`, and adds the one that it ends with.
    pub(crate) fn climb(
        self,
        source: &InputSource<'_>,
        shard: Option<Shard>,
        report: &mut StressReport,
    ) -> Result<()> {
        let is_due = report.failure.is_none() && report.time_limit.is_none() && report.has_reached_size();
        let Some(slowest) = report.slowest.as_ref().filter(|_| is_due) else { return Ok(()) };
        let (format, left) = (&self.task.format, self.cx.time_left());
        let for_judging =
            left.mul_f64(SHARE_FOR_JUDGING) + 2 * slowest.execution.wall_time + Duration::from_millis(50);
        let (time, seed) =
            (left.saturating_sub(for_judging), source.seed.wrapping_add(shard.map_or(0, |own| own.index)));
        let plan = SearchPlan {
            task: self.task,
            files: &[],
            size: Some(source.sizes.most),
            time,
            steps: None,
            seed,
        };
        let start = slowest.test.cases.iter().max_by_key(|case| format.size(&case.board).area()).cloned();
        let cx = &self.cx.within(time);
        let mut climb = Climb::new(cx, plan, self.program, self.limits)?;
        unless_stopped(climb.search(start.into_iter().collect(), &source.sizes.shapes()))?;

        let found = climb.finish();
        let run = match found.end {
            _ if found.boards.is_empty() => None,
            SlowestEnd::StillRunning(wall_time) => {
                let (test, execution) =
                    (Test::of_boards(format, &found.boards), Execution { wall_time, ..Execution::default() });
                let may_hang = seems_to_hang(wall_time, slowest.execution.wall_time);
                report.unfinished =
                    report.unfinished.take().or(may_hang.then(|| JudgedRun::new(test, execution, None)));
                None
            }
            // To run it again would only take the time limit once more.
            SlowestEnd::TimeLimit(time) => unless_stopped(self.timed_out(&found.boards, time))?,
            SlowestEnd::Failed(_) => unless_stopped(self.try_boards(&found.boards))?,
            SlowestEnd::Finished(_) => unless_stopped(
                format.filled(self.cx, &found.boards[0], usize::MAX).and_then(|all| self.try_boards(&all)),
            )?,
        };
        let Some(mut run) = run else { return Ok(()) };
        run.test
            .cases
            .iter_mut()
            .for_each(|case| case.source = Some(format!("{}, made slower", found.source).into()));
        match run.fault() {
            None => {
                report.slowest = chain([run], report.slowest.take()).max_by_key(|run| run.execution.cpu_time)
            }
            Some(_) if self.skips(&run) => _ = report.skipped.get_or_insert(run),
            Some(FaultKind::TimeLimit) => report.time_limit = Some(run),
            Some(_) => report.failure = Some(run),
        }
        Ok(())
    }
}
