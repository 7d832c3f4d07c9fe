//! A report for people, written once and printed as text, Markdown or LaTeX.

use std::fmt::Display;

use super::table::Table;
use super::{escape, strong};

#[derive(Default)]
pub(crate) struct Document(Vec<Block>);

enum Block {
    Heading(String),
    Paragraph(String),
    Table(Table),
    /// A line under a table.
    Note(String),
    /// Lines whose layout matters.
    Listing(String),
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
        let mut seen = std::collections::HashSet::new();
        self.add(notes.into_iter().filter(|note| seen.insert(note.clone())).map(Block::Note))
    }

    pub(crate) fn findings(&mut self, findings: &[impl Display]) -> &mut Self {
        let inert = |text: String| text.lines().map(|line| escape::terminal(line) + "\n").collect();
        self.add(findings.iter().map(|finding| Block::Listing(inert(finding.to_string()))))
    }

    fn add(&mut self, blocks: impl IntoIterator<Item = Block>) -> &mut Self {
        self.0.extend(blocks);
        self
    }

    pub(super) fn listings(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter_map(|block| if let Block::Listing(text) = block { Some(text) } else { None })
    }

    pub(super) fn text(&self) -> String {
        let wrapped = |text: &str| textwrap::fill(&escape::terminal(text), usize::from(super::table::WIDTH));
        let mut out = String::new();
        let previous = [None].into_iter().chain(self.0.iter().map(Some));
        for (previous, block) in previous.zip(&self.0) {
            if !matches!(
                (previous, block),
                (None, _) | (_, Block::Note(_)) | (Some(Block::Heading(_)), Block::Table(_))
            ) {
                out.push('\n');
            }
            out += &match block {
                Block::Heading(text) => strong(&wrapped(text)) + "\n",
                Block::Paragraph(text) | Block::Note(text) => wrapped(text) + "\n",
                Block::Table(table) => table.text(),
                Block::Listing(text) => text.clone(),
            };
        }
        out
    }

    pub(super) fn markdown(&self) -> String {
        self.spaced(|block| match block {
            Block::Heading(text) => format!("**{}**\n", escape::markdown(text)),
            Block::Paragraph(text) | Block::Note(text) => escape::markdown(text) + "\n",
            Block::Table(table) => table.markdown(),
            Block::Listing(text) => text.lines().map(|line| format!("    {line}\n")).collect(),
        })
    }

    pub(super) fn latex(&self) -> String {
        let typed =
            |line| format!("\\noindent\\texttt{{{}}}\\par\n", escape::latex(line).replace(' ', "\\ "));
        self.spaced(|block| match block {
            Block::Heading(text) => format!("\\medskip\\noindent\\textbf{{{}}}\n", escape::latex(text)),
            Block::Paragraph(text) | Block::Note(text) => format!("\\noindent {}\n", escape::latex(text)),
            Block::Table(table) => table.latex(),
            Block::Listing(text) => text.lines().map(typed).collect(),
        })
    }

    fn spaced<'a>(&'a self, render: impl Fn(&'a Block) -> String) -> String {
        self.0.iter().map(render).collect::<Vec<_>>().join("\n")
    }
}
