//! What an experiment gets from its caller: when to stop, whether to show progress, and which files are its inputs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use derive_more::Display;
use parking_lot::Mutex;

use crate::{shell, tell};

/// What the calling program provides.
pub struct Host {
    /// The program's name and its arguments. The commands that reproduce a finding are made from them.
    pub command_line: Vec<String>,
    /// A command that passes any further arguments to [`serve_as_supervisor`](crate::serve_as_supervisor). No program
    /// can be run without it.
    pub supervisor: Vec<OsString>,
    /// Setting it asks all work to stop, and to report what it has. Engines poll it through their budgets.
    pub interrupt: &'static AtomicBool,
    /// Called once the work has something to keep, so that from then on Ctrl-C can set `interrupt`.
    pub catch_interrupts: fn(),
    /// Whether progress is shown on standard error.
    pub shows_progress: bool,
}

impl Default for Host {
    fn default() -> Self {
        let (command_line, interrupt) = (vec!["gridrace".to_owned()], Box::leak(Box::default()));
        Self { command_line, supervisor: vec![], interrupt, catch_interrupts: || {}, shows_progress: false }
    }
}

/// A clone is cheap, and shares the interrupt and the inputs. A deadline holds only for the context that has it.
#[derive(Clone, Default)]
pub struct Context {
    pub host: Arc<Host>,
    /// What the run reads or executes. Maps and answers are found deep inside it, far from where it writes.
    pub(crate) inputs: Arc<Mutex<BTreeSet<PathBuf>>>,
    /// The notes that have been printed.
    notes: Arc<Mutex<BTreeSet<&'static str>>>,
    deadline: Option<Instant>,
    is_cancelled: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

/// The error of work that had to stop.
#[derive(Debug, Display, derive_more::Error)]
#[display("the time was up, or the run was interrupted")]
pub struct Stopped;

/// `None` in place of the error [`Stopped`].
pub fn unless_stopped<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if error.is::<Stopped>() { Ok(None) } else { Err(error) })
}

impl Context {
    pub fn new(host: Host) -> Self {
        Self { host: Arc::new(host), ..Self::default() }
    }

    /// For work that must end within `time`.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time.min(self.time_left())), ..self.clone() }
    }

    /// For work that must also end once it `is_cancelled`.
    pub fn until(&self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let outer = self.clone();
        Self { is_cancelled: Some(Arc::new(move || outer.must_stop() || is_cancelled())), ..self.clone() }
    }

    pub fn catch_interrupts(&self) {
        (self.host.catch_interrupts)();
    }

    pub fn is_interrupted(&self) -> bool {
        self.host.interrupt.load(Ordering::Relaxed)
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn must_stop(&self) -> bool {
        let is_cancelled = || self.is_cancelled.as_ref().is_some_and(|is_cancelled| is_cancelled());
        self.is_interrupted() || self.time_left().is_zero() || is_cancelled()
    }

    /// Fails if the work [must stop](Self::must_stop).
    pub fn go_on(&self) -> Result<(), Stopped> {
        if self.must_stop() { Err(Stopped) } else { Ok(()) }
    }

    /// For long `work` that cannot look at a clock. It gets a thread of its own, which is left behind if it must stop.
    pub fn abandonable<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        self.go_on()?;
        let (sender, receiver) = mpsc::channel();
        let thread = std::thread::spawn(move || drop(sender.send(work())));
        loop {
            match receiver.recv_timeout(Duration::from_millis(10)) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.go_on()?,
                Err(_) => std::panic::resume_unwind(thread.join().expect_err("it sent nothing")),
            }
        }
    }

    /// Prints a `note` about `place`, unless it has been printed about another. A set may have thousands of files.
    pub fn note_once(&self, place: impl std::fmt::Display, note: &'static str) {
        if self.notes.lock().insert(note) {
            tell(format!("note: {place}: {note} (this is said only once)"));
        }
    }

    /// The calling program's name, without its folder.
    pub fn program_name(&self) -> String {
        let path = Path::new(self.host.command_line.first().map_or("gridrace", String::as_str));
        path.file_name().unwrap_or_default().display().to_string()
    }

    /// This run's command, quoted for a shell.
    pub fn own_command(&self) -> String {
        shell::command(&self.host.command_line)
    }

    /// A command that runs the calling program with the words of `start` and then `rest`, quoted for a shell.
    pub fn command(&self, start: &[&str], rest: Vec<String>) -> String {
        let program = self.host.command_line.iter().take(1).map(String::as_str);
        shell::command(program.chain(start.iter().copied()).chain(rest.iter().map(String::as_str)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_context_stops_with_the_one_that_it_came_from_and_not_the_other_way() {
        let outer = Context::default();
        let [late, cancelled] = [outer.within(Duration::ZERO), outer.until(|| true)];
        let inner = [&late, &cancelled, &outer].map(|cx| cx.within(Duration::from_secs(60)).until(|| false));
        assert_eq!(inner.each_ref().map(Context::must_stop), [true, true, false]);
        assert!(!outer.must_stop());
        outer.host.interrupt.store(true, Ordering::Relaxed);
        assert!(inner[2].must_stop());
    }
}
