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

// The layers, in order. Each imports only from those before it, which `tests/cli/layers.rs` enforces.
mod system;

mod model;

mod records;

mod experiments;

mod render;

mod builtin;

mod cli;

mod registry;

pub use experiments::conformance::Nonconformance;
pub use gridrace_core::*;
pub use gridrace_engines as engines;
pub use gridrace_gen as generators;
pub use model::{Flag, KattisPackage, PuzzleEntry};
pub use registry::{PuzzleList, Registry, SearchList};
