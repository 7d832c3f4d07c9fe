//! Ctrl-C, SIGTERM and SIGHUP, for the commands that have something to keep when one comes.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// The exit code of a run that was interrupted before it found anything.
pub(crate) const EXIT_CODE: u8 = 130;

/// Signals this close together are one request: `timeout` signals the process, and then its group.
const SAME_REQUEST: Duration = Duration::from_secs(1);

static FIRST_SIGNAL: Mutex<Option<Instant>> = Mutex::new(None);
/// Engines poll this through their budget.
pub(crate) static REQUESTED: AtomicBool = AtomicBool::new(false);
/// A handler cannot be removed, so this tells it whether the current run wants it.
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);

/// Forgets the earlier runs of this process. Until [`catch`], Ctrl-C ends the process.
pub(crate) fn reset() {
    REQUESTED.store(false, Ordering::Relaxed);
    IS_CAUGHT.store(false, Ordering::Relaxed);
    *FIRST_SIGNAL.lock() = None;
}

/// From now on a signal asks the run to stop and report. A later one ends the process.
pub(crate) fn catch() {
    static HANDLERS: Once = Once::new();
    IS_CAUGHT.store(true, Ordering::Relaxed);
    HANDLERS.call_once(|| {
        // A program that embeds gridrace may have its own handler, which then stays.
        if ctrlc::set_handler(on_signal).is_ok() {
            catch_termination();
        }
    });
}

fn on_signal() {
    let first = *FIRST_SIGNAL.lock().get_or_insert_with(Instant::now);
    if first.elapsed() > SAME_REQUEST || !IS_CAUGHT.load(Ordering::Relaxed) {
        std::process::exit(EXIT_CODE.into());
    }
    REQUESTED.store(true, Ordering::Relaxed);
}

#[cfg(unix)]
fn catch_termination() {
    use signal_hook::consts::{SIGHUP, SIGTERM};
    // `nohup` ignores SIGHUP, and it must stay so. Where the system does not say, SIGHUP is left alone.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let hang_up = ignored.filter(|mask| mask >> (SIGHUP - 1) & 1 == 0).map(|_| SIGHUP);
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(hang_up.into_iter().chain([SIGTERM])) {
        std::thread::spawn(move || signals.forever().for_each(|_| on_signal()));
    }
}

#[cfg(not(unix))]
fn catch_termination() {}

#[inline]
pub(crate) fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
