//! Reads versions of the user's files from git. The checkout, its index and its list of work trees stay as they are.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use derive_more::Display;
use itertools::Itertools;

use crate::files;

/// The repository that the current folder is in.
pub struct Checkout {
    pub(super) root: PathBuf,
    /// The way from there to the current folder.
    pub(super) prefix: PathBuf,
}

/// A commit, or the working tree. It prints as a report names it.
#[derive(Display)]
#[display("{name}")]
pub struct Version {
    name: String,
    commit: Option<String>,
}

impl Checkout {
    pub fn here() -> Result<Self> {
        let ask =
            |flag| git(Path::new("."), &["rev-parse", flag]).map(|text| text.trim_end_matches('\n').into());
        Ok(Self { root: ask("--show-toplevel")?, prefix: ask("--show-prefix")? })
    }

    /// The commit that git knows as `name`, or with no name the working tree.
    pub fn version(&self, name: Option<&str>) -> Result<Version> {
        let Some(name) = name else {
            return Ok(Version { name: "the working tree".to_owned(), commit: None });
        };
        let arguments =
            ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")];
        let advice = match Path::new(name).exists() {
            true => "name files of boards before --revisions",
            false => "if this clone is shallow, fetch it first",
        };
        let commit = git(&self.root, &arguments).ok().map(|text| text.trim().to_owned());
        let commit = commit.with_context(|| format!("git knows no revision `{name}`: {advice}"))?;
        let name = if commit.starts_with(name) { name.to_owned() } else { format!("{name} ({commit:.7})") };
        Ok(Version { name, commit: Some(commit) })
    }

    /// Copies the files of `version`. Those of the working tree are all that git does not ignore.
    pub(super) fn export(&self, version: &Version, to: &Path) -> Result<()> {
        let exported = match &version.commit {
            Some(commit) => export_commit(&self.root, commit, to),
            None => self.copy_from_working_tree(Path::new("."), to).map(drop),
        };
        exported.with_context(|| format!("cannot export {version}"))
    }

    /// Copies what git does not ignore under `name`, and says whether there is any.
    pub(super) fn copy_from_working_tree(&self, name: &Path, to: &Path) -> Result<bool> {
        copy_unignored(&self.root, name, to)
    }

    /// The way from the root to what `word` names, if that is in the checkout. A link is not followed.
    pub(super) fn name_of(&self, word: &OsStr) -> Option<PathBuf> {
        let path = Path::new(".").join(word);
        let real = if path.is_dir() {
            path.canonicalize().ok()?
        } else {
            path.parent()?.canonicalize().ok()?.join(path.file_name()?)
        };
        Some(real.strip_prefix(&self.root).ok()?.to_owned())
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    output_of(Command::new("git").current_dir(folder).args(arguments))
}

fn output_of(git: &mut Command) -> Result<String> {
    let output =
        git.env("GIT_LITERAL_PATHSPECS", "1").stdin(Stdio::null()).output().context("cannot run git")?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// It goes through an index of its own, since `git archive` leaves out what is marked `export-ignore`.
fn export_commit(repository: &Path, commit: &str, to: &Path) -> Result<()> {
    let scratch = files::scratch_folder()?;
    fs::create_dir_all(to)?;
    let with_own_index = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(repository).env("GIT_INDEX_FILE", scratch.path().join("index"));
        output_of(
            git.args(["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"]).args(arguments),
        )
    };
    with_own_index(&["read-tree", "--no-recurse-submodules", commit])?;
    with_own_index(&["checkout-index", "--all", &format!("--prefix={}/", to.display())])?;
    for entry in with_own_index(&["ls-files", "--stage", "-z"])?.split('\0') {
        let submodule = entry.strip_prefix("160000 ").and_then(|rest| rest.split_once(" 0\t"));
        if let Some((commit, name)) = submodule.filter(|own| repository.join(own.1).join(".git").exists()) {
            export_commit(&repository.join(name), commit, &to.join(name))?;
        }
    }
    Ok(())
}

fn copy_unignored(repository: &Path, under: &Path, to: &Path) -> Result<bool> {
    let listing =
        ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", &under.to_string_lossy()];
    let names = git(repository, &listing)?;
    for name in names.split_terminator('\0').unique() {
        let (original, copy) = (repository.join(name), to.join(name));
        // Git still lists a file that has been deleted.
        let Ok(kind) = original.symlink_metadata() else { continue };
        fs::create_dir_all(copy.with_file_name(""))?;
        match kind {
            #[cfg(unix)]
            _ if kind.is_symlink() => std::os::unix::fs::symlink(fs::read_link(original)?, copy)?,
            _ if original.join(".git").exists() => _ = copy_unignored(&original, Path::new("."), &copy)?,
            _ if kind.is_file() => _ = fs::copy(original, copy)?,
            _ => {}
        }
    }
    Ok(!names.is_empty())
}
