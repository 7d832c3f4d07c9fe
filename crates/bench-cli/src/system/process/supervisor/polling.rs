//! Waits on pipes without blocking for good.

use std::io;
use std::os::fd::BorrowedFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

/// How often limits and cancellation are checked. No measured time depends on it.
pub(super) const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };

/// Waits until one of `sources` has bytes or has closed, and says which have.
pub(super) fn readable<const N: usize>(
    sources: [Option<BorrowedFd<'_>>; N],
    timeout: &Timespec,
) -> io::Result<[bool; N]> {
    let mut polled: Vec<_> =
        sources.iter().flatten().map(|source| PollFd::new(source, PollFlags::IN)).collect();
    match poll(&mut polled, Some(timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut events = polled.iter().map(|source| !source.revents().is_empty());
    Ok(sources.map(|source| source.is_some() && events.next() == Some(true)))
}
