//! A second copy of this executable, which runs one program again and again on gridrace's behalf.
//!
//! A process of its own buys three things. The kernel counts a parent's peak memory into its child's, and a
//! warden stays small. Orphans are handed to it, so it finds those that left the process group. And it sees
//! its standard input close however gridrace dies, so it can still clean up.
//!
//! An order is a line of JSON and then the input. A reply is a line of JSON.

mod descendants;
mod supervision;

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, ExitCode, Stdio};

use anyhow::{Context, Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::{Allowance, Execution};
use crate::interrupt;

/// The first argument that makes this executable a warden.
const VERB: &str = "--internal-warden";
/// How often limits and cancellation are looked at. No measured time depends on it.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };

#[derive(Serialize, Deserialize)]
struct Order {
    allowance: Allowance,
    input_length: u64,
}

type Reply = Result<Execution, String>;

/// gridrace's end of a warden. Dropping it kills whatever the warden is running.
pub(super) struct Warden {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Warden {
    pub(super) fn start(program: &[OsString]) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        // In its own group, a Ctrl-C at the terminal does not reach it.
        command.arg(VERB).args(program).stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut process = command.spawn().context("cannot start the process that watches it")?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, replies })
    }

    pub(super) fn run(
        &mut self,
        input: &[u8],
        allowance: Allowance,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Execution>> {
        let reply = self.ask(input, allowance, is_cancelled).ok();
        if is_cancelled() {
            return Ok(None);
        }
        // Not the error itself: a broken pipe would pass for a closed standard output, which is no failure.
        reply.flatten().context("the process that watches it has died")?.map(Some).map_err(Error::msg)
    }

    fn ask(
        &mut self,
        input: &[u8],
        allowance: Allowance,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Reply>> {
        let order = serde_json::to_vec(&Order { allowance, input_length: input.len() as u64 })?;
        self.process.stdin.as_ref().expect("it is piped").write_all(&[&order, &b"\n"[..], input].concat())?;
        while readable([Some(self.replies.get_ref().as_fd())], &TICK)? == [false] {
            if is_cancelled() {
                return Ok(None);
            }
        }
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        Ok(serde_json::from_str(&line).map(Some)?)
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = io::copy(&mut self.replies, &mut io::sink());
        let _ = self.process.wait();
    }
}

/// Serves as a warden until gridrace hangs up, if that is what this process was started for.
pub(crate) fn serve_if_warden(arguments: &[OsString]) -> Option<ExitCode> {
    match arguments {
        [_, verb, program @ ..] if verb == VERB && !program.is_empty() => {
            Some(serve(program).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
        }
        _ => None,
    }
}

fn serve(program: &[OsString]) -> Result<()> {
    interrupt::catch();
    descendants::adopt_orphans()?;
    // Shrinking a crash would otherwise dump core hundreds of times.
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let (mut orders, mut line) = (io::stdin().lock(), String::new());
    while !interrupt::is_requested() && orders.read_line(&mut line)? > 0 {
        let order: Order = serde_json::from_str(&std::mem::take(&mut line))?;
        let mut input = orders.by_ref().take(order.input_length);
        let reply: Reply = spool(&mut input)
            .context("cannot put its input in a temporary file")
            .and_then(|input| supervision::run(program, input, order.allowance))
            .map_err(|error| format!("{error:#}"));
        io::copy(&mut input, &mut io::sink())?;
        writeln!(io::stdout(), "{}", serde_json::to_string(&reply)?)?;
    }
    Ok(())
}

/// A file and not a pipe, as at a judge: the program may map it or ignore it, and never waits for it.
fn spool(input: &mut impl Read) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    io::copy(input, &mut file)?;
    file.rewind()?;
    Ok(file)
}

/// Waits until one of `sources` has bytes or has closed, and says which have.
fn readable<const N: usize>(
    sources: [Option<BorrowedFd<'_>>; N],
    patience: &Timespec,
) -> io::Result<[bool; N]> {
    let mut polled: Vec<_> =
        sources.iter().flatten().map(|source| PollFd::new(source, PollFlags::IN)).collect();
    match poll(&mut polled, Some(patience)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut events = polled.iter().map(|source| !source.revents().is_empty());
    Ok(sources.map(|source| source.is_some() && events.next() == Some(true)))
}
