//! A copy of one version of the user's git repository, in which their code is built and run.

mod changes;
mod checkout;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use itertools::{Itertools, chain};
use tempfile::TempDir;

pub use self::changes::Changes;
pub use self::checkout::{Checkout, Version};
use crate::{Context, Ending, ProcessLimits, Program, files, in_shell, memory, tell, tell_end_of};

/// The folders in which Python projects keep their packages, if not at the top.
const PYTHON_SOURCES: [&str; 2] = ["src", "python"];

/// Dropping it removes the copy.
pub struct Revision<'a> {
    checkout: &'a Checkout,
    pub version: Version,
    root: PathBuf,
    /// The files that it lacks and got from the working tree, as paths from the root.
    pub borrowed: Vec<PathBuf>,
    is_built: bool,
    _scratch: TempDir,
}

impl<'a> Revision<'a> {
    pub fn export(checkout: &'a Checkout, version: Version) -> Result<Self> {
        let scratch = files::scratch_folder()?;
        let root =
            scratch.path().canonicalize()?.join(checkout.root.file_name().unwrap_or("repository".as_ref()));
        checkout.export(&version, &root)?;
        fs::create_dir_all(root.join(&checkout.prefix))?;
        Ok(Self { checkout, version, root, borrowed: Vec::new(), is_built: false, _scratch: scratch })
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
        if failure.is_some() {
            tell_end_of(&run.stdout);
            tell_end_of(&run.stderr_end);
        }
        Ok(failure)
    }

    /// Takes from the working tree the text files among `words` that it lacks, as an adapter is newer than most
    /// revisions. A binary file may have been built from other code than this revision's.
    pub fn borrow_files<'w>(&mut self, words: impl Iterator<Item = &'w OsStr>) -> Result<()> {
        for name in words.filter_map(|word| self.checkout.name_of(word)) {
            let is_text = || fs::read(self.checkout.root.join(&name)).is_ok_and(|bytes| !bytes.contains(&0));
            if !self.root.join(&name).exists()
                && is_text()
                && self.checkout.copy_from_working_tree(&name, &self.root)?
            {
                self.borrowed.push(name);
            }
        }
        Ok(())
    }

    /// `program` as it runs in this copy.
    pub fn moved_here(&self, program: &Program) -> Result<Program> {
        let moved = |word: &OsString| match word.to_str().and_then(|word| word.split_once('=')) {
            Some((key, value)) => {
                [key.as_ref(), self.moved_path(value.as_ref()).as_os_str()].join("=".as_ref())
            }
            None => self.moved_path(word.as_ref()).into(),
        };
        let program = Program::in_folder(program.words().iter().map(moved).collect(), &self.folder())?;
        // Otherwise Python would import the version that is installed. After a build, the sources may lack what it made.
        let sources = PYTHON_SOURCES.map(|name| self.folder().join(name));
        let sources = sources.into_iter().filter(|folder| folder.is_dir() && !self.is_built);
        let inherited = std::env::var_os("PYTHONPATH").iter().flat_map(std::env::split_paths).collect_vec();
        let folders = chain!([self.folder()], sources, inherited.iter().map(|path| self.moved_path(path)));
        Ok(program.with_variable("PYTHONPATH", &std::env::join_paths(folders)?))
    }

    /// A `path` that leads into the checkout then leads here, if this copy has the file. Any other leads where it did.
    fn moved_path(&self, path: &Path) -> PathBuf {
        let moved = match self.checkout.name_of(path.as_ref()) {
            Some(name) if path.is_absolute() || path.starts_with("..") => Some(self.root.join(name)),
            Some(_) => None,
            None => std::path::absolute(path).ok(),
        };
        moved.filter(|moved| moved.exists()).unwrap_or_else(|| path.to_owned())
    }
}
