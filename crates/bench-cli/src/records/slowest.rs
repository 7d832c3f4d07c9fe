//! What `evolve --maximize time` found.

use std::time::Duration;

use crate::model::Board;
use crate::system::process::Execution;

/// The input that the search ended with.
pub(crate) struct Slowest {
    pub(crate) boards: Vec<Board>,
    /// The family or the file that its board comes from.
    pub(crate) source: String,
    pub(crate) end: SlowestEnd,
    /// The CPU time on a random board, in an input with as many copies.
    pub(crate) typical: Option<Duration>,
    /// How many boards were tried.
    pub(crate) tried: u64,
}

pub(crate) enum SlowestEnd {
    /// With its CPU time.
    Finished(Duration),
    /// It had run for this long, and longer than on any other input, when the time was up.
    StillRunning(Duration),
    /// It exceeded a limit, crashed or printed nothing.
    Failed(Execution),
}
