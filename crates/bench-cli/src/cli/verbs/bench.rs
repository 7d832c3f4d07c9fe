//! `bench`: cross-checks in parallel, then times with nothing else running.

use std::time::Duration;

use anyhow::Result;
use gridrace_harness::{
    BoardSelection, DefaultFamilies, EngineSelection, TaskSelection, Verdict, Workload, refuse_unused,
};
use gridrace_race::{Benchmark, Results};
use gridrace_system::{Context, Program};

use crate::cli::{
    BoardOptions, BudgetOptions, EngineOptions, ExternalOptions, FindingsFolder, PartialOption,
    ResultsOutput, refuse_unused_seed, seconds,
};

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
pub(crate) struct Options {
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
    external: ExternalOptions,
    #[command(flatten)]
    budget: BudgetOptions,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        let why = "a tracker's format has no such rows, and there is no --save";
        refuse_unused(self.per_board && self.output.drops_single_boards(), "--per-board", why)?;
        let has_problem = tasks.problem.is_some();
        refuse_unused(self.must_expand && has_problem, "--must-expand", "a problem has no engines")?;
        let (limits, engines) = (self.budget.limits(tasks)?, self.engines.selection());
        let boards = BoardSelection { engines, ..self.boards.select(tasks, DefaultFamilies::EachFamily) };
        let mut workloads = boards.workloads(cx)?;
        let is_random = !self.counts_only || workloads.iter().any(Workload::is_random);
        refuse_unused_seed(self.boards.generated.seed, !is_random)?;
        workloads.iter_mut().for_each(|workload| workload.task.reference_time = limits.budget.timeout);
        self.programs.iter().for_each(|program| program.protect(cx));
        if let Some(path) = &self.output.save {
            let files = workloads.iter().filter_map(|workload| Some((workload.file()?, workload.format())));
            files.for_each(|(file, format)| file.protect_from(path, format));
            Results::ensure_may_save_to(cx, path)?;
        }
        let external = self.external.engines(cx, tasks)?;
        let benchmark = Benchmark {
            workloads: &workloads,
            shard: self.boards.shard,
            engines: EngineSelection { external: &external, defaults_to_usual: true, ..engines },
            programs: &self.programs,
            limits,
            time: self.seconds,
            samples: self.samples.map(|samples| samples as usize),
            counts_only: self.counts_only,
            per_board: self.per_board,
            must_expand: self.must_expand,
            seed: self.boards.generated.seed,
            findings_folder: &self.folder.out,
        };
        let (results, error) = benchmark.run(cx)?;
        let verdict =
            benchmark.verdict(cx, &results, error.is_some()).allowing_partial(self.partial.allow_partial);
        // What was finished before a bad board is still worth keeping.
        if error.is_none() || !results.results.is_empty() {
            self.output.print_and_save(cx, &results, &verdict)?;
        }
        error.map_or(Ok(verdict), Err)
    }
}
