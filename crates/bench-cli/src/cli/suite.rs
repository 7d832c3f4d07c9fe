//! `suite`: a judge's test package.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Status;
use super::options::{DEFAULT_SEED, Invocation, ProcessLimitOptions, seconds};
use crate::experiments::stress::{InputSource, Oracle, StressRun};
use crate::experiments::suite::{self, Destination, MOST_TESTS};
use crate::render::{Table, print, strong};
use crate::system::interrupt;
use crate::system::process::{Program, RunVerdict};
use crate::system::units::{counted, duration};

/// Write a Kattis problem package whose tests break wrong programs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace suite --puzzle crate --out crate
  gridrace suite --puzzle sliding --out sliding --accepted ./right --wrong 'python3 greedy.py'

The programs run with your rights: gridrace is no sandbox.")]
pub(super) struct Options {
    /// The puzzle
    #[arg(long, value_name = "NAME")]
    puzzle: String,
    /// Write the package here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write into a folder that is not empty, replacing data/sample and data/secret
    #[arg(long)]
    force: bool,
    /// A program that must pass every test; may be repeated
    #[arg(long, value_name = "CMD")]
    accepted: Vec<Program>,
    /// A program that some test must break; may be repeated
    #[arg(long, value_name = "CMD")]
    wrong: Vec<Program>,
    /// How long to search for each wrong program that passes the usual tests
    #[arg(long, value_name = "N", value_parser = seconds, default_value = "20")]
    seconds: Duration,
    /// Everything random follows from this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    limits: ProcessLimitOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let game = invocation.game(&self.puzzle)?;
        let package = game.require(&game.extras.kattis, "Kattis package", "`suite`")?;
        ensure!(game.variant.is_empty(), "the package's statement and solution are for the default rules");
        let oracle = &Oracle::new(game.clone(), invocation.vector_level, "`suite`")?;
        let draws = InputSource::new(oracle, self.seed, oracle.contest.largest())?;
        interrupt::catch();
        let destination = Destination::claim(&self.out, self.force)?;
        let allowance = self.limits.allowance();
        let hunt =
            |program| StressRun { oracle, program, allowance, deadline: None, stops_at_time_limit: true };
        let stopped = || {
            eprintln!("Interrupted: nothing was written.");
            Ok(Status::AllIsWell)
        };

        let mut tests = match suite::select(oracle, &draws, package, self.seed) {
            _ if interrupt::is_requested() => return stopped(),
            tests => tests?,
        };
        let wrong: Vec<_> = self.wrong.iter().map(hunt).collect();
        let breakers = suite::break_all(&wrong, &mut tests, &draws, self.seconds)?;
        let stem = |place: usize| Destination::stem(place, &tests[place]);
        let (mut table, mut findings) = (Table::new(["program", "given as", "verdict", "test"]), 0);
        for (program, breaker) in self.wrong.iter().zip(breakers) {
            findings += u64::from(breaker.is_none());
            let (verdict, test) = breaker
                .map_or(("SURVIVED".to_owned(), String::new()), |(place, verdict)| {
                    (verdict.to_string(), stem(place))
                });
            table.add([program.to_string(), "wrong".to_owned(), verdict, test]);
        }
        for program in &self.accepted {
            let Some(trial) = suite::first_failure(hunt(program), &tests)? else { return stopped() };
            findings += u64::from(trial.verdict != RunVerdict::Accepted);
            let verdict = match trial.verdict {
                RunVerdict::Accepted => {
                    format!("passed, slowest {}", duration(trial.execution.wall_time.as_nanos() as f64))
                }
                verdict => format!("FAILED: {verdict}"),
            };
            table.add([program.to_string(), "accepted".to_owned(), verdict, stem(trial.place)]);
        }
        if interrupt::is_requested() {
            return stopped();
        }

        destination.write(&game, package, &tests, allowance)?;
        let mut summary = format!("Wrote {}, with {MOST_TESTS} secret tests", self.out.display());
        if !(self.wrong.is_empty() && self.accepted.is_empty()) {
            let verdict = if findings == 0 { "no findings".to_owned() } else { counted(findings, "finding") };
            summary = format!("{}\n{summary}: {}", table.text(), strong(&verdict));
        }
        print(&format!("{summary}.\n"))?;
        Ok(Status::finding_if(findings > 0))
    }
}
