//! `stress`: finds an input on which a program fails, and shrinks it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use gridrace_contest::{StressTest, Submission, SubmissionsTest, Trial};
use gridrace_core::Size;
use gridrace_harness::{DEFAULT_SEED, Shard, TaskSelection, Verdict, files_in};
use gridrace_report::SubmissionsView;
use gridrace_system::{Context, Program, print, shell};
use itertools::chain;

use crate::cli::{
    BOARDS, Format, OUTPUT, PROBLEM, ProcessLimitOptions, ProgramOptions, one_of, refuse_unused_seed,
    seconds, stress_view,
};

const USUAL_FOLDER: &str = "gridrace-stress";

/// Find an input on which your program fails, and shrink it
#[derive(clap::Args)]
#[command(
    override_usage = "gridrace stress [OPTIONS] [FILE]... --program <CMD>\n       gridrace stress [OPTIONS] --problem <FILE> --submissions",
    after_help = "Examples:
  gridrace stress --puzzle crate --program solution.cpp
  gridrace stress --problem gems.toml --program ./solution
  gridrace stress --problem gems.toml --submissions
  gridrace stress --puzzle sliding --size 20 --seconds 60 --program 'python3 solution.py'
  gridrace stress tests --time-limit 1 -- java Main      # after --, a command needs no quotes

The program runs with your rights: gridrace is not a sandbox."
)]
pub(crate) struct Options {
    /// Files of boards, or folders of them; `-` is standard input [default: generated boards]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The puzzle [default: what the first file holds]
    #[arg(long, value_name = "NAME", required_unless_present_any = ["files", PROBLEM], help_heading = BOARDS)]
    puzzle: Option<String>,
    /// Test every submission of the problem's package, each for --seconds, and print a table
    #[arg(long, requires = PROBLEM, conflicts_with_all = ["files", "program", "words"])]
    submissions: bool,
    /// Use only these families, which `list` shows [default: all, with random edits]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "files", help_heading = BOARDS)]
    family: Vec<String>,
    /// The largest height x width, or one number for a square [default: the contest's largest]
    #[arg(long, value_name = "HxW", conflicts_with = "files", help_heading = BOARDS)]
    size: Option<Size>,
    /// How long the whole run may take, shrinking included
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    seconds: Duration,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, help_heading = BOARDS)]
    seed: u64,
    /// Split the inputs into N parts, and take only part I
    #[arg(long, value_name = "I/N", help_heading = BOARDS)]
    shard: Option<Shard>,
    /// Write the failing input, or the slowest, here
    #[arg(long, value_name = "DIR", default_value = USUAL_FOLDER, help_heading = OUTPUT)]
    out: PathBuf,
    /// Write into a folder that holds other files
    #[arg(long, help_heading = OUTPUT)]
    force: bool,
    /// Pass even if the time is up before some inputs, or the largest size, were tested
    #[arg(long)]
    allow_partial: bool,
    /// How to print the report
    #[arg(long, default_value = "text", value_parser = one_of(&[Format::Text, Format::Json]), help_heading = OUTPUT)]
    format: Format,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    limits: ProcessLimitOptions,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        refuse_unused_seed(self.seed, !self.files.is_empty())?;
        let (files, families) = (&files_in(cx, &self.files)?, &self.family);
        let task = &tasks.one(self.puzzle.as_deref(), files)?;
        let program = &if self.submissions { Program::default() } else { self.program.program(cx)? };
        let Self { size, seed, shard, seconds: time, .. } = self;
        let limits = self.limits.limits(task, None);
        let stress =
            StressTest { families, size, shard, ..StressTest::new(task, program, limits, files, seed, time) };
        if self.submissions {
            return self.test_submissions(cx, stress);
        }
        let report = &stress.run(cx, &self.out, self.force)?;
        let verdict = stress.verdict(cx, report).allowing_partial(self.allow_partial);
        // The default of --seconds may be too short for runs this long.
        let seconds = (limits.time > Duration::from_secs(5)).then(|| time.max(4 * limits.time).as_secs_f64());
        let flags = chain!(
            self.limits.arguments(),
            seconds.map(|seconds| format!("--seconds={seconds}")),
            self.output_flags(),
        );
        let view = stress_view(cx, &stress, report, &self.limits, flags.collect());
        print(&if self.format == Format::Json { view.json(&verdict) } else { view.text(&verdict) })?;
        Ok(verdict)
    }

    fn test_submissions(&self, cx: &Context, stress: StressTest<'_>) -> Result<Verdict> {
        let (task, is_time_limit_given) = (stress.task, self.limits.given_time(stress.task).is_some());
        let report = &SubmissionsTest { stress, is_time_limit_given }.run(cx, &self.out, self.force)?;
        let verdict = report.verdict.clone().allowing_partial(self.allow_partial);
        let rerun = &|submission: &Submission, trial: &Trial, path: &str| {
            let derived = trial.time_limit().filter(|&time| time != stress.limits.time);
            let flags = chain!(
                self.limits.arguments(),
                derived.map(|time| format!("--time-limit={}", time.as_secs_f64())),
                self.output_flags(),
                ["--program".to_owned(), shell::path_argument(&submission.path)],
            );
            cx.command(&["stress", path], task.format.arguments(flags))
        };
        let view = SubmissionsView { report, task, rerun };
        print(&if self.format == Format::Json { view.json(&verdict) } else { view.text(&verdict) })?;
        Ok(verdict)
    }

    /// Those that a replay needs, to save its files where this run does.
    fn output_flags(&self) -> impl Iterator<Item = String> {
        let out = (self.out != Path::new(USUAL_FOLDER)).then(|| format!("--out={}", self.out.display()));
        chain(out, self.force.then(|| "--force".to_owned()))
    }
}
