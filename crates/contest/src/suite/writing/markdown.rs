//! A Markdown or plain statement as LaTeX, which problemtools and BAPCtools need.

use std::iter::Peekable;

use gridrace_system::escape;
use itertools::Itertools;
use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::Statement;

/// Signs that BAPCtools' pdfLaTeX cannot read, each with its command in a formula.
const SIGNS: &str = "≤le ≥ge ≠ne ≈approx ≡equiv ×times ÷div ·cdot ⋅cdot ±pm ∞infty …ldots ⋯cdots →to ←gets ↑uparrow \
    ↓downarrow ↔leftrightarrow ⇒Rightarrow ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ∅emptyset ∑sum ∏prod √surd ⌊lfloor \
    ⌋rfloor ⌈lceil ⌉rceil ⊕oplus ∧land ∨lor ¬neg ∀forall ∃exists ⩽leqslant ⩾geqslant ✓checkmark αalpha βbeta γgamma δdelta \
    εvarepsilon θtheta λlambda μmu πpi σsigma φvarphi ωomega ΔDelta ΣSigma ΘTheta ΩOmega";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

/// `sign` as a formula has it, if that is otherwise.
fn in_formula(sign: char) -> Option<String> {
    let digit =
        |digits: &str, mark| Some(format!("{{}}{mark}{}", digits.chars().position(|own| own == sign)?));
    let command =
        SIGNS.split_whitespace().find_map(|entry| entry.strip_prefix(sign)).map(|name| format!("\\{name} "));
    command.or(digit(SUPERSCRIPTS, '^')).or(digit(SUBSCRIPTS, '_')).or((sign == '−').then(|| "-".to_owned()))
}

fn formula(text: &str) -> String {
    text.chars().map(|letter| in_formula(letter).unwrap_or(letter.into())).collect()
}

/// Letters of other alphabets stay as they are, since a judge's fonts have those of its own language.
pub(crate) fn text_as_latex(text: &str) -> String {
    let runs = text.chars().chunk_by(|letter| letter.is_ascii() && *letter != '\n');
    let other =
        |letter: char| in_formula(letter).map_or(letter.into(), |sign| format!("\\({}\\)", sign.trim_end()));
    let run = |(is_ascii, mut letters): (bool, itertools::Group<'_, _, _, _>)| {
        if is_ascii { escape::latex(&letters.join("")) } else { letters.map(other).collect() }
    };
    runs.into_iter().map(run).collect()
}

fn words_until(events: &mut Peekable<Parser<'_>>, end: TagEnd) -> String {
    let word = |event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text),
        _ => None,
    };
    events.take_while(|event| *event != Event::End(end)).filter_map(word).join("")
}

/// The words of a heading at the very start, and what follows it.
pub(crate) fn split_title(markdown: &str) -> (Option<String>, Peekable<Parser<'_>>) {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut events = Parser::new_ext(markdown, options).peekable();
    let start =
        events.next_if(|own| matches!(own, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })));
    (start.map(|_| words_until(&mut events, TagEnd::Heading(HeadingLevel::H1))), events)
}

/// The title is left out.
pub(crate) fn markdown_as_latex(markdown: &str) -> String {
    let (_, mut events) = split_title(markdown);
    let (mut latex, mut is_code) = (String::new(), false);
    let list = |is_numbered| if is_numbered { "enumerate" } else { "itemize" };
    while let Some(event) = events.next() {
        let is_code_start = matches!(event, Event::Start(Tag::CodeBlock(_)));
        is_code = is_code_start || is_code && !matches!(event, Event::End(_));
        latex += &match event {
            Event::Text(text) if is_code => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) => text_as_latex(&text),
            Event::InlineHtml(tag) if let Some(command) = paired_tag(&tag, markdown) => command,
            Event::Html(html) | Event::InlineHtml(html) => html_as_latex(&html),
            Event::Code(text) => format!("\\texttt{{{}}}", text_as_latex(&text)),
            Event::InlineMath(math) => format!("${}$", formula(&math)),
            Event::DisplayMath(math) => format!("\\[{}\\]", formula(&math)),
            Event::Start(Tag::List(first)) => format!("\\begin{{{}}}\n", list(first.is_some())),
            Event::End(TagEnd::List(is_numbered)) => format!("\\end{{{}}}\n\n", list(is_numbered)),
            Event::Start(Tag::Link { dest_url, .. }) => link_to(&dest_url),
            Event::Start(Tag::Image { dest_url, .. }) => {
                picture(&dest_url, &words_until(&mut events, TagEnd::Image))
            }
            Event::Start(Tag::Table(columns)) => {
                let column = |alignment: &Alignment| match alignment {
                    Alignment::Center => 'c',
                    Alignment::Right => 'r',
                    _ => 'l',
                };
                let columns = columns.iter().map(column).join("|");
                format!("\\begin{{center}}\n\\begin{{tabular}}{{|{columns}|}}\n\\hline\n")
            }
            Event::End(TagEnd::TableCell) if events.peek() == Some(&Event::Start(Tag::TableCell)) => {
                " & ".to_owned()
            }
            other => markup(&other).to_owned(),
        };
    }
    latex
}

