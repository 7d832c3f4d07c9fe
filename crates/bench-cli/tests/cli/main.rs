//! The command line, run as a user runs it. One test program keeps linking short.

mod bench;
mod compare;
mod evolve;
mod merge;
mod report;
mod sandbox;
mod show;
mod solve;
mod stress;
mod suite;
#[cfg(unix)]
mod zoo;
