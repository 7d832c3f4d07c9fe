//! Takes the supervisor's place where there are no Unix processes.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};

use crate::{Context, Execution, Reply, ReplyLimits, RunOrder, ThreadSnapshot};

const NEEDS_UNIX: &str = "running other programs needs Linux, macOS or another Unix; on Windows, use WSL";

pub(crate) enum Supervisor {}

impl Supervisor {
    pub(crate) fn start(_: &Context, _: &[OsString], _: &Path) -> Result<Self> {
        bail!(NEEDS_UNIX)
    }

    pub(crate) fn run(&mut self, _: &Context, _: RunOrder, _: &[u8]) -> Result<Execution> {
        match *self {}
    }
}

pub enum Session {}

impl Session {
    pub(crate) fn start(_: &Context, _: &[OsString], _: &Path) -> Result<Self> {
        bail!(NEEDS_UNIX)
    }

    pub fn folder(&self) -> &Path {
        match *self {}
    }

    pub fn has_read_a_request(&self) -> bool {
        match *self {}
    }

    pub fn thread_snapshot(&self) -> ThreadSnapshot {
        match *self {}
    }

    pub fn ask(&mut self, _: &[u8], _: ReplyLimits, _: &mut dyn FnMut()) -> Reply {
        match *self {}
    }

    pub fn end(self) {}
}

pub fn serve_as_supervisor(_: &[OsString]) -> u8 {
    1
}
