//! What any command-line tool needs of the machine. Nothing here knows a puzzle.

pub(crate) mod deadline;
pub(crate) mod files;
pub(crate) mod interrupt;
pub(crate) mod memory;
pub(crate) mod output;
pub(crate) mod panics;
pub(crate) mod pipeline;
pub(crate) mod process;
pub(crate) mod progress;
pub(crate) mod scheduler;
pub(crate) mod shell;
pub(crate) mod units;
