//! Runs other people's programs under limits: once for each input, or as a [`Session`] of many requests.
//!
//! A program is never gridrace's own child. A [supervisor] process starts it, measures it, and kills whatever
//! it leaves running.

mod execution;
mod program;
mod source;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod supervisor;

pub(crate) use execution::{CRASH_MARKS, Ending, Execution, Job, NoReply, ProcessLimits, ReplyLimits};
pub(crate) use program::Program;
pub(crate) use source::{BuildError, ExportedProgram, NamedFile, entry_point};
pub(crate) use supervisor::{Session, serve_if_supervisor};
