//! Tables and paragraphs that stay within the page, in LaTeX with `booktabs` and `longtable`.

use gridrace_system::escape;
use itertools::Itertools;

use crate::{Line, Part};

/// The line of the `article` class, in digits, at the usual size and at a small one.
const USUAL: Line = Line { width: 64.0, padding: 2.4, measure };
const SMALL: Line = Line { width: 84.0, padding: 1.2, measure };
const SMALL_SIZE: &str = "\\scriptsize\\setlength{\\tabcolsep}{.3em}";

/// A table with more lines may not fit a page. A shorter one is a `tabular`, which goes in a float or a column too.
const MOST_LINES: usize = 40;

/// For a line narrower than `article`'s, such as one of two columns. It acts only if `graphicx` is loaded.
const SHRINK: &str =
    "\\ifdim\\wd0>\\linewidth\\ifdefined\\resizebox\\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}\\fi\\fi";

pub(super) const TYPED: &str = "\\ttfamily";

/// A cell's text, and whether it is bold.
pub(super) type Entry<'a> = (&'a str, bool);

/// One table, or several if its columns do not fit side by side. The first `labels` columns are aligned left.
pub(super) fn table(header: &[String], rows: &[Vec<Entry<'_>>], labels: usize) -> String {
    let width = |&(text, is_bold): &Entry<'_>| measure(text) + f64::from(is_bold);
    let widest = |column: usize| rows.iter().map(|row| width(&row[column])).fold(0.0, f64::max);
    let body = (0..header.len()).map(widest).collect_vec();
    let usual = USUAL.fit(header, &body, labels);
    let is_whole = matches!(&usual[..], [only] if only.iter().all(|&(column, width)| width >= body[column]));
    let (size, parts) = if is_whole { ("", usual) } else { (SMALL_SIZE, SMALL.fit(header, &body, labels)) };
    let header = header.iter().map(|name| (name.as_str(), false)).collect_vec();
    let part = |part: &Part| {
        let columns = part.iter().map(|&(column, _)| if column < labels { 'l' } else { 'r' }).join("");
        let (head, body) = (lines(&header, part), rows.iter().map(|row| lines(row, part)).join(""));
        let is_long = head.lines().count() + body.lines().count() > MOST_LINES;
        // A tall header would leave no room on a page.
        let repeat = if is_long && head.lines().count() < MOST_LINES / 4 { "\\endhead\n" } else { "" };
        let contents = format!("{{{columns}}}\n\\toprule\n{head}\\midrule\n{repeat}{body}\\bottomrule\n");
        if is_long {
            return format!("{{{size}\n\\begin{{longtable}}{contents}\\end{{longtable}}}}\n");
        }
        format!(
            "\\noindent{{{size}\\sbox0{{%\n\\begin{{tabular}}{contents}\\end{{tabular}}}}%\n{SHRINK}\\usebox0}}\\par\\smallskip\n"
        )
    };
    parts.iter().map(part).join("\n")
}

/// The lines that the cells of `row` in `part` wrap into.
fn lines(row: &[Entry<'_>], part: &Part) -> String {
    let cell = |(piece, &(column, _)): (&String, &(usize, f64))| match escape::latex(piece) {
        text if row[column].1 && !text.is_empty() => format!("\\textbf{{{text}}}"),
        text => text,
    };
    let lines = SMALL.wrap_row(&row.iter().map(|entry| entry.0).collect_vec(), part);
    lines.iter().map(|pieces| pieces.iter().zip(part).map(cell).join(" & ") + " \\\\\n").collect()
}

/// A paragraph in `font`, which is a declaration such as `\bfseries`, or nothing.
pub(super) fn paragraph(font: &str, text: &str) -> String {
    /// No word wider than this is left without a place to break.
    const WIDEST_WORD: f64 = 20.0;
    let word =
        |word| USUAL.wrap(word, WIDEST_WORD).iter().map(|piece| escape::latex(piece)).join("\\allowbreak{}");
    // A typed line keeps its runs of spaces.
    let space = if font == TYPED { "\\ " } else { " " };
    format!("{{\\raggedright{font}\\noindent {}\\par}}\n", text.split(' ').map(word).join(space))
}

/// About the width of `text`, in digits. An escape counts in full, and a wide letter twice.
fn measure(text: &str) -> f64 {
    let width = |letter: char| {
        if letter.is_ascii() && !letter.is_uppercase() && !"mw".contains(letter) { 1.0 } else { 2.0 }
    };
    escape::latex(text).replace("$\\mu$", "u").chars().map(width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_table_repeats_its_header_and_loses_no_row() {
        let names = (0..100).map(|number| format!("row{number}")).collect_vec();
        let rows = names.iter().map(|name| vec![(name.as_str(), false), ("1", true)]).collect_vec();
        let latex = table(&["map", "astar"].map(str::to_owned), &rows, 1);
        let start = "\\begin{longtable}{lr}\n\\toprule\nmap & astar \\\\\n\\midrule\n\\endhead\n";
        assert_eq!(latex.matches(start).count(), 1);
        assert!(names.iter().all(|name| latex.contains(&format!("\n{name} & \\textbf{{1}} \\\\\n"))));
    }
}
