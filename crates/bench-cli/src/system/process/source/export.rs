//! A program as files that another machine can build and run.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use itertools::Itertools;

use super::includes::read_with_includes;
use super::java::{JAVA, starting_class};
use super::language::{EXECUTABLE, Language};
use crate::system::{files, shell};

/// A name with no folder in it, and the contents.
pub(crate) type NamedFile = (String, Vec<u8>);

const PYTHONS: [&str; 3] = ["python3", "python", "pypy3"];

/// Its files all go in one folder.
#[derive(Clone, Debug)]
pub(crate) struct ExportedProgram {
    /// A source file comes before those that it includes.
    pub(crate) files: Vec<NamedFile>,
    /// For a shell in that folder.
    pub(crate) build: String,
    /// For a shell anywhere, in which `$here` is that folder.
    pub(crate) run: String,
    /// Whether it is a source file that takes no arguments, which a judge can run as a submission.
    pub(crate) is_submission: bool,
}

impl ExportedProgram {
    /// The command `words`, as it runs in `folder`.
    pub(crate) fn new(words: &[OsString], folder: &Path) -> Result<Self> {
        let is_script = |word: &OsString| Language::of(word.as_ref()) == Some(Language::Python);
        let words = match words {
            [python, script, ..] if PYTHONS.iter().any(|name| python == name) && is_script(script) => {
                &words[1..]
            }
            _ => words,
        };
        let path = folder.join(&words[0]);
        let (mut exported, arguments) = match Language::of(&path).filter(|_| path.is_file()) {
            Some(language) => (Self::of_source(&path, language)?, &words[1..]),
            None => {
                let (files, build, run) = Default::default();
                (Self { files, build, run, is_submission: false }, words)
            }
        };
        arguments.iter().try_for_each(|word| exported.add_word(word.as_ref(), folder))?;
        Ok(exported)
    }

    fn of_source(path: &Path, language: Language) -> Result<Self> {
        let mut sources = IndexMap::new();
        read_with_includes(path, &mut sources).with_context(|| format!("cannot read {}", path.display()))?;
        let text = |bytes: &[u8]| flattened(&String::from_utf8_lossy(bytes), &sources);
        let mut files =
            sources.iter().map(|(path, bytes)| (plain_name(path), text(bytes).into_bytes())).collect_vec();
        files[0].0 = plain_name(path);
        if let Some(name) = files.iter().map(|file| &file.0).duplicates().next() {
            bail!(
                "{} uses two files called {name}, and a package keeps them in one folder: rename one",
                path.display()
            );
        }
        let (compiler, flags) = language.compiler();
        let compile = |rest: &[&str]| shell::command([compiler].iter().chain(flags).chain(rest));
        let (main, binary) = (files[0].0.clone(), format!("\"$here\"/{EXECUTABLE}"));
        let (build, run) = match language {
            Language::Python => (String::new(), format!("python3 \"$here\"/{main}")),
            Language::Java => {
                let text = text(&sources[0]);
                let class = starting_class(&text, main.trim_end_matches(".java"));
                files[0].0 = format!("{class}.java");
                (compile(&[".", &files[0].0]), format!("{} \"$here\" {class}", JAVA.join(" ")))
            }
            Language::C => (compile(&[EXECUTABLE, &main, "-lm"]), binary),
            _ => (compile(&[EXECUTABLE, &main]), binary),
        };
        Ok(Self { files, build, run, is_submission: true })
    }

    /// A word that names a file takes the file along.
    fn add_word(&mut self, word: &Path, folder: &Path) -> Result<()> {
        let (path, name) = (folder.join(word), plain_name(word));
        let word = if word.is_relative() && path.is_file() {
            files::protect(&path);
            let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            self.files.push((name.clone(), bytes));
            if self.run.is_empty() {
                self.build = format!("chmod +x {name}");
            }
            format!("\"$here\"/{name}")
        } else {
            shell::command([word.to_string_lossy()])
        };
        self.run = format!("{} {word}", self.run).trim_start().to_owned();
        self.is_submission = false;
        Ok(())
    }
}

/// The name of the file at `path` once all are in one folder, where Rust's `grid/mod.rs` must be `grid.rs`.
fn plain_name(path: &Path) -> String {
    let module = path.parent().filter(|_| path.ends_with("mod.rs")).map(|folder| folder.with_extension("rs"));
    let path = module.as_deref().unwrap_or(path);
    files::portable_name(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// `text` with Unix line ends, and with the `sources` that it includes beside it.
fn flattened(text: &str, sources: &IndexMap<PathBuf, Vec<u8>>) -> String {
    let flatten = |line: &str| {
        let included = line.split('"').nth(1).filter(|_| line.contains("include") || line.contains("#[path"));
        let is_source =
            |name: &&str| sources.keys().any(|path| path.file_name() == Path::new(name).file_name());
        let name = included.filter(is_source);
        name.map_or(line.to_owned(), |name| line.replace(name, &plain_name(name.as_ref()))) + "\n"
    };
    text.trim_start_matches('\u{feff}').lines().map(flatten).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported_names(sources: &[(&str, &str)]) -> Result<Vec<String>> {
        let folder = tempfile::tempdir()?;
        for (name, text) in sources {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap())?;
            fs::write(path, text)?;
        }
        let exported = ExportedProgram::new(&[sources[0].0.into()], folder.path())?;
        Ok(exported.files.into_iter().map(|file| file.0).collect())
    }

    #[test]
    fn every_file_gets_a_name_that_works_in_one_folder() {
        assert_eq!(
            exported_names(&[("a.rs", "mod grid;"), ("grid/mod.rs", "")]).unwrap(),
            ["a.rs", "grid.rs"]
        );
        let twins = [("a.c", "#include \"b/x.h\"\n#include \"c/x.h\""), ("b/x.h", ""), ("c/x.h", "")];
        assert!(exported_names(&twins).unwrap_err().to_string().contains("two files called x.h"));
    }
}
