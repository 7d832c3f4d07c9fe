//! How long a thread has queued for a core. Other work on the machine adds that to its wall time, so taking it off
//! leaves the CPU time and the thread's own sleeping and waiting. Only Linux tells.

use std::path::Path;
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
