//! Races shortest-path engines on grid puzzles, and shows that they are right.
//!
//! Add an engine, a heuristic or a puzzle to a [`Registry`] and hand over to it. Your program is then the
//! whole `gridrace` command line, with your addition checked, proved, timed and drawn like the rest.
//!
//! ```no_run
//! use gridrace::Registry;
//! # type MySearch = gridrace::engines::Dijkstra;
//!
//! fn main() -> std::process::ExitCode {
//!     Registry::new().search::<MySearch>("mine", "My search").main()
//! }
//! ```
//!
//! This crate exports all of `gridrace-core`, so it is the only dependency that you need.

// These macros panic on a stream that cannot be written, and pass on any escapes in a file's name.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod builtin;
mod cli;
mod registry;

pub use gridrace_core::*;
pub use gridrace_engines as engines;
pub use gridrace_gen as generators;
pub use gridrace_harness::{Flag, KattisPackage, PuzzleEntry};
pub use gridrace_race::Nonconformance;
pub use registry::{PuzzleList, Registry, SearchList};
