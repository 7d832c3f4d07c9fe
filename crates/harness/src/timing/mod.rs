//! Takes one judged sample of the time of an engine or a process.

mod engine;
mod process;
mod sample;

pub use self::{engine::*, process::*, sample::*};
