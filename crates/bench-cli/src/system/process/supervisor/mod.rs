//! A second copy of this executable, which runs one program again and again on gridrace's behalf.
//!
//! It is a separate process for three reasons. The kernel counts a parent's peak memory into its child's,
//! and a supervisor stays small. It adopts orphans, so it finds those that left the process group. And its
//! standard input closes however gridrace dies, so it can still clean up.
//!
//! It is sent each [`Task`] as a line of JSON, and reports how the run ended in another.

mod descendants;
mod handle;
mod polling;
mod queueing;
mod session;
mod watch;

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Seek, Write};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, setrlimit};

pub(super) use handle::Supervisor;
use handle::{FIRST_ARGUMENT, Report, Task};
use polling::TICK;
use queueing::QueueingLog;
pub(crate) use session::Session;

use super::execution::{Execution, ProcessLimits};
use crate::system::interrupt;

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
    let (mut tasks, mut line) = (io::stdin().lock(), String::new());
    while !interrupt::is_requested() && tasks.read_line(&mut line)? > 0 {
        let mut command = Command::new(&program[0]);
        command.args(&program[1..]);
        let execution = match serde_json::from_str(&std::mem::take(&mut line))? {
            Task::Run { more_arguments, limits, input_length, measures_queueing } => {
                command.args(more_arguments);
                let mut input = tasks.by_ref().take(input_length);
                let execution =
                    run_on(command, &mut input, limits, measures_queueing.then(QueueingLog::default));
                io::copy(&mut input, &mut io::sink())?;
                execution
            }
            Task::Session(folder) => session::serve(command, &folder),
        };
        let report: Report = execution.map_err(|error| format!("{error:#}"));
        writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?;
    }
    Ok(())
}

fn run_on(
    mut command: Command,
    input: &mut impl Read,
    limits: ProcessLimits,
    queueing: Option<QueueingLog>,
) -> Result<Execution> {
    let input = to_temporary_file(input).context("cannot put its input in a temporary file")?;
    let (stdout, stdout_writer) = io::pipe()?;
    command.stdin(input).stdout(stdout_writer);
    watch::run(command, Some(stdout), limits, TICK, queueing)
}

/// A file and not a pipe, as at a judge: the program may map it or ignore it, and never waits for it.
fn to_temporary_file(input: &mut impl Read) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    io::copy(input, &mut file)?;
    file.rewind()?;
    Ok(file)
}
