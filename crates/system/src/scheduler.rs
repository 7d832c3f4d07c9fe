//! How long a thread has queued for a core. Other work on the machine adds that to its wall time, so taking it off
//! leaves the CPU time and the thread's own sleeping and waiting. Only Linux tells.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use procfs_core::FromRead;
use procfs_core::process::Schedstat;

/// A thread's totals since it started. A wait is added when it ends.
#[derive(Clone, Copy, Default)]
pub(crate) struct ThreadTimes {
    pub running: Duration,
    pub queued: Duration,
}

impl ThreadTimes {
    /// `thread` is its folder in `/proc`.
    pub(crate) fn of(thread: &Path) -> Option<Self> {
        let own = Schedstat::from_file(thread.join("schedstat")).ok()?;
        let [running, queued] = [own.sum_exec_runtime, own.run_delay].map(Duration::from_nanos);
        Some(Self { running, queued })
    }

    fn of_this_thread() -> Option<Self> {
        Self::of(Path::new("/proc/thread-self"))
    }
}

/// The totals of another program's threads at one moment.
#[derive(Default)]
pub struct ThreadSnapshot(HashMap<PathBuf, ThreadTimes>);

impl ThreadSnapshot {
    pub(crate) fn of(threads: impl Iterator<Item = PathBuf>) -> Self {
        Self(threads.filter_map(|thread| ThreadTimes::of(&thread).map(|times| (thread, times))).collect())
    }

    /// The `wall_time` for which the program was awaited since the `earlier` snapshot, less its queueing and that of
    /// the thread that waited.
    pub fn less_queueing(&self, earlier: &Self, wall_time: Duration, own_queueing: Duration) -> Duration {
        let (mut running, mut queued) = (Duration::ZERO, own_queueing);
        for (thread, now) in &self.0 {
            let before = earlier.0.get(thread).copied().unwrap_or_default();
            running += now.running.saturating_sub(before.running);
            queued += now.queued.saturating_sub(before.queued);
        }
        // Threads that queue at once add up to more than they cost.
        wall_time.saturating_sub(queued).max(running.min(wall_time))
    }
}

pub fn tells_queueing() -> bool {
    ThreadTimes::of_this_thread().is_some()
}

/// Does `work`, and says how long this thread queued meanwhile.
pub fn with_queueing<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let queued = || ThreadTimes::of_this_thread().unwrap_or_default().queued;
    let before = queued();
    (work(), queued().saturating_sub(before))
}

/// Takes this thread's queueing off the wall time that `timed_work` gives.
pub fn less_queueing(timed_work: impl FnOnce() -> Duration) -> Duration {
    // Queueing may fall just outside the work, so it is taken off a span that is sure to hold it.
    let start = Instant::now();
    let (time, queued) = with_queueing(timed_work);
    time.min(start.elapsed().saturating_sub(queued))
}
