//! Runs other people's programs on an input, under limits.
//!
//! A program is never gridrace's own child. A [supervisor] process starts it, measures it, and kills whatever
//! it leaves running.

mod execution;
mod program;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod supervisor;

pub(crate) use execution::{Ending, Execution, Job, ProcessLimits};
pub(crate) use program::Program;
pub(crate) use supervisor::serve_if_supervisor;
