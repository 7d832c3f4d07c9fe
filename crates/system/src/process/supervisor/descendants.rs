//! Everything that a program has started. Linux can list it all; elsewhere only its process group is known.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use procfs_core::FromRead;
use procfs_core::process::{SmapsRollup, Stat};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, wait};

/// Makes this process the parent of every descendant whose own parent dies.
pub(super) fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(getpid()))?;
    Ok(())
}

/// Every process below this one, dead or alive.
pub(super) fn all() -> Vec<Pid> {
    below(getpid())
}

pub(super) fn below(process: Pid) -> Vec<Pid> {
    let (mut found, mut parents) = (Vec::new(), vec![process]);
    while let Some(parent) = parents.pop() {
        for list in threads(parent).filter_map(|thread| fs::read_to_string(thread.join("children")).ok()) {
            let children = list.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?));
            parents.extend(children.inspect(|&child| found.push(child)));
        }
    }
    found
}

/// The folder of each thread of `process`.
pub(super) fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten().map(|thread| thread.path())
}

/// `R` if `thread` is running or ready to run, `S` if it sleeps, and so on.
pub(super) fn state(thread: &Path) -> Option<char> {
    Some(Stat::from_file(thread.join("stat")).ok()?.state)
}

pub(super) fn is_any_running() -> bool {
    all().into_iter().flat_map(threads).any(|thread| state(&thread) == Some('R'))
}

/// That of every process below this one, and of the children that they have waited for.
pub(super) fn cpu_time() -> Duration {
    let stats = all().into_iter().flat_map(|process| Stat::from_file(format!("/proc/{process}/stat")));
    let ticks: u64 = stats.map(|own| own.utime + own.stime + (own.cutime + own.cstime) as u64).sum();
    Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32
}

/// The resident memory of `leader` and all that it has started, or `peak` if that is more. A page that several
/// of them share counts once.
pub(super) fn new_peak(leader: Pid, peak: u64) -> u64 {
    // Even a zombie holds a process number, so endless forking must run into the limit too.
    const LEAST: u64 = 1_000_000;
    let processes = || all().into_iter().filter(|&process| process != leader).chain([leader]);
    let total =
        |bytes: fn(Pid) -> Option<u64>| processes().map(|one| bytes(one).unwrap_or(0).max(LEAST)).sum();
    let at_most: u64 = total(resident);
    if at_most <= peak || processes().count() == 1 {
        return at_most.max(peak);
    }
    // Shares are slow to read, and shift when a process forks or ends meanwhile. So two readings must agree.
    let shared = || total(|process| proportional(process).or_else(|| resident(process)));
    Some(shared()).filter(|&first| first > peak).map_or(peak, |first| first.min(shared()).max(peak))
}

/// Resident bytes, with each page divided among the processes that share it. Only Linux tells.
fn proportional(process: Pid) -> Option<u64> {
    let rollup = SmapsRollup::from_file(format!("/proc/{process}/smaps_rollup")).ok()?;
    rollup.memory_map_rollup.iter().next()?.extension.map.get("Pss").copied()
}

#[cfg(target_os = "linux")]
fn resident(process: Pid) -> Option<u64> {
    let pages = procfs_core::process::StatM::from_file(format!("/proc/{process}/statm")).ok()?.resident;
    Some(pages * rustix::param::page_size() as u64)
}

#[cfg(not(target_os = "linux"))]
fn resident(process: Pid) -> Option<u64> {
    let (process, mut system) =
        (sysinfo::Pid::from_u32(process.as_raw_pid() as u32), sysinfo::System::new().ok()?);
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[process]), false);
    system.process(process).map(sysinfo::Process::memory)
}

/// Kills the group of `leader`, and every descendant that has left it. Says whether any could be signalled.
pub(super) fn kill(leader: Pid) -> bool {
    let _ = kill_process_group(leader, Signal::KILL);
    all().into_iter().filter(|&process| kill_process(process, Signal::KILL).is_ok()).count() > 0
}

/// Kills until no child is left, since a process may fork between being listed and being killed.
pub(super) fn kill_and_reap(leader: Pid) {
    // A process that runs as another user cannot be killed, and must not be waited for.
    const MOST_FRUITLESS_ROUNDS: u32 = 1000;
    let _ = kill_process_group(leader, Signal::KILL);
    let mut fruitless_rounds = 0;
    while fruitless_rounds < MOST_FRUITLESS_ROUNDS {
        match wait(WaitOptions::NOHANG) {
            Ok(Some(_)) | Err(Errno::INTR) => {}
            Ok(None) => {
                fruitless_rounds += u32::from(!kill(leader));
                std::thread::yield_now();
            }
            Err(_) => break,
        }
    }
}
