//! Notices a command that runs an installed version on both sides, which would pass whatever the revisions hold.
//!
//! It goes by the times at which the files of the two copies were last read.

use std::fs::{self, File, FileTimes};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use walkdir::WalkDir;

use super::Revision;
use crate::{Program, files};

/// The extensions of code. A change to any other file may well leave an engine as it was.
const CODE: [&str; 20] = [
    "c", "cc", "cpp", "cs", "cxx", "go", "h", "hpp", "java", "jl", "js", "kt", "lua", "mjs", "py", "pyx",
    "rb", "rs", "sh", "ts",
];

/// How two revisions differ. All paths are from their roots.
pub struct Changes {
    roots: [PathBuf; 2],
    changed: Vec<PathBuf>,
    /// The files that an adapter's command names, and that are the same on both sides.
    adapter: Vec<PathBuf>,
    watched: Vec<(PathBuf, PathBuf)>,
}

impl Changes {
    /// For `sides` that have not been built yet.
    pub fn between(sides: &[Revision<'_>; 2], adapter: Option<&Program>) -> Self {
        let roots = sides.each_ref().map(|side| side.root.clone());
        // A file that is only added or removed changes nothing until another one uses it.
        let names = files_under(&roots[0]).filter(|name| roots[1].join(name).is_file());
        let is_same = |name: &PathBuf| roots.iter().map(|root| fs::read(root.join(name)).ok()).all_equal();
        let (same, changed): (Vec<_>, _) = names.partition(is_same);
        let named =
            adapter.iter().flat_map(|own| own.words()).filter_map(|word| sides[0].checkout.name_of(word));
        Self {
            adapter: named.filter(|name| same.contains(name)).collect(),
            roots,
            changed,
            watched: Vec::new(),
        }
    }

    /// Marks every file as unread, with those that a build has made.
    pub fn watch(&mut self) {
        let in_side = |root: &PathBuf| files_under(root).map(|name| (root.join(&name), name)).collect_vec();
        self.watched = self.roots.iter().flat_map(in_side).collect();
        self.watched.iter().for_each(|(path, _)| mark_unread(path));
    }

    /// Whether [`missed`](Self::missed) cannot tell, as the file system keeps no times of access.
    pub fn are_untraceable(&self) -> bool {
        !self.changed.is_empty() && !self.watched.is_empty() && !keeps_times_of_access()
    }

    /// A changed file, if nothing has been read since [`watch`](Self::watch) that could have run the change.
    pub fn missed(&self) -> Option<&PathBuf> {
        let read = self.watched.iter().filter(|own| is_read(&own.0)).map(|own| &own.1).collect_vec();
        let is_code =
            |name: &&PathBuf| name.extension().is_some_and(|own| CODE.iter().any(|code| own == *code));
        let missed = self.changed.iter().find(is_code).or(self.changed.first().filter(|_| read.is_empty()));
        missed.filter(|_| {
            !self.watched.is_empty()
                && read.iter().all(|name| self.adapter.contains(name))
                && keeps_times_of_access()
        })
    }
}

fn files_under(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    entries.filter_map(move |entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()))
}

fn mark_unread(path: &Path) {
    _ = File::open(path)
        .and_then(|file| file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH)));
}

fn is_read(path: &Path) -> bool {
    path.metadata().and_then(|own| own.accessed()).ok() != Some(SystemTime::UNIX_EPOCH)
}

fn keeps_times_of_access() -> bool {
    files::scratch_folder().is_ok_and(|folder| {
        let probe = &folder.path().join("probe");
        fs::write(probe, "probe").map(|()| mark_unread(probe)).and_then(|()| fs::read(probe)).is_ok()
            && is_read(probe)
    })
}
