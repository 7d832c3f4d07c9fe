//! `check`: cross-checks every engine on every board.

use anyhow::Result;
use gridrace_core::Size;

use super::help::OUTPUT;
use super::options::{
    BoardOptions, BudgetOptions, EngineOptions, FamilyOptions, FindingsFolder, Format, OutsideOptions,
    PartialOption, refuse_unused_seed,
};
use crate::experiments::check::{CheckPlan, CheckRun};
use crate::model::{DefaultFamilies, Invocation};
use crate::records::Verdict;

/// Boards of each family and size that is asked for, unless `--count` says.
const USUAL_COUNT: u64 = 100;

/// Cross-check, with no timing: compare answers, replay paths, settle disputes by proof
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace check --puzzle crate --size 30 --count 1000 --prove
  gridrace check boards.in --engine astar
  gridrace check --puzzle octile --engine astar --external mine='python3 engine.py'
  gridrace check --exhaustive 3x3")]
pub(super) struct Options {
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
    /// How to print the results
    #[arg(long, value_enum, default_value_t, help_heading = OUTPUT)]
    format: Format,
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
        invocation.problem.iter().try_for_each(|problem| problem.judges("`check`").map(drop))?;
        refuse_unused_seed(
            self.boards.generated.seed,
            self.exhaustive.is_some() || !self.boards.files.is_empty(),
        )?;
        let boards = self.boards.selection(self.engines.selection());
        let workloads = match self.exhaustive {
            Some(size) => boards.exhaustive(invocation, size)?,
            None => boards.workloads(invocation, DefaultFamilies::Mixture(USUAL_COUNT))?,
        };

        let plan = CheckPlan {
            prove: self.prove || self.audit,
            audit: self.audit || self.exhaustive.is_some(),
            with_literal: self.exhaustive.is_some() || self.engines.named.is_empty(),
            ..CheckPlan::new(self.budget.limits(invocation))
        };

        let outside = self.outside.engines(invocation)?;
        let mut run =
            CheckRun::new(invocation, &workloads, self.engines.selection().with_outside(&outside), plan)?;
        let read =
            workloads.iter().try_for_each(|workload| run.check(workload, || workload.cases(), |_, _| {}));
        let summary = run.finish(&self.folder.out);
        let verdict = summary.verdict().allowing_partial(self.partial.allow_partial);
        // What was found before a bad board is still worth seeing.
        if read.is_ok() || !summary.findings.is_empty() {
            self.format.print(&summary, &verdict)?;
        }
        read.map(|()| verdict)
    }
}
