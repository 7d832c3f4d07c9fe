//! Ctrl-C, SIGTERM and SIGHUP, for the commands that have something to keep when one comes.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gridrace_system::Host;
use parking_lot::Mutex;

/// The exit code of a run that was interrupted before it found anything.
pub(crate) const EXIT_CODE: u8 = 130;

/// Signals this close together are one request: `timeout` signals the process, and then its group.
const SAME_REQUEST: Duration = Duration::from_secs(1);

static FIRST_SIGNAL: Mutex<Option<Instant>> = Mutex::new(None);
static REQUESTED: AtomicBool = AtomicBool::new(false);
/// A handler cannot be removed, so this tells it whether the current run wants it.
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);

/// A host that forgets the earlier runs of this process. Until its work catches interrupts, Ctrl-C ends the process.
pub(crate) fn host() -> Host {
    REQUESTED.store(false, Ordering::Relaxed);
    IS_CAUGHT.store(false, Ordering::Relaxed);
    *FIRST_SIGNAL.lock() = None;
    Host { interrupt: &REQUESTED, catch_interrupts: catch, ..Host::default() }
}

/// From now on a signal asks the run to stop and report. A later one ends the process.
fn catch() {
    static HANDLERS: Once = Once::new();
    IS_CAUGHT.store(true, Ordering::Relaxed);
    HANDLERS.call_once(listen);
}

fn on_signal() {
    let first = *FIRST_SIGNAL.lock().get_or_insert_with(Instant::now);
    if first.elapsed() > SAME_REQUEST || !IS_CAUGHT.load(Ordering::Relaxed) {
        std::process::exit(EXIT_CODE.into());
    }
    REQUESTED.store(true, Ordering::Relaxed);
}

#[cfg(unix)]
fn listen() {
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(gridrace_system::stop_signals()) {
        std::thread::spawn(move || signals.forever().for_each(|_| on_signal()));
    }
}

/// Only Unix lets a thread wait for a signal, so this one looks now and then.
#[cfg(not(unix))]
fn listen() {
    let pressed = std::sync::Arc::new(AtomicBool::new(false));
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, pressed.clone());
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_millis(50));
            pressed.swap(false, Ordering::Relaxed).then(on_signal);
        }
    });
}
