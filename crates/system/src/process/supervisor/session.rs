//! A program that stays alive, and answers each request with one line.
//!
//! A supervisor runs it like any other program, but on two named pipes whose other ends gridrace holds. So a request
//! goes straight to the program, and passes through no third process.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::PollFlags;
use rustix::fs::{Mode, OFlags};
use rustix::io::ioctl_fionread;
use tempfile::TempDir;

use super::{descendants, watch};
use crate::{
    Context, Execution, NoReply, Order, ProcessLimits, Reply, ReplyLimits, RoundTrip, RunOrder, Supervisor,
    TICK, ThreadSnapshot, files, memory, readable, ready,
};

const REQUESTS: &str = "gridrace-requests";
const REPLIES: &str = "gridrace-replies";
/// The supervisor looks at the program's memory only this often, as other engines are being timed meanwhile.
const SLOW_TICK: Duration = Duration::from_millis(250);
/// A quick reply is awaited awake, as waking an idle core takes longer than a fast engine's query.
const TIME_TO_SPIN: Duration = Duration::from_micros(50);
/// The first request gets this much more time, as the program is still starting.
const TIME_TO_START: Duration = Duration::from_secs(2);
/// How often gridrace looks whether a program that is starting has read its first request.
const STARTING_TICK: Duration = Duration::from_micros(200);
/// How long a program may take to exit at the end of its input.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

/// Dropping it kills the program and all that it has started.
pub struct Session {
    cx: Context,
    requests: File,
    replies: File,
    supervisor: Supervisor,
    folder: TempDir,
    /// Until it has read a request, it is still starting.
    has_started: bool,
    /// One read empties a pipe of the usual size.
    chunk: Vec<u8>,
    /// The reply so far.
    text: Vec<u8>,
}

impl Session {
    pub(crate) fn start(cx: &Context, program: &[OsString], current_folder: &Path) -> Result<Self> {
        let folder = files::scratch_folder()?;
        let make_pipe = |name| {
            let path = folder.path().join(name);
            rustix::fs::mkfifoat(rustix::fs::CWD, &path, Mode::RUSR | Mode::WUSR)?;
            open_both_ends(&path)
        };
        let (requests, replies) = (make_pipe(REQUESTS)?, make_pipe(REPLIES)?);
        let mut supervisor = Supervisor::start(cx, program, current_folder)?;
        supervisor.send(&Order::Session(folder.path().to_owned()), &[]);
        let (cx, chunk) = (cx.clone(), vec![0; 64 * 1024]);
        Ok(Self { cx, requests, replies, supervisor, folder, has_started: false, chunk, text: vec![] })
    }

    /// The program's `TMPDIR`. It is removed when the program ends, however gridrace does.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Whether the program has taken any request from its input.
    pub fn has_read_a_request(&self) -> bool {
        self.has_started || ioctl_fionread(&self.requests) == Ok(0)
    }

    /// Of all that the program has started.
    pub fn thread_snapshot(&self) -> ThreadSnapshot {
        ThreadSnapshot::of(
            descendants::below(self.supervisor.pid()).into_iter().flat_map(descendants::threads),
        )
    }

    /// Sends `request` and waits for a line, calling `waiting` now and then. After anything but a line, the
    /// session is of no more use.
    pub fn ask(&mut self, request: &[u8], limits: ReplyLimits, waiting: &mut dyn FnMut()) -> Reply {
        self.text.clear();
        let time = self.exchange(request, limits, waiting);
        Reply { text: String::from_utf8_lossy(self.text.trim_ascii()).into_owned(), time }
    }

