//! Cross-checks each workload in parallel, and then times it with nothing else running.

mod caching;
mod checked;
mod lookalikes;
mod racer;
mod rounds;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_gen::Random;
use gridrace_harness::{
    CheckPlan, EngineSelection, Fault, FindingLog, Gap, SearchLimits, Shard, Source, Verdict, Workload,
    ensure_one_puzzle,
};
use gridrace_system::{Context, Program, json, tell};
use itertools::{Itertools, chain};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Build, CheckRun, CheckSummary, Coverage, FORMAT, Machine, Results, Row, TimedBy, add_break_even,
};

pub(crate) use self::{checked::*, lookalikes::*, racer::*, rounds::*};

const TIME_PER_WORKLOAD: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub struct Benchmark<'a> {
    pub workloads: &'a [Workload],
    pub shard: Option<Shard>,
    pub engines: EngineSelection<'a>,
    pub programs: &'a [Program],
    pub limits: SearchLimits,
    /// For timing all the workloads.
    pub time: Option<Duration>,
    /// For each row. It overrides `time`.
    pub samples: Option<usize>,
    /// Check and count, and time nothing.
    pub counts_only: bool,
    pub per_board: bool,
    pub must_expand: bool,
    pub seed: u64,
    pub findings_folder: &'a Path,
}

impl<'a> Benchmark<'a> {
    /// The results, and the error that cut them short.
    pub fn run(&self, cx: &'a Context) -> Result<(Results, Option<anyhow::Error>)> {
        self.verify_programs(cx)?;
        self.workloads.iter().try_for_each(Workload::ensure_fits_in_memory)?;
        let plan =
            CheckPlan { with_counts: true, must_expand: self.must_expand, ..CheckPlan::new(self.limits) };
        let mut check = CheckRun::new(cx, self.workloads, self.engines, plan)?;
        if cfg!(debug_assertions) && !self.counts_only {
            tell("warning: this is a debug build, so its times mean little; build with --release");
        }
        let mut results = Results {
            format: FORMAT,
            command: cx.own_command(),
            experiment: self.experiment_hash(),
            shard: self.shard,
            machine: Machine::this_one(self.limits.vector_level),
            build: Build::this_one(),
            counts_only: self.counts_only,
            ..Results::default()
        };
        let mut log = FindingLog { cx, folder: self.findings_folder, findings: Vec::new() };
        let error = self.measure(&mut check, &mut results, &mut log).err();
        results.partial = error.is_some() || cx.is_interrupted();
        if self.must_expand {
            explain_missing_floors(&results.results);
        }
        let summary = check.finish(self.findings_folder);
        summary
            .engines
            .iter()
            .filter_map(Coverage::memory_note)
            .for_each(|note| tell(format!("note: {note}")));
        apply_whole_run(&mut results, &summary);
        results.findings = [summary.findings, log.findings].concat();
        Ok((results, error))
    }

    pub fn verdict(&self, cx: &Context, results: &Results, has_error: bool) -> Verdict {
        let lacks_floors = self.must_expand
            && !results.results.is_empty()
            && !results.any_row(|row| row.counts.must_expand.is_some());
        let no_floor =
            Gap::partial("no row has the --must-expand figure", "race astar, with the budget for it");
        results.verdict(self.workloads.iter().any(Workload::is_shared_out)).with_gaps(chain!(
            cx.is_interrupted().then(Gap::interrupted),
            has_error.then(|| Gap::essential("an error cut the run short", "mend it")),
            lacks_floors.then_some(no_floor),
        ))
    }

