//! The folder in which `stress` leaves inputs.
//!
//! Each run's files go in a subfolder named after their contents, which no other run changes. The latest run's
//! are also copied to the top, where scripts look for them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use gridrace_harness::JudgedRun;
use gridrace_system::{Context, files, shell, tell};
use itertools::{Itertools, iproduct};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::StressReport;

/// The files of the failure, of that as it was first met, of a time limit, of the slowest run, and of a skipped input.
const NAMES: [&str; 5] = ["failure", "original", "time-limit", "slowest", "skipped"];
/// It has a folder like this one for each submission of a package.
pub(crate) const SUBMISSIONS_FOLDER: &str = "by-submission";
const RUN_PREFIX: &str = "run-";

type NamedRuns<'a> = Vec<(&'static str, &'a mut JudgedRun)>;

pub(crate) struct StressFolder<'a> {
    cx: &'a Context,
    path: &'a Path,
}
impl<'a> StressFolder<'a> {
    /// Refuses a folder that holds anything but what earlier runs left, unless `force` is set.
    pub(crate) fn open(cx: &'a Context, folder: &'a Path, force: bool) -> Result<Self> {
        files::make_folder(folder)?;
        let opened = Self { cx, path: folder };
        let _lock = opened.lock();
        let is_own = |entry: fs::DirEntry| {
            opened.latest_files().contains(&entry.path())
                || entry.file_name() == SUBMISSIONS_FOLDER
                || (entry.file_name().to_string_lossy().starts_with(RUN_PREFIX) && entry.path().is_dir())
        };
        let is_free = force || fs::read_dir(folder).into_iter().flatten().flatten().all(is_own);
        ensure!(is_free, "the folder {} holds other work: choose another, or give --force", folder.display());
        Ok(opened)
    }

    /// Keeps other runs out while it lives, where the system can lock a folder.
    fn lock(&self) -> Option<File> {
        File::open(self.path).ok().filter(|folder| folder.lock().is_ok())
    }

    fn latest_files(&self) -> impl Iterator<Item = PathBuf> {
        iproduct!(NAMES, ["in", "ans"]).map(|(name, ending)| self.path.join(name).with_extension(ending))
    }

    /// Saves the test of each run of `report`, and notes its path there. If the folder cannot be written, the
    /// system's temporary folder is tried. A finding is worth printing even if neither can.
    pub(crate) fn save(&self, report: &mut StressReport, inputs: &[&Path]) {
        let StressReport { failure, original, time_limit, unfinished, slowest, skipped, .. } = report;
        let runs =
            [failure, original, if time_limit.is_some() { time_limit } else { unfinished }, slowest, skipped];
        let mut runs: NamedRuns<'_> =
            NAMES.into_iter().zip(runs).filter_map(|(name, run)| Some((name, run.as_mut()?))).collect();
        if runs.is_empty() {
            return;
        }
        let own = subfolder_name(runs.iter().flat_map(|(_, run)| [run.test.input(), &run.test.answers]));
        let warn = |error: &anyhow::Error| tell(format!("warning: {error:#}"));

        let _lock = self.lock();
        let folders = [self.path.join(&own), std::env::temp_dir().join(format!("gridrace-stress-{own}"))];
        if let Some(folder) = folders.iter().find(|own| write(self.cx, own, &runs).inspect_err(warn).is_ok())
        {
            for (name, run) in &mut runs {
                run.path = Some(shell::path_argument(folder.join(name).with_extension("in")));
            }
        }
        // A replay of a saved input is no new finding.
        let real = |path: &Path| path.canonicalize().ok();
        let is_inside = |input: &&Path| {
            real(input).zip(real(self.path)).is_some_and(|(input, folder)| input.starts_with(folder))
        };
        if !inputs.iter().any(is_inside) && self.path.join(own).is_dir() {
            let _ = self.clear_latest().and_then(|()| write(self.cx, self.path, &runs)).inspect_err(warn);
        }
    }

    /// Moves an earlier run's files into its subfolder, or they could be taken for this one's. They are usually
    /// there already, but the first release made no subfolders, and the user may have edited them.
    fn clear_latest(&self) -> Result<()> {
        let earlier =
            self.latest_files().filter(|path| path.exists() && !self.cx.is_input(path)).collect_vec();
        let move_away = || -> std::io::Result<()> {
            let folder =
                self.path.join(subfolder_name(earlier.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?));
            earlier.iter().try_for_each(|path| {
                fs::create_dir_all(&folder)?;
                fs::rename(path, folder.join(path.file_name().unwrap_or_default()))
            })
        };
        move_away().with_context(|| format!("cannot move the earlier files in {}", self.path.display()))
    }
}

/// The subfolder for files with these `contents`, in the order of [`NAMES`].
fn subfolder_name(contents: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = contents.into_iter().fold(0, |hash, bytes| xxh3_64_with_seed(bytes.as_ref(), hash));
    format!("{RUN_PREFIX}{:08x}", hash as u32)
}

/// Writes each test as `NAME.in` and `NAME.ans`.
fn write(cx: &Context, folder: &Path, runs: &NamedRuns<'_>) -> Result<()> {
    files::make_folder(folder)?;
    runs.iter().try_for_each(|(name, run)| {
        cx.write(&folder.join(name).with_extension("in"), run.test.input())?;
        // A reference that failed gave none.
        let answers = Some(&run.test.answers).filter(|answers| !answers.is_empty());
        answers.map_or(Ok(()), |answers| cx.write(&folder.join(name).with_extension("ans"), answers))
    })
}
