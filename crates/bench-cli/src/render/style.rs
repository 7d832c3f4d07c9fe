//! Bold and colour, for a terminal.

use anstyle::{AnsiColor, Style};

/// `text` in bold, for a terminal.
pub(super) fn strong(text: &str) -> String {
    let style = Style::new().bold();
    format!("{style}{text}{style:#}")
}

/// How a verdict is shown on a terminal.
#[derive(Clone, Copy)]
pub(crate) enum VerdictColour {
    Passed,
    Failed,
    Undecided,
}

impl VerdictColour {
    /// A failure counts even in a run that did not finish.
    pub(crate) fn of(has_failed: bool, is_conclusive: bool) -> Self {
        match (has_failed, is_conclusive) {
            (true, _) => Self::Failed,
            (false, true) => Self::Passed,
            (false, false) => Self::Undecided,
        }
    }

    pub(crate) fn paint(self, text: &str) -> String {
        let colour = match self {
            Self::Passed => AnsiColor::Green,
            Self::Failed => AnsiColor::Red,
            Self::Undecided => AnsiColor::Yellow,
        };
        let style = colour.on_default().bold();
        format!("{style}{text}{style:#}")
    }
}
