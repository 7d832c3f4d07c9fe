//! Bold and colour, for a terminal.

use anstyle::{AnsiColor, Style};
use gridrace_harness::Ruling;

/// `text` in bold, for a terminal.
pub(crate) fn strong(text: &str) -> String {
    let style = Style::new().bold();
    format!("{style}{text}{style:#}")
}

/// `text` in the colour of `ruling`, for a terminal.
pub fn paint(ruling: Ruling, text: &str) -> String {
    let colour = match ruling {
        Ruling::Passed => AnsiColor::Green,
        Ruling::Failed => AnsiColor::Red,
        Ruling::NoVerdict => AnsiColor::Yellow,
    };
    let style = colour.on_default().bold();
    format!("{style}{text}{style:#}")
}
