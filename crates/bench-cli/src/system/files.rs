//! Writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// Replaces the file at `path` with `contents`.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> io::Result<()> {
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return fs::write(path, contents);
        }
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(contents.as_ref())?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now if [`write()`] would fail after a long run. It changes nothing.
pub(crate) fn ensure_writable(path: &Path) -> Result<()> {
    let attempt = match fs::metadata(path) {
        _ if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(io::ErrorKind::IsADirectory.into())
        }
        Ok(found) if !found.is_file() => Ok(()),
        _ => AtomicWriteFile::open(path).and_then(AtomicWriteFile::discard),
    };
    attempt.with_context(|| format!("cannot write {}", path.display()))
}

/// Makes `folder` and its parents.
pub(crate) fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// Makes `folder`. One that already holds anything is refused, unless `force` is set.
pub(crate) fn make_empty_folder(folder: &Path, force: bool) -> Result<()> {
    let is_free = force || fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
    ensure!(is_free, "the folder {} is not empty: choose another, or give --force", folder.display());
    make_folder(folder)
}

/// Fails if `output` is the same file as one of `inputs`.
pub(crate) fn refuse_to_overwrite_inputs(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let mut inputs = inputs.iter().flat_map(|input| input.as_ref().canonicalize());
    ensure!(inputs.all(|input| input != target), "{} is an input: write to another file", output.display());
    Ok(())
}
