//! How much memory searches may take.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use itertools::chain;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::bytes;

/// A search of fewer cells needs too little to matter, and is not worth asking the system about.
const LEAST_LARGE_BOARD: usize = 1 << 18;
/// The most that a built-in engine holds for a cell: two 64-bit labels and two parents for each of 12 states,
/// and its queues.
const BYTES_PER_CELL: u64 = 320;

/// What was free when first asked, within the limits of this process's cgroup and of `ulimit -v`. A fifth is left for
/// boards, queues and paths.
pub fn available() -> u64 {
    static AVAILABLE: LazyLock<u64> =
        LazyLock::new(|| [unused(), address_space()].into_iter().flatten().min().unwrap_or(u64::MAX) / 5 * 4);
    *AVAILABLE
}

fn unused() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, ProcessRefreshKind::nothing());
    let cgroup = system.process(own).and_then(Process::cgroup_limits).or_else(|| system.cgroup_limits());
    let machine = Some(system.available_memory()).filter(|&free| free > 0);
    chain(machine, cgroup.map(|limits| limits.total_memory.saturating_sub(limits.rss))).min()
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    /// The allocator's arena and the stack.
    const RESERVED_PER_THREAD: u64 = 70 << 20;
    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current?;
    let reserved = RESERVED_PER_THREAD * (rayon::current_num_threads() as u64 + 3);
    // The allocator makes do with fewer arenas when it must.
    Some(limit.saturating_sub(reserved).max(limit / 4))
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

/// Whether memory counts against a limit as soon as it is reserved, and not only once it is used.
pub fn is_address_space_limited() -> bool {
    address_space().is_some()
}

/// What one search of a board of `cells` may hold, unless the board is too small to need a limit.
pub fn limit_for(cells: usize) -> Option<u64> {
    (cells >= LEAST_LARGE_BOARD).then(available)
}

/// How many threads may search boards of `cells` at once, unless all may. It is at least 1.
pub fn thread_limit_for(cells: usize) -> Option<usize> {
    let fitting = (limit_for(cells)? / (cells as u64 * BYTES_PER_CELL)).max(1) as usize;
    (fitting < rayon::current_num_threads()).then_some(fitting)
}

/// Whether so many bytes are available. A few megabytes always are.
pub fn fits(needed: u64) -> bool {
    needed < 16 << 20 || needed <= available()
}

/// Refuses `work` that needs more than is available.
pub fn require(needed: u64, work: &str, advice: &str) -> Result<()> {
    let free = || bytes(available());
    ensure!(fits(needed), "{work} needs about {} of memory, and {} is free: {advice}", bytes(needed), free());
    Ok(())
}
