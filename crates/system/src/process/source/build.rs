//! Turns source code into a command, through a cache of builds.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::{Itertools, chain};
use tempfile::TempDir;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use super::{java, python};
use crate::{BuildError, BuildRules, Context, EXECUTABLE, Language, SourceCode, in_shell};

impl SourceCode {
    /// The words that run it, from any folder.
    pub(crate) fn build(&self, cx: &Context) -> Result<Vec<OsString>, BuildError> {
        let words = match self.language {
            // With `-B`, Python leaves no compiled modules beside the user's files.
            Language::Python => {
                vec![python::check(cx, self)?.interpreter.into(), "-B".into(), self.main().into()]
            }
            Language::Java => {
                let draft = draft()?;
                let class = java::compile(cx, self, draft.path())?.main_class;
                let runner = java::runner(self.rules).into_iter().map(OsString::from);
                chain(runner, [keep(&draft, None)?.into(), class.into()]).collect()
            }
            _ => vec![self.compiled(cx)?.join(EXECUTABLE).into()],
        };
        Ok(match self.rules {
            // Judges spare the JVM, and compile Go with a runtime that reserves less than ours.
            BuildRules::Package { memory } if !matches!(self.language, Language::Java | Language::Go) => {
                let limits = format!("{{ ulimit -s unlimited; ulimit -v {}; }} 2>/dev/null", memory << 10);
                chain(in_shell(&format!("{limits}; unset PYTHONPATH; exec \"$@\"")), words).collect()
            }
            _ => words,
        })
    }

    /// The folder of the cache that has its executable.
    fn compiled(&self, cx: &Context) -> Result<PathBuf, BuildError> {
        let (fingerprint, cache) = (self.fingerprint(cx)?, cache_folder()?);
        if let Some(built) =
            fingerprint.map(|key| cache.join(format!("{key:032x}"))).filter(|built| built.exists())
        {
            return Ok(built);
        }
        let draft = draft()?;
        let mut arguments = self.then_files([OsStr::new("-o"), draft.path().join(EXECUTABLE).as_ref()]);
        arguments.extend((self.language == Language::C).then(|| "-lm".into()));
        self.run_compiler(cx, &arguments)?;
        // A file may have been saved again while the compiler ran.
        let is_current = self.fingerprint(cx)? == fingerprint;
        keep(&draft, fingerprint.filter(|_| is_current))
    }
}

fn draft() -> Result<TempDir, BuildError> {
    let cache = cache_folder()?;
    let draft = fs::create_dir_all(&cache).and_then(|()| TempDir::with_prefix_in(".draft-", &cache));
    let explain = |error| format!("cannot write in {}: set XDG_CACHE_HOME: {error}", cache.display());
    draft.map_err(explain).map_err(BuildError::Unavailable)
}

/// Moves `draft` into the cache, under its `fingerprint` or else a hash of its files. It appears whole or not at all,
/// so runs can share the cache.
fn keep(draft: &TempDir, fingerprint: Option<u128>) -> Result<PathBuf, BuildError> {
    let key = fingerprint.map_or_else(|| hash_of_files(draft.path()), Ok)?;
    let built = draft.path().with_file_name(format!("{key:032x}"));
    // Another run may have been quicker.
    fs::rename(draft.path(), &built).or_else(|error| if built.exists() { Ok(()) } else { Err(error) })?;
    Ok(built)
}

fn hash_of_files(folder: &Path) -> std::io::Result<u128> {
    let (entries, mut hash) = (WalkDir::new(folder).sort_by_file_name().into_iter(), Xxh3::new());
    for entry in entries.filter_ok(|entry| entry.file_type().is_file()) {
        hash.update(&fs::read(entry?.path())?);
    }
    Ok(hash.digest128())
}

fn cache_folder() -> Result<PathBuf, BuildError> {
    let homeless = "there is no home folder to keep compiled programs in: set XDG_CACHE_HOME";
    crate::cache::folder().ok_or(BuildError::Unavailable(homeless.into()))
}
