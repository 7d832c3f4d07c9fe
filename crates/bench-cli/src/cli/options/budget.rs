//! `--timeout` and `--max-expanded`.

use std::time::Duration;

use super::values::seconds;
use crate::model::{Invocation, SearchLimits};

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
    pub(crate) fn limits(&self, invocation: &Invocation) -> SearchLimits {
        let mut limits = SearchLimits::unbounded(invocation.vector_level);
        (limits.budget.timeout, limits.budget.max_expanded) = (self.timeout, self.max_expanded);
        limits
    }
}
