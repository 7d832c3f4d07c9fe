//! Runs a problem's validator, checker or generator.

use std::time::Duration;

use anyhow::Result;

use crate::system::deadline::Stopped;
use crate::system::process::{Execution, ProcessLimits, Program};

/// The CPU time that each may take, and the reference too where no flag says.
pub(crate) const HELPER_TIME: Duration = Duration::from_secs(30);

pub(super) fn run_helper(program: &Program, input: &[u8]) -> Result<Execution> {
    Ok(program.run(input, ProcessLimits::only_cpu(HELPER_TIME))?.ok_or(Stopped)?)
}
