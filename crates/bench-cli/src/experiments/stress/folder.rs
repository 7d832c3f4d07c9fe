//! The folder in which `stress` leaves inputs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, iproduct};

use crate::records::StressReport;
use crate::system::files;

/// The files of the failure, of that as it was first met, of a time limit, and of the slowest run.
const NAMES: [&str; 4] = ["failure", "original", "time-limit", "slowest"];

pub(super) struct StressFolder<'a>(&'a Path);

impl<'a> StressFolder<'a> {
    /// Refuses a folder that holds anything but what an earlier run left, unless `force` is set.
    pub(super) fn open(folder: &'a Path, force: bool) -> Result<Self> {
        let opened = Self(folder);
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let is_free = force || entries.all(|entry| opened.own_files().contains(&entry.path()));
        ensure!(is_free, "the folder {} holds other work: choose another, or give --force", folder.display());
        files::make_folder(folder)?;
        Ok(opened)
    }

    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        iproduct!(NAMES, ["in", "ans"]).map(|(name, extension)| self.0.join(name).with_extension(extension))
    }

    /// Removes what an earlier run left, which could be taken for this one's.
    pub(super) fn clear(&self) -> Result<()> {
        let remove = |path: PathBuf| {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
        };
        self.own_files().filter(|path| path.exists()).try_for_each(remove)
    }

    /// Writes the test of each run of `report`, as `NAME.in` and `NAME.ans`.
    pub(super) fn save(&self, report: &mut StressReport) -> Result<()> {
        let paths = NAMES.map(|name| self.0.join(name).with_extension("in"));
        // A replay must not overwrite the original of the failure that it replays.
        report.original.take_if(|original| paths[0] == original.sources[0]);
        let StressReport { failure, original, time_limit, unconfirmed, slowest, .. } = report;
        let runs = [failure, original, if time_limit.is_some() { time_limit } else { unconfirmed }, slowest];
        for (path, run) in paths.iter().zip(runs).filter_map(|(path, run)| Some((path, run.as_mut()?))) {
            files::write(path, &run.test.input)?;
            files::write(&path.with_extension("ans"), &run.test.answers)?;
            run.path = path.display().to_string();
        }
        Ok(())
    }
}
