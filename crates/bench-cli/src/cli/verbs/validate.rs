//! `validate`: the contest's exact bytes and limits.

use std::path::PathBuf;

use anyhow::Result;
use gridrace_contest::validate_file;
use gridrace_harness::{Ruling, STANDARD_INPUT, TaskSelection, Verdict, files_in};
use gridrace_report::paint;
use gridrace_system::{Context, counted, print, printable};
use itertools::Itertools;

/// Check that files have the contest's exact format and size limits
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridrace validate boards\n  gridrace validate --puzzle crate --kattis < boards.in"
)]
pub(crate) struct Options {
    /// Files of boards, or folders of them [default: standard input]
    #[arg(value_name = "FILE", default_value = STANDARD_INPUT, hide_default_value = true)]
    files: Vec<PathBuf>,
    /// The puzzle [default: what a file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// Exit 42 for valid and 43 for invalid, as a Kattis input validator does
    #[arg(long)]
    pub kattis: bool,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        let tasks = tasks.all(self.puzzle.as_deref())?;
        let formats = tasks.iter().map(|task| &*task.format).collect_vec();
        formats.iter().try_for_each(|format| format.flags.refuse(|_| true, "a contest has one format"))?;
        let mut is_valid = true;
        for file in files_in(cx, &self.files)? {
            let verdict = validate_file(&file, &formats)?;
            is_valid &= verdict.is_ok();
            let valid =
                |boards| (Ruling::Passed, format!("{}: valid, {}", file.name(), counted(boards, "board")));
            let (ruling, line) = verdict.map_or_else(|fault| (Ruling::Failed, fault), valid);
            print(&(paint(ruling, &printable(&line)) + "\n"))?;
        }
        Ok(Verdict::finding_if(!is_valid))
    }
}
