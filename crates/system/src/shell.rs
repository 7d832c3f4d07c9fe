//! Commands that a user can paste into a shell.

use std::path::Path;

use itertools::Itertools;

/// `words`, each quoted if it must be.
pub fn command(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).join(" ")
}

fn quote(word: &str) -> String {
    if word.contains(char::is_control) {
        // In this form a shell restores the characters, and a terminal never sees them.
        let escape = |c: char| match c {
            _ if c.is_control() => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            '\\' | '\'' => format!("\\{c}"),
            _ => c.to_string(),
        };
        format!("$'{}'", word.chars().map(escape).join(""))
    } else if word.contains(['{', '!', '~']) {
        // `shell_words` would leave these for bash to expand.
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        shell_words::quote(word).into_owned()
    }
}

/// `path` as an argument that cannot be taken for a flag. `-` stays standard input.
pub fn path_argument(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().display().to_string();
    if path.starts_with('-') && path != "-" { format!("./{path}") } else { path }
}
