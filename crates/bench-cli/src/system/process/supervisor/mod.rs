//! A second copy of this executable, which runs one program again and again on gridrace's behalf.
//!
//! It is a separate process for three reasons. The kernel counts a parent's peak memory into its child's,
//! and a supervisor stays small. It adopts orphans, so it finds those that left the process group. And its
//! standard input closes however gridrace dies, so it can still clean up.
//!
//! A job is a line of JSON, with the limits and the length of the input, and then the input.
//! A reply is a line of JSON.

mod descendants;
mod polling;
mod watch;

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, ExitCode, Stdio};

use anyhow::{Context, Error, Result};
use rustix::process::{Resource, Rlimit, setrlimit};

use polling::{TICK, readable};

use super::execution::{Execution, Job};
use crate::system::interrupt;

/// Starts a supervisor. Programs that embed a release may check for this word, so it must not change.
const FIRST_ARGUMENT: &str = "--internal-warden";

type Reply = Result<Execution, String>;

/// gridrace's end of a supervisor. Dropping it kills whatever the supervisor is running.
pub(super) struct Supervisor {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Supervisor {
    pub(super) fn start(program: &[OsString]) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(FIRST_ARGUMENT).args(program).stdin(Stdio::piped()).stdout(Stdio::piped());
        // In its own group, a Ctrl-C at the terminal does not reach it.
        command.process_group(0);
        let mut process = command.spawn().context("cannot start the process that watches it")?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, replies })
    }

    pub(super) fn run(&mut self, job: &Job<'_>) -> Result<Option<Execution>> {
        let reply = self.ask(job).ok();
        if (job.is_cancelled)() {
            return Ok(None);
        }
        // The I/O error is dropped, as a broken pipe would be taken for a closed standard output and exit 0.
        reply.flatten().context("the process that watches it has died")?.map(Some).map_err(Error::msg)
    }

    fn ask(&mut self, Job { input, limits, is_cancelled }: &Job<'_>) -> Result<Option<Reply>> {
        let header = serde_json::to_vec(&(limits, input.len()))?;
        let mut jobs = self.process.stdin.as_ref().expect("it is piped");
        jobs.write_all(&[&header, &b"\n"[..], input].concat())?;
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

impl Drop for Supervisor {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = io::copy(&mut self.replies, &mut io::sink());
        let _ = self.process.wait();
    }
}

/// Serves as a supervisor until gridrace hangs up, if that is what this process was started for.
pub(crate) fn serve_if_supervisor(arguments: &[OsString]) -> Option<ExitCode> {
    let [_, verb, program @ ..] = arguments else { return None };
    let is_supervisor = verb == FIRST_ARGUMENT && !program.is_empty();
    is_supervisor.then(|| serve(program).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn serve(program: &[OsString]) -> Result<()> {
    interrupt::catch();
    descendants::adopt_orphans()?;
    // Shrinking a crash would otherwise dump core hundreds of times.
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let (mut jobs, mut line) = (io::stdin().lock(), String::new());
    while !interrupt::is_requested() && jobs.read_line(&mut line)? > 0 {
        let (limits, input_length) = serde_json::from_str(&std::mem::take(&mut line))?;
        let mut input = jobs.by_ref().take(input_length);
        let reply: Reply = to_temporary_file(&mut input)
            .context("cannot put its input in a temporary file")
            .and_then(|input| watch::run(program, input, limits))
            .map_err(|error| format!("{error:#}"));
        io::copy(&mut input, &mut io::sink())?;
        writeln!(io::stdout(), "{}", serde_json::to_string(&reply)?)?;
    }
    Ok(())
}

/// A file and not a pipe, as at a judge: the program may map it or ignore it, and never waits for it.
fn to_temporary_file(input: &mut impl Read) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    io::copy(input, &mut file)?;
    file.rewind()?;
    Ok(file)
}
