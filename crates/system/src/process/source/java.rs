//! Compiles a Java program, and finds the class that it starts in.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::{Itertools, chain};
use lazy_regex::regex;
use walkdir::WalkDir;

use crate::{BuildError, BuildRules, Context, SourceCode, files};

/// The class that DOMjudge runs. The other judges run the one that the file `Main.java` is named after.
pub(super) const MAIN: &str = "Main";

pub(super) struct Compiled {
    /// With its package.
    pub main_class: String,
    /// The files that `javac` found by itself.
    pub sources: Vec<PathBuf>,
}

/// The folder of classes and the main class follow these words.
pub(super) fn runner(rules: BuildRules) -> Vec<String> {
    let flags = match rules {
        BuildRules::Usual => ["-Xss256m".to_owned(), "-DONLINE_JUDGE=true".to_owned()],
        BuildRules::Package { memory } => ["-Xss64m".to_owned(), format!("-Xmx{memory}m")],
    };
    chain!(["java".to_owned(), "-XX:+UseSerialGC".to_owned()], flags, ["-cp".to_owned()]).collect()
}

/// Puts the classes of `code` in `folder`. Only compiling tells which helpers it uses, so that is never skipped.
pub(super) fn compile(cx: &Context, code: &SourceCode, folder: &Path) -> Result<Compiled, BuildError> {
    let (text, copies) =
        (String::from_utf8_lossy(&fs::read(code.main())?).into_owned(), files::scratch_folder()?);
    let (beside, stem) = (code.main().with_file_name(""), code.main().file_stem().unwrap_or_default());
    let (mut inputs, is_usual) = (code.files.clone(), code.rules == BuildRules::Usual);
    if is_usual {
        // A public class must be in a file of its name.
        inputs[0] = copies.path().join(format!("{}.java", public_class(&text).unwrap_or(MAIN)));
        fs::write(&inputs[0], text.trim_start_matches('\u{feff}'))?;
    }
    let roots = std::env::join_paths(chain([beside], is_usual.then(|| ".".into()))).unwrap_or_default();
    let folders = [("-sourcepath", &*roots), ("-cp", folder.as_ref()), ("-d", folder.as_ref())];
    let flags = folders.into_iter().flat_map(|(flag, folder)| [flag.into(), folder.to_owned()]);
    let arguments = chain!(["-verbose".into()], flags, inputs.iter().map(OsString::from));
    let printed = code.run_compiler(cx, &arguments.collect_vec())?;
    let sources = printed.lines().filter_map(parsed_file).filter(|file| !inputs.contains(file)).collect_vec();
    sources.iter().for_each(|path| cx.protect(path));
    let class = if is_usual { main_class(folder, &text) } else { Some(stem.display().to_string()) };
    let main_class = class.ok_or_else(|| BuildError::Rejected(format!("{} has no `main`", code.name)))?;
    Ok(Compiled { main_class, sources })
}

/// The source file that a line of `javac -verbose` names, as in `[parsing started DirectoryFileObject[/a:B.java]]`.
fn parsed_file(line: &str) -> Option<PathBuf> {
    let (kind, rest) = line.split_once("FileObject[")?;
    let path = format!("{}.java", rest.rsplit_once(".java]")?.0);
    let in_folder = path.rsplit_once(':').filter(|_| kind.ends_with("Directory"));
    Some(in_folder.map_or_else(|| path.clone().into(), |(folder, name)| Path::new(folder).join(name)))
}

/// The text of a `Main.java` for a program that starts in `class`, and has no such file.
pub(super) fn launcher(class: &str) -> String {
    let call = format!(
        "public class {MAIN} {{\n    public static void main(String[] words) throws Throwable {{\n        {class}.main(words);\n    }}\n}}\n"
    );
    let call = if class == MAIN { "" } else { &call };
    format!("// Written by gridrace: judges start in the class `{MAIN}`.\n{call}")
}

/// The keywords, names and signs in `java`, without its comments and its string and character literals.
fn tokens(java: &str) -> impl Iterator<Item = &str> {
    let token =
        regex!(r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|((?:_|[^\s[:punct:]])+|\S)"#);
    token.captures_iter(java.trim_start_matches('\u{feff}')).filter_map(|found| Some(found.get(1)?.as_str()))
}

pub(super) fn declares(java: &str, class: &str) -> bool {
    tokens(java).tuple_windows().any(|pair: (&str, &str)| pair == ("class", class))
}

/// The name of the public class that is inside no other.
pub(super) fn public_class(java: &str) -> Option<&str> {
    let mut depth = 0;
    let outermost = tokens(java).filter(|&token| {
        depth += i32::from(token == "{") - i32::from(token == "}");
        depth == 0
    });
    let is_modifier = |token: &&str| ["final", "abstract", "strictfp"].contains(token);
    let mut triples = outermost.filter(|token| !is_modifier(token)).tuple_windows();
    triples.find(|&(first, second, _)| (first, second) == ("public", "class")).map(|(.., name)| name)
}

/// The compiled class in `folder` that has a `main`. A helper may have one too, so those of the main file's `text` go
/// first.
fn main_class(folder: &Path, text: &str) -> Option<String> {
    let has = |class: &[u8], constant: &[u8]| class.windows(constant.len()).any(|bytes| bytes == constant);
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    let classes = paths.filter(|path| path.extension().is_some_and(|extension| extension == "class"));
    let mains = classes.filter(|path| fs::read(path).is_ok_and(|class| has(&class, b"\x01\x00\x04main")));
    let rank = |path: &PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();

        (public_class(text) != Some(&name), !declares(text, &name), name != MAIN)
    };
    let main = mains.min_by_key(rank)?.with_extension("");
    Some(main.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()).join("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_is_neither_nested_nor_in_a_comment() {
        let java = "// public class Old\nclass A { public class Inner {} }\npublic final class Sol{ }";
        assert_eq!(public_class(java), Some("Sol"));
        let java = r#"/* public class Old {} */ class A { char c = '{', q = '\''; String s = "\"{"; } public class B {}"#;
        assert_eq!(public_class(java), Some("B"));
        assert_eq!(public_class("class Main { public static void main(String[] a) {} }"), None);
    }

    #[test]
    fn the_files_that_javac_read_are_found_in_any_language() {
        let lines = [
            "[parsing started SimpleFileObject[/a:b/C.java]]",
            "[DirectoryFileObject[/a:b:C.java]を構文解析開始]",
        ];
        assert_eq!(lines.map(parsed_file), [Some("/a:b/C.java".into()), Some("/a:b/C.java".into())]);
        assert_eq!(parsed_file("[wrote /a/C.class]"), None);
    }
}
