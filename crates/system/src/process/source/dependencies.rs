//! Asks the compiler which files a program is made of. A guess from its text would miss some, and run a stale build.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use itertools::{Itertools, chain};
use xxhash_rust::xxh3::Xxh3;

use super::{java, python};
use crate::{BuildError, BuildRules, Context, INCLUDE_PATHS, Language, SourceCode, files};

impl SourceCode {
    /// A hash of all that a build follows from. `None` means that only compiling can tell.
    pub(crate) fn fingerprint(&self, cx: &Context) -> Result<Option<u128>, BuildError> {
        let rules = match self.language {
            Language::C | Language::Cpp => self.run_compiler(cx, &self.then_files(["-M", "-w"]))?,
            Language::Rust => self.rust_rules(cx)?,
            _ => return Ok(None),
        };
        let (compiler, mut hash) = (self.compiler()?, Xxh3::new());
        let variables = rules.lines().filter(|line| line.starts_with("# env-dep:")).collect_vec();
        let (changed, flags) = (compiler.metadata()?.modified()?, self.language.flags(self.rules));
        hash.update(format!("{compiler:?} {changed:?} {flags:?} {variables:?}").as_bytes());
        let paths = prerequisites(&rules);
        for path in &paths {
            cx.protect(path);
            let Ok(text) = fs::read(path) else { return Ok(None) };
            hash.update(format!("{:?} {}", path.file_name(), text.len()).as_bytes());
            hash.update(&text);
        }
        Ok((!paths.is_empty()).then(|| hash.digest128()))
    }

    /// The files that another machine would lack, the main one first.
    pub(crate) fn own_files(&self, cx: &Context) -> Result<Vec<PathBuf>, BuildError> {
        let listed = match self.language {
            Language::C | Language::Cpp => {
                // The compiler takes the headers on these paths for the system's, unless flags name them.
                let lists = INCLUDE_PATHS.into_iter().filter_map(std::env::var_os).collect_vec();
                let includes = lists.iter().flat_map(std::env::split_paths).filter(|folder| folder.is_dir());
                let flags = includes.flat_map(|folder| ["-I".into(), folder.into_os_string()]);
                let arguments = self.then_files(chain(["-MM", "-w"].map(OsString::from), flags));
                // A judge does not define `ONLINE_JUDGE`, and so may include other headers.
                let as_judged = Self { rules: BuildRules::Package { memory: 0 }, ..self.clone() };
                let [own, judged] =
                    [self, &as_judged].map(|code| code.run_without(cx, &INCLUDE_PATHS, &arguments));
                prerequisites(&(own? + &judged.unwrap_or_default()))
            }
            Language::Rust => prerequisites(&self.rust_rules(cx)?),
            Language::Java => java::compile(cx, self, files::scratch_folder()?.path())?.sources,
            Language::Python => python::check(cx, self)?.modules,
            Language::Go => Vec::new(),
        };
        Ok(chain(self.files.clone(), listed).unique_by(|path| path.canonicalize().ok()).collect())
    }

    /// `arguments`, and then the files to compile.
    pub(crate) fn then_files(&self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Vec<OsString> {
        chain(arguments.into_iter().map(Into::into), self.files.iter().map(OsString::from)).collect()
    }

    fn rust_rules(&self, cx: &Context) -> Result<String, BuildError> {
        let folder = files::scratch_folder()?;
        let path = folder.path().join("rules");
        let flags = [OsStr::new("--emit=dep-info"), "-o".as_ref(), path.as_ref()];
        self.run_compiler(cx, &self.then_files(flags))?;
        Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
    }
}

/// What the targets of a makefile's `rules` depend on.
fn prerequisites(rules: &str) -> Vec<PathBuf> {
    const SPACE: &str = "\0";
    let rules = rules.replace("\\\n", " ").replace("\\ ", SPACE);
    let lists = rules.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let names = lists.flat_map(|(_, list)| list.split(' ')).filter(|name| !name.is_empty()).unique();
    names.map(|name| name.replace(SPACE, " ").replace("\\#", "#").replace("$$", "$").into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_a_rule_lose_their_escapes() {
        let rules = "a.o: my\\ a.c \\\n /b/\\#$$.h\nb.o: my\\ a.c it's.h\nit's.h:\n# env-dep:A=b: c\n";
        assert_eq!(prerequisites(rules), ["my a.c", "/b/#$.h", "it's.h"].map(PathBuf::from));
    }
}
