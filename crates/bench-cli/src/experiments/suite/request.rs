//! What the user asks of `suite`.

use std::sync::Arc;
use std::time::Duration;

use gridrace_core::VectorLevel;

use crate::model::{AnyPuzzle, BoardFile};
use crate::records::package::{PackageFolder, Role};
use crate::system::process::{ProcessLimits, Program};

pub(crate) struct TestSuite<'a> {
    pub(crate) puzzle: &'a Arc<AnyPuzzle>,
    pub(crate) folder: &'a PackageFolder,
    pub(crate) solutions: &'a [(Role, &'a Program)],
    /// The user's own inputs.
    pub(crate) added: &'a [BoardFile],
    pub(crate) time_limit: Option<Duration>,
    /// Its time is the limit only if none is given and no accepted solution passes.
    pub(crate) limits: ProcessLimits,
    /// For each wrong or slow solution that passes the usual tests.
    pub(crate) search_time: Duration,
    pub(crate) seed: u64,
    pub(crate) vector_level: VectorLevel,
}
