//! `validate`: the contest's exact bytes and limits.

use std::path::PathBuf;

use anyhow::Result;

use crate::experiments::validate::validate_file;
use crate::model::{Invocation, STANDARD_INPUT, files_in};
use crate::records::{Ruling, Verdict};
use crate::render::paint;
use crate::system::output::{print, printable};
use crate::system::units::counted;

/// Check that files have the contest's exact format and size limits
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridrace validate boards\n  gridrace validate --puzzle crate --kattis < boards.in"
)]
pub(super) struct Options {
    /// Files of boards, or folders of them [default: standard input]
    #[arg(value_name = "FILE", default_value = STANDARD_INPUT, hide_default_value = true)]
    files: Vec<PathBuf>,
    /// The puzzle [default: what a file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// Exit 42 for valid and 43 for invalid, as a Kattis input validator does
    #[arg(long)]
    pub(super) kattis: bool,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        let puzzles = invocation.puzzles(self.puzzle.as_deref())?;
        puzzles.iter().try_for_each(|puzzle| puzzle.refuse_flags(|_| true, "a contest has one format"))?;
        let mut report = String::new();
        let mut is_valid = true;
        let checked = files_in(&self.files)?.iter().try_for_each(|file| {
            let verdict = validate_file(file, &puzzles)?;
            is_valid &= verdict.is_ok();
            let ruling = if verdict.is_ok() { Ruling::Passed } else { Ruling::Failed };
            let line = match verdict {
                Ok(boards) => format!("{}: valid, {}", file.name(), counted(boards, "board")),
                Err(fault) => fault,
            };
            report += &(paint(ruling, &printable(&line)) + "\n");
            anyhow::Ok(())
        });
        print(&report)?;
        checked?;
        Ok(Verdict::finding_if(!is_valid))
    }
}
