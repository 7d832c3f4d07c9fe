//! A LaTeX statement as plain text, which DOMjudge can show.

use itertools::Itertools;

/// Commands whose argument is kept as plain text.
const STYLES: &str = "problemname section subsection texttt textbf textit emph text mathrm underline mbox";
/// Each command, and after a colon what it is shown as.
const SYMBOLS: &str = "le:<= leq:<= ge:>= geq:>= ne:!= neq:!= times:x cdot:* dots:... ldots:... item:- noindent: \
    left: right: textbackslash:\\ textasciitilde:~ textless:< textgreater:>";

/// `latex` without its usual markup. A command that is not known stays as it is, so no meaning is lost.
pub(crate) fn plain_text(latex: &str) -> String {
    let (mut text, mut rest) = (String::new(), latex);
    // For each open brace, whether it is shown.
    let mut braces = Vec::new();
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '\\' => rest = take_command(rest, &mut text, &mut braces),
            '%' => rest = rest.split_once('\n').map_or("", |(_, after)| after),
            '{' if rest.starts_with('}') => rest = &rest[1..],
            '{' => {
                braces.push(true);
                text.push(letter);
            }
            '}' => text.extend((braces.pop() == Some(true)).then_some(letter)),
            '$' => {}
            '~' => text.push(' '),
            _ => text.push(letter),
        }
    }
    text.lines().map(str::trim_end).dedup_by(|one, other| one.is_empty() && other.is_empty()).join("\n")
}

/// Adds the meaning of the command that `rest` starts with, and gives what follows it.
fn take_command<'a>(rest: &'a str, text: &mut String, braces: &mut Vec<bool>) -> &'a str {
    let (name, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
    let argument = after.trim_start_matches('*').strip_prefix('{');
    let symbol = SYMBOLS.split(' ').find_map(|own| own.strip_prefix(name)?.strip_prefix(':'));
    let (meaning, after) = match (name, argument) {
        ("", _) => match after.split_at_checked(1).unwrap_or(("", after)) {
            ("\\", after) => ("\n", after),
            ("," | ";" | "[" | "]" | "(" | ")", after) => (" ", after),
            escaped => escaped,
        },
        ("begin", Some(argument)) if let Some(code) = argument.strip_prefix("verbatim}") => {
            code.split_once("\\end{verbatim}").unwrap_or((code, ""))
        }
        ("begin" | "end", Some(argument)) => ("", argument.split_once('}').map_or("", |(_, after)| after)),
        (_, Some(argument)) if STYLES.split(' ').contains(name) => {
            braces.push(false);
            ("", argument)
        }
        _ if let Some(symbol) = symbol => (symbol, after),
        _ => {
            text.push('\\');
            (name, after)
        }
    };
    *text += meaning;
    after
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_loses_the_markup_and_no_meaning() {
        let latex = "\\section*{In} % no\n$1 \\le \\frac{N}{2} \\le 2^{k+1}$ \\texttt{\\#\\%}\\begin{verbatim}$%\\end{verbatim}é\\";
        assert_eq!(plain_text(latex), "In 1 <= \\frac{N}{2} <= 2^{k+1} #%$%é");
    }
}
