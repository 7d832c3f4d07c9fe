//! A drafted problem file, with a comment on each thing that its owner should check.

use itertools::{Itertools, chain};

use crate::{Entry, FormatDraft};

/// Comments start in this column.
const COMMENT_COLUMN: usize = 34;

/// What each key means, for one who has not read the manual.
const MEANINGS: [(&str, &str); 15] = [
    ("reference", "the solution that you trust: a source file or a command"),
    ("unsolvable", "the answer of a board with no way through"),
    ("validator", "exit 0 or 42 accepts an input: for rules that this file cannot state"),
    ("checker", "gets the input, the output and the answer: for several right answers"),
    ("generator", "gets a seed, and prints an input"),
    ("time-limit", "in seconds"),
    ("statement", "for `suite`: LaTeX, Markdown, plain text or a PDF"),
    ("header", "H is the rows and W the columns, or both if it is alone"),
    ("positions", "a row and a column, and the letters that their cell may hold"),
    ("where", "conditions that every board keeps"),
    ("boards", "\"one\", \"counted\", \"until EOF\", or \"until\" and the last line"),
    ("guessed", "delete this line once the limits are the statement's"),
    ("start", "exactly one. Without it, the start is the top left"),
    ("goal", "exactly one. Without it, the goal is the bottom right"),
    ("others", "the least and the most of each other letter"),
];

/// What `init` has to say, each thing about one key.
#[derive(Default)]
pub(crate) struct Notes {
    all: Vec<(&'static str, String)>,
    has_guess: bool,
}

impl Notes {
    /// A limit that was made up, which no pass may rest on.
    pub(crate) fn guess(&mut self, key: &'static str, what: String) {
        self.has_guess = true;
        self.all.push((key, format!("a guess: {what}")));
    }

    pub(crate) fn could_not(&mut self, key: &'static str, what: String) {
        self.all.push((key, format!("not done: {what}")));
    }

    pub(crate) fn remark(&mut self, key: &'static str, what: String) {
        self.all.push((key, what));
    }
}

/// A problem file, and what its owner should know of it.
pub struct ProblemDraft {
    pub text: String,
    /// Each with the number of its line.
    pub notes: Vec<(usize, String)>,
    pub has_guesses: bool,
    pub has_submissions: bool,
}

impl ProblemDraft {
    /// `top` has the keys above the tables. Each note is also a comment above its key.
    pub(crate) fn new(top: Vec<Entry>, format: &FormatDraft, notes: &Notes) -> Self {
        let has_submissions = top.iter().any(|entry| entry.0 == "submissions");
        let text = "# A problem for gridrace, drafted by `init`.\n".to_owned();
        let mut draft = Self { text, notes: Vec::new(), has_guesses: notes.has_guess, has_submissions };
        let input = chain(format.input_entries(), notes.has_guess.then(|| ("guessed", Ok(true.to_string()))))
            .collect_vec();
        for (heading, entries) in [("", top), ("\n[input]\n", input), ("\n[cells]\n", format.cell_entries())]
        {
            draft.text += heading;
            entries.into_iter().for_each(|entry| draft.add(entry, notes));
        }
        draft
    }

    fn add(&mut self, (key, value): Entry, notes: &Notes) {
        let is_about = |own: &str| own == key || own == "format" && key == "header";
        let own_notes = notes
            .all
            .iter()
            .filter(|note| is_about(note.0))
            .map(|note| note.1.replace(char::is_control, " "))
            .collect_vec();
        self.text
            .extend(own_notes.iter().map(|note| format!("# {}{}.\n", note[..1].to_uppercase(), &note[1..])));
        let number = self.text.lines().count() + 1;
        self.notes.extend(own_notes.into_iter().map(|note| (number, note)));
        let line =
            value.map_or_else(|example| format!("# {key} = {example}"), |value| format!("{key} = {value}"));
        self.text += &match MEANINGS.iter().find(|meaning| meaning.0 == key) {
            Some((_, meaning)) => format!("{line:width$}  # {meaning}\n", width = COMMENT_COLUMN - 2),
            None => line + "\n",
        };
    }
}
