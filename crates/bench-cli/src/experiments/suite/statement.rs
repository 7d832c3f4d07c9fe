//! Reads a problem's statement, and the pictures that it shows.

use std::fs;

use std::path::{Component, Path};

use anyhow::{Context, Result};
use itertools::Itertools;
use pulldown_cmark::{Event, Parser, Tag};

use crate::model::{Problem, read_text};
use crate::records::package::{PackageFolder, PackageFormat, Statement, StatementBody};
use crate::system::files::{self, portable_name};

/// LaTeX's commands that name a file, with how many arguments in braces come before it.
const FILE_COMMANDS: [(&str, usize); 3] = [("\\includegraphics", 0), ("\\illustration", 1), ("\\input{", 0)];

/// With a sentence for each picture that a judge would miss in `folder`.
pub(super) fn read_statement(problem: &Problem, folder: &PackageFolder) -> Result<(Statement, Vec<String>)> {
    let mut statement =
        Statement { body: StatementBody::Missing, language: problem.language.clone(), pictures: Vec::new() };
    let Some(path) = &problem.statement else { return Ok((statement, Vec::new())) };
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "pdf" {
        files::protect(path);
        statement.body =
            StatementBody::Pdf(fs::read(path).with_context(|| format!("cannot read {}", path.display()))?);
        return Ok((statement, Vec::new()));
    }
    let (mut text, mut faults) = (read_text(path)?, Vec::new());
    let (body, names): (fn(String) -> StatementBody, _) = match &*extension {
        "tex" => (StatementBody::Latex, named_in_latex(&text)),
        "md" | "markdown" => (StatementBody::Markdown, named_in_markdown(&text)),
        _ => (StatementBody::Text, Vec::new()),
    };
    for name in names.iter().unique() {
        let mut endings = [String::new()]
            .into_iter()
            .chain(Statement::PICTURE_TYPES.iter().chain(&["tex"]).map(|own| format!(".{own}")));
        let is_copied =
            |ending: String| folder.is_users(&format!("{}/{name}{ending}", folder.format.statement_folder()));
        let beside = |ending: &str| path.with_file_name("").join(name.replace("%20", " ") + ending);
        let Some((ending, picture)) =
            endings.clone().find_map(|ending| fs::read(beside(&ending)).ok().map(|bytes| (ending, bytes)))
        else {
            faults.extend(
                (!endings.any(is_copied))
                    .then(|| format!("{} shows `{name}`, which is missing", path.display())),
            );
            continue;
        };
        let kind = beside(&ending).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if extension != "tex"
            && folder.format == PackageFormat::Legacy
            && !Statement::PICTURE_TYPES.contains(&&*kind)
        {
            faults
                .push(format!("A legacy package can show only PNG, JPEG and PDF pictures, and not `{name}`"));
        }
        let stored = stored_name(name);
        text = text.replace(name, &stored);
        statement.pictures.push((stored + &ending, picture));
    }
    Ok((Statement { body: body(text), ..statement }, faults))
}

/// A picture keeps its path, unless that leaves the statement's folder or has letters that judges refuse.
fn stored_name(name: &str) -> String {
    let parts = Path::new(name).components().filter_map(|part| match part {
        Component::Normal(part) => Some(portable_name(&part.to_string_lossy())),
        _ => None,
    });
    parts.collect_vec().join("/")
}

fn named_in_markdown(markdown: &str) -> Vec<String> {
    let source = |event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        Event::Html(html) | Event::InlineHtml(html) => Statement::picture_in_html(&html).map(str::to_owned),
        _ => None,
    };
    Parser::new(markdown).filter_map(source).filter(|name| !name.contains(':')).collect()
}

fn named_in_latex(latex: &str) -> Vec<String> {
    let code = latex.replace("\\%", "").lines().map(|line| line.split('%').next().unwrap_or(line)).join("\n");
    let named_by = |(command, skipped): (&'static str, usize)| {
        let uses = code.match_indices(command).map(|(start, _)| &code[start..]);
        uses.filter_map(move |rest| rest.split('{').nth(1 + skipped)?.split('}').next())
    };
    // A name that a macro makes is known only to LaTeX.
    let names = FILE_COMMANDS.into_iter().flat_map(named_by).filter(|name| !name.contains(['\\', '#']));
    names.map(|name| name.trim().to_owned()).collect()
}
