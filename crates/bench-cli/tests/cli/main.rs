//! The command line, run as a user runs it. One test program keeps linking short.

mod evolve;
mod report;
mod sandbox;
mod show;
mod solve;
