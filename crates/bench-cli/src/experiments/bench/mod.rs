//! Cross-checks each workload in parallel, and then times it with nothing else running.

mod checked;
mod lookalikes;
mod outside_timer;
mod racer;
mod rounds;
mod timers;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_gen::Random;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use checked::{CheckedWorkload, WHOLE};
use rounds::{Rounds, Sampling};

use super::check::{CheckPlan, CheckRun};
use super::findings::FindingLog;
use super::reference::Reference;
use super::sample::ensure_one_puzzle;
use crate::model::{EngineSelection, Invocation, SearchLimits, Shard, Source, Workload};
use crate::records::{
    Build, CheckSummary, FORMAT, Fault, Machine, Results, Row, RowStatus, TimedBy, add_break_even,
};
use crate::system::interrupt;
use crate::system::output::{json, tell};
use crate::system::process::Program;

const TIME_PER_WORKLOAD: Duration = Duration::from_millis(250);

pub(crate) struct Benchmark<'a> {
    pub(crate) invocation: &'a Invocation,
    pub(crate) workloads: &'a [Workload],
    pub(crate) shard: Option<Shard>,
    pub(crate) engines: EngineSelection<'a>,
    pub(crate) programs: &'a [Program],
    pub(crate) limits: SearchLimits,
    /// For timing all the workloads.
    pub(crate) time: Option<Duration>,
    /// For each row. It overrides `time`.
    pub(crate) samples: Option<usize>,
    /// Check and count, and time nothing.
    pub(crate) counts_only: bool,
    pub(crate) per_board: bool,
    pub(crate) must_expand: bool,
    pub(crate) seed: u64,
    pub(crate) findings_folder: &'a Path,
}

impl<'a> Benchmark<'a> {
    /// The results, and the error that cut them short.
    pub(crate) fn run(&self) -> Result<(Results, Option<anyhow::Error>)> {
        self.verify_programs()?;
        self.workloads.iter().try_for_each(Workload::ensure_fits_in_memory)?;
        let plan =
            CheckPlan { with_counts: true, must_expand: self.must_expand, ..CheckPlan::new(self.limits) };
        let mut check = CheckRun::new(self.invocation, self.workloads, self.engines, plan)?;
        if cfg!(debug_assertions) && !self.counts_only {
            tell("warning: this is a debug build, so its times mean little; build with --release");
        }
        let mut results = Results {
            format: FORMAT,
            command: self.invocation.own_command(),
            experiment: self.experiment_hash(),
            shard: self.shard,
            machine: Machine::this_one(self.limits.vector_level),
            build: Build::this_one(),
            counts_only: self.counts_only,
            ..Results::default()
        };
        let mut log = FindingLog::new(self.invocation, self.findings_folder);
        let error = self.measure(&mut check, &mut results, &mut log).err();
        results.partial = error.is_some() || interrupt::is_requested();
        if self.must_expand {
            explain_missing_floors(&results.results);
        }
        let summary = check.finish(self.findings_folder);
        apply_whole_run(&mut results, &summary);
        results.findings = [summary.findings, log.findings].concat();
        Ok((results, error))
    }

    /// Each workload is timed as soon as it is checked, so a run that is cut short has rows to keep.
    fn measure(&self, check: &mut CheckRun<'a>, results: &mut Results, log: &mut FindingLog) -> Result<()> {
        let Self { workloads, limits, programs, .. } = *self;
        let time = self.time.map_or(TIME_PER_WORKLOAD, |total| total / workloads.len().max(1) as u32);
        let sampling = self.samples.map_or(Sampling::For(time), Sampling::Exactly);
        let mut random = Random::new(self.seed);
        // The files so far, by their boards.
        let mut files = HashMap::new();
        for (workload, number) in workloads.iter().zip(1..) {
            check.progress.set_prefix("checking");
            let checked = match Reference::of(&workload.puzzle, limits.budget.timeout) {
                Some(reference) => {
                    let (checked, fault) = CheckedWorkload::of_problem(workload, reference, self.per_board)?;
                    fault.iter().for_each(|fault| log.add(workload, fault));
                    check.progress.inc(checked.cases.len() as u64);
                    checked
                }
                None => CheckedWorkload::new(workload, check, self.per_board, !self.counts_only)?,
            };
            let record = checked.record(number);
            let has_boards = !checked.cases.is_empty() || record.file_hash.is_some();
            if has_boards && matches!(workload.source, Source::File(_)) {
                let boards =
                    (record.title(), record.file_hash.clone().unwrap_or_else(|| record.hash.clone()));
                let first = files.entry(boards).or_insert_with(|| record.name.clone());
                if *first != record.name {
                    let note =
                        format!("note: {} has the same boards as {first}, so they count once", record.name);
                    check.progress.suspend(|| tell(note));
                    continue;
                }
            }
            if checked.cases.is_empty() {
                continue;
            }
            check.progress.set_prefix("timing  ");
            let programs_know_rules = self.invocation.asked_for_rules_of(workload);
            let parts = checked.parts();
            let by_part = if self.counts_only {
                let untimed = parts.iter().map(|part| part.rows().map(|row| (row, None)).collect());
                (!interrupt::is_requested()).then(|| untimed.collect())
            } else {
                Rounds { limits, sampling, programs, programs_know_rules }.run(&checked, &mut random)?
            };
            let Some(by_part) = by_part else { break };
            results.workloads.push(record);
            for (place, rows) in by_part.into_iter().enumerate() {
                let report = |(row, fault): (Row, Option<Fault>)| {
                    fault.iter().for_each(|fault| log.add(workload, fault));
                    row
                };
                let mut rows = rows.into_iter().map(report).collect_vec();
                if place == WHOLE {
                    add_break_even(&mut rows);
                    results.results.extend(rows);
                } else {
                    results.per_board.extend(rows.into_iter().map(|row| parts[place].board_row(row)));
                }
            }
        }
        Ok(())
    }

