//! Waits on pipes without blocking for good.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

/// How often limits and cancellation are checked. No measured time depends on it.
pub(crate) const TICK: Duration = Duration::from_millis(10);

type Awaited<'a> = (BorrowedFd<'a>, PollFlags);
type Readiness<const N: usize> = io::Result<[bool; N]>;

/// Waits until one of `pipes` has bytes or has closed, and says which have.
pub(crate) fn readable<const N: usize>(pipes: [Option<BorrowedFd>; N], time: Duration) -> Readiness<N> {
    ready(pipes.map(|pipe| Some((pipe?, PollFlags::IN))), time)
}

/// Waits until one of `pipes` is ready for what its flags say or has closed, and says which are.
pub(crate) fn ready<const N: usize>(pipes: [Option<Awaited>; N], timeout: Duration) -> Readiness<N> {
    let mut polled: Vec<_> = pipes.iter().flatten().map(|(pipe, flags)| PollFd::new(pipe, *flags)).collect();
    match poll(&mut polled, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut events = polled.iter().map(|pipe| !pipe.revents().is_empty());
    Ok(pipes.map(|pipe| pipe.is_some() && events.next() == Some(true)))
}
