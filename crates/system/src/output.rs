//! Text for standard output and standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

/// Prints a finished report. Colour is kept only on a terminal, and a closed pipe is no error, so the
/// command still ends with the status that it earned.
pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Passes on the end of what a program that failed has printed. The cause may be well before its last line.
pub fn tell_end_of(output: &[u8]) {
    const LINES: usize = 20;
    String::from_utf8_lossy(output).lines().tail(LINES).for_each(|line| tell(printable(line)));
}

/// `record` as indented JSON, with a last line end.
pub fn json(record: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(record).expect("records have only text keys") + "\n";
    // JSON allows these controls unescaped, and a terminal would obey them.
    let controls = text.chars().filter(|c| ('\u{7f}'..='\u{9f}').contains(c)).unique().collect_vec();
    controls.into_iter().fold(text, |text, c| text.replace(c, &format!("\\u{:04x}", u32::from(c))))
}

/// Prints `message` and a line end on standard error. If that cannot be written, the run goes on.
pub fn tell(message: impl Display) {
    let lines: String = message.to_string().split('\n').map(|line| printable(line) + "\n").collect();
    let _ = io::stderr().write_all(lines.as_bytes());
}

/// `text` on one line, with control characters shown and not obeyed.
pub fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
