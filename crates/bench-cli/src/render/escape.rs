//! Markup for each kind of output, and escaping that keeps users' text from being taken for it.

use anstyle::Style;

use crate::system::output::printable;

/// `text` in bold, for a terminal.
pub(super) fn strong(text: &str) -> String {
    let style = Style::new().bold();
    format!("{style}{text}{style:#}")
}

/// For a table's cell or a paragraph.
pub(super) fn markdown(text: &str) -> String {
    let escape = |c: char| if "\\`*_[]<>|&~#$".contains(c) { format!("\\{c}") } else { c.into() };
    printable(text).trim().chars().map(escape).collect()
}

/// For LaTeX with no packages.
pub(super) fn latex(text: &str) -> String {
    let escape = |letter| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        'µ' => "$\\mu$".to_owned(),
        char::REPLACEMENT_CHARACTER => "?".to_owned(),
        // The `\\` that ends the row before would take these as its own.
        '[' | '*' => format!("{{{letter}}}"),
        _ => letter.to_string(),
    };
    printable(text).chars().map(escape).collect::<String>().replace("--", "-{}-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(markdown("a|b <i>`c`\n[d](e)"), "a\\|b \\<i\\>\\`c\\`\u{fffd}\\[d\\](e)");
        assert_eq!(latex("[\\input{a_b}] --5% µ"), "{[}\\textbackslash{}input\\{a\\_b\\}] -{}-5\\% $\\mu$");
    }
}