fn markup(event: &Event<'_>) -> &'static str {
    match event {
        Event::Start(Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. }) => "\\section*{",
        Event::Start(Tag::Heading { .. }) => "\\subsection*{",
        Event::Start(Tag::Emphasis) => "\\emph{",
        Event::Start(Tag::Strong) => "\\textbf{",
        // BAPCtools has no command that strikes text out.
        Event::Start(Tag::Strikethrough) => "\\textit{(struck out: ",
        Event::End(TagEnd::Strikethrough) => ")}",
        Event::Start(Tag::Item) => "\\item ",
        Event::Start(Tag::CodeBlock(_)) => "\\begin{verbatim}\n",
        Event::Start(Tag::BlockQuote(_)) => "\\begin{quote}\n",
        Event::End(TagEnd::BlockQuote(_)) => "\\end{quote}\n\n",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => "}",
        Event::End(TagEnd::CodeBlock) => "\\end{verbatim}\n\n",
        Event::End(TagEnd::TableHead | TagEnd::TableRow) => " \\\\ \\hline\n",
        Event::End(TagEnd::Table) => "\\end{tabular}\n\\end{center}\n\n",
        Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) | Event::HardBreak | Event::Rule => "\n\n",
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
        _ => "",
    }
}

/// The start or the end of the command for `tag`, if `markdown` closes it as often as it opens it.
fn paired_tag(tag: &str, markdown: &str) -> Option<String> {
    let name = tag.trim_matches(['<', '/', '>']);
    let command = match name {
        "sup" => "textsuperscript",
        "sub" => "textsubscript",
        "b" => "textbf",
        "i" => "emph",
        "code" => "texttt",
        _ => return None,
    };
    let [opened, closed] = ["", "/"].map(|slash| markdown.matches(&format!("<{slash}{name}>")).count());
    (opened == closed).then(|| if tag.starts_with("</") { "}".to_owned() } else { format!("\\{command}{{") })
}

/// Any other HTML is shown as it was typed.
fn html_as_latex(html: &str) -> String {
    match Statement::picture_in_html(html) {
        Some(source) => picture(source, source),
        None if html.starts_with("<!--") => String::new(),
        None if html.starts_with("<br") => "\\newline ".to_owned(),
        None => text_as_latex(html),
    }
}

/// The start of a link, whose text and a closing brace follow.
fn link_to(address: &str) -> String {
    let escape = |letter: char| match letter {
        '%' | '#' | '&' => format!("\\{letter}"),
        '\\' | '{' | '}' | '^' | ' ' => format!("\\%{:02X}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\\href{{{}}}{{", address.chars().map(escape).join(""))
}

/// One that LaTeX cannot show, or that is on the web, is stood for by its `words`.
fn picture(source: &str, words: &str) -> String {
    let is_plain = source.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.-/".contains(letter));
    let words = text_as_latex(if words.is_empty() { source } else { words });
    match source.rsplit('.').next().map(str::to_lowercase).as_deref() {
        _ if source.contains("://") => format!("{}{words}}}", link_to(source)),
        Some(kind) if is_plain && Statement::PICTURE_TYPES.contains(&kind) => format!(
            "\\begin{{center}}\\includegraphics[width=0.6\\textwidth,height=0.3\\textheight,keepaspectratio]{{{source}}}\\end{{center}}"
        ),
        _ => words,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_its_text_as_text() {
        assert_eq!(
            markdown_as_latex("# A & B\n50% of `#`, $N \\le 9$\n## Input\n- *one*\n```\n#.\n```\n"),
            "50\\% of \\texttt{\\#}, $N \\le 9$\n\n\\section*{Input}\n\n\\begin{itemize}\n\
             \\item \\emph{one}\n\\end{itemize}\n\n\\begin{verbatim}\n#.\n\\end{verbatim}\n\n"
        );
    }

    #[test]
    fn signs_tables_links_and_pictures_survive() {
        assert_eq!(markdown_as_latex("1 ≤ n², $a≠b$ – å").trim(), "1 \\(\\le\\) n\\({}^2\\), $a\\ne b$ – å");
        assert_eq!(markdown_as_latex("[a_b](http://c/%7E#d)").trim(), "\\href{http://c/\\%7E\\#d}{a\\_b}");
        let table = markdown_as_latex("|a|b|\n|-|-:|\n|1|2|");
        assert!(table.contains("{|l|r|}\n\\hline\na & b \\\\ \\hline\n1 & 2 \\\\ \\hline\n"));
        let tags = markdown_as_latex("2<sup>k</sup> <b>");
        assert_eq!(tags.trim(), "2\\textsuperscript{k} \\textless{}b\\textgreater{}");
        assert!(markdown_as_latex("![a rink](a_1.png)").contains("keepaspectratio]{a_1.png}"));
    }
}
