//! The command line, run as a user runs it. One test program keeps linking short.

mod sandbox;
mod solve;
