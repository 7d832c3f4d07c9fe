//! `bench`: cross-checks in parallel, then times with nothing else running.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use gridrace_gen::Random;
use xxhash_rust::xxh3::xxh3_64;

use super::Status;
use crate::checking::{Finding, FindingsFolder, Rigour, Survey};
use crate::game::Limits;
use crate::options::{BoardOptions, BudgetOptions, Defaults, EngineOptions, Format, Session, seconds};
use crate::results::{Build, FORMAT, Machine, Results, Row, RowStatus};
use crate::timing::{Checked, Schedule, race};
use crate::views::{self, View};
use crate::workload::Workload;
use crate::{files, interrupt, progress};

const TIME_PER_WORKLOAD: Duration = Duration::from_millis(250);

/// Cross-check the engines, then time and rank them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace bench
  gridrace bench --puzzle crate --family maze --size 100 --engine astar,bitboard --save maze.json")]
pub(super) struct Options {
    #[command(flatten)]
    engines: EngineOptions,
    /// Spend about this long on timing, in all [default: 0.25 a workload]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Take exactly this many samples of each row
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = clap::value_parser!(u32).range(1..))]
    samples: Option<u32>,
    /// Save the results as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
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

impl Options {
    pub(super) fn run(self, session: &Session<'_>) -> Result<Status> {
        let results = self.measure(session)?;
        results.print(self.format)?;
        self.save.iter().try_for_each(|path| files::write(path, results.json()))?;
        Ok(Status::finding_if(!results.findings.is_empty()))
    }

    fn measure(&self, session: &Session<'_>) -> Result<Results> {
        let workloads = self.boards.workloads(session, Defaults::EachFamily)?;
        let limits = self.budget.limits(session);
        if cfg!(debug_assertions) {
            eprintln!("warning: this is a debug build, so its times mean little; build with --release");
        }
        let mut survey = Survey::new(&workloads, &self.engines, limits, Rigour::default())?;
        let mut checked = Vec::new();
        for workload in workloads.iter().take_while(|_| !interrupt::is_requested()) {
            checked.push(Checked::new(workload, self.engines.racers(&workload.game), &mut survey)?);
        }
        let mut results = Results {
            format: FORMAT,
            command: shell_words::join(&session.command_line),
            experiment: self.experiment(&workloads, &limits),
            shard: self.boards.shard,
            machine: Machine::this_one(session.vector_level),
            build: Build::this_one(),
            findings: survey.findings(session, &self.folder),
            ..Results::default()
        };

        let time = self.seconds.map_or(TIME_PER_WORKLOAD, |total| total / workloads.len().max(1) as u32);
        let schedule = self.samples.map_or(Schedule::For(time), |samples| Schedule::Rounds(samples as usize));
        let mut random = Random::new(self.boards.generated.seed);
        let progress = progress::bar("timing", Some(checked.len() as u64));
        for (checked, number) in
            progress.wrap_iter(checked.iter()).zip(1..).filter(|(checked, _)| !checked.cases.is_empty())
        {
            progress.set_message(format!("{} {}", checked.workload.game.name, checked.workload.name()));
            let Some(rows) = race(checked, &limits, schedule, &mut random) else { break };
            let newly_wrong = rows
                .iter()
                .zip(&checked.entrants)
                .filter(|(row, (_, coverage))| row.status == RowStatus::Wrong && coverage.wrong == 0);
            results.findings.extend(newly_wrong.map(|(row, _)| wrong_when_timed(row, checked, session)));
            results.workloads.push(checked.record(number));
            results.results.extend(rows);
        }
        results.partial = interrupt::is_requested();
        Ok(results)
    }

    /// A hash of all that decides the rows and their counters.
    fn experiment(&self, workloads: &[Workload], limits: &Limits) -> String {
        let with_engines = |workload: &Workload| {
            let racers = self.engines.racers(&workload.game);
            (workload.arguments(), racers.iter().map(|racer| racer.name.to_string()).collect::<Vec<_>>())
        };
        let workloads: Vec<_> = workloads.iter().map(with_engines).collect();
        let asked = (workloads, limits.budget.max_expanded);
        format!("{:016x}", xxh3_64(views::json(&asked).as_bytes()))
    }
}

/// A fault that showed only with no counters and no path.
fn wrong_when_timed(row: &Row, checked: &Checked<'_>, session: &Session<'_>) -> Finding {
    let arguments =
        ["bench", "--engine", &row.engine].map(str::to_owned).into_iter().chain(checked.workload.arguments());
    Finding {
        puzzle: checked.workload.game.title(),
        culprit: row.engine.clone(),
        kind: "wrong answer".to_owned(),
        message: format!("{} {} of {}", row.engine, row.reason.as_deref().unwrap_or_default(), row.workload),
        boards: 1,
        command: session.command(arguments),
        ..Finding::default()
    }
}
