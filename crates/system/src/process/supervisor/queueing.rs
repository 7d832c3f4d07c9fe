//! How long a program would have taken with a core to itself, from looks at all of its threads while it runs.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::descendants;
use crate::ThreadTimes;

const SHORTEST_GAP: Duration = Duration::from_millis(1);
/// Looks are this share of the run apart, so that a sleep of a few percent cannot fall between two.
const GAPS_IN_A_RUN: u32 = 40;
/// A share of a time that is too small to matter.
const SLIGHT: f64 = 0.02;

#[derive(Default)]
pub(crate) struct QueueingLog {
    /// As each was last seen.
    threads: HashMap<PathBuf, ThreadTimes>,
    /// Whether some look found nothing running or ready to run.
    has_slept: bool,
}

impl QueueingLog {
    pub(crate) fn gap_after(run_so_far: Duration) -> Duration {
        SHORTEST_GAP.max(run_so_far / GAPS_IN_A_RUN)
    }

    pub(crate) fn look(&mut self) {
        let threads: Vec<_> = descendants::all().into_iter().flat_map(descendants::threads).collect();
        let states: Vec<_> = threads.iter().filter_map(|thread| descendants::state(thread)).collect();
        self.has_slept |= !states.contains(&'R') && states.iter().any(|state| "SDT".contains(*state));
        threads.into_iter().for_each(|thread| _ = self.record(thread));
    }

    fn record(&mut self, thread: PathBuf) -> Option<ThreadTimes> {
        ThreadTimes::of(&thread).inspect(|&times| _ = self.threads.insert(thread, times))
    }

    /// The `wall_time` of a program less its queueing. Its first process, `leader`, has ended and is not yet reaped.
    pub(crate) fn finish(mut self, leader: Pid, wall_time: Duration, noticed_after: Duration) -> QueuedRun {
        let first = self.record(format!("/proc/{leader}/task/{leader}").into()).unwrap_or_default();
        let queued = noticed_after + self.threads.values().map(|times| times.queued).sum::<Duration>();
        QueuedRun { wall_time, queued, first_thread_ran: first.running, has_slept: self.has_slept }
    }
}

pub(crate) struct QueuedRun {
    wall_time: Duration,
    /// Over all threads. Only the first one can be read after it ends, so the others' last waits are missing.
    queued: Duration,
    first_thread_ran: Duration,
    has_slept: bool,
}

impl QueuedRun {
    pub(crate) fn less_queueing(&self, cpu_time: Duration) -> Duration {
        // Threads that queue at once add up to more than they cost.
        let least = self.wall_time.min(cpu_time);
        // The missing waits would look like sleep. So what is left over counts only if they are slight, or if it did sleep.
        let is_complete = self.first_thread_ran >= cpu_time.mul_f64(1.0 - SLIGHT)
            || self.queued <= self.wall_time.mul_f64(SLIGHT);
        let left_over = self.wall_time.saturating_sub(self.queued);
        if is_complete || self.has_slept { least.max(left_over) } else { least }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(wall: u64, cpu: u64, queued: u64, first_thread_ran: u64, has_slept: bool) -> u128 {
        let [wall_time, cpu, queued, first_thread_ran] =
            [wall, cpu, queued, first_thread_ran].map(Duration::from_millis);
        QueuedRun { wall_time, queued, first_thread_ran, has_slept }.less_queueing(cpu).as_millis()
    }

    #[test]
    fn queueing_is_taken_off_and_sleep_is_not() {
        assert_eq!(time(100, 30, 70, 30, false), 30);
        assert_eq!(time(103, 30, 70, 30, false), 33, "a short sleep of the only thread");
        assert_eq!(time(103, 30, 70, 1, true), 33, "a sleep that was seen");
        assert_eq!(time(103, 30, 70, 1, false), 30, "a worker's last wait is no sleep");
        assert_eq!(time(33, 30, 0, 1, false), 33, "a free machine, or a system that does not tell");
    }

    #[test]
    fn a_parallel_program_keeps_its_gain_on_a_free_machine() {
        assert_eq!(time(20, 40, 0, 20, false), 20);
        assert_eq!(time(20, 40, 120, 5, true), 20);
        assert_eq!(time(100, 40, 160, 20, true), 40);
    }
}
