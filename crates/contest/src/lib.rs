//! Tools for those who set or solve a contest problem: problem files, `stress`, the slowest input, and packages.
//!
//! All of it works on a [`Task`](gridrace_harness::Task), which is a format and a source of answers, so it names no
//! engine. Each module uses only those before it: `problem`, `validate`, `climb`, `stress`, `slowest`, `suite`,
//! `submissions`, `init`.

#![allow(missing_docs, reason = "only gridrace's own crates use this one")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod climb;
mod init;
mod problem;
mod slowest;
mod stress;
mod submissions;
mod suite;
mod validate;

pub use self::{climb::*, init::*, problem::*, slowest::*, stress::*, submissions::*, suite::*, validate::*};
