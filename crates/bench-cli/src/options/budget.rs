//! `--timeout` and `--max-expanded`.

use std::time::Duration;

use super::{Session, seconds};
use crate::game::Limits;

#[derive(clap::Args)]
#[command(next_help_heading = "Budgets, for each engine on each board")]
pub(crate) struct BudgetOptions {
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Give up after expanding this many states
    #[arg(long, value_name = "N")]
    max_expanded: Option<u64>,
}

impl BudgetOptions {
    pub(crate) fn limits(&self, session: &Session<'_>) -> Limits {
        let mut limits = Limits::unbounded(session.vector_level);
        (limits.budget.timeout, limits.budget.max_expanded) = (self.timeout, self.max_expanded);
        limits
    }
}
