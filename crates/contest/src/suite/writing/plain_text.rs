//! A LaTeX statement as plain text, which DOMjudge can show.

use itertools::Itertools;
use lazy_regex::{Captures, regex};

/// Commands whose argument is kept as plain text.
const STYLES: &str = "problemname section subsection texttt textbf textit emph text mathrm underline mbox";
/// Each command, and after a colon what it is shown as.
const SYMBOLS: &str = "le:<= leq:<= ge:>= geq:>= ne:!= neq:!= times:x cdot:* dots:... ldots:... item:- noindent: \
    left: right: textbackslash:\\ textasciitilde:~ textless:< textgreater:>";

/// `latex` without its usual markup. A command that is not known stays as it is, so no meaning is lost.
pub(crate) fn plain_text(latex: &str) -> String {
    let markup = regex!(
        r"(?sx) \\begin\{verbatim\} (?<code>.*?) (?:\\end\{verbatim\}|$)
        | (?<nothing> \\(?:begin|end)\{[^}]*\} | %[^\n]*\n? | \{\} | \$ )
        | \\(?<name>[A-Za-z]+) (?:\{\}|\**(?<brace>\{))? | \\.? | [{}~]"
    );
    // For each open brace, whether it is shown.
    let mut braces = Vec::new();
    let text = markup.replace_all(latex, |found: &Captures| {
        let [code, nothing, name, brace] =
            ["code", "nothing", "name", "brace"].map(|own| Some(found.name(own)?.as_str()));
        let is_style = name.is_some_and(|name| STYLES.split(' ').contains(name)) && found[0].contains('{');
        braces.extend((brace.is_some() || &found[0] == "{").then_some(!is_style));
        let symbol = SYMBOLS.split(' ').find_map(|own| own.strip_prefix(name?)?.strip_prefix(':'));
        let meaning = match &found[0] {
            _ if is_style || nothing.is_some() => "",
            _ if let Some(meaning) = code.or(symbol) => meaning,
            command if name.is_some() => command.trim_end_matches(['{', '}']),
            "}" if braces.pop() != Some(true) => "",
            r"\\" => "\n",
            "~" | r"\," | r"\;" | r"\[" | r"\]" | r"\(" | r"\)" => " ",
            other => other.trim_start_matches('\\'),
        };
        format!("{meaning}{}", brace.filter(|_| !is_style).unwrap_or(""))
    });
    text.lines().map(str::trim_end).dedup_by(|one, other| one.is_empty() && other.is_empty()).join("\n")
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
