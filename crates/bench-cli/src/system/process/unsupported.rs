//! Takes the supervisor's place where there are no Unix processes.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::execution::{Execution, Job};

pub(super) enum Supervisor {}

impl Supervisor {
    pub(super) fn start(_: &[OsString]) -> Result<Self> {
        bail!("running other programs needs Linux, macOS or another Unix; on Windows, use WSL")
    }

    pub(super) fn run(&mut self, _: &Job<'_>) -> Result<Option<Execution>> {
        match *self {}
    }
}

pub(crate) fn serve_if_supervisor(_: &[OsString]) -> Option<ExitCode> {
    None
}
