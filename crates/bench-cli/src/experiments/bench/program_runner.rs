//! Times an outside program by the wall clock, a whole process for each input.

use std::time::Duration;

use anyhow::Result;

use super::feed::{Feed, allowance};
use super::race::{Dropout, Runner};
use crate::system::process::{Ending, Execution, Program};
use crate::system::units::duration;

/// How long a process may take when there is no `--timeout`.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct ProgramRunner<'a> {
    pub(super) program: &'a Program,
    /// Or why it cannot take part.
    pub(super) feeds: Result<&'a [Feed], &'static str>,
    /// For each board.
    pub(super) timeout: Option<Duration>,
}

impl ProgramRunner<'_> {
    fn run_all(&self) -> Result<Vec<Execution>, Dropout> {
        let feeds = self.feeds.map_err(|reason| Dropout::Declined(reason.to_owned()))?;
        feeds.iter().map(|feed| self.run(feed)).collect()
    }

    fn run(&self, feed: &Feed) -> Result<Execution, Dropout> {
        let limit = self.timeout.map_or(PATIENCE, |timeout| timeout * feed.boards.len() as u32);
        let execution = self.program.run(feed.text.as_bytes(), allowance(limit)).map_err(Dropout::Broken)?;
        let Some(execution) = execution.filter(|execution| execution.ending != Ending::TimeLimit) else {
            let limit = duration(limit.as_nanos() as f64);
            return Err(Dropout::OutOfBudget(format!("after {limit} on board {}", feed.boards[0])));
        };
        let failure = feed.failure(&self.program.to_string(), &execution, &execution.stdout);
        failure.map_or(Ok(execution), |failure| Err(Dropout::Failed(failure)))
    }
}

impl Runner for ProgramRunner<'_> {
    fn warm_up(&mut self, _: Duration) -> Result<Option<u64>, Dropout> {
        Ok(self.run_all()?.iter().map(|execution| execution.peak_memory).max())
    }

    fn sample(&mut self) -> Result<Duration, Dropout> {
        Ok(self.run_all()?.iter().map(|execution| execution.wall_time).sum())
    }
}
