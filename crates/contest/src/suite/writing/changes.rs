//! How a run's files replace those in a package's folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context as _, Result};
use gridrace_system::{files, json};
use itertools::Itertools;
use tempfile::TempDir;

use crate::{MANIFEST, Manifest, PackageFolder, SAMPLES, hash};

/// What a run does to one file. A file of `suite`'s own that has no change is removed.
pub enum Change {
    /// Unless the user has edited the file.
    Write(Vec<u8>),
    /// The user's edits are in it. The file is `suite`'s only if it was so before.
    Update(Vec<u8>),
    /// The file is the user's from now on.
    HandOver(Vec<u8>),
    /// For a file that moves.
    Remove,
}

impl Change {
    fn contents(&self) -> Option<&Vec<u8>> {
        match self {
            Self::Write(new) | Self::Update(new) | Self::HandOver(new) => Some(new),
            Self::Remove => None,
        }
    }
}

pub(crate) type Changes = BTreeMap<String, Change>;

impl PackageFolder {
    /// Whether `change` would replace the user's work, and so is not made.
    pub fn refuses(&self, file: &str, change: &Change) -> bool {
        matches!(change, Change::Write(new) if self.is_users(file) && self.contents(file).as_ref() != Some(new))
    }

    /// The contents of each file, once `changes` are made.
    pub fn after(&self, changes: &Changes) -> BTreeMap<String, Vec<u8>> {
        let contents = |file: &String| match changes.get(file).filter(|change| !self.refuses(file, change)) {
            Some(change) => change.contents().cloned(),
            None if !self.is_dropped(file, changes) => self.contents(file),
            _ => None,
        };
        let files = self.paths.iter().chain(changes.keys()).unique().filter(|&file| file != MANIFEST);
        files.filter_map(|file| Some((file.clone(), contents(file)?))).collect()
    }

    fn is_dropped(&self, file: &str, changes: &Changes) -> bool {
        changes.get(file).map_or(self.own.contains(file), |change| matches!(change, Change::Remove))
    }

    /// Makes `changes`. All is written aside first, and a new folder appears in one step.
    pub fn save(&self, changes: &Changes, mut manifest: Manifest) -> Result<()> {
        let mut written = Vec::new();
        for (file, change) in changes {
            let Some(new) = change.contents() else { continue };
            // An edited file is `suite`'s again if the edit is undone. One that the user made never is.
            let was_written = self.manifest.as_ref().is_some_and(|old| old.files.contains_key(file));
            let is_written = matches!(change, Change::Write(_)) && (was_written || !self.is_users(file));
            if is_written || matches!(change, Change::Update(_)) && self.own.contains(file) {
                manifest.files.insert(file.clone(), hash(new));
            }
            if !self.refuses(file, change) && self.contents(file).as_ref() != Some(new) {
                written.push((file.as_str(), &new[..]));
            }
        }
        manifest.deleted_samples.clone_from(&self.deleted_samples);
        let manifest = json(&manifest);
        written.push((MANIFEST, manifest.as_bytes()));
        self.commit(&self.draft()?.path().join("new"), &written, changes)
            .with_context(|| format!("cannot write {}", self.root.display()))
    }

    /// An empty folder on the same file system. It lives only while files are written, so a run that is killed
    /// during its long search leaves none behind.
    pub(crate) fn draft(&self) -> Result<TempDir> {
        let parent = self.root.parent().filter(|_| !self.root.exists()).unwrap_or(&self.root);
        files::make_folder(parent)?;
        TempDir::with_prefix_in(".gridrace-", parent)
            .with_context(|| format!("cannot write in {}", parent.display()))
    }

    fn commit(&self, draft: &Path, written: &[(&str, &[u8])], changes: &Changes) -> io::Result<()> {
        let make_parent = |path: &Path| path.parent().map_or(Ok(()), fs::create_dir_all);
        fs::create_dir_all(draft.join(SAMPLES))?;
        for (file, contents) in written {
            make_parent(&draft.join(file))?;
            fs::write(draft.join(file), contents)?;
            #[cfg(unix)]
            if Self::is_script(file) {
                fs::set_permissions(draft.join(file), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
            }
        }
        if !self.root.exists() {
            return fs::rename(draft, &self.root);
        }
        written.iter().try_for_each(|(file, _)| make_parent(&self.path(file)))?;
        written.iter().try_for_each(|(file, _)| fs::rename(draft.join(file), self.path(file)))?;
        for path in self.paths.iter().filter(|own| self.is_dropped(own, changes)).map(|own| self.path(own)) {
            fs::remove_file(&path)?;
            // A judge refuses an empty group. Only an empty folder can be removed.
            let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}
