//! Escaping that keeps users' text from being taken for markup.

use itertools::Itertools;

use crate::printable;

/// For a table's cell or a paragraph.
pub fn markdown(text: &str) -> String {
    let escape = |c: char| if "\\`*_[]<>|&~#$".contains(c) { format!("\\{c}") } else { c.into() };
    printable(text).trim().chars().map(escape).collect()
}

/// For pdfLaTeX. A letter that its fonts lack is written as its code point.
pub fn latex(text: &str) -> String {
    let escape = |(letter, next): (char, char)| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '"' => "\\texttt{\\char34}".to_owned(),
        '`' => "\\`{}".to_owned(),
        'µ' => "$\\mu$".to_owned(),
        '†' => "$\\dagger$".to_owned(),
        char::REPLACEMENT_CHARACTER => "?".to_owned(),
        // The `\\` that ends the row before would take these as its own.
        '[' | '*' => format!("{{{letter}}}"),
        // A pair would become a dash or a quotation mark.
        '-' | '\'' | ',' if next == letter => format!("{letter}{{}}"),
        _ if letter.is_ascii() || is_accented(letter) => letter.to_string(),
        _ => format!("{{[}}U+{:04X}]", u32::from(letter)),
    };
    printable(text).chars().chain([' ']).tuple_windows().map(escape).collect()
}

/// Whether LaTeX's default fonts can build `letter`, which is not ASCII.
fn is_accented(letter: char) -> bool {
    (('À'..='ÿ').contains(&letter) && !"ÐÞðþ×÷".contains(letter))
        || "ĀāĂăĆćČčĎďĒēĖėĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŤťŪūŮůŰűŸŹźŻżŽž".contains(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(markdown("a|b <i>`c`\n[d](e)"), "a\\|b \\<i\\>\\`c\\`\u{fffd}\\[d\\](e)");
        assert_eq!(latex("[\\input{a_b}] --5% µ"), "{[}\\textbackslash{}input\\{a\\_b\\}] -{}-5\\% $\\mu$");
        assert_eq!(latex("é---''地\u{1}"), "é-{}-{}-'{}'{[}U+5730]?");
    }
}