    fn program_names(&self) -> Vec<String> {
        self.programs.iter().map(Program::to_string).collect()
    }

    fn verify_programs(&self) -> Result<()> {
        self.invocation.build_problem(self.programs, "`bench` without --program")?;
        self.programs.iter().try_for_each(|program| program.build().map(drop))?;
        let names = self.program_names();
        if !names.is_empty() {
            ensure_one_puzzle(self.workloads)?;
        }
        for (place, name) in names.iter().enumerate() {
            ensure!(!names[..place].contains(name), "the program `{name}` is given twice");
            let is_an_engine = self.workloads.iter().any(|workload| workload.puzzle.engine(name).is_ok())
                || self.engines.outside.iter().any(|engine| *engine.name == **name);
            ensure!(!is_an_engine, "the program `{name}` has an engine's name: give its path");
        }
        Ok(())
    }

    /// A hash of all that decides the rows and their counters. Shards merge only if they share it.
    fn experiment_hash(&self) -> String {
        let with_engines = |workload: &Workload| {
            let engines = self.engines.of(&workload.puzzle);
            // The boards' own hashes tell whether the shards read the same, so no folder is part of this, nor `--map`.
            let mut source = workload.source_arguments();
            if let Source::File(file) = &workload.source {
                source[0] = file.path().file_name().unwrap_or_default().display().to_string();
            }
            let arguments = workload.puzzle.arguments_under(&workload.puzzle.variant, source);
            (arguments, engines.iter().map(|engine| engine.name.to_string()).collect_vec())
        };
        let workloads = self.workloads.iter().map(with_engines).collect_vec();
        let asked = (workloads, self.program_names(), self.per_board, self.limits.budget.max_expanded);
        let mut asked = json(&asked) + if self.must_expand { "must expand" } else { "" };
        asked.extend(self.counts_only.then_some("counts only"));
        asked.extend(self.engines.outside.iter().map(|engine| json(&engine.arguments())));
        format!("{:016x}", xxh3_64(asked.as_bytes()))
    }
}

/// One workload may be too small to show that an engine prints enough digits, or that it counts its work.
fn apply_whole_run(results: &mut Results, summary: &CheckSummary) {
    let by_engine = summary.engines.iter().into_group_map_by(|whole| &whole.engine);
    let counts_nothing =
        |engine: &String| by_engine.get(engine).is_some_and(|all| all.iter().all(|own| own.counts_nothing()));
    for row in &mut results.results {
        row.expanded.take_if(|_| counts_nothing(&row.engine));
        if !by_engine.get(&row.engine).is_some_and(|all| all.iter().any(|own| own.is_too_coarse())) {
            row.coarse_lengths = 0;
        }
    }
    for row in &mut results.per_board {
        row.expanded.take_if(|_| counts_nothing(&row.engine));
    }
}

fn explain_missing_floors(rows: &[Row]) {
    let finished =
        rows.iter().filter(|row| row.status == RowStatus::Timed && row.timed_by == TimedBy::Engine);
    let engines = finished.filter(|row| row.must_expand.is_none()).map(|row| &row.engine).unique().join(", ");
    if !engines.is_empty() {
        tell(format!(
            "note: some rows of {engines} have no --must-expand figure. It needs an engine that searches the state space, predecessors, \
             consistent bounds, and the budget for an A* from each end"
        ));
    }
}
