//! The end of a command's time. Programs are run and boards are drawn deep inside it, and all of that stops here, as it
//! does at an interrupt.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use derive_more::Display;
use parking_lot::Mutex;

use super::interrupt;

static END: Mutex<Option<Instant>> = Mutex::new(None);

/// The error of work that had to stop.
#[derive(Debug, Display)]
#[display("the time was up, or the run was interrupted")]
pub(crate) struct Stopped;

impl std::error::Error for Stopped {}

/// The deadline holds while this lives.
#[must_use]
pub(crate) struct Deadline(());

impl Deadline {
    pub(crate) fn after(time: Duration) -> Self {
        *END.lock() = Instant::now().checked_add(time);
        Self(())
    }
}

impl Drop for Deadline {
    fn drop(&mut self) {
        *END.lock() = None;
    }
}

pub(crate) fn time_left() -> Duration {
    END.lock().map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
}

/// Whether the time is up, or the user has interrupted.
pub(crate) fn must_stop() -> bool {
    interrupt::is_requested() || time_left().is_zero()
}

/// `None` in place of the error [`Stopped`].
pub(crate) fn unless_stopped<T>(result: anyhow::Result<T>) -> anyhow::Result<Option<T>> {
    result.map(Some).or_else(|error| if error.is::<Stopped>() { Ok(None) } else { Err(error) })
}

/// For long `work` that cannot look at a clock. It gets a thread of its own, which is left behind if it has to stop.
pub(crate) fn abandonable<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Stopped> {
    if must_stop() {
        return Err(Stopped);
    }
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::spawn(move || drop(sender.send(work())));
    while !must_stop() {
        match receiver.recv_timeout(Duration::from_millis(10)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("it sent nothing"))
            }
        }
    }
    Err(Stopped)
}
