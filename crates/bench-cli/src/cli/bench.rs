//! `bench`: cross-checks in parallel, then times with nothing else running.

use std::time::Duration;

use anyhow::Result;

use super::options::{
    BoardOptions, BudgetOptions, EngineOptions, FindingsFolder, OutsideOptions, ResultsOutput, seconds,
};
use super::status::Status;
use crate::experiments::bench::Benchmark;
use crate::model::{DefaultFamilies, Invocation, Source};
use crate::system::files;
use crate::system::process::Program;

/// Cross-check the engines, then time and rank them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace bench
  gridrace bench --puzzle crate --family maze --size 100 --engine astar,bitboard --save maze.json
  gridrace bench --puzzle sliding --program ./solution --program 'python3 solution.py'
  gridrace bench --puzzle crate --family open --size 25,50,100,200
  gridrace bench arena.map.scen --engine astar:landmarks:count=16,wastar:w=2,nbs --must-expand
  gridrace bench scenarios --every 10 --engine astar --external mine=./engine --save race.json

A workload is one file, or one family of boards at one size. Without --engine, the textbook and
tuned engines race; `--engine all` adds mm, nbs, bae, wastar, greedy and astar:landmarks.")]
pub(super) struct Options {
    #[command(flatten)]
    engines: EngineOptions,
    /// Also race this source file or command, timed as a whole process; may be repeated
    #[arg(long = "program", value_name = "CMD")]
    programs: Vec<Program>,
    /// Also time each board alone. With --save, only --verbose prints those rows
    #[arg(long, help_heading = "Measuring")]
    per_board: bool,
    /// Also find the fewest states that any search could expand under each engine's heuristic
    #[arg(long, help_heading = "Measuring")]
    must_expand: bool,
    /// Spend about this long on timing, in all [default: 0.25 for each workload]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Measuring")]
    seconds: Option<Duration>,
    /// Time each engine on each workload exactly this many times
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Measuring")]
    samples: Option<u32>,
    /// Only check and count, on every thread
    #[arg(long, conflicts_with_all = ["seconds", "samples", "programs"], help_heading = "Measuring")]
    counts_only: bool,
    #[command(flatten)]
    output: ResultsOutput,
    #[command(flatten)]
    folder: FindingsFolder,
    #[command(flatten)]
    boards: BoardOptions,
    #[command(flatten)]
    outside: OutsideOptions,
    #[command(flatten)]
    budget: BudgetOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Status> {
        let workloads = self.boards.selection().workloads(invocation, DefaultFamilies::EachFamily)?;
        if let Some(path) = &self.output.save {
            for workload in workloads.iter().filter(|_| path.is_file()) {
                if let Source::File(file) = &workload.source {
                    file.find_other_files(&workload.puzzle);
                }
            }
            files::ensure_writable(path)?;
        }
        let outside = self.outside.engines(invocation)?;
        let benchmark = Benchmark {
            invocation,
            workloads: &workloads,
            shard: self.boards.shard,
            engines: self.engines.selection().or_usual().with_outside(&outside),
            programs: &self.programs,
            limits: self.budget.limits(invocation),
            time: self.seconds,
            samples: self.samples.map(|samples| samples as usize),
            counts_only: self.counts_only,
            per_board: self.per_board,
            must_expand: self.must_expand,
            seed: self.boards.generated.seed,
            findings_folder: &self.folder.out,
        };
        let (results, error) = benchmark.run()?;
        // What was finished before a bad board is still worth keeping.
        if error.is_none() || !results.results.is_empty() {
            self.output.print_and_save(&results, &invocation.program_name())?;
        }
        error.map_or(Ok(Status::finding_if(!results.findings.is_empty())), Err)
    }
}
