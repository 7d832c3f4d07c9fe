//! One run, inside the supervisor. One thread starts the program and sleeps in `waitid`, so the clock stops the
//! moment that it ends. Another collects its output and holds it to its limits.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Resource, Rlimit, WaitId, WaitIdOptions, getrlimit, setrlimit, waitid};
use wait4::{ResUse, Wait4};

use super::descendants;
use crate::{Ending, Execution, ProcessLimits, QueueingLog, RunOrder, memory, readable, with_queueing};

const USUAL_STACK: u64 = 8 << 20;
/// How much of standard error is kept.
const STDERR_END: usize = 2000;
/// One read empties a pipe of the usual size.
const CHUNK: usize = 64 * 1024;
/// No pipe holds more than this many chunks.
const CHUNKS_IN_LARGEST_PIPE: usize = 16;

/// Runs `command`, whose standard input and output are set. What comes out of `stdout` is collected, and the limits
/// are checked at every `tick`. The run is given up once `stop` is set.
pub(super) fn run(
    mut command: Command,
    RunOrder { more_arguments, limits, measures_queueing }: RunOrder,
    stdout: Option<PipeReader>,
    tick: Duration,
    stop: &AtomicBool,
) -> Result<Execution> {
    let [(stderr, stderr_writer), (ended, running)] = [io::pipe()?, io::pipe()?];
    // The program inherits it, and each of its threads reserves as much, which fails past the machine's memory.
    let stack = limits.stack.min(memory::available() / 2).max(USUAL_STACK);
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = Some(stack.min(maximum.unwrap_or(u64::MAX)));
    // A system that refuses leaves the limit as it was.
    let _ = setrlimit(Resource::Stack, Rlimit { current, maximum });
    command.args(more_arguments).stderr(stderr_writer).process_group(0);
    let (pipes, queueing) = ([stdout, Some(stderr)], measures_queueing.then(QueueingLog::default));
    let (mut watch, leader) =
        (Watcher { limits, tick, pipes, queueing, ..Watcher::default() }, OnceLock::new());
    let (finished, watched) = std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let watched = watch.follow(&ended, &leader, stop);
            if !matches!(watched, Ok(WatchEnd::ProgramEnded)) {
                leader.wait().map(descendants::kill);
            }
            watched
        });
        let started = Instant::now();
        let child = command.spawn();
        leader.get_or_init(|| child.as_ref().ok().map(Pid::from_child));
        let finished = child.and_then(|child| {
            let wait = || await_end(Pid::from_child(&child));
            let (ended, late) =
                if measures_queueing { with_queueing(wait) } else { (wait(), Duration::ZERO) };
            ended.map(|()| (child, started.elapsed(), late))
        });
        drop(running);
        (finished, watcher.join().expect("the watcher does not panic"))
    });
    let reaped = finished.and_then(|(child, wall_time, late)| {
        let queued = watch.queueing.take().map(|log| log.finish(Pid::from_child(&child), wall_time, late));
        Ok((child.wait4()?, wall_time, queued))
    });
    leader.wait().map(descendants::kill_and_reap);
    let ((ResUse { status, rusage }, wall_time, queued), watched) = (reaped?, watched?);
    watch.drain()?;
    let peak_memory = watch.peak_memory.max(rusage.maxrss);
    let cpu_time = watch.cpu_time.max(rusage.utime + rusage.stime);
    let [mut stdout, stderr_end] = watch.printed;
    let ending = match watched {
        WatchEnd::Abandoned => bail!("it was stopped from outside"),
        _ if peak_memory > limits.memory => Ending::MemoryLimit,
        _ if stdout.len() > limits.output => Ending::OutputLimit,
        WatchEnd::OverLimit => Ending::TimeLimit,
        _ if (if limits.is_wall_time { wall_time } else { cpu_time }) > limits.time => Ending::TimeLimit,
        _ => status.code().map_or_else(|| Ending::Signal(status.signal().unwrap_or(0)), Ending::Exit),
    };
    stdout.truncate(limits.output);

    let unqueued_time = queued.map(|run| run.less_queueing(cpu_time));
    Ok(Execution { ending, wall_time, cpu_time, unqueued_time, peak_memory, stdout, stderr_end })
}

/// Waits until `process` has ended, and leaves it to be reaped.
fn await_end(process: Pid) -> io::Result<()> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    Ok(retry_on_intr(|| waitid(WaitId::Pid(process), options)).map(drop)?)
}

