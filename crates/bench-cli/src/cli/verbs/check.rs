//! `check`: cross-checks every engine on every board.

use anyhow::Result;
use gridrace_core::Size;
use gridrace_harness::{
    BoardSelection, CheckPlan, DefaultFamilies, EngineSelection, TaskSelection, Verdict, Workload,
};
use gridrace_race::CheckRun;
use gridrace_system::Context;

use crate::cli::{
    BoardOptions, BudgetOptions, EngineOptions, ExternalOptions, FamilyOptions, FindingsFolder, FormatOption,
    PartialOption, refuse_unused_seed,
};

/// Boards of each family and size that is asked for, unless `--count` says.
const USUAL_COUNT: u64 = 100;

/// Look for a wrong answer from any engine, without timing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace check --puzzle crate --size 30 --count 1000 --prove
  gridrace check boards.in --engine astar
  gridrace check --puzzle octile --engine astar --external mine='python3 engine.py'
  gridrace check --exhaustive 3x3")]
pub(crate) struct Options {
    #[command(flatten)]
    engines: EngineOptions,
    /// Prove every answer, and not only those in dispute
    #[arg(long)]
    prove: bool,
    /// Also test each board's whole state space, and the heuristics' bounds
    #[arg(long)]
    audit: bool,
    /// Try every board up to this size against brute force, with the audit
    #[arg(long, value_name = "HxW", conflicts_with = "files", conflicts_with_all = FamilyOptions::FLAGS)]
    exhaustive: Option<Size>,
    #[command(flatten)]
    partial: PartialOption,
    #[command(flatten)]
    output: FormatOption,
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
        tasks.problem.iter().try_for_each(|problem| problem.require_puzzle("`check`").map(drop))?;

        let (engines, usual) = (self.engines.selection(), DefaultFamilies::Mixture(USUAL_COUNT));
        let boards = BoardSelection { engines, ..self.boards.select(tasks, usual) };
        let workloads =
            self.exhaustive.map_or_else(|| boards.workloads(cx), |size| boards.exhaustive(size))?;

        refuse_unused_seed(self.boards.generated.seed, !workloads.iter().any(Workload::is_random))?;
        let plan = CheckPlan {
            prove: self.prove || self.audit,
            audit: self.audit || self.exhaustive.is_some(),
            with_literal: self.exhaustive.is_some() || self.engines.named.is_empty(),
            ..CheckPlan::new(self.budget.limits(tasks)?)
        };

        let external = &self.external.engines(cx, tasks)?;
        let run = CheckRun::new(cx, &workloads, EngineSelection { external, ..engines }, plan)?;
        let (summary, error) = run.check_all(&workloads, &self.folder.out);
        let verdict = summary.verdict().allowing_partial(self.partial.allow_partial);
        // What was found before a bad board is still worth seeing.
        if error.is_none() || !summary.findings.is_empty() {
            self.output.format.print(&summary, &verdict)?;
        }
        error.map_or(Ok(verdict), Err)
    }
}
