//! A program as files that another machine can build and run.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result};
use itertools::{Itertools, chain};

use super::java;
use crate::{BuildRules, Context, EXECUTABLE, Language, SourceCode, files, is_command, shell};

/// A name with no folder in it, and the contents.
pub type NamedFile = (String, Vec<u8>);

const PYTHONS: [&str; 3] = ["python3", "python", "pypy3"];

/// Its files all go in one folder.
#[derive(Clone, Debug, Default)]
pub struct ExportedProgram {
    /// The entry point comes first.
    pub files: Vec<NamedFile>,
    /// For a shell in that folder.
    pub build: String,
    /// For a shell anywhere, in which `$here` is that folder.
    pub run: String,
    /// Whether it is source code that takes no arguments, which a judge can run as a submission.
    pub is_submission: bool,
}

impl ExportedProgram {
    /// The command `words`, as it runs in `folder`.
    pub fn new(cx: &Context, words: &[OsString], folder: &Path) -> Result<Self> {
        let is_script = |word: &OsString| Language::of(word.as_ref()) == Some(Language::Python);
        let is_python = |word: &OsString| PYTHONS.iter().any(|name| word == name);
        let has_interpreter = matches!(words, [first, second, ..] if is_python(first) && is_script(second));
        let words = &words[usize::from(has_interpreter)..];
        let code = SourceCode::in_place(&folder.join(&words[0]), BuildRules::Usual);
        let (mut exported, arguments) = match code {
            Some(code) if !is_command(words[0].as_ref()) => (Self::of_source(cx, &code)?, &words[1..]),
            _ => (Self::default(), words),
        };
        arguments.iter().try_for_each(|word| exported.add_word(cx, word.as_ref(), folder))?;
        Ok(exported)
    }

    fn of_source(cx: &Context, code: &SourceCode) -> Result<Self> {
        let files =
            code.flattened(cx)?.into_iter().map(|(name, text)| (name, text.into_bytes())).collect_vec();
        let (language, names) = (code.language, files.iter().map(|file| &*file.0));
        let inputs = names.filter(|name| Language::of(name.as_ref()) == Some(language)).collect_vec();
        let compile = |output: [&str; 2], libraries: &[&str]| {
            let compiler = language.compilers(BuildRules::Usual);
            shell::command(chain!(compiler, language.flags(BuildRules::Usual), &output, &inputs, libraries))
        };
        let (java, class) = (java::runner(BuildRules::Usual).join(" "), inputs[0].trim_end_matches(".java"));
        let binary = format!("\"$here\"/{EXECUTABLE}");
        let (build, run) = match language {
            Language::Python => (String::new(), format!("python3 \"$here\"/{}", inputs[0])),
            Language::Java => (compile(["-d", "."], &[]), format!("{java} \"$here\" {class}")),
            Language::C => (compile(["-o", EXECUTABLE], &["-lm"]), binary),
            _ => (compile(["-o", EXECUTABLE], &[]), binary),
        };
        Ok(Self { files, build, run, is_submission: true })
    }

    /// A word that names a file takes the file along.
    fn add_word(&mut self, cx: &Context, word: &Path, folder: &Path) -> Result<()> {
        let path = folder.join(word);
        let name = files::portable_name(&word.file_name().unwrap_or_default().to_string_lossy());
        let word = if word.is_relative() && path.is_file() {
            cx.protect(&path);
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
