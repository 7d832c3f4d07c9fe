//! Lays source code out as judges take it: in one folder, all of whose source files they compile, and in which they
//! find the entry point by its name.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use lazy_regex::{Captures, regex};

use super::{java, python};
use crate::{BuildError, Context, Language, SourceCode, files, rank_as_main};

/// The text of each file, the main one first.
type Sources = IndexMap<PathBuf, String>;
/// A file's name and its text.
type FlatFile = (String, String);

impl SourceCode {
    /// The entry point comes first.
    pub(crate) fn flattened(&self, cx: &Context) -> Result<Vec<FlatFile>, BuildError> {
        let read = |path: PathBuf| {
            let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
            let lines = text.trim_start_matches('\u{feff}').lines().map(|line| format!("{line}\n"));
            std::io::Result::Ok((path, lines.collect()))
        };
        let sources: Sources = self.own_files(cx)?.into_iter().map(read).try_collect()?;
        let compiled = || java::compile(cx, self, files::scratch_folder()?.path());
        Ok(match self.language {
            Language::C | Language::Cpp | Language::Go => with_headers_beside(&sources, self.files.len()),
            Language::Rust => with_modules_inline(sources),
            Language::Python => with_python_launcher(sources),
            Language::Java => with_java_launcher(sources, &compiled()?.main_class),
        })
    }
}

fn plain_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // problemtools knows this extension, but refuses a `+` in a name.
    files::portable_name(&name.strip_suffix(".c++").map_or(name.to_string(), |stem| format!("{stem}.cpp")))
}

