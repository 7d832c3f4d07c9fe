//! `bench`: cross-checks in parallel, then times with nothing else running.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_gen::Random;
use xxhash_rust::xxh3::xxh3_64;

use super::Status;
use super::options::{BoardOptions, BudgetOptions, Defaults, EngineOptions, Format, Invocation, seconds};
use crate::experiments::bench::{CheckedWorkload, Failure, Race, Sampling, ensure_one_puzzle, plays};
use crate::experiments::check::{CheckRun, ExtraChecks, Finding, FindingsFolder};
use crate::model::{SearchLimits, Workload};
use crate::records::{Build, FORMAT, Machine, Results, Row, RowStatus};
use crate::render::{View, json};
use crate::system::process::Program;
use crate::system::{files, interrupt};

const TIME_PER_WORKLOAD: Duration = Duration::from_millis(250);

/// Cross-check the engines, then time and rank them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace bench
  gridrace bench --puzzle crate --family maze --size 100 --engine astar,bitboard --save maze.json
  gridrace bench --puzzle sliding --program ./solution --program 'python3 solution.py'
  gridrace bench --puzzle crate --family open --size 25,50,100,200")]
pub(super) struct Options {
    #[command(flatten)]
    engines: EngineOptions,
    /// Race an outside program too, timed as a whole process; may be repeated
    #[arg(long = "program", value_name = "CMD")]
    programs: Vec<Program>,
    /// Also time each board alone, and give it a row
    #[arg(long)]
    per_board: bool,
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
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let workloads = self.boards.workloads(invocation, Defaults::EachFamily)?;
        self.verify_programs(&workloads)?;
        self.save.iter().try_for_each(|path| files::ensure_writable(path))?;
        let limits = self.budget.limits(invocation);
        let mut survey = CheckRun::new(&workloads, &self.engines, limits, ExtraChecks::default())?;
        if cfg!(debug_assertions) {
            eprintln!("warning: this is a debug build, so its times mean little; build with --release");
        }
        let mut results = Results {
            format: FORMAT,
            command: shell_words::join(&invocation.command_line),
            experiment: self.experiment(&workloads, &limits),
            shard: self.boards.shard,
            machine: Machine::this_one(invocation.vector_level),
            build: Build::this_one(),
            ..Results::default()
        };
        let measured = self.measure(&workloads, &mut survey, invocation, &mut results);
        results.partial = measured.is_err() || interrupt::is_requested();
        results.findings.splice(..0, survey.findings(invocation, &self.folder));
        results.findings.extend(self.programs_that_never_finished(&results));
        // What was finished before a bad board is still worth keeping.
        if measured.is_ok() || !results.results.is_empty() {
            let saved = self.save.iter().try_for_each(|path| files::write(path, results.json()));
            results.print(self.format).and(saved)?;
        }
        measured.map(|()| Status::finding_if(!results.findings.is_empty()))
    }

    /// Each workload is timed as soon as it is checked, so a run that is cut short has rows to keep.
    fn measure(
        &self,
        workloads: &[Workload],
        survey: &mut CheckRun<'_>,
        invocation: &Invocation<'_>,
        results: &mut Results,
    ) -> Result<()> {
        let time = self.seconds.map_or(TIME_PER_WORKLOAD, |total| total / workloads.len().max(1) as u32);
        let schedule = self.samples.map_or(Sampling::For(time), |samples| Sampling::Rounds(samples as usize));
        let (limits, programs) = (self.budget.limits(invocation), &self.programs[..]);
        let mut random = Random::new(self.boards.generated.seed);
        for (workload, number) in workloads.iter().zip(1..).take_while(|_| !interrupt::is_requested()) {
            survey.progress.set_prefix("checking");
            let checked =
                CheckedWorkload::new(workload, &self.engines.racers(&workload.game), survey, self.per_board)?;
            if checked.cases.is_empty() {
                continue;
            }
            survey.progress.set_prefix("timing  ");
            let race = Race { limits, schedule, programs, programs_play: plays(workload, invocation) };
            let Some(finish) = race.run(&checked, &mut random)? else { break };
            let mut report = |(row, failure): (Row, Option<Failure>)| {
                if let Some(failure) = failure {
                    failure.report(&row.engine, workload, invocation, &self.folder, &mut results.findings);
                }
                row
            };
            results.workloads.push(checked.record(number));
            results.results.extend(finish.into_iter().map(&mut report));
            for board in &checked.alone {
                let Some(finish) = race.run_board(board, &mut random)? else { break };
                results.per_board.extend(finish.into_iter().map(|row| board.board_row(report(row))));
            }
        }
        Ok(())
    }

    fn program_names(&self) -> Vec<String> {
        self.programs.iter().map(Program::to_string).collect()
    }

    fn verify_programs(&self, workloads: &[Workload]) -> Result<()> {
        let names = self.program_names();
        for (place, name) in names.iter().enumerate() {
            ensure_one_puzzle(workloads)?;
            ensure!(!names[..place].contains(name), "the program `{name}` is given twice");
            let is_an_engine = workloads.iter().any(|workload| workload.game.engine(name).is_ok());
            ensure!(!is_an_engine, "the program `{name}` has an engine's name: give its path");
        }
        Ok(())
    }

    /// A program that was never checked must not pass for a right one.
    fn programs_that_never_finished(&self, results: &Results) -> Vec<Finding> {
        let uncovered = |name: String| {
            let mut rows = results.results.iter().filter(|row| row.engine == name);
            let first = rows.clone().next()?;
            rows.all(|row| matches!(row.status, RowStatus::Declined | RowStatus::OutOfBudget)).then(|| {
                Finding {
                    puzzle: first.puzzle.clone(),
                    culprit: name.clone(),
                    kind: "no coverage".to_owned(),
                    message: format!(
                        "{name} finished no workload: {}, {}",
                        first.status.name(),
                        first.reason.as_deref().unwrap_or_default()
                    ),
                    command: results.command.clone(),
                    ..Finding::default()
                }
            })
        };
        self.program_names().into_iter().filter_map(uncovered).collect()
    }

    /// A hash of all that decides the rows and their counters.
    fn experiment(&self, workloads: &[Workload], limits: &SearchLimits) -> String {
        let with_engines = |workload: &Workload| {
            let racers = self.engines.racers(&workload.game);
            (workload.arguments(), racers.iter().map(|racer| racer.name.to_string()).collect::<Vec<_>>())
        };
        let workloads: Vec<_> = workloads.iter().map(with_engines).collect();
        let asked = (workloads, self.program_names(), self.per_board, limits.budget.max_expanded);
        format!("{:016x}", xxh3_64(json(&asked).as_bytes()))
    }
}
