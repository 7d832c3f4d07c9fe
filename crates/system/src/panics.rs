//! Catches a panic and keeps its message, so that it can be reported with the board that caused it.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::Result;
use derive_more::Display;

/// What a panic said, and where.
#[derive(Clone, Debug, Display, derive_more::Error, PartialEq, Eq)]
pub struct Panic(#[error(ignore)] String);

impl Panic {
    /// Panics again on this thread, with the same message.
    pub fn resume(self) -> ! {
        let is_caught = CAUGHT.with_borrow_mut(|caught| caught.as_mut().map(|own| own.clone_from(&self.0)));
        assert!(is_caught.is_some(), "{self}");
        panic::resume_unwind(Box::new(self))
    }
}

/// What some work gave, unless it panicked.
pub type Caught<T> = Result<T, Panic>;

thread_local! {
    /// `Some` while this thread's panics are being caught.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`, and turns its panic into a value. Nothing is printed.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Caught<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let keep = |caught: &mut String| *caught = panic.to_string().replace('\n', " ");
            CAUGHT.with_borrow_mut(|caught| caught.as_mut().map(keep)).unwrap_or_else(|| usual(panic));
        }));
    });
    let outer = CAUGHT.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let message = CAUGHT.replace(outer).filter(|message| !message.is_empty());
    result.map_err(|_| Panic(message.unwrap_or_else(|| "panicked".to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_after_an_inner_catch_keeps_its_message() {
        let caught = catch_panic(|| {
            catch_panic(|| ()).unwrap();
            panic!("the outer one")
        });
        assert!(caught.unwrap_err().to_string().contains("the outer one"));
    }
}
