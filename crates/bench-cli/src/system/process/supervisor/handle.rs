//! gridrace's end of a supervisor, and what passes between the two.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use super::polling::{TICK, readable};
use crate::system::process::execution::{Execution, Job, ProcessLimits};

/// Starts a supervisor. Programs that embed a release may check for this word, so it must not change.
pub(super) const FIRST_ARGUMENT: &str = "--internal-warden";

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    /// One run on an input, whose bytes follow the line.
    Run { more_arguments: Vec<OsString>, limits: ProcessLimits, input_length: u64, measures_queueing: bool },
    /// The run behind a [`Session`], whose folder this is.
    Session(PathBuf),
}

pub(super) type Report = Result<Execution, String>;

/// Dropping it kills whatever the supervisor is running.
pub(crate) struct Supervisor {
    process: Child,
    pub(super) reports: BufReader<ChildStdout>,
}

impl Supervisor {
    pub(crate) fn start(program: &[OsString], folder: &Path) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(FIRST_ARGUMENT).args(program).stdin(Stdio::piped()).stdout(Stdio::piped());
        // In its own group, a Ctrl-C at the terminal does not reach it.
        command.process_group(0).current_dir(Path::new(".").join(folder));
        let mut process = command.spawn().context("cannot start the process that watches it")?;
        let reports = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, reports })
    }

    pub(crate) fn run(
        &mut self,
        Job { input, limits, is_cancelled }: &Job<'_>,
        more_arguments: &[OsString],
        measures_queueing: bool,
    ) -> Result<Option<Execution>> {
        let (more_arguments, input_length) = (more_arguments.to_vec(), input.len() as u64);
        self.send(&Task::Run { more_arguments, limits: *limits, input_length, measures_queueing }, input);
        while readable([Some(self.reports.get_ref().as_fd())], TICK)? == [false] && !is_cancelled() {}
        if is_cancelled() { Ok(None) } else { self.report().map(Some) }
    }

    /// A failure shows in the report.
    pub(super) fn send(&mut self, task: &Task, input: &[u8]) {
        let (line, mut tasks) = (serde_json::to_vec(task), self.process.stdin.as_ref().expect("it is piped"));
        if !line.is_ok_and(|line| tasks.write_all(&[&line, &b"\n"[..], input].concat()).is_ok()) {
            let _ = self.process.kill();
        }
    }

    /// Waits for the run to end.
    pub(super) fn report(&mut self) -> Result<Execution> {
        // An I/O error is dropped, as a broken pipe would be taken for a closed standard output and exit 0.
        let line = self.reports.by_ref().lines().next().and_then(Result::ok);
        let report = line.and_then(|line| serde_json::from_str::<Report>(&line).ok());
        report.context("the process that watches it has died")?.map_err(Error::msg)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = io::copy(&mut self.reports, &mut io::sink());
        let _ = self.process.wait();
    }
}
