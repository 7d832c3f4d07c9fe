//! Fits a table to a line: long text wraps, and columns that still do not fit go to another part.

use itertools::{Itertools, chain};

/// The shares of the line that are always given, if they are needed: to the labels together, to a number,
/// and to one word of a header.
const LABELS_SHARE: f64 = 0.3;
const NUMBER_SHARE: f64 = 0.5;
const HEADER_SHARE: f64 = 0.2;

/// Widths are in any one unit.
pub(crate) struct Line {
    pub width: f64,
    /// What a column takes besides its text.
    pub padding: f64,
    pub measure: fn(&str) -> f64,
}

/// Some of a table's columns: each one's index and width.
pub(crate) type Part = Vec<(usize, f64)>;

impl Line {
    /// `body` is the width of each column's widest cell. The first `labels` columns are in every part.
    pub(crate) fn fit(&self, header: &[String], body: &[f64], labels: usize) -> Vec<Part> {
        let most = header.iter().zip(body).map(|(name, body)| body.max((self.measure)(name))).collect_vec();
        let least = |column: usize| {
            if column < labels {
                return most[column].min(LABELS_SHARE * self.width / labels as f64);
            }
            let word = words(&header[column]).map(|word| (self.measure)(word.trim_end())).fold(0.0, f64::max);
            body[column].min(NUMBER_SHARE * self.width).max(word.min(HEADER_SHARE * self.width))
        };
        let least = (0..header.len()).map(least).collect_vec();
        let part = |numbers: &[usize], limit: f64| -> Part {
            let columns = chain(0..labels, numbers.iter().copied());
            columns.map(|column| (column, most[column].min(limit).max(least[column]))).collect()
        };
        let fits =
            |part: &Part| part.iter().map(|(_, width)| width + self.padding).sum::<f64>() <= self.width;
        let widest = |numbers: &[usize]| {
            let mut parts = (0..=self.width as u32).rev().map(|limit| part(numbers, limit.into()));
            parts.find(fits).unwrap_or(part(numbers, 0.0))
        };
        let numbers = (labels..header.len()).collect_vec();
        if numbers.is_empty() {
            return vec![widest(&[])];
        }
        // The fewest parts, with about as many columns in each.
        let mut sizes = (1..=numbers.len()).map(|parts| numbers.len().div_ceil(parts));
        let size = sizes.find(|&size| numbers.chunks(size).all(|chunk| fits(&part(chunk, 0.0))));
        numbers.chunks(size.unwrap_or(1)).map(widest).collect()
    }

    /// `text` in lines no wider than `width`. A word is cut only if it is wider than that alone.
    pub(crate) fn wrap(&self, text: &str, width: f64) -> Vec<String> {
        if (self.measure)(text) <= width {
            return vec![text.to_owned()];
        }
        let fits = |text: &str| (self.measure)(text.trim_end()) <= width;
        let (mut lines, mut line) = (Vec::new(), String::new());
        for word in words(text) {
            let pieces = if fits(word) { vec![word] } else { word.split_inclusive(|_| true).collect() };
            for piece in pieces {
                if !line.is_empty() && !fits(&format!("{line}{piece}")) {
                    lines.push(std::mem::take(&mut line));
                }
                line += piece;
            }
        }
        chain(lines, [line]).map(|line| line.trim_end().to_owned()).collect()
    }

    /// The lines that the cells of `row` in `part` wrap into. Each has a piece of every cell, which may be empty.
    pub(crate) fn wrap_row(&self, row: &[impl AsRef<str>], part: &Part) -> Vec<Vec<String>> {
        let cells = part.iter().map(|&(column, width)| self.wrap(row[column].as_ref(), width)).collect_vec();
        let line = |at: usize| cells.iter().map(|cell| cell.get(at).cloned().unwrap_or_default()).collect();
        (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
    }
}

/// Paths and engines' names may break after a separator.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([' ', '/', ':'])
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: Line = Line { width: 40.0, padding: 2.0, measure: |text| text.len() as f64 };

    #[test]
    fn a_label_wraps_before_the_table_is_split_and_every_part_has_it() {
        let header = ["map", "a", "b", "c", "d"].map(str::to_owned);
        assert_eq!(LINE.fit(&header[..3], &[99.0, 8.0, 8.0], 1), [[(0, 18.0), (1, 8.0), (2, 8.0)]]);
        let parts = LINE.fit(&header, &[5.0, 8.0, 8.0, 8.0, 8.0], 1);
        assert_eq!(parts, [[(0, 5.0), (1, 8.0), (2, 8.0)], [(0, 5.0), (3, 8.0), (4, 8.0)]]);
    }

    #[test]
    fn text_breaks_at_separators_where_it_can() {
        assert_eq!(LINE.wrap("sets/dao/abcdefghij k", 6.0), ["sets/", "dao/ab", "cdefgh", "ij k"]);
    }
}
