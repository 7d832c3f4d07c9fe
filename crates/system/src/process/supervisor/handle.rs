//! gridrace's end of a supervisor, and what passes between the two.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context as _, Error, Result};
use rustix::process::Pid;
use serde::{Deserialize, Serialize};

use crate::{Context, Execution, RunOrder, TICK, readable};

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    /// One run on an input of this many bytes, which follow the line.
    Run(RunOrder, u64),
    /// The run behind a [`Session`], whose folder this is.
    Session(PathBuf),
}

pub(crate) type Report = Result<Execution, String>;

/// Dropping it kills whatever the supervisor is running.
pub(crate) struct Supervisor {
    process: Child,
    pub reports: BufReader<ChildStdout>,
}

impl Supervisor {
    pub(crate) fn start(cx: &Context, program: &[OsString], folder: &Path) -> Result<Self> {
        let (path, flags) = cx.host.supervisor.split_first().context("the host has no supervisor")?;
        let mut command = Command::new(path);
        command.args(flags).args(program).stdin(Stdio::piped()).stdout(Stdio::piped());
        // In its own group, a Ctrl-C at the terminal does not reach it.
        command.process_group(0).current_dir(Path::new(".").join(folder));
        let mut process = command.spawn().context("cannot start the process that watches it")?;
        let reports = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, reports })
    }

    pub(crate) fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub(crate) fn run(&mut self, cx: &Context, order: RunOrder, input: &[u8]) -> Result<Execution> {
        self.send(&Order::Run(order, input.len() as u64), input);
        while readable([Some(self.reports.get_ref().as_fd())], TICK)? == [false] && !cx.must_stop() {}
        cx.go_on()?;
        self.report()
    }

    /// A failure shows in the report.
    pub(crate) fn send(&mut self, order: &Order, input: &[u8]) {
        let mut orders = self.process.stdin.as_ref().expect("it is piped");
        let line = serde_json::to_vec(order);
        if !line.is_ok_and(|line| orders.write_all(&[&line, &b"\n"[..], input].concat()).is_ok()) {
            let _ = self.process.kill();
        }
    }

    /// Waits for the run to end.
    pub(crate) fn report(&mut self) -> Result<Execution> {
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
