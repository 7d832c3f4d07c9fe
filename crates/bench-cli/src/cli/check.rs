//! `check`: cross-checks every engine on every board.

use anyhow::{Context, Result, ensure};
use gridrace_core::Size;
use serde::Serialize;

use super::Status;
use super::options::{
    BoardOptions, BudgetOptions, Defaults, EngineOptions, FamilyOptions, Format, Invocation,
};
use crate::experiments::check::{CheckRun, Coverage, ExtraChecks, Finding, FindingsFolder};
use crate::model::{AnyPuzzle, LONGEST_REPLAY, Source, Workload};
use crate::render::{Document, Table, View};
use crate::system::interrupt;
use crate::system::units::{counted, grouped};

/// Boards of each family and size that is asked for, unless `--count` says.
const USUAL_COUNT: u64 = 100;
/// Months of work for one machine, and still within reach of a cluster.
const MOST_EXHAUSTIVE_BOARDS: u64 = 1_000_000_000_000;

/// Cross-check the engines: compare answers, replay paths, settle disputes by proof
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace check --puzzle crate --size 30 --count 1000 --prove
  gridrace check boards.in --engine astar
  gridrace check --exhaustive 3x3")]
pub(super) struct Options {
    #[command(flatten)]
    engines: EngineOptions,
    /// Prove every answer, and not only those in dispute
    #[arg(long)]
    prove: bool,
    /// Prove, and audit the state space and the heuristics on every board
    #[arg(long)]
    audit: bool,
    /// Try every board up to this size against `literal`, with the audit
    #[arg(long, value_name = "HxW", conflicts_with = "files", conflicts_with_all = FamilyOptions::FLAGS)]
    exhaustive: Option<Size>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    folder: FindingsFolder,
    #[command(flatten)]
    boards: BoardOptions,
    #[command(flatten)]
    budget: BudgetOptions,
}

#[derive(Serialize)]
struct CheckSummary {
    boards: u64,
    proved: u64,
    held_to_expected: u64,
    unanswered: u64,
    interrupted: bool,
    engines: Vec<Coverage>,
    findings: Vec<Finding>,
}

impl Options {
    pub(super) fn run(mut self, invocation: &Invocation<'_>) -> Result<Status> {
        let workloads = match self.exhaustive {
            Some(size) => self.every_board(invocation, size)?,
            None => self.boards.workloads(invocation, Defaults::Mixture(USUAL_COUNT))?,
        };
        if self.exhaustive.is_some() && !self.engines.named.is_empty() {
            self.engines.named.push(AnyPuzzle::LITERAL.to_owned());
        }
        let extra_checks = ExtraChecks {
            prove: self.prove || self.audit,
            audit: self.audit || self.exhaustive.is_some(),
            rerun_quietly: false,
        };
        let mut survey =
            CheckRun::new(&workloads, &self.engines, self.budget.limits(invocation), extra_checks)?;
        let read = workloads
            .iter()
            .take_while(|_| !interrupt::is_requested())
            .try_for_each(|workload| survey.check(workload, |_, _| {}));
        let findings = survey.findings(invocation, &self.folder);
        let CheckRun { boards, proved, held_to_expected, unanswered, coverage, .. } = survey;
        let report = CheckSummary {
            boards,
            proved,
            held_to_expected,
            unanswered,
            interrupted: interrupt::is_requested(),
            engines: coverage,
            findings,
        };
        // What was found before a bad board is still worth seeing.
        if read.is_ok() || !report.findings.is_empty() {
            report.print(self.format)?;
        }
        read.map(|()| Status::finding_if(!report.findings.is_empty()))
    }

    fn every_board(&self, invocation: &Invocation<'_>, largest: Size) -> Result<Vec<Workload>> {
        let mut games = invocation.games(self.boards.puzzle.as_deref())?;
        if games.len() > 1 {
            games.retain(|game| game.extras.enumeration.is_some());
        }
        let mut workloads = Vec::new();
        for game in games {
            let boards = game.require(&game.extras.enumeration, "list of all boards", "--exhaustive")?;
            let sizes = || largest.cells().map(|cell| Size::new(cell.row + 1, cell.column + 1));
            let add = |total: u64, size| {
                total.checked_add(boards.count(size)?).filter(|&total| total <= MOST_EXHAUSTIVE_BOARDS)
            };
            let total = sizes().try_fold(0, add).with_context(|| {
                format!(
                    "`{}` has more than the limit of {} boards up to {largest}",
                    game.name,
                    grouped(MOST_EXHAUSTIVE_BOARDS)
                )
            })?;
            eprintln!("{}: {} up to {largest}", game.title(), counted(total, "board"));
            let filled = sizes().filter(|&size| boards.count(size) != Some(0));
            workloads.extend(filled.map(|size| self.boards.workload(&game, Source::Every(size))));
        }
        ensure!(!workloads.is_empty(), "there is no board up to {largest}");
        Ok(workloads)
    }
}

impl View for CheckSummary {
    fn records(&self) -> Table {
        Table::of_records(&self.engines)
    }

    fn document(&self) -> Document {
        let mut table =
            Table::new(["puzzle", "engine", "covered", "wrong", "declined", "out of budget", "expanded"])
                .numbers_from(2);
        let mut notes = Vec::new();
        for row in &self.engines {
            let counts = [row.covered, row.wrong, row.declined, row.out_of_budget, row.expanded].map(grouped);
            table.add([row.puzzle.clone(), row.engine.clone()].into_iter().chain(counts));
            notes.extend(row.reason.iter().map(|reason| format!("{} declined: {reason}.", row.engine)));
            if row.not_replayed > 0 {
                let paths = counted(row.not_replayed, "path");
                notes.push(format!(
                    "{}: did not replay {paths} past {} moves.",
                    row.engine,
                    grouped(LONGEST_REPLAY)
                ));
            }
        }
        let mut document = Document::default();
        document.table(table).notes(notes).findings(&self.findings).heading(self.summary());
        document
    }
}

impl CheckSummary {
    fn summary(&self) -> String {
        let mut parts = vec![format!("Checked {}", counted(self.boards, "board"))];
        let counts = [
            (self.proved, "proved"),
            (self.held_to_expected, "held to an expected answer"),
            (self.unanswered, "answered by no engine"),
        ];
        parts.extend(
            counts
                .iter()
                .filter(|part| part.0 > 0)
                .map(|(count, what)| format!("{} {what}", grouped(*count))),
        );
        parts.extend(self.interrupted.then(|| "then interrupted".to_owned()));
        let verdict = if self.findings.is_empty() {
            "no findings".to_owned()
        } else {
            counted(self.findings.len() as u64, "finding")
        };
        format!("{}: {verdict}.", parts.join(", "))
    }
}
