//! `bench`: cross-checks in parallel, then times with nothing else running.

use std::time::Duration;

use anyhow::Result;
use gridrace_harness::{
    BoardSelection, DefaultFamilies, EngineSelection, Sweep, TaskSelection, Verdict, Workload, refuse_unused,
};
use gridrace_race::{Benchmark, Results};
use gridrace_system::{Context, Program, tell};

use crate::cli::{
    BoardOptions, BudgetOptions, EngineOptions, ExternalOptions, FindingsFolder, OUTPUT, PartialOption,
    ResultsOutput, refuse_unused_seed, seconds,
};

/// Check the engines' answers, and then time and rank them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace bench
  gridrace bench --puzzle crate --family maze --size 100 --engine astar,bitboard --save maze.json
  gridrace bench --puzzle sliding --program ./solution --program 'python3 solution.py'
  gridrace bench --puzzle crate --family open --size 25,50,100,200
  gridrace bench arena.map.scen --engine astar,wastar,wastar:landmarks --sweep w=1.5,2,3
  gridrace bench scenarios --every 10 --engine astar --external mine=./engine --save race.json

A workload is one file, or one family of boards at one size. Without --engine, a short list of
engines races; `--engine all` races every one.")]
pub(crate) struct Options {
    #[command(flatten)]
    engines: EngineOptions,
    /// Run each engine that has this parameter once for each value, as in w=1.5,2,3
    #[arg(long = "sweep", value_name = "KEY=A,B", requires = "named")]
    sweeps: Vec<Sweep>,
    /// Also race this source file or command, timed as a whole process; may be repeated
    #[arg(long = "program", value_name = "CMD")]
    programs: Vec<Program>,
    /// Also measure each board alone, for `report` to plot and export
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
    /// Check the answers and count the work on all threads, and time nothing
    #[arg(long, conflicts_with_all = ["seconds", "samples", "programs"], help_heading = "Measuring")]
    counts_only: bool,
    #[command(flatten)]
    partial: PartialOption,
    #[command(flatten)]
    output: ResultsOutput,
    /// Go on from the work that the --save file already holds; give the same arguments as before
    #[arg(long, requires = "save", help_heading = OUTPUT)]
    resume: bool,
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
            Results::ensure_may_save_to(cx, path, self.resume)?;
        }
        let save = self.output.save.as_deref().filter(|path| cx.is_replaceable(path));
        refuse_unused(self.resume && save.is_none(), "--resume", "--save names no regular file")?;
        let named = Sweep::apply_all(&self.sweeps, engines.named, workloads.iter().map(|own| &own.task))?;
        let external = self.external.engines(cx, tasks)?;
        let benchmark = Benchmark {
            workloads: &workloads,
            shard: self.boards.shard,
            engines: EngineSelection { named: &named, external: &external, defaults_to_usual: true },
            programs: &self.programs,
            limits,
            time: self.seconds,
            samples: self.samples.map(|samples| samples as usize),
            counts_only: self.counts_only,
            per_board: self.per_board,
            must_expand: self.must_expand,
            seed: self.boards.generated.seed,
            sweeps: &self.sweeps.iter().map(|sweep| sweep.key.clone()).collect::<Vec<_>>(),
            findings_folder: &self.folder.out,
            save,
            resumes: self.resume,
        };
        let (results, error) = benchmark.run(cx)?;
        if results.workloads.is_empty() && results.findings.is_empty() {
            // An early Ctrl-C has nothing to save, and must not replace earlier results.
            cx.go_on()?;
        }
        let verdict =
            benchmark.verdict(cx, &results, error.is_some()).allowing_partial(self.partial.allow_partial);
        // What was finished before a bad board is still worth keeping.
        if error.is_none() || !results.results.is_empty() {
            self.output.print_and_save(cx, &results, &verdict)?;
        }
        if save.is_some() && results.partial && !results.results.is_empty() {
            tell("note: the finished work is saved. To go on, run the same command with --resume");
        }
        error.map_or(Ok(verdict), Err)
    }
}
