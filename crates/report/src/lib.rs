//! Records as text, tables, pages and pictures. Nothing here runs, measures or writes anything.
//!
//! A record that takes `--format` implements [`View`], in a file of `race` or `contest` that is named after it. Each
//! module uses only those before it: `document`, `pictures`, `race`, `contest`, `page`.

#![allow(missing_docs, reason = "only gridrace's own crates use this one")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod contest;
mod document;
mod page;
mod pictures;
mod race;

pub use self::{contest::*, document::*, page::*, pictures::*, race::*};
