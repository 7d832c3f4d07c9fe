//! The command line. Each verb has a file in `verbs`, a variant in [`Verb`] and a line in `help`. One that has
//! `--puzzle` gets `--problem` and the puzzles' own flags.
//!
//! Only this module touches signals, statics and the exit code.

mod exit_code;
mod help;
mod interface;
mod options;
mod program;
mod revisions;
pub(crate) mod signals;
mod stress_view;
mod verbs;

pub(crate) use self::{
    exit_code::*, interface::*, options::*, program::*, revisions::*, stress_view::*, verbs::*,
};
