//! Experiments on engines, and the format of their results.
//!
//! Each takes a [`Context`](gridrace_system::Context) and a plan, and gives a record. It prints only progress and
//! warnings. Each module uses only those before it: `statistics`, `listing`, `check`, `results`, `analysis`, `bench`,
//! `compare`. The others stand alone.

#![allow(missing_docs, reason = "only gridrace's own crates use this one")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod analysis;
mod bench;
mod check;
mod compare;
mod conformance;
mod goal;
mod listing;
mod results;
mod solve;
mod statistics;

pub use self::{
    analysis::*, bench::*, check::*, compare::*, conformance::*, goal::*, listing::*, results::*, solve::*,
    statistics::*,
};
