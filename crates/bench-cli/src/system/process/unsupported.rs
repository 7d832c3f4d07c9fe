//! Takes the supervisor's place where there are no Unix processes.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::execution::{Execution, Job, Reply, ReplyLimits};

const NEEDS_UNIX: &str = "running other programs needs Linux, macOS or another Unix; on Windows, use WSL";

pub(super) enum Supervisor {}

impl Supervisor {
    pub(super) fn start(_: &[OsString], _: &Path) -> Result<Self> {
        bail!(NEEDS_UNIX)
    }

    pub(super) fn run(&mut self, _: &Job<'_>, _: &[OsString], _: bool) -> Result<Option<Execution>> {
        match *self {}
    }
}

pub(crate) enum Session {}

impl Session {
    pub(super) fn start(_: &[OsString]) -> Result<Self> {
        bail!(NEEDS_UNIX)
    }

    pub(crate) fn folder(&self) -> &Path {
        match *self {}
    }

    pub(crate) fn ask(&mut self, _: &[u8], _: ReplyLimits, _: &mut dyn FnMut()) -> Reply {
        match *self {}
    }

    pub(crate) fn end(self) {}
}

pub(crate) fn serve_if_supervisor(_: &[OsString]) -> Option<ExitCode> {
    None
}
