//! Runs other people's programs under limits: once for each input, or as a [`Session`] of many requests.
//!
//! A program is never gridrace's own child. A supervisor process starts it, measures it, and kills whatever it leaves
//! running.

mod execution;
mod program;
mod source;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod supervisor;

pub use self::{execution::*, program::*, source::*, supervisor::*};
