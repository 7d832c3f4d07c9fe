//! A report for people, written once and printed as text, Markdown, LaTeX or HTML.

use itertools::Itertools;
use maud::{Markup, html};
use serde::Serialize;

use super::escape;
use super::finding::{finding_card, finding_text};
use super::latex;
use super::style::{paint, strong};
use super::table::{Table, WIDTH};
use crate::records::{Finding, Ruling, Verdict};
use crate::system::output::{json, printable};

/// A record in the shapes that the output formats need. Its JSON is its serialized form.
pub(crate) trait View: Serialize {
    /// For people. The verdict is still to be added.
    fn document(&self) -> Document;

    /// For CSV.
    fn csv_table(&self) -> Table;

    fn json(&self, _: &Verdict) -> String {
        json(&self)
    }
}

#[derive(Default)]
pub(crate) struct Document(Vec<Block>);

enum Block {
    Heading(String),
    Paragraph(String),
    Table(Table),
    /// A line under a table.
    Note(String),
    /// A paragraph that those who read CSV or JSON must see too.
    Warning(String),
    Finding(Box<Finding>),
    Verdict(Ruling, String),
}

impl Document {
    pub(crate) fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.add([Block::Heading(text.into())])
    }

    pub(crate) fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.add([Block::Paragraph(text.into())])
    }

    pub(crate) fn table(&mut self, table: Table) -> &mut Self {
        self.add([Block::Table(table)])
    }

    /// Each different note once.
    pub(crate) fn notes(&mut self, notes: impl IntoIterator<Item = String>) -> &mut Self {
        self.add(notes.into_iter().unique().map(Block::Note))
    }

    pub(crate) fn warning(&mut self, text: Option<String>) -> &mut Self {
        self.add(text.map(Block::Warning))
    }

    pub(crate) fn findings(&mut self, findings: &[Finding]) -> &mut Self {
        self.add(findings.iter().cloned().map(Box::new).map(Block::Finding))
    }

    pub(crate) fn verdict(&mut self, verdict: &Verdict) -> &mut Self {
        self.add(verdict.last_line().map(|line| Block::Verdict(verdict.ruling(), line)))
    }

    fn add(&mut self, blocks: impl IntoIterator<Item = Block>) -> &mut Self {
        self.0.extend(blocks);
        self
    }

    /// The text of each finding, for a format that has no place for them.
    pub(crate) fn finding_texts(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|block| {
            if let Block::Finding(finding) = block { Some(finding_text(finding)) } else { None }
        })
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .filter_map(|block| if let Block::Warning(text) = block { Some(text.clone()) } else { None })
    }

    pub(crate) fn text(&self) -> String {
        let wrapped = |text: &str| textwrap::fill(&printable(text), usize::from(WIDTH));
        let (mut out, mut key) = (String::new(), Some("The best of each row is in brackets.\n"));
        let previous = [None].into_iter().chain(self.0.iter().map(Some));
        for (previous, block) in previous.zip(&self.0) {
            match (previous, block) {
                (None, _) | (_, Block::Note(_)) | (Some(Block::Heading(_)), Block::Table(_)) => {}
                _ => out.push('\n'),
            }
            out += &match block {
                Block::Heading(text) => strong(&wrapped(text)) + "\n",
                Block::Paragraph(text) | Block::Note(text) | Block::Warning(text) => wrapped(text) + "\n",
                Block::Table(table) if table.has_best() => table.text() + key.take().unwrap_or_default(),
                Block::Table(table) => table.text(),
                // It is not wrapped, so that `tail -n 1` has all of it.
                Block::Verdict(ruling, text) => paint(*ruling, &printable(text)) + "\n",
                Block::Finding(finding) => finding_text(finding),
            };
        }
        out
    }

    pub(crate) fn markdown(&self) -> String {
        let indented = |line: &str| format!("    {line}\n");
        self.spaced(|block| match block {
            Block::Heading(text) | Block::Verdict(_, text) => format!("**{}**\n", escape::markdown(text)),
            Block::Paragraph(text) | Block::Note(text) | Block::Warning(text) => {
                escape::markdown(text) + "\n"
            }
            Block::Table(table) => table.markdown(),
            Block::Finding(finding) => finding_text(finding).lines().map(indented).collect(),
        })
    }

    pub(crate) fn latex(&self) -> String {
        let typed = |line: &str| latex::paragraph(latex::TYPED, line);
        self.spaced(|block| match block {
            Block::Heading(text) | Block::Verdict(_, text) => {
                format!("\\medskip\n{}\\nopagebreak\\smallskip\n", latex::paragraph("\\bfseries", text))
            }
            Block::Paragraph(text) | Block::Note(text) | Block::Warning(text) => latex::paragraph("", text),
            Block::Table(table) => table.latex(),
            Block::Finding(finding) => finding_text(finding).lines().map(typed).collect(),
        })
    }

    /// `icon` gives what goes before the first cell of a table's row.
    pub(super) fn html(&self, icon: &dyn Fn(&str) -> Markup) -> Markup {
        html! {
            @for block in &self.0 {
                @match block {
                    Block::Heading(text) | Block::Verdict(_, text) => h2 { (text) },
                    Block::Paragraph(text) | Block::Note(text) | Block::Warning(text) => p { (text) },
                    Block::Table(table) => (table.html(icon)),
                    Block::Finding(finding) => (finding_card(finding)),
                }
            }
        }
    }

    fn spaced<'a>(&'a self, render: impl Fn(&'a Block) -> String) -> String {
        self.0.iter().map(render).join("\n")
    }
}