/// The first `compiled` of `sources` are given to the compiler, and the others are included.
fn with_headers_beside(sources: &Sources, compiled: usize) -> Vec<FlatFile> {
    let mut names: Vec<String> = Vec::new();
    for path in sources.keys() {
        // A judge would compile an included `.cpp` file a second time.
        let suffix = if names.len() >= compiled && Language::of(path).is_some() { ".h" } else { "" };
        let name = plain_name(path) + suffix;
        names.push(if names.contains(&name) { format!("{}-{name}", names.len()) } else { name });
    }
    let real = sources.keys().map(|path| path.canonicalize().ok()).collect_vec();
    let text = |(from, text): (&PathBuf, &String)| {
        // A macro may hold the name.
        let directive = regex!(r#"(?m)^(\s*#\s*(?:include|define)[^"<\n]*)(["<])([^">\n]+)[">]"#);
        let flatten = |found: &Captures| {
            let beside = from.with_file_name(&found[3]).canonicalize().ok().filter(|_| &found[2] == "\"");
            let index = real.iter().position(|path| beside.is_some() && *path == beside);
            let index = index.or_else(|| sources.keys().position(|path| path.ends_with(&found[3])));
            index.map_or(found[0].to_owned(), |index| format!("{}\"{}\"", &found[1], names[index]))
        };
        directive.replace_all(text, flatten).into_owned()
    };
    names.iter().cloned().zip(sources.iter().map(text)).collect()
}

/// BAPCtools and DOMjudge give `rustc` every `.rs` file, and it takes one.
fn with_modules_inline(mut sources: Sources) -> Vec<FlatFile> {
    let (main, text) = sources.shift_remove_index(0).expect("there is a main file");
    let text = inline_modules(&text, &mut sources);
    // What is left is named by `include!` and its like.
    let name = |path: &Path| plain_name(path) + if Language::of(path).is_some() { ".inc" } else { "" };
    let literal = |found: &Captures| {
        let named = sources.keys().find(|path| path.ends_with(&found[2]));
        named.map_or(found[0].to_owned(), |path| format!("{}\"{}\"", &found[1], name(path)))
    };
    let renamed =
        |text: &str| regex!(r#"(include\w*!\([^";]*)"([^"]+)""#).replace_all(text, literal).into_owned();
    let included = sources.iter().map(|(path, text)| (name(path), renamed(text)));
    std::iter::once((plain_name(&main), renamed(&text))).chain(included).collect()
}

/// `text` with each `mod name;` replaced by that module, which is taken out of `unused`. `rustc` lists files in the
/// order in which they are declared, so of two with one name the first is meant.
fn inline_modules(text: &str, unused: &mut Sources) -> String {
    let comment_or_declaration =
        regex!(r#"//.*|(?:#\[path\s*=\s*r?#*"([^"]+)"(?://.*\n|/[^/]|[^;{/])*?)?\bmod\s+([^\s;{]+)\s*;"#);
    let inline = |found: &Captures| {
        let usual = found.get(2).map(|name| [".rs", "/mod.rs"].map(|end| format!("{}{end}", name.as_str())));
        let ends =
            found.get(1).map_or(usual.into_iter().flatten().collect(), |path| vec![path.as_str().into()]);
        let index = unused.keys().position(|path| ends.iter().any(|end| path.ends_with(end)));
        let Some((_, module)) = index.and_then(|own| unused.shift_remove_index(own)) else {
            return found[0].into();
        };
        format!("{} {{\n{}}}", found[0].trim_end_matches(';'), inline_modules(&module, unused))
    };
    comment_or_declaration.replace_all(text, inline).into_owned()
}

fn with_java_launcher(sources: Sources, main_class: &str) -> Vec<FlatFile> {
    let mut files = sources.into_iter().map(|(path, text)| (plain_name(&path), text)).collect_vec();
    let class = java::public_class(&files[0].1).or(main_class.rsplit('.').next()).unwrap_or_default();
    files[0].0 = format!("{class}.java");
    let launcher = format!("{}.java", java::MAIN);
    let is_name_free =
        main_class == java::MAIN || !files.iter().any(|(_, text)| java::declares(text, java::MAIN));
    if is_name_free && files.iter().all(|(name, _)| *name != launcher) {
        files.insert(0, (launcher, java::launcher(main_class)));
    }
    files
}

fn with_python_launcher(sources: Sources) -> Vec<FlatFile> {
    let script = sources.keys()[0].clone();
    let root = script.canonicalize().unwrap_or_default().with_file_name("");
    let module_name = |path: &Path| {
        let parts = path.strip_prefix(&root).unwrap_or(path).with_extension("");
        parts.iter().map(|part| part.to_string_lossy()).filter(|part| part != "__init__").join(".")
    };
    let is_flat = sources.keys().skip(1).all(|path| path.parent() == Some(&root));
    let names = sources.keys().map(|path| plain_name(path)).collect_vec();
    let starts_right = names.iter().min_by_key(|name| rank_as_main(name)) == names.first()
        && ["main.py", python::LAUNCHER].contains(&&*names[0]);
    if names.len() == 1 || is_flat && starts_right {
        return names.into_iter().zip(sources.into_values()).collect();
    }
    let (mut files, mut renamed) = (Vec::new(), BTreeMap::new());
    for ((path, text), plain) in sources.into_iter().zip(names) {
        let module = module_name(&path);
        // The script no longer runs by itself once its packages are flat, so it gives up its name.
        let name = match (path == script, is_flat) {
            (_, true) => plain.clone(),
            (true, false) => format!("script.{plain}"),
            (false, false) => files::portable_name(&format!("{module}.py")),
        };
        let name =
            if rank_as_main(&name) <= rank_as_main(python::LAUNCHER) { format!("own.{name}") } else { name };
        if path != script && (name != plain || !is_flat) {
            renamed.insert(module, name.clone());
        }
        files.push((name, text));
    }
    files.insert(0, (python::LAUNCHER.to_owned(), python::launcher(&files[0].0, &renamed)));
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_attribute_reaches_its_module_past_comments() {
        let attributes =
            ["#[path = r\"lib/shapes.rs\"] ", "#[path = \"lib/shapes.rs\"] // shared; mod old;\n"];
        for attribute in attributes {
            let mut unused = Sources::from([("lib/shapes.rs".into(), "fn area() {}\n".to_owned())]);
            let inlined = inline_modules(&format!("{attribute}mod geo;"), &mut unused);
            assert_eq!(inlined, format!("{attribute}mod geo {{\nfn area() {{}}\n}}"));
        }
    }
}
