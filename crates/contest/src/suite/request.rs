//! What the user asks of `suite`.

use std::time::Duration;

use gridrace_harness::{BoardFile, Task};
use gridrace_system::{ProcessLimits, Program};

use crate::{Materials, PackageFolder, Role};

#[derive(Clone, Copy)]
pub struct TestSuite<'a> {
    pub task: &'a Task,
    pub materials: Materials<'a>,
    pub folder: &'a PackageFolder,
    pub solutions: &'a [(Role, &'a Program)],
    /// The user's own inputs.
    pub added: &'a [BoardFile],
    pub time_limit: Option<Duration>,
    /// Its time is the limit only if none is given and no accepted solution passes.
    pub limits: ProcessLimits,
    /// For each wrong or slow solution that passes the usual tests.
    pub search_time: Duration,
    pub seed: u64,
}
