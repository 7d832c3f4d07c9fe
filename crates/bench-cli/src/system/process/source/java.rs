//! Finds the class that a Java program starts in.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

/// The folder of classes and the main class follow these words.
pub(super) const JAVA: [&str; 5] = ["java", "-XX:+UseSerialGC", "-Xss256m", "-DONLINE_JUDGE=true", "-cp"];

/// The keywords, names and signs in `java`, without its comments and its string and character literals.
fn tokens(mut java: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            java = java.trim_start();
            let first = java.chars().next()?;
            let rest = &java[first.len_utf8()..];
            let mut is_escaped = false;
            let closes = |c| {
                let is_literal = is_escaped;
                is_escaped = !is_escaped && c == '\\';
                c == first && !is_literal
            };
            java = match first {
                '/' if rest.starts_with('/') => rest.split_once('\n')?.1,
                '/' if rest.starts_with('*') => rest[1..].split_once("*/")?.1,
                '"' | '\'' => rest.split_once(closes)?.1,
                _ => {
                    let word = java.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(java.len());
                    let token;
                    (token, java) = java.split_at(word.max(first.len_utf8()));
                    return Some(token);
                }
            };
        }
    })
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

/// The class to run, judged by the source alone: the public one, or that of the file's `stem`, or else `Main`.
pub(super) fn starting_class<'a>(java: &'a str, stem: &'a str) -> &'a str {
    let has_stem = tokens(java).tuple_windows().any(|pair: (&str, &str)| pair == ("class", stem));
    public_class(java).unwrap_or(if has_stem { stem } else { "Main" })
}

/// The compiled class in `folder` that has a `main`. A helper class may have one too, so the usual names go first.
pub(super) fn main_class(folder: &Path) -> Option<String> {
    let has = |class: &[u8], constant: &[u8]| class.windows(constant.len()).any(|bytes| bytes == constant);
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    let classes = paths.filter(|path| path.extension().is_some_and(|extension| extension == "class"));
    let mains = classes.filter(|path| fs::read(path).is_ok_and(|class| has(&class, b"\x01\x00\x04main")));
    let is_public =
        |path: &PathBuf| folder.join(path.file_name().unwrap_or_default()).with_extension("java").exists();
    let main = mains.min_by_key(|path| !is_public(path))?.with_extension("");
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
    fn a_file_with_no_public_class_starts_in_its_own_or_in_main() {
        assert_eq!(starting_class("class check{}", "check"), "check");
        assert_eq!(starting_class("class checker {} class Main {}", "check"), "Main");
    }
}
