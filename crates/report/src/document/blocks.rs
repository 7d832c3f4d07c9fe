//! A report for people, written once and printed as text, Markdown, LaTeX or HTML.

use gridrace_harness::{Finding, Ruling, Verdict};
use gridrace_system::{escape, printable};
use itertools::Itertools;
use maud::{Markup, html};

use super::latex;
use crate::{Table, WIDTH, finding_card, finding_text, paint, strong};

/// A record in the shapes that the output formats need.
pub trait View {
    /// For people. The verdict is still to be added.
    fn document(&self) -> Document;

    /// For CSV.
    fn csv_table(&self) -> Table;

    fn json(&self, verdict: &Verdict) -> String;
}

#[derive(Default)]
pub struct Document(Vec<Block>);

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
    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.add([Block::Heading(text.into())])
    }

    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.add([Block::Paragraph(text.into())])
    }

    pub fn table(&mut self, table: Table) -> &mut Self {
        self.add([Block::Table(table)])
    }

    /// Each different note once.
    pub fn notes(&mut self, notes: impl IntoIterator<Item = String>) -> &mut Self {
        self.add(notes.into_iter().unique().map(Block::Note))
    }

    pub fn warnings(&mut self, texts: impl IntoIterator<Item = String>) -> &mut Self {
        self.add(texts.into_iter().map(Block::Warning))
    }

    pub fn findings(&mut self, findings: &[Finding]) -> &mut Self {
        self.add(findings.iter().cloned().map(Box::new).map(Block::Finding))
    }

    pub fn verdict(&mut self, verdict: &Verdict) -> &mut Self {
        self.add(verdict.last_line().map(|line| Block::Verdict(verdict.ruling(), line)))
    }

    fn add(&mut self, blocks: impl IntoIterator<Item = Block>) -> &mut Self {
        self.0.extend(blocks);
        self
    }

    /// The findings and the warnings, for a format that has no place for them.
    pub fn remarks(&self, with_findings: bool) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(move |block| match block {
            Block::Finding(finding) if with_findings => Some(finding_text(finding)),
            Block::Warning(text) => Some(text.clone()),
            _ => None,
        })
    }

    pub fn text(&self) -> String {
        let wrapped = |text: &str| textwrap::fill(&printable(text), WIDTH);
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
                Block::Table(table) => table.text() + key.take_if(|_| !table.best.is_empty()).unwrap_or(""),
                // It is not wrapped, so that `tail -n 1` has all of it.
                Block::Verdict(ruling, text) => paint(*ruling, &printable(text)) + "\n",
                Block::Finding(finding) => finding_text(finding),
            };
        }
        out
    }

    pub fn markdown(&self) -> String {
        let indented = |line: &str| format!("    {line}\n");
        let render = |block: &Block| match block {
            Block::Heading(text) | Block::Verdict(_, text) => format!("**{}**\n", escape::markdown(text)),
            Block::Paragraph(own) | Block::Note(own) | Block::Warning(own) => escape::markdown(own) + "\n",
            Block::Table(table) => table.markdown(),
            Block::Finding(finding) => finding_text(finding).lines().map(indented).collect(),
        };
        self.0.iter().map(render).join("\n")
    }

    pub fn latex(&self) -> String {
        let typed = |line: &str| latex::paragraph(latex::TYPED, line);
        let render = |block: &Block| match block {
            Block::Heading(text) | Block::Verdict(_, text) => {
                format!("\\medskip\n{}\\nopagebreak\\smallskip\n", latex::paragraph("\\bfseries", text))
            }
            Block::Paragraph(text) | Block::Note(text) | Block::Warning(text) => latex::paragraph("", text),
            Block::Table(table) => table.latex(),
            Block::Finding(finding) => finding_text(finding).lines().map(typed).collect(),
        };
        self.0.iter().map(render).join("\n")
    }

    /// `icon` gives what goes before the first cell of a table's row.
    pub fn html(&self, icon: &dyn Fn(&str) -> Markup) -> Markup {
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
}
