//! `validate`: the contest's exact bytes and limits.

use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use gridrace_core::text::{Input, ReadError};

use super::Status;
use super::options::Invocation;
use crate::model::{AnyPuzzle, BoardFile, HEAD, files_in, recognize};
use crate::render::print;
use crate::system::units::counted;

const KATTIS_VALID: u8 = 42;
const KATTIS_INVALID: u8 = 43;

/// Hold files to the contest's exact format and size limits
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridrace validate boards\n  gridrace validate --puzzle crate --kattis < boards.in"
)]
pub(super) struct Options {
    /// Files of boards, or folders of them [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The puzzle [default: what a file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// Exit 42 for valid and 43 for invalid, as a Kattis input validator does
    #[arg(long)]
    kattis: bool,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let games = invocation.games(self.puzzle.as_deref())?;
        let mut report = String::new();
        let mut is_valid = true;
        let checked = files_in(&self.files)?.iter().try_for_each(|file| {
            let verdict = validate(file, &games)?;
            is_valid &= verdict.is_ok();
            report += &match verdict {
                Ok(boards) => format!("{}: valid, {}\n", file.name(), counted(boards, "board")),
                Err(fault) => format!("{fault}\n"),
            };
            anyhow::Ok(())
        });
        print(&report)?;
        checked?;
        Ok(if self.kattis {
            Status::Code(if is_valid { KATTIS_VALID } else { KATTIS_INVALID })
        } else {
            Status::finding_if(!is_valid)
        })
    }
}

/// The number of boards in a valid file, or its first fault. Failing to read it is an error.
fn validate(file: &BoardFile, games: &[Arc<AnyPuzzle>]) -> Result<Result<u64, ReadError>> {
    let (mut stream, mut head) = (file.open_raw()?, Vec::new());
    stream
        .by_ref()
        .take(HEAD as u64)
        .read_to_end(&mut head)
        .with_context(|| format!("cannot read {}", file.name()))?;
    let game = recognize(games, &Input::text(head.clone()).peek(HEAD)?, file.name())?;
    let contest = game.require(&game.extras.contest, "contest format", "`validate`")?;
    let rest = stream.take(if head.len() < HEAD { 0 } else { u64::MAX });
    match (contest.validate)(file.name(), Box::new(Cursor::new(head).chain(rest)), contest.limits) {
        Err(error) if error.is_io => Err(error.into()),
        verdict => Ok(verdict),
    }
}
