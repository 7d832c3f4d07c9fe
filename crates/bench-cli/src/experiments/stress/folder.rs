//! The folder in which `stress` leaves inputs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::records::{JudgedRun, SavedRun};
use crate::system::files;

pub(super) struct StressFolder<'a>(&'a Path);

impl<'a> StressFolder<'a> {
    pub(super) const FAILURE: &'static str = "failure";
    pub(super) const ORIGINAL: &'static str = "original";
    pub(super) const TIME_LIMIT: &'static str = "time-limit";
    pub(super) const SLOWEST: &'static str = "slowest";

    /// Refuses a folder that holds anything but what an earlier run left, unless `force` is set.
    pub(super) fn open(folder: &'a Path, force: bool) -> Result<Self> {
        let opened = Self(folder);
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        ensure!(
            force || entries.all(|entry| opened.own_files().any(|own| own == entry.path())),
            "the folder {} holds other work: choose another, or give --force",
            folder.display()
        );
        files::make_folder(folder)?;
        Ok(opened)
    }

    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let names = [Self::FAILURE, Self::ORIGINAL, Self::TIME_LIMIT, Self::SLOWEST];
        names
            .into_iter()
            .flat_map(|name| ["in", "ans"].map(|extension| self.0.join(name).with_extension(extension)))
    }

    /// Removes what an earlier run left, which could be taken for this one's.
    pub(super) fn clear(&self) -> Result<()> {
        let remove = |path: PathBuf| {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
        };
        self.own_files().filter(|path| path.exists()).try_for_each(remove)
    }

    pub(super) fn input_path(&self, name: &str) -> PathBuf {
        self.0.join(name).with_extension("in")
    }

    /// Writes the test of `run`, if there is one, as `NAME.in` and `NAME.ans`.
    pub(super) fn save(&self, name: &str, run: Option<JudgedRun>) -> Result<Option<SavedRun>> {
        let (Some(run), path) = (run, self.input_path(name)) else { return Ok(None) };
        files::write(&path, &run.test.input)?;
        files::write(&path.with_extension("ans"), &run.test.answers)?;
        Ok(Some(SavedRun { run, path: path.display().to_string() }))
    }
}
