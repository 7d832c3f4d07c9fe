//! Text for standard output.

use std::io::{ErrorKind, Write};

use anyhow::Result;
use serde::Serialize;

/// Prints a finished report. Colour is kept only on a terminal, and a closed pipe is no error, so the
/// command still ends with the status that it earned.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// `record` as indented JSON, with a last line end.
pub(crate) fn json(record: &impl Serialize) -> String {
    serde_json::to_string_pretty(record).expect("records have only text keys") + "\n"
}
