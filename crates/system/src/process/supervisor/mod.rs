//! A process that runs one program again and again on gridrace's behalf.
//!
//! It is a separate process for three reasons. The kernel counts a parent's peak memory into its child's,
//! and a supervisor stays small. It adopts orphans, so it finds those that left the process group. And its
//! standard input closes however gridrace dies, so it can still clean up.
//!
//! It is sent each [`Order`] as a line of JSON, and reports how the run ended in another.

mod descendants;
mod handle;
mod polling;
mod queueing;
mod session;
mod watch;

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Seek, Write};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, Result};
use procfs_core::FromRead;
use procfs_core::process::Status;
use rustix::process::{Resource, Rlimit, setrlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub use self::session::*;
pub(crate) use self::{handle::*, polling::*, queueing::*};

/// Runs the command `program` as often as gridrace asks, until that hangs up. This takes over the whole process, and its
/// signals.
pub fn serve_as_supervisor(program: &[OsString]) -> u8 {
    serve(program).is_err().into()
}

/// The signals that ask a process to stop. `nohup` ignores SIGHUP, and it must stay so. Where the system does not
/// say, SIGHUP is left alone.
pub fn stop_signals() -> impl Iterator<Item = i32> {
    let status = Status::from_file("/proc/self/status");
    let is_heeded = status.is_ok_and(|own| own.sigign >> (SIGHUP - 1) & 1 == 0);
    [SIGINT, SIGTERM].into_iter().chain(is_heeded.then_some(SIGHUP))
}

fn serve(program: &[OsString]) -> Result<()> {
    let (executable, arguments) = program.split_first().context("there is no program to run")?;
    let stop = Arc::new(AtomicBool::new(false));
    stop_signals().try_for_each(|signal| signal_hook::flag::register(signal, Arc::clone(&stop)).map(drop))?;
    descendants::adopt_orphans()?;
    // Shrinking a crash would otherwise dump core hundreds of times.
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let (mut orders, mut line) = (io::stdin().lock(), String::new());
    while !stop.load(Ordering::Relaxed) && orders.read_line(&mut line)? > 0 {
        let mut command = Command::new(executable);
        command.args(arguments);
        let execution = match serde_json::from_str(&std::mem::take(&mut line))? {
            Order::Run(order, input_length) => {
                let mut input = orders.by_ref().take(input_length);
                let file = to_temporary_file(&mut input).context("cannot put its input in a temporary file");
                io::copy(&mut input, &mut io::sink())?;
                file.and_then(|file| {
                    let (stdout, stdout_writer) = io::pipe()?;
                    command.stdin(file).stdout(stdout_writer);
                    watch::run(command, order, Some(stdout), TICK, &stop)
                })
            }
            Order::Session(folder) => serve_session(command, &folder, &stop),
        };
        let report: Report = execution.map_err(|error| format!("{error:#}"));
        writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?;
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
