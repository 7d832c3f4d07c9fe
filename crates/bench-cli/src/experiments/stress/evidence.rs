//! The folder in which `stress` leaves inputs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::oracle::Test;
use crate::system::files;

pub(crate) struct StressFolder<'a>(&'a Path);

impl<'a> StressFolder<'a> {
    pub(super) const FAILURE: &'static str = "failure";
    pub(super) const ORIGINAL: &'static str = "original";
    pub(super) const TIME_LIMIT: &'static str = "time-limit";
    pub(super) const SLOWEST: &'static str = "slowest";

    /// Refuses a folder that holds anything but what an earlier run left, unless the user insists.
    pub(crate) fn claim(folder: &'a Path, force: bool) -> Result<Self> {
        let evidence = Self(folder);
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        ensure!(
            force || entries.all(|entry| evidence.own_files().any(|own| own == entry.path())),
            "the folder {} holds other work: choose another, or give --force",
            folder.display()
        );
        files::make_folder(folder)?;
        Ok(evidence)
    }

    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let names = [Self::FAILURE, Self::ORIGINAL, Self::TIME_LIMIT, Self::SLOWEST];
        names
            .into_iter()
            .flat_map(|name| ["in", "ans"].map(|extension| self.0.join(name).with_extension(extension)))
    }

    /// Removes what an earlier run left, which could be taken for this one's.
    pub(crate) fn clear(&self) -> Result<()> {
        let remove = |path: PathBuf| {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
        };
        self.own_files().filter(|path| path.exists()).try_for_each(remove)
    }

    /// Writes `NAME.in` and `NAME.ans`, and gives the path of the first.
    pub(super) fn keep(&self, name: &str, test: &Test) -> Result<String> {
        let path = self.0.join(name).with_extension("in");
        files::write(&path, &test.input)?;
        files::write(&path.with_extension("ans"), &test.answers)?;
        Ok(path.display().to_string())
    }
}
