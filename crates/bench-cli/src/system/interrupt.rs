//! Ctrl-C, for the commands that have something to keep when it comes.

use std::sync::atomic::{AtomicBool, Ordering};

/// The exit code of a run that was interrupted before it found anything.
pub(crate) const EXIT_CODE: u8 = 130;

/// Engines poll this through their budget.
pub(crate) static REQUESTED: AtomicBool = AtomicBool::new(false);
/// A handler cannot be removed, so this tells it whether the current run wants it.
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);

/// Forgets the earlier runs of this process. Until [`catch`], Ctrl-C ends the process.
pub(crate) fn reset() {
    REQUESTED.store(false, Ordering::Relaxed);
    IS_CAUGHT.store(false, Ordering::Relaxed);
}

/// From now on Ctrl-C asks the run to stop and report. A second one ends the process.
pub(crate) fn catch() {
    IS_CAUGHT.store(true, Ordering::Relaxed);
    // A program that embeds gridrace may have its own handler, which then stays.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) || !IS_CAUGHT.load(Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    });
}

#[inline]
pub(crate) fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
