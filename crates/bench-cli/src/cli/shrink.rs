//! `shrink`: makes a failing input that the user already has small.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::interface::FILES;
use super::options::{DEFAULT_SEED, ProcessLimitOptions, ProgramOptions, seconds};
use super::status::Status;
use super::stress::OUT_OF_TIME;
use crate::experiments::stress::StressTest;
use crate::model::{BoardFile, Invocation};
use crate::render::StressView;
use crate::system::{files, interrupt, shell};

/// Shrink an input on which your program fails
#[derive(clap::Args)]
#[command(
    override_usage = "gridrace shrink [OPTIONS] <FILE> --program <CMD>",
    after_help = "Examples:
  gridrace shrink judge.in --out small.in --program solution.cpp
  gridrace shrink judge.in --problem gems.toml --out small.in --program 'python3 solution.py'

It exits 2 if the program does not fail on the input. The program runs with your rights."
)]
pub(super) struct Options {
    /// The input; `-` is standard input
    #[arg(id = FILES, value_name = "FILE")]
    file: PathBuf,
    /// The puzzle [default: what the file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// Write the shrunk input here [default: standard output]
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    /// How long the whole run may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60")]
    seconds: Duration,
    /// Everything random follows from this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    limits: ProcessLimitOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Status> {
        ensure!(!self.file.is_dir(), "{} is a folder: `stress` takes those", self.file.display());
        let files = &[BoardFile::new(self.file)];
        let puzzle = &invocation.puzzle_of(self.puzzle.as_deref(), files)?;
        let (program, limits) = (&self.program.program()?, self.limits.limits());
        files::ensure_writable(&self.out)?;
        let (seed, time, vector_level) = (self.seed, self.seconds, invocation.vector_level);
        let (families, size, shard) = (&[], None, None);
        let mut report =
            StressTest { puzzle, program, limits, files, families, size, seed, shard, time, vector_level }
                .shrink()?;
        let Some(failure) = &mut report.failure else {
            if interrupt::is_requested() {
                return Ok(Status::AllIsWell);
            }
            ensure!(report.is_complete(), OUT_OF_TIME);
            bail!(
                "`{program}` does not fail on {}, once that is rewritten in the contest's exact format",
                files[0].name()
            );
        };
        files::write(&self.out, &failure.test.input)?;
        failure.path = (!files::is_standard_output(&self.out)).then(|| shell::path_argument(&self.out));
        let status = Status::finding_if(failure.blames_reference);
        let arguments =
            puzzle.arguments(self.limits.arguments().chain(["--program".to_owned(), program.to_string()]));
        let rerun = &|path: &str| invocation.command(&["stress", path], arguments.clone());
        files::print_beside(&self.out, &StressView { report: &report, puzzle, limits, rerun }.shrunk_text())?;
        Ok(status)
    }
}
