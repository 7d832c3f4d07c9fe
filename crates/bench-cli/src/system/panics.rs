//! Catches a panic and keeps its message, so that it can be reported with the board that caused it.

use std::cell::RefCell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::Result;

/// What a panic said, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Panic(String);

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Panic {}

thread_local! {
    /// `Some` while this thread's panics are being caught.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`, and turns its panic into a value. Nothing is printed.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let keep = |caught: &mut String| *caught = panic.to_string().replace('\n', " ");
            CAUGHT.with_borrow_mut(|caught| caught.as_mut().map(keep)).unwrap_or_else(|| usual(panic));
        }));
    });
    CAUGHT.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let message = CAUGHT.take();
    result.map_err(|_| {
        Panic(message.filter(|message| !message.is_empty()).unwrap_or_else(|| "panicked".to_owned()))
    })
}
