//! Reads a problem's statement, and the pictures that it shows.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Context as _, Result};
use gridrace_core::problem::{InputFormat, Shape, Variable};
use gridrace_harness::read_text;
use gridrace_system::{Context, escape, files};
use itertools::{Itertools, chain};
use lazy_regex::regex;
use pulldown_cmark::{Event, Parser, Tag};

use crate::{PackageFolder, PackageFormat, Problem, Statement, StatementBody};

/// With a sentence for each picture that a judge would miss.
pub(crate) type WithFaults = (Statement, Vec<String>);

pub(crate) fn read_statement(cx: &Context, problem: &Problem, folder: &PackageFolder) -> Result<WithFaults> {
    let body = StatementBody::Missing(placeholder(&problem.format));
    let mut statement =
        Statement { title: None, body, language: problem.language.clone(), pictures: Vec::new() };
    let Some(path) = &problem.statement else { return Ok((statement, Vec::new())) };
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "pdf" {
        cx.protect(path);
        statement.body =
            StatementBody::Pdf(fs::read(path).with_context(|| format!("cannot read {}", path.display()))?);
        return Ok((statement, Vec::new()));
    }
    let (mut text, mut faults) = (read_text(cx, path)?, Vec::new());
    let (body, names): (fn(String) -> StatementBody, _) = match &*extension {
        "tex" => (StatementBody::Latex, named_in_latex(&text)),
        "md" | "markdown" => (StatementBody::Markdown, named_in_markdown(&text)),
        _ => (StatementBody::Text, Vec::new()),
    };
    for name in names.iter().unique() {
        let types = chain(Statement::PICTURE_TYPES, ["tex"]);
        let mut endings = chain([String::new()], types.map(|own| format!(".{own}")));
        let is_copied =
            |ending: String| folder.is_users(&format!("{}/{name}{ending}", folder.format.statement_folder()));
        let beside = |ending: &str| path.with_file_name("").join(name.replace("%20", " ") + ending);
        let read = |ending: String| fs::read(beside(&ending)).ok().map(|bytes| (ending, bytes));
        let Some((ending, picture)) = endings.clone().find_map(read) else {
            let fault = format!("{} shows `{name}`, which is missing", path.display());
            faults.extend((!endings.any(is_copied)).then_some(fault));
            continue;
        };
        let kind = beside(&ending).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_converted = extension != "tex" && folder.format == PackageFormat::Legacy;
        if is_converted && !Statement::PICTURE_TYPES.contains(&&*kind) {
            let types = "only PNG, JPEG and PDF pictures";
            faults.push(format!("A legacy package can show {types}, and not `{name}`"));
        }
        let stored = stored_name(name);
        text = text.replace(name, &stored);
        let stored = stored + &ending;
        if statement.pictures.iter().any(|(other, bytes)| *other == stored && *bytes != picture) {
            faults.push(format!("Two pictures would both be stored as `{stored}`: rename one of them"));
        }
        statement.pictures.push((stored, picture));
    }
    Ok((Statement { body: body(text), ..statement }, faults))
}

/// A picture keeps its path, unless that leaves the statement's folder or has letters that judges refuse.
fn stored_name(name: &str) -> String {
    let parts = Path::new(name).components().filter(|part| matches!(part, Component::Normal(_)));
    parts.map(|part| files::portable_name(&part.as_os_str().to_string_lossy())).join("/")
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
    let uncommented = regex!(r"(\\.)|%.*").replace_all(latex, "$1");
    // A name that a macro makes is known only to LaTeX.
    let name = regex!(r"\\(?:includegraphics[^{]*|illustration\s*\{[^{]*|input)\{([^\\#}]*)\}");
    name.captures_iter(&uncommented).map(|found| found[1].trim().into()).collect()
}

fn placeholder(format: &InputFormat) -> String {
    let limit = |(index, variable): (usize, &Variable)| {
        let has_range = !matches!(variable.shape, Shape::Word(..)) && format.position_of(index).is_none();
        let [least, name, most] =
            [&variable.range[0].text, &variable.name, &variable.range[1].text].map(|own| escape::latex(own));
        has_range.then(|| format!("${least} \\le {name} \\le {most}$"))
    };
    let conditions =
        format.conditions.iter().map(|condition| format!("\\texttt{{{}}}", escape::latex(&condition.text)));
    let limits = chain(format.variables.iter().enumerate().filter_map(limit), conditions).join(", ");
    let is_header =
        format.grids().count() == 1 && (0..format.variables.len()).all(|own| format.is_above_grids(own));
    let board = if is_header {
        format!("is a header with {limits}, and then its rows")
    } else {
        format!("has {limits}")
    };
    format!(
        "This statement is a placeholder: tell the story here.\n\n\\section*{{Input}}\n\n\
         A board {board}.\n\n\\section*{{Output}}\n\nSay what to print here."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_no_part_of_a_pictures_name() {
        let latex = "50\\% \\includegraphics[width=5cm]{%\n fig.png}\n\\includegraphics%{old.png}\n{new.png}";
        assert_eq!(named_in_latex(latex), ["fig.png", "new.png"]);
    }
}
