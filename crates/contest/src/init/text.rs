//! A drafted problem file, with a comment on each thing that its owner should check.

use std::fmt::Display;

use gridrace_core::problem::{Framing, InputFormat, Letters, Slot};
use itertools::{Itertools, chain};

use crate::ProblemDraft;

/// Comments start in this column.
const COMMENT_COLUMN: usize = 34;

pub fn problem_file(name: &str, ProblemDraft { format, boards }: &ProblemDraft) -> String {
    let are_square = !format.is_square()
        && boards.iter().all(|board| board.sketch.size().height == board.sketch.size().width);
    let mut header = format.header.iter().map(|line| line.iter().map(|&own| format.name_of(own)).join(" "));
    let sides =
        if are_square { ". The samples are square: check the order" } else { ", or both if it is alone" };
    let lines = [
        "# A problem for gridrace, drafted from samples. Name the reference, and give the statement's limits.".to_owned(),
        line("name", quoted(name), ""),
        line("reference", quoted("reference.cpp"), "the solution that you trust: a source file or a command"),
        optional("unsolvable", "-1", "the answer of a board with no way through"),
        optional("validator", "validate.py", "exit 0 or 42 accepts an input: for rules that this file cannot state"),
        optional("checker", "check.cpp", "gets the input, the output and the answer: for several right answers"),
        optional("generator", "generate.py", "gets a seed, and prints an input"),
        optional("statement", "statement.tex", "for `suite`: LaTeX, Markdown, plain text or a PDF"),
        line("# samples", "[\"sample.in\"]", "for `suite`"),
        "\n[input]".to_owned(),
        line("header", quoted(&header.join("\n")), &format!("H is the rows and W the columns{sides}")),
        "# These are guesses. Wider ones find more, and too wide ones raise false alarms.".to_owned(),
        line("ranges", table(format.header.iter().flatten().map(|&slot| slot_range(format, slot))), ""),
        line("boards", quoted(&framing(format)), "\"one\", \"counted\", \"until EOF\", or \"until\" and the last line"),
        line("most-boards", format.most_boards, if format.most_boards > 1 { "a guess" } else { "" }),
        line("spaced", format.is_spaced, "whether cells have spaces between them"),
        "\n[cells]".to_owned(),
    ];
    lines.into_iter().chain(cells(format)).map(|line| line + "\n").collect()
}

fn cells(format: &InputFormat) -> Vec<String> {
    let Letters { floor, wall, ends: [start, goal], others } = &format.letters;
    let letter = |letter: u8| quoted(&char::from(letter).to_string());
    let role = |key, own: &Option<u8>, usual, comment| {
        own.map_or_else(|| optional(key, usual, comment), |own| line(key, letter(own), comment))
    };
    let others =
        others.iter().map(|(own, range)| format!("{} = [{}, {}]", letter(*own), range.start(), range.end()));
    let flag = |is_set: bool, key, comment| is_set.then(|| line(key, true, comment));
    let border = flag(format.has_border, "border", "the outermost cells are walls, as in the samples");
    let corners =
        flag(format.has_open_corners, "open-corners", "those two corners are floor, as in the samples");
    let lines = [
        line("floor", letter(*floor), ""),
        role("wall", wall, "#", ""),
        role("start", start, "S", "exactly one. Without it, the start is the top left"),
        role("goal", goal, "G", "exactly one. Without it, the goal is the bottom right"),
        "# The least and the most of each other letter. These are guesses too.".to_owned(),
        line("others", table(others), ""),
    ];
    chain!(lines, border, corners).collect()
}

fn slot_range(format: &InputFormat, slot: Slot) -> String {
    let (least, most) = format.range_of(slot).into_inner();
    format!("{} = [{least}, {most}]", format.name_of(slot))
}

fn framing(format: &InputFormat) -> String {
    match &format.framing {
        Framing::Plain => if format.most_boards == 1 { "one" } else { "until EOF" }.to_owned(),
        Framing::Counted => "counted".to_owned(),
        Framing::Until(words) => format!("until {}", words.join(" ")),
    }
}

fn line(key: &str, value: impl Display, comment: &str) -> String {
    let line = format!("{key} = {value}");
    if comment.is_empty() { line } else { format!("{line:COMMENT_COLUMN$}# {comment}") }
}

/// A key that is commented out.
fn optional(key: &str, example: &str, comment: &str) -> String {
    line(&format!("# {key}"), quoted(example), comment)
}

fn table(mut entries: impl Iterator<Item = String>) -> String {
    format!("{{ {} }}", entries.join(", ")).replace("{  }", "{}")
}

/// TOML takes a string as JSON writes it.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