/// The program's first process, once it has been started or has failed to.
type Leader = OnceLock<Option<Pid>>;

enum WatchEnd {
    ProgramEnded,
    OverLimit,
    /// gridrace has hung up, or the supervisor was told to stop.
    Abandoned,
}

#[derive(Default)]
struct Watcher {
    limits: ProcessLimits,
    tick: Duration,
    /// Standard output and standard error, until they close.
    pipes: [Option<PipeReader>; 2],
    printed: [Vec<u8>; 2],
    peak_memory: u64,
    /// These two are looked at only once the wall clock has passed the limit.
    cpu_time: Duration,
    slept: Duration,
    queueing: Option<QueueingLog>,
}

impl Watcher {
    fn follow(&mut self, ended: &PipeReader, leader: &Leader, stop: &AtomicBool) -> io::Result<WatchEnd> {
        let (started, orders, tick) = (Instant::now(), io::stdin(), self.tick);
        let mut next_memory_check = started + tick;
        let mut next_look = started + QueueingLog::gap_after(Duration::ZERO);
        loop {
            let [stdout, stderr] = self.pipes.each_ref().map(|pipe| pipe.as_ref().map(AsFd::as_fd));
            let to_look = self.queueing.as_ref().map(|_| next_look.saturating_duration_since(Instant::now()));
            let wait = tick.min(to_look.unwrap_or(tick));
            let [stdout, stderr, has_ended, has_hung_up] =
                readable([stdout, stderr, Some(ended.as_fd()), Some(orders.as_fd())], wait)?;
            self.collect([stdout, stderr])?;
            if has_hung_up || stop.load(Ordering::Relaxed) {
                return Ok(WatchEnd::Abandoned);
            }
            if has_ended {
                return Ok(WatchEnd::ProgramEnded);
            }
            if let Some(log) = self.queueing.as_mut().filter(|_| Instant::now() >= next_look) {
                log.look();
                next_look = Instant::now() + QueueingLog::gap_after(started.elapsed());
            }
            if Instant::now() >= next_memory_check {
                self.peak_memory =
                    leader.wait().map_or(0, |leader| descendants::new_peak(leader, self.peak_memory));
                if started.elapsed() > self.limits.time {
                    self.cpu_time = self.cpu_time.max(descendants::cpu_time());
                    if !descendants::is_any_running() {
                        self.slept += tick + next_memory_check.elapsed();
                    }
                }
                next_memory_check = Instant::now() + tick;
            }
            let is_too_large = self.peak_memory > self.limits.memory;
            let is_too_long = self.printed[0].len() > self.limits.output;
            if is_too_large || is_too_long || self.is_out_of_time(started.elapsed()) {
                return Ok(WatchEnd::OverLimit);
            }
        }
    }

    fn is_out_of_time(&self, wall_time: Duration) -> bool {
        if self.limits.is_wall_time {
            return wall_time > self.limits.time;
        }
        // A program that forks short-lived children is always running, and their time may be counted nowhere.
        const LONGEST_WAIT_IN_SLEEPS: u32 = 30;
        self.cpu_time > self.limits.time
            || self.slept > self.limits.longest_sleep()
            || wall_time > self.limits.longest_sleep().saturating_mul(LONGEST_WAIT_IN_SLEEPS)
    }

    /// Takes what is left in the pipes, without waiting for them to close.
    fn drain(&mut self) -> io::Result<()> {
        for _ in 0..CHUNKS_IN_LARGEST_PIPE {
            let open = self.pipes.each_ref().map(|pipe| pipe.as_ref().map(AsFd::as_fd));
            match readable(open, Duration::ZERO)? {
                [false, false] => break,
                ready => self.collect(ready)?,
            }
        }
        Ok(())
    }

    fn collect(&mut self, ready: [bool; 2]) -> io::Result<()> {
        let mut chunk = [0; CHUNK];
        for stream in (0..2).filter(|&stream| ready[stream]) {
            match self.pipes[stream].as_ref().map_or(Ok(0), |mut pipe| pipe.read(&mut chunk))? {
                0 => self.pipes[stream] = None,
                length => self.printed[stream].extend(&chunk[..length]),
            }
        }
        let stderr = &mut self.printed[1];
        stderr.drain(..stderr.len().saturating_sub(STDERR_END));
        Ok(())
    }
}
