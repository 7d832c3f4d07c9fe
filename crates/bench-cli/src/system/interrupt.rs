//! Ctrl-C, for the commands that have something to keep when it comes.

use std::sync::atomic::{AtomicBool, Ordering};

/// The exit code of a run that was interrupted before it found anything.
pub(crate) const EXIT_CODE: u8 = 130;

/// Engines poll this through their budget.
pub(crate) static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C asks the run to wind up. A second one ends it at once.
pub(crate) fn catch() {
    // A program that embeds gridrace may have its own handler, which then stays.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    });
}

#[inline]
pub(crate) fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
