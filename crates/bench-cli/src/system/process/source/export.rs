//! A program as files that another machine can build and run.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::{Itertools, chain};

use super::code::{SourceCode, is_command};
use super::java;
use super::language::{EXECUTABLE, Language, Rules};
use crate::system::{files, shell};

/// A name with no folder in it, and the contents.
pub(crate) type NamedFile = (String, Vec<u8>);

const PYTHONS: [&str; 3] = ["python3", "python", "pypy3"];

/// Its files all go in one folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct ExportedProgram {
    /// The entry point comes first.
    pub(crate) files: Vec<NamedFile>,
    /// For a shell in that folder.
    pub(crate) build: String,
    /// For a shell anywhere, in which `$here` is that folder.
    pub(crate) run: String,
    /// Whether it is source code that takes no arguments, which a judge can run as a submission.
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
        let (mut exported, arguments) = match SourceCode::in_place(&folder.join(&words[0]), Rules::Usual) {
            Some(code) if !is_command(words[0].as_ref()) => (Self::of_source(&code)?, &words[1..]),
            _ => (Self::default(), words),
        };
        arguments.iter().try_for_each(|word| exported.add_word(word.as_ref(), folder))?;
        Ok(exported)
    }

    fn of_source(code: &SourceCode) -> Result<Self> {
        let files = code.flattened()?.into_iter().map(|(name, text)| (name, text.into_bytes())).collect_vec();
        let (language, names) = (code.language, files.iter().map(|file| &*file.0));
        let inputs = names.filter(|name| Language::of(name.as_ref()) == Some(language)).collect_vec();
        let compile = |output: [&str; 2], libraries: &[&str]| {
            let compiler = language.compilers(Rules::Usual);
            shell::command(chain!(compiler, language.flags(Rules::Usual), &output, &inputs, libraries))
        };
        let binary = format!("\"$here\"/{EXECUTABLE}");
        let (build, run) = match language {
            Language::Python => (String::new(), format!("python3 \"$here\"/{}", inputs[0])),
            Language::Java => (
                compile(["-d", "."], &[]),
                format!(
                    "{} \"$here\" {}",
                    java::runner(Rules::Usual).join(" "),
                    inputs[0].trim_end_matches(".java")
                ),
            ),
            Language::C => (compile(["-o", EXECUTABLE], &["-lm"]), binary),
            _ => (compile(["-o", EXECUTABLE], &[]), binary),
        };
        Ok(Self { files, build, run, is_submission: true })
    }

    /// A word that names a file takes the file along.
    fn add_word(&mut self, word: &Path, folder: &Path) -> Result<()> {
        let (path, name) = (
            folder.join(word),
            files::portable_name(&word.file_name().unwrap_or_default().to_string_lossy()),
        );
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
