//! What gridrace needs of the machine: files, cancellation, progress, and other people's programs. It knows no puzzle.
//!
//! Work that can be stopped, or that touches a file, takes a [`Context`]. Whoever calls that work makes one from a
//! [`Host`], and nothing below it touches a signal or the exit code.

#![allow(missing_docs, reason = "only gridrace's own crates use this one")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod cache;
mod context;
pub mod escape;
pub mod files;
pub mod memory;
mod output;
mod panics;
pub mod pipeline;
mod process;
mod progress;
mod revision;
mod scheduler;
pub mod shell;
mod units;

pub use self::{context::*, output::*, panics::*, process::*, revision::*, scheduler::*, units::*};
