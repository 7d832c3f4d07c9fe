//! Tools for those who set or solve a contest problem: problem files, `stress`, the slowest input, and packages.
//!
//! All of it works on a [`Task`](gridrace_harness::Task), which is a format and a source of answers, so it names no
//! engine. Each module uses only those before it: `problem`, `init`, `validate`, `stress`, `slowest`, `suite`.

#![allow(missing_docs, reason = "only gridrace's own crates use this one")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod init;
mod problem;
mod slowest;
mod stress;
mod suite;
mod validate;

pub use self::{init::*, problem::*, slowest::*, stress::*, suite::*, validate::*};
