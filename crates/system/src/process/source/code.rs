//! Finds the source code that a command's first word names.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use which::which;

use crate::{BuildRules, Language};

/// A source file, or a folder of them as a judge takes it.
#[derive(Clone)]
pub(crate) struct SourceCode {
    /// What messages call it.
    pub name: String,
    /// The main one first. `rustc` finds the others by itself.
    pub files: Vec<PathBuf>,
    pub language: Language,
    pub rules: BuildRules,
}

impl SourceCode {
    /// What `word` names in `folder`, unless the word can be run as it is.
    pub(crate) fn named(word: &Path, folder: &Path, rules: BuildRules) -> Option<Self> {
        let path = folder.join(word);
        let runs = if is_bare(word) { is_command(word) } else { runs_by_itself(&path) };
        let code = Self::in_place(&path, rules).filter(|_| !runs)?;
        // A submission is run from a temporary copy, whose path would tell nothing.
        let name =
            if rules == BuildRules::Usual { code.name } else { path.file_name()?.display().to_string() };
        Some(Self { name, ..code })
    }

    /// The code at `path`, even if that is a script which runs by itself.
    pub(crate) fn in_place(path: &Path, rules: BuildRules) -> Option<Self> {
        let whole = if path.is_dir() { path.canonicalize() } else { std::path::absolute(path) }.ok()?;
        let listed = fs::read_dir(&whole).map(|all| all.flatten().map(|entry| entry.path()).collect());
        let all: Vec<PathBuf> = listed.unwrap_or(vec![whole]);
        let (language, mut files) = main_language(all.into_iter().filter(|file| file.is_file()))?;
        if rules == BuildRules::Usual && files.len() > 1 {
            files.sort_by_cached_key(|file| !looks_like_main(file));
        }
        if language == Language::Rust {
            files.truncate(1);
        }
        Some(Self { name: path.display().to_string(), files, language, rules })
    }

    pub(crate) fn main(&self) -> &Path {
        &self.files[0]
    }
}

/// The language of most of `files`, and its files with the main one first.
fn main_language(files: impl Iterator<Item = PathBuf>) -> Option<(Language, Vec<PathBuf>)> {
    let by_language = files.filter_map(|file| Some((Language::of(&file)?, file))).into_group_map();
    let (language, mut files) = by_language.into_iter().max_by_key(|(own, files)| (files.len(), *own))?;
    files.sort_by_key(|file| rank_as_main(&file.file_name().unwrap_or_default().to_string_lossy()));
    Some((language, files))
}

fn looks_like_main(file: &Path) -> bool {
    let marks = ["void main", "int main", "fn main", "func main"];
    let has_main = |text: String| marks.iter().any(|mark| text.contains(mark));
    file.ends_with("__main__.py") || fs::read_to_string(file).is_ok_and(has_main)
}

/// problemtools and BAPCtools start a program in the file that is called `main`, or else in the first by name.
pub(crate) fn rank_as_main(name: &str) -> (bool, String) {
    (!name.to_lowercase().starts_with("main"), name.to_owned())
}

/// The script or the class in which a submission of these files starts, if its language needs to be told.
pub fn entry_point<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let (language, files) = main_language(names.map(PathBuf::from))?;
    let entry = if language == Language::Java { files[0].file_stem() } else { files[0].file_name() }?;
    matches!(language, Language::Java | Language::Python).then(|| entry.display().to_string())
}

/// Why `word`, which names no source code, is no command in `folder` either.
pub(crate) fn why_it_cannot_run(word: &Path, folder: &Path) -> Option<String> {
    let (path, known) = (folder.join(word), Language::NAMES);
    let extension = word.extension().filter(|_| !runs_by_itself(&path)).map(|extension| extension.display());
    match extension {
        _ if is_command(word) => None,
        _ if !path.exists() => Some("there is no such file or command".to_owned()),
        _ if path.is_dir() => Some(format!("the folder has no source file in {known}")),
        Some(extension) => Some(format!(
            "gridrace does not support `.{extension}` files, but only {known}: give the command that runs it"
        )),
        None => is_bare(word).then(|| format!("it is not on the PATH: write `./{}`", word.display())),
    }
}

/// Whether a shell would look for it on the PATH.
fn is_bare(word: &Path) -> bool {
    word.components().count() == 1
}

pub(crate) fn is_command(word: &Path) -> bool {
    is_bare(word) && which(word).is_ok()
}

/// Some file systems mark every file as executable, so its first bytes must agree. Rust's `#![` is no `#!` line.
fn runs_by_itself(path: &Path) -> bool {
    const BINARIES: [[u8; 4]; 3] = [*b"\x7fELF", *b"\xcf\xfa\xed\xfe", *b"\xca\xfe\xba\xbe"];
    let (mut start, path) = ([0; 4], &Path::new(".").join(path));
    let is_read =
        which(path).is_ok() && fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && (start.starts_with(b"#!") && start[2] != b'[' || BINARIES.contains(&start))
}
