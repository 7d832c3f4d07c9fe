//! A problem's input format as a strict validator in C++.

use gridrace_core::problem::{Framing, InputFormat, Slot};
use itertools::Itertools;

/// The C++ with which every package's format validator starts.
pub const STRICT_READER: &str = include_str!("../../kattis/strict_reader.hpp");
const CHECKS: &str = include_str!("../../kattis/validate.cpp");

pub(crate) fn strict_validator(format: &InputFormat) -> String {
    let InputFormat { letters, is_spaced, most_boards, .. } = format;
    let number = |(is_last, slot): (bool, Slot)| {
        let (range, after) = (format.range_of(slot), if is_last { '\n' } else { ' ' });
        let [is_height, is_width] =
            [Slot::Height, Slot::Width].map(|side| slot == side || slot == Slot::Side);
        format!("{{{}LL, {}LL, {is_height}, {is_width}, {after:?}}}", range.start(), range.end())
    };
    let lines = format.header.iter();
    let slots = lines.flat_map(|line| (1..).zip(line).map(|(index, &slot)| (index == line.len(), slot)));
    let header = slots.map(number).join(", ");
    let counts = letters.counts().map(|(letter, range)| (char::from(letter), *range.start(), *range.end()));
    let marks = counts.map(|(letter, least, most)| format!("{{{letter:?}, {least}, {most}}}")).join(", ");
    let all = string_literal(letters.counts().map(|mark| mark.0).chain(letters.wall).chain([letters.floor]));
    let [floor, wall] = [letters.floor, letters.wall.unwrap_or(0)].map(char::from);
    let closing = if let Framing::Until(words) = &format.framing { words.join(" ") } else { String::new() };
    let (closing, is_counted) = (string_literal(closing.bytes()), format.framing == Framing::Counted);
    let [open_start, open_goal] = letters.ends.map(|end| end.is_none() && format.has_open_corners);
    let border = u8::from(format.has_border);
    format!(
        "{STRICT_READER}// The format, from the problem file.\n\
         struct Number {{ long long least, most; bool is_height, is_width; char after; }};\n\
         struct Mark {{ char letter; unsigned long long least, most; }};\n\
         const std::vector<Number> HEADER = {{{header}}};\n\
         const std::vector<Mark> MARKS = {{{marks}}};\n\
         const std::string LETTERS = {all}, CLOSING_LINE = {closing};\n\
         const char FLOOR = {floor:?}, WALL = {wall:?};\n\
         const bool IS_COUNTED = {is_counted}, IS_SPACED = {is_spaced};\n\
         const bool HAS_OPEN_START = {open_start}, HAS_OPEN_GOAL = {open_goal};\n\
         const int BORDER = {border}, MOST_BOARDS = {most_boards};\n\n{CHECKS}"
    )
}

/// `?` is escaped too, as two of them may start a trigraph.
fn string_literal(bytes: impl Iterator<Item = u8>) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.map(escape).join(""))
}
