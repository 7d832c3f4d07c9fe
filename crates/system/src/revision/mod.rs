//! A copy of one version of the user's git repository, in which their code is built and run.

mod checkout;

use std::ffi::OsString;
use std::fs::{self, File, FileTimes};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use itertools::{Itertools, chain};
use tempfile::TempDir;
use walkdir::WalkDir;

pub use self::checkout::{Checkout, Version};
use crate::{Context, Ending, ProcessLimits, Program, files, in_shell, memory, printable, tell};

/// How many of its last lines a build that fails gets to show, from each of its two streams.
const LINES_OF_A_FAILED_BUILD: usize = 20;

/// Dropping it removes the copy.
pub struct Revision<'a> {
    checkout: &'a Checkout,
    pub version: Version,
    root: PathBuf,
    /// The files that it lacks and got from the working tree, as paths from the root.
    pub borrowed: Vec<PathBuf>,
    is_built: bool,
    watched: Vec<PathBuf>,
    scratch: TempDir,
}

impl<'a> Revision<'a> {
    pub fn export(checkout: &'a Checkout, version: Version) -> Result<Self> {
        let scratch = files::scratch_folder()?;
        let root =
            scratch.path().canonicalize()?.join(checkout.root.file_name().unwrap_or("repository".as_ref()));
        checkout.export(&version, &root)?;
        fs::create_dir_all(root.join(&checkout.prefix))?;
        Ok(Self {
            checkout,
            version,
            root,
            borrowed: Vec::new(),
            is_built: false,
            watched: Vec::new(),
            scratch,
        })
    }

    /// The copy of the current folder, and then each folder above it in the repository.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.checkout.prefix.ancestors().map(|prefix| self.root.join(prefix))
    }

    fn folder(&self) -> PathBuf {
        self.root.join(&self.checkout.prefix)
    }

    /// Runs `script` in a shell, and says how that ended if it failed.
    pub fn build(&mut self, cx: &Context, script: &str) -> Result<Option<Ending>> {
        tell(format!("Building {}...", self.version));
        self.is_built = true;
        // A folder of builds that both sides shared would hold only the last.
        let shell = Program::in_folder(
            in_shell(&format!("unset CARGO_TARGET_DIR\n{script}")).into(),
            &self.folder(),
        )?;
        let limits = ProcessLimits::only(Duration::from_secs(24 * 3600));
        let run =
            shell.run(cx, b"", ProcessLimits { memory: memory::available(), stack: 64 << 20, ..limits })?;
        let failure = Some(run.ending).filter(|&ending| ending != Ending::Exit(0));
        for text in [&run.stdout, &run.stderr_end].into_iter().filter(|_| failure.is_some()) {
            String::from_utf8_lossy(text)
                .lines()
                .tail(LINES_OF_A_FAILED_BUILD)
                .for_each(|line| tell(printable(line)));
        }
        Ok(failure)
    }

    /// Takes from the working tree the files that `program` names and it lacks, as an adapter is newer than most revisions.
    pub fn borrow_files_of(&mut self, program: &Program) -> Result<()> {
        for name in program.words().iter().filter_map(|word| self.checkout.name_of(word)) {
            let is_lacking = self.checkout.root.join(&name).is_file() && !self.root.join(&name).exists();
            if is_lacking && self.checkout.copy_from_working_tree(&name, &self.root)? {
                self.borrowed.push(name);
            }
        }
        Ok(())
    }

    /// `program` as it runs in this copy. Its paths lead here in place of the checkout, and others where they did.
    pub fn moved_here(&self, program: &Program) -> Result<Program> {
        let moved = |word: &OsString| match (self.checkout.name_of(word), Path::new(word)) {
            (Some(name), path) if path.is_absolute() || path.starts_with("..") => {
                Some(self.root.join(name)).filter(|copy| copy.exists()).map_or(word.clone(), Into::into)
            }
            (None, path) if path.exists() => std::path::absolute(path).map_or(word.clone(), Into::into),
            _ => word.clone(),
        };
        let program = Program::in_folder(program.words().iter().map(moved).collect(), &self.folder())?;
        // Otherwise Python would import the version that is installed. A build knows better where its package is.
        let sources = Some(self.folder().join("src")).filter(|folder| folder.is_dir() && !self.is_built);
        let inherited = std::env::var_os("PYTHONPATH").iter().flat_map(std::env::split_paths).collect_vec();
        Ok(program
            .with_variable("PYTHONPATH", &std::env::join_paths(chain!([self.folder()], sources, inherited))?))
    }

    /// Marks each of its own files as unread, for [`is_unused`](Self::is_unused).
    pub fn watch_reads(&mut self) {
        let entries =
            WalkDir::new(&self.root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let is_own = |path: &PathBuf| !self.borrowed.iter().any(|name| self.root.join(name) == *path);
        self.watched = entries.map(walkdir::DirEntry::into_path).filter(is_own).collect();
        self.watched.iter().for_each(|path| mark_unread(path));
    }

    /// Whether none of those files has been read since. It is false on a file system that keeps no times of access.
    pub fn is_unused(&self) -> bool {
        let probe = &self.scratch.path().join(".probe");
        let keeps_times =
            fs::write(probe, "probe").map(|()| mark_unread(probe)).and_then(|()| fs::read(probe)).is_ok()
                && is_read(probe);
        keeps_times && !self.watched.is_empty() && !self.watched.iter().any(|path| is_read(path))
    }
}

fn mark_unread(path: &Path) {
    _ = File::open(path)
        .and_then(|file| file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH)));
}

fn is_read(path: &Path) -> bool {
    path.metadata().and_then(|own| own.accessed()).ok() != Some(SystemTime::UNIX_EPOCH)
}