    /// Each workload is timed as soon as it is checked, so a run that is cut short has rows to keep.
    fn measure(&self, check: &mut CheckRun<'a>, results: &mut Results, log: &mut FindingLog) -> Result<()> {
        let (Self { workloads, limits, programs, samples, .. }, cx) = (*self, check.cx);
        let time = self.time.map_or(TIME_PER_WORKLOAD, |total| total / workloads.len().max(1) as u32);
        let mut rounds = Rounds { cx, programs, limits, time, samples, random: Random::new(self.seed) };
        // The files so far, by their boards.
        let mut files = HashMap::new();
        for (workload, number) in workloads.iter().zip(1..).take_while(|_| !cx.is_interrupted()) {
            check.progress.set_prefix("checking");
            let checked = if workload.task.puzzle.is_some() {
                CheckedWorkload::new(workload, check, self.per_board, !self.counts_only)?
            } else {
                let (checked, fault) = CheckedWorkload::of_reference(cx, workload, self.per_board)?;
                fault.iter().for_each(|fault| log.add(workload, fault));
                check.progress.inc(checked.cases.len() as u64);
                checked
            };
            let record = checked.record(number);
            let has_boards = !checked.cases.is_empty() || record.file_hash.is_some();
            if has_boards && workload.file().is_some() {
                let boards = (record.title(), record.file_hash.clone().unwrap_or(record.hash.clone()));
                let first = files.entry(boards).or_insert_with(|| record.name.clone());
                if *first != record.name {
                    let note = format!("{} has the same boards as {first}, so they count once", record.name);
                    check.progress.suspend(|| tell(format!("note: {note}")));
                    continue;
                }
            }
            if checked.cases.is_empty() {
                continue;
            }
            check.progress.set_prefix("timing  ");

            let parts = checked.parts();
            let by_part = if self.counts_only {
                let rows = |part: &&CheckedWorkload| {
                    (0..part.coverage.len()).map(|own| (part.row(own), None)).collect()
                };
                (!cx.is_interrupted()).then(|| parts.iter().map(rows).collect())
            } else {
                rounds.time(&checked)?
            };
            let Some(by_part) = by_part else { break };
            results.workloads.push(record);
            for (index, rows) in by_part.into_iter().enumerate() {
                let (mut rows, faults): (Vec<Row>, Vec<Option<Fault>>) = rows.into_iter().unzip();
                faults.iter().flatten().for_each(|fault| log.add(workload, fault));
                if index == WHOLE {
                    add_break_even(&mut rows);
                    results.results.extend(rows);
                } else {
                    results.per_board.extend(rows.into_iter().map(|row| parts[index].board_row(row)));
                }
            }
        }
        Ok(())
    }

    fn verify_programs(&self, cx: &Context) -> Result<()> {
        for Workload { task, .. } in self.workloads {
            task.get_ready(cx, self.programs, "`bench` without --program")?;
        }
        self.programs.iter().try_for_each(|program| program.build(cx))?;
        let names = self.programs.iter().map(Program::to_string).collect_vec();
        if !names.is_empty() {
            ensure_one_puzzle(self.workloads)?;
        }
        for (index, name) in names.iter().enumerate() {
            ensure!(!names[..index].contains(name), "the program `{name}` is given twice");
            let mut puzzles = self.workloads.iter().flat_map(|own| &own.task.puzzle);
            let is_external = self.engines.external.iter().any(|engine| *engine.name == **name);
            let is_an_engine = is_external || puzzles.any(|own| own.engine(name).is_ok());
            ensure!(!is_an_engine, "the program `{name}` has an engine's name: give its path");
        }
        Ok(())
    }

    /// A hash of all that decides the rows and their counters. Shards merge only if they share it.
    fn experiment_hash(&self) -> String {
        let with_engines = |workload: &Workload| {
            let engines = self.engines.of(&workload.task);
            // The boards' own hashes tell whether the shards read the same, so no folder is part of this, nor `--map`.
            let mut source = workload.source_arguments();
            if let Source::File(file) = &workload.source {
                source[0] = file.path().file_name().unwrap_or_default().display().to_string();
            }
            let arguments = workload.format().arguments_under(&workload.format().flags.variant, source);
            (arguments, engines.iter().map(|engine| engine.name.to_string()).collect_vec())
        };
        let workloads = self.workloads.iter().map(with_engines).collect_vec();
        let programs = self.programs.iter().map(Program::to_string).collect_vec();
        let asked = (workloads, programs, self.per_board, self.limits.budget.max_expanded);
        let mut asked = json(&asked) + if self.must_expand { "must expand" } else { "" };
        asked.extend(self.counts_only.then_some("counts only"));
        asked.extend(self.engines.external.iter().map(|engine| json(&engine.arguments())));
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
    results.per_board.iter_mut().for_each(|row| _ = row.expanded.take_if(|_| counts_nothing(&row.engine)));
}

fn explain_missing_floors(rows: &[Row]) {
    let finished = rows.iter().filter(|row| row.is_finished() && row.timed_by == TimedBy::Engine);
    let engines =
        finished.filter(|row| row.counts.must_expand.is_none()).map(|row| &row.engine).unique().join(", ");
    if !engines.is_empty() {
        tell(format!(
            "note: some rows of {engines} have no --must-expand figure. It needs an engine that searches the state space, predecessors, \
             consistent bounds, and the budget for an A* from each end"
        ));
    }
}
