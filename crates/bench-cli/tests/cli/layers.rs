//! Reads the source, and holds its imports to the layers of docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

/// A module may import from its own layer and from earlier ones.
const LAYERS: [&str; 8] =
    ["system", "model", "records", "experiments", "render", "builtin", "cli", "registry"];

/// The text of each file, by its module's path.
type Source = BTreeMap<Vec<String>, String>;

fn source() -> Source {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let module = |file: &Path| {
        let stem = file.strip_prefix(&root).unwrap().with_extension("");
        stem.iter().map(|name| name.to_str().unwrap().to_owned()).filter(|name| name != "mod").collect_vec()
    };
    let is_module = |file: &Path| {
        file.extension() == Some("rs".as_ref()) && !file.ends_with("lib.rs") && !file.ends_with("main.rs")
    };
    files
        .filter(|file| is_module(file))
        .map(|file| (module(&file), fs::read_to_string(&file).unwrap()))
        .collect()
}

/// Every path in `tokens`, after `prefix`. A `use` tree gives one for each leaf. With each comes the inline
/// module that it stands in, such as `tests`. Macros' arguments are read too.
fn paths(
    tokens: TokenStream,
    prefix: &[String],
    inline: &[String],
    found: &mut Vec<(Vec<String>, Vec<String>)>,
) {
    let (mut path, mut words, mut colons) = (Vec::new(), Vec::new(), 0);
    for token in tokens.into_iter().map(Some).chain([None]) {
        if matches!(&token, Some(TokenTree::Punct(mark)) if mark.as_char() == ':') {
            colons += 1;
            continue;
        }
        let continues = std::mem::take(&mut colons) == 2;
        match token {
            Some(TokenTree::Ident(name)) if continues => path.push(name.to_string()),
            Some(TokenTree::Group(tree)) if continues => {
                paths(tree.stream(), &[prefix, &std::mem::take(&mut path)].concat(), inline, found);
            }
            token => {
                // A lone word is a path only as a leaf of a `use` tree, or before `::*`.
                if path.len() > 1 || (!path.is_empty() && (continues || !prefix.is_empty())) {
                    found.push((inline.to_vec(), [prefix, &path].concat()));
                }
                path.clear();
                match token {
                    Some(TokenTree::Ident(name)) => {
                        path.push(name.to_string());
                        words.push(name.to_string());
                    }
                    Some(TokenTree::Group(group)) => {
                        let module = match (std::mem::take(&mut words).as_slice(), group.delimiter()) {
                            ([.., keyword, name], Delimiter::Brace) if keyword == "mod" => vec![name.clone()],
                            _ => Vec::new(),
                        };
                        paths(group.stream(), &[], &[inline, &module].concat(), found);
                    }
                    _ => words.clear(),
                }
            }
        }
    }
}

/// The file that `path` leads into from the module `place`, unless it leaves the crate. Empty for `lib.rs`.
fn resolve(source: &Source, place: &[String], path: &[String]) -> Option<Vec<String>> {
    let is_child = source.contains_key(&[place, &path[..1]].concat());
    if !is_child && !["crate", "super", "self"].contains(&path[0].as_str()) {
        return None;
    }
    let mut target = place.to_vec();
    for name in path {
        match name.as_str() {
            "crate" => target.clear(),
            "super" => _ = target.pop(),
            "self" => {}
            _ => target.push(name.clone()),
        }
    }
    while !target.is_empty() && !source.contains_key(&target) {
        target.pop();
    }
    Some(target)
}

/// A sentence for each rule that `source` breaks.
fn violations(source: &Source) -> Vec<String> {
    let layer =
        |module: &[String]| module.first().and_then(|name| LAYERS.iter().position(|layer| layer == name));
    let (mut broken, mut imports) = (Vec::new(), BTreeSet::new());
    for (module, text) in source {
        let (name, mut found) = (module.join("::"), Vec::new());
        if layer(module).is_none() {
            broken.push(format!("{name} is in no layer"));
        }
        paths(text.parse().unwrap(), &[], &[], &mut found);
        for (inline, path) in found {
            if path[0].starts_with("clap") && module[0] != "cli" {
                broken.push(format!("{name} knows clap"));
            }
            if path.starts_with(&["gridrace_core".into(), "puzzles".into()])
                && module[0] != "builtin"
                && inline != ["tests"]
            {
                broken.push(format!("{name} names a puzzle"));
            }
            let Some(target) = resolve(source, &[module.clone(), inline].concat(), &path) else { continue };
            let is_forbidden = layer(&target).is_none_or(|target| Some(target) > layer(module));
            if is_forbidden || (module[0] == "render" && target[0] == "experiments") {
                broken.push(format!("{name} may not import {}", path.join("::")));
            }
            // A folder counts as one module to those outside it, so a circle through two of its files shows.
            let depth = module.iter().zip(&target).take_while(|(one, other)| one == other).count() + 1;
            imports.insert([module, &target].map(|end| end.iter().take(depth).join("::")));
        }
    }
    imports.retain(|[from, to]| from != to);
    // What is left when nothing more can be peeled off either end lies on a circle, or between two.
    while let Some(loose) = imports.iter().find(|[from, to]| {
        imports.iter().all(|other| other[1] != *from) || imports.iter().all(|other| other[0] != *to)
    }) {
        imports.remove(&loose.clone());
    }
    broken.extend(imports.iter().map(|[from, to]| format!("circle: {from} imports {to}")));
    broken
}

#[test]
fn imports_go_one_way() {
    let broken = violations(&source());
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn each_forbidden_import_is_caught() {
    let forbidden = [
        ("system::files", "use crate::model::Board;", "system::files may not import crate::model::Board"),
        (
            "model::board",
            "use crate::{system::files, records::{self, Fault}};",
            "may not import crate::records::Fault",
        ),
        ("model::board", "use super::super::cli::*;", "model::board may not import super::super::cli"),
        ("records::fault", "fn f() { html! { (crate::render::f()) } }", "may not import crate::render::f"),
        ("render::table", "use crate::experiments::oracle::Oracle;", "render::table may not import"),
        ("cli::bench", "fn f(_: crate::Registry) {}", "cli::bench may not import crate::Registry"),
        (
            "system::interrupt",
            "use super::process::Program;",
            "circle: system::process imports system::interrupt",
        ),
        ("model::board", "use super::workload::Case;", "circle: model::board imports model::workload"),
        ("model::board", "use super::Workload;", "circle: model::board imports model"),
        ("render::table", "#[derive(clap::ValueEnum)] enum E {}", "render::table knows clap"),
        ("model::board", "use gridrace_core::{Cell, puzzles::octile::Map};", "model::board names a puzzle"),
        ("helpers", "", "helpers is in no layer"),
    ];
    let clean = source();
    for (module, line, complaint) in forbidden {
        let mut source = clean.clone();
        *source.entry(module.split("::").map(str::to_owned).collect()).or_default() += line;
        let broken = violations(&source).join("\n");
        assert!(broken.contains(complaint), "{line}\n{broken}");
    }
}
