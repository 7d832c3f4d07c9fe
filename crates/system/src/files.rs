//! Writes files whole or not at all, and never over an input.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Context, print};

type Draft = Option<AtomicWriteFile>;

impl Context {
    /// Marks `path` as an input, which [`write`](Self::write) then refuses under any of its names. `-` is standard input.
    pub fn protect(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        self.inputs.lock().insert(if path == "-" { "/dev/stdin".into() } else { path.to_owned() });
    }

    pub fn is_input(&self, path: &Path) -> bool {
        path.is_file() && self.inputs.lock().iter().any(|input| is_same_file(input, path))
    }

    /// Whether writing to `path` is printing.
    pub fn is_standard_output(&self, path: &Path) -> bool {
        ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == *name)
            || (is_same_file(path, "/dev/stdout".as_ref()) && !self.is_input(path))
    }

    /// Whether `path` is a file that can be written again and again, and no stream or device.
    pub fn is_replaceable(&self, path: &Path) -> bool {
        !self.is_standard_output(path) && !matches!(regular_file(path), Ok(None))
    }

    /// Replaces the file at `path`, or the one that it links to, with `contents`.
    pub fn write(&self, path: &Path, contents: &str) -> Result<()> {
        if self.is_standard_output(path) {
            return print(contents);
        }
        // Reproducing a finding saves the very board that was read.
        if self.is_input(path) && fs::read(path).is_ok_and(|saved| saved == contents.as_bytes()) {
            return Ok(());
        }
        self.write_bytes(path, contents.as_bytes())
    }

    /// As [`write`](Self::write), for what is not text and so is never printed.
    pub fn write_bytes(&self, path: &Path, contents: &[u8]) -> Result<()> {
        self.with_draft(path, |file| match file {
            None => fs::File::options().append(true).open(path)?.write_all(contents),
            Some(mut file) => file.write_all(contents).and_then(|()| file.commit()),
        })
    }

    /// Writes `contents` to `path`, or if something else is there, to that name with a hash in it. Gives the path.
    pub fn write_new(&self, path: &Path, contents: &str) -> Result<PathBuf> {
        let mut path = path.to_owned();
        if path.exists() && !fs::read(&path).is_ok_and(|saved| saved == contents.as_bytes()) {
            let extension = path.extension().unwrap_or_default().display();
            path.set_extension(format!("{:016x}.{extension}", xxh3_64(contents.as_bytes())));
        }
        self.write(&path, contents).map(|()| path)
    }

    /// Prints `text`, on standard error if the file written to `path` has taken standard output.
    pub fn print_beside(&self, path: &Path, text: &str) -> Result<()> {
        if !self.is_standard_output(path) {
            return print(text);
        }
        let _ = anstream::stderr().write_all(text.as_bytes());
        Ok(())
    }

    /// Fails now if [`write`](Self::write) would fail after a long run. It changes nothing.
    pub fn ensure_writable(&self, path: &Path) -> Result<()> {
        if self.is_standard_output(path) {
            return Ok(());
        }
        self.with_draft(path, |file| file.map_or(Ok(()), AtomicWriteFile::discard))
    }

    /// Gives `end` a draft of the file, or none for a device or a pipe, which must not be replaced.
    fn with_draft(&self, path: &Path, end: impl FnOnce(Draft) -> io::Result<()>) -> Result<()> {
        ensure!(!self.is_input(path), "{} is an input: write to another file", path.display());
        let draft = regular_file(path).and_then(|file| file.map(AtomicWriteFile::open).transpose());
        draft.and_then(end).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Only for regular files, as opening a pipe could block.
fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// Where the links from `path` lead, even if nothing is there yet. A device, a pipe or an open descriptor
/// gives none.
fn regular_file(path: &Path) -> io::Result<Option<PathBuf>> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Ok(None),
        // A circle of links ends here too.
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut path = path.to_owned();
    while let Ok(target) = path.read_link() {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return Ok(None);
        }
        path.set_file_name(target);
    }
    Ok(Some(path))
}

/// Makes `folder` and its parents.
pub fn make_folder(folder: &Path) -> Result<()> {
    ensure!(folder != "-", "`-` is standard output, and this needs a folder");
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// Makes `folder`. One that already holds anything is refused, unless `force` is set.
pub fn make_empty_folder(folder: &Path, force: bool) -> Result<()> {
    let is_free = force || fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
    ensure!(is_free, "the folder {} is not empty: choose another, or give --force", folder.display());
    make_folder(folder)
}

/// The files directly in `folder` that can be run. Libraries are marked so too, but their names have an extension.
pub fn executables_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_none() && which::which(path).is_ok()).collect()
}

/// A temporary folder, which is removed when it is dropped.
pub fn scratch_folder() -> io::Result<TempDir> {
    let explain = |error: io::Error| io::Error::other(format!("cannot make a temporary folder: {error}"));
    TempDir::with_prefix("gridrace-").map_err(explain)
}

/// Writes each of `files` under its path from `folder`, which is a temporary one.
pub fn write_all_in(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let write = |(name, contents): &(String, Vec<u8>)| {
        let path = folder.join(name);
        fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, contents))
    };
    files.iter().try_for_each(write).context("cannot write a temporary file")
}

/// `name` in the characters that every judge and shell takes for a file's.
pub fn portable_name(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c), "_");
    if name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}