    fn exchange(&mut self, mut unsent: &[u8], limits: ReplyLimits, waiting: &mut dyn FnMut()) -> RoundTrip {
        // A late second line would be taken for the answer to this request.
        self.receive()?;
        if !self.text.trim_ascii().is_empty() {
            return Err(NoReply::ExtraLine);
        }
        let time_limit = limits.time + if self.has_started { Duration::ZERO } else { TIME_TO_START };
        let (start, mut has_line) = (Instant::now(), false);
        // The program's start is no part of a round trip, so the first one counts from when the request was read.
        let mut last_unread = Duration::ZERO;
        loop {
            if !unsent.is_empty() {
                unsent = &unsent[unless_blocked(self.requests.write(unsent))?..];
            }
            if !self.has_started {
                self.has_started = ioctl_fionread(&self.requests).map_err(failed)? == 0;
                last_unread = if self.has_started { last_unread } else { start.elapsed() };
            }
            let pipes = [
                Some((self.replies.as_fd(), PollFlags::IN)),
                Some((self.supervisor.reports.get_ref().as_fd(), PollFlags::IN)),
                (!unsent.is_empty()).then(|| (self.requests.as_fd(), PollFlags::OUT)),
            ];
            let is_spinning = start.elapsed() < TIME_TO_SPIN;
            if is_spinning {
                std::thread::yield_now();
            }
            let tick = if self.has_started { TICK } else { STARTING_TICK };
            let wait = if is_spinning || has_line && unsent.is_empty() { Duration::ZERO } else { tick };
            let [has_text, has_ended, _] = ready(pipes, wait).map_err(failed)?;
            if has_text {
                has_line |= self.receive()?;
            }
            let time = start.elapsed();
            match () {
                _ if self.text.len() > limits.bytes => return Err(NoReply::TooLong),
                _ if has_line && self.text.trim_ascii().contains(&b'\n') => return Err(NoReply::ExtraLine),
                _ if has_line && unsent.is_empty() => {
                    self.has_started = true;
                    return Ok(time - last_unread);
                }
                _ if self.cx.is_interrupted() => return Err(NoReply::Interrupted),
                _ if has_ended && !has_text => {
                    return Err(self.supervisor.report().map_or_else(NoReply::Error, NoReply::Ended));
                }
                _ if time > time_limit => return Err(NoReply::TimeLimit),
                _ => waiting(),
            }
        }
    }

    /// Adds what has come to the reply, and says whether that ended a line that is not blank.
    fn receive(&mut self) -> Result<bool, NoReply> {
        let length = unless_blocked(self.replies.read(&mut self.chunk))?;
        let (before, new) = (self.text.len(), &self.chunk[..length]);
        self.text.extend(new);
        let end = new.iter().rposition(|&byte| byte == b'\n');
        Ok(end.is_some_and(|end| !self.text[..before + end].trim_ascii_end().is_empty()))
    }

    /// Ends the program's input, and gives it a moment to exit by itself.
    pub fn end(self) {
        drop(self.requests);
        let _ = readable([Some(self.supervisor.reports.get_ref().as_fd())], TIME_TO_EXIT);
    }
}

fn unless_blocked(moved: io::Result<usize>) -> Result<usize, NoReply> {
    match moved {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
        _ => moved.map_err(failed),
    }
}

fn failed(error: impl Into<anyhow::Error>) -> NoReply {
    NoReply::Error(error.into())
}

/// Such a file never waits for the other process, and never tells of its end. The supervisor does that.
fn open_both_ends(pipe: &Path) -> io::Result<File> {
    File::options().read(true).write(true).custom_flags(OFlags::NONBLOCK.bits() as i32).open(pipe)
}

/// The supervisor's side.
pub(crate) fn serve_session(mut command: Command, folder: &Path, stop: &AtomicBool) -> Result<Execution> {
    let open = |name, is_for_writing: bool| {
        let path = folder.join(name);
        // Opening one end would wait for good if gridrace had already closed the other.
        let _other_end = open_both_ends(&path)?;
        File::options().read(!is_for_writing).write(is_for_writing).open(path)
    };
    command.stdin(open(REQUESTS, false)?).stdout(open(REPLIES, true)?).env("TMPDIR", folder);
    // Memory is limited just enough to protect the machine.
    let limits = ProcessLimits { time: Duration::MAX, memory: memory::available(), ..Default::default() };
    let execution = watch::run(command, RunOrder { limits, ..RunOrder::default() }, None, SLOW_TICK, stop);
    let _ = fs::remove_dir_all(folder);
    execution
}
