//! `bench`: cross-checks in parallel, then times with nothing else running.

use std::time::Duration;

use anyhow::Result;

use super::options::{
    BoardOptions, BudgetOptions, EngineOptions, FindingsFolder, OutsideOptions, PartialOption, ResultsOutput,
    refuse_unused_seed, seconds,
};
use crate::experiments::bench::Benchmark;
use crate::model::{DefaultFamilies, Invocation, Source, Workload, refuse_unused};
use crate::records::{Gap, Results, Verdict};
use crate::system::interrupt;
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
    /// Also find the fewest expansions that each engine's heuristic allows an optimal search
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
    partial: PartialOption,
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
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        self.refuse_unused_flags(invocation)?;
        let workloads = self
            .boards
            .selection(self.engines.selection())
            .workloads(invocation, DefaultFamilies::EachFamily)?;
        if let Some(path) = &self.output.save {
            for workload in workloads.iter().filter(|_| path.is_file()) {
                if let Source::File(file) = &workload.source {
                    file.find_other_files(&workload.puzzle);
                }
            }
            Results::ensure_may_save_to(path)?;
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
        let lacks_floors = self.must_expand
            && !results.any_row(|row| row.must_expand.is_some())
            && !results.results.is_empty();
        let gaps = [
            interrupt::is_requested().then(Gap::interrupted),
            error.as_ref().map(|_| Gap::essential("an error cut the run short", "mend it")),
            lacks_floors.then(|| {
                Gap::partial("no row has the --must-expand figure", "race astar, with the budget for it")
            }),
        ];
        let verdict = results.verdict(workloads.iter().any(Workload::is_shared_out));
        let verdict =
            verdict.with_gaps(gaps.into_iter().flatten()).allowing_partial(self.partial.allow_partial);
        // What was finished before a bad board is still worth keeping.
        if error.is_none() || !results.results.is_empty() {
            self.output.print_and_save(&results, &verdict, &invocation.program_name())?;
        }
        error.map_or(Ok(verdict), Err)
    }

    fn refuse_unused_flags(&self, invocation: &Invocation) -> Result<()> {
        refuse_unused_seed(self.boards.generated.seed, self.counts_only && !self.boards.files.is_empty())?;
        refuse_unused(
            self.per_board && self.output.drops_single_boards(),
            "--per-board",
            "a tracker's format has no such rows, and there is no --save",
        )?;
        refuse_unused(
            self.must_expand && invocation.problem.is_some(),
            "--must-expand",
            "a problem has no engines",
        )?;
        self.budget.verify(invocation)
    }
}
