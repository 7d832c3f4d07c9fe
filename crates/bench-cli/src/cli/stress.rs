//! `stress`: finds an input on which a program fails, and shrinks it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use gridrace_core::Size;

use super::help::{BOARDS, OUTPUT};
use super::options::{
    DEFAULT_SEED, PROBLEM, ProcessLimitOptions, ProgramOptions, refuse_unused_seed, seconds,
};
use crate::experiments::stress::StressTest;
use crate::model::{Invocation, STANDARD_INPUT, Shard, files_in};
use crate::records::{Gap, StressReport, Verdict};
use crate::render::StressView;
use crate::system::interrupt;
use crate::system::output::print;

const USUAL_FOLDER: &str = "gridrace-stress";

/// Find an input on which your program fails, and shrink it
#[derive(clap::Args)]
#[command(
    override_usage = "gridrace stress [OPTIONS] [FILE]... --program <CMD>",
    after_help = "Examples:
  gridrace stress --puzzle crate --program solution.cpp
  gridrace stress --problem gems.toml --program ./solution
  gridrace stress --puzzle sliding --size 20 --seconds 60 --program 'python3 solution.py'
  gridrace stress tests --time-limit 1 -- java Main      # after --, a command needs no quotes

The program runs with your rights: gridrace is not a sandbox."
)]
pub(super) struct Options {
    /// Files of boards, or folders of them; `-` is standard input [default: generated boards]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The puzzle [default: what the first file holds]
    #[arg(long, value_name = "NAME", required_unless_present_any = ["files", PROBLEM], help_heading = BOARDS)]
    puzzle: Option<String>,
    /// Use only these families, which `list` shows [default: all, with random edits]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "files", help_heading = BOARDS)]
    family: Vec<String>,
    /// The largest height x width, or one number for a square [default: the contest's largest]
    #[arg(long, value_name = "HxW", conflicts_with = "files", help_heading = BOARDS)]
    size: Option<Size>,
    /// How long the whole run may take, shrinking included
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    seconds: Duration,
    /// Everything random follows from this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, help_heading = BOARDS)]
    seed: u64,
    /// Split the inputs into N parts, and take only part I
    #[arg(long, value_name = "I/N", help_heading = BOARDS)]
    shard: Option<Shard>,
    /// Write the failing input, or the slowest, here
    #[arg(long, value_name = "DIR", default_value = USUAL_FOLDER, help_heading = OUTPUT)]
    out: PathBuf,
    /// Write into a folder that holds other work
    #[arg(long, help_heading = OUTPUT)]
    force: bool,
    /// Pass even if the time is up before some inputs, or the largest size, were tested
    #[arg(long)]
    allow_partial: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t, help_heading = OUTPUT)]
    format: ReportFormat,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    limits: ProcessLimitOptions,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ReportFormat {
    #[default]
    Text,
    Json,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        refuse_unused_seed(self.seed, !self.files.is_empty())?;
        let files = &files_in(&self.files)?;
        let puzzle = &invocation.puzzle_of(self.puzzle.as_deref(), files)?;
        let (program, limits) = (&self.program.program()?, self.limits.limits());
        let Self { size, seed, shard, seconds: time, .. } = self;
        let (families, vector_level) = (&self.family, invocation.vector_level);
        let stress =
            StressTest { puzzle, program, limits, files, families, size, seed, shard, time, vector_level };
        let report = &stress.run(&self.out, self.force)?;
        let rerun = &|path: &str| invocation.command(&["stress", path], self.rerun_arguments(&stress));
        let shrink = &|path: &str| shrink_command(invocation, &stress, &self.limits, path);
        let view = StressView { report, puzzle, limits, rerun, shrink };
        let verdict = view
            .verdict()
            .with_gaps(self.gap(report))
            .with_gaps(report.gaps())
            .allowing_partial(self.allow_partial);
        print(&match self.format {
            ReportFormat::Text => view.text(&verdict),
            ReportFormat::Json => view.json(&verdict),
        })?;
        Ok(verdict)
    }

    /// Why a run without a failure has tested nothing to pass.
    fn gap(&self, report: &StressReport) -> Option<Gap> {
        let has_passed_nothing = report.passed.inputs == 0 && report.failure.is_none();
        match () {
            _ if interrupt::is_requested() => Some(Gap::interrupted()),
            _ if has_passed_nothing && report.rejected.is_some() => Some(Gap::essential(
                "the validator rejected every input",
                "check it against `gen`, or give the problem a `generator`",
            )),
            _ if has_passed_nothing && (report.not_run > 0 || self.files.is_empty()) => Some(out_of_time()),
            _ if has_passed_nothing && self.shard.is_some() => {
                Some(Gap::incidental("this shard has no inputs, so only the others test anything"))
            }
            _ => has_passed_nothing.then(|| {
                Gap::essential("there is no board to run the program on", "give files that have some")
            }),
        }
    }

    fn rerun_arguments(&self, stress: &StressTest<'_>) -> Vec<String> {
        let mut flags: Vec<String> = self.limits.arguments().collect();
        // The default of --seconds may be too short for runs this long.
        if stress.limits.time > Duration::from_secs(5) {
            flags.push(format!("--seconds={}", self.seconds.max(4 * stress.limits.time).as_secs_f64()));
        }
        flags.extend((self.out != Path::new(USUAL_FOLDER)).then(|| format!("--out={}", self.out.display())));
        flags.extend(self.force.then(|| "--force".to_owned()));
        flags.extend(["--program".to_owned(), stress.program.to_string()]);
        stress.puzzle.arguments(flags)
    }
}

/// The command that goes on shrinking the input at `path`, for longer than `stress` had.
pub(super) fn shrink_command(
    invocation: &Invocation,
    stress: &StressTest<'_>,
    limits: &ProcessLimitOptions,
    path: &str,
) -> String {
    let out = if path == STANDARD_INPUT { path.into() } else { Path::new(path).with_extension("smaller.in") };
    let seconds = (4 * stress.time).as_secs().max(60);
    let flags = [
        format!("--seconds={seconds}"),
        format!("--out={}", out.display()),
        "--program".to_owned(),
        stress.program.to_string(),
    ];
    invocation.command(&["shrink", path], stress.puzzle.arguments(limits.arguments().chain(flags)))
}

pub(super) fn out_of_time() -> Gap {
    Gap::essential("the time was up before there was a verdict", "raise --seconds, or lower --time-limit")
}
