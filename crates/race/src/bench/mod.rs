//! Cross-checks each workload in parallel, and then times it with nothing else running.

mod caching;
mod checked;
mod checkpoints;
mod lookalikes;
mod racer;
mod resuming;
mod rounds;
mod slices;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_gen::Random;
use gridrace_harness::{
    CheckPlan, EngineSelection, FindingLog, Gap, SearchLimits, Shard, Verdict, Workload, ensure_one_puzzle,
};
use gridrace_system::{Context, Program, Stopped, counted, tell};
use indicatif::HumanDuration;
use itertools::{Itertools, chain};

use crate::{Build, CheckRun, Coverage, FORMAT, Machine, Results, Row, TimedBy};

pub(crate) use self::{
    checked::*, checkpoints::*, lookalikes::*, racer::*, resuming::*, rounds::*, slices::*,
};

/// A run that will take longer than this says so at the start.
const LONG_RUN: Duration = Duration::from_secs(60);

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
    /// The keys of the parameters that `engines` sweep.
    pub sweeps: &'a [String],
    pub findings_folder: &'a Path,
    /// The file that keeps the finished work while the run goes on. The caller saves the final results.
    pub save: Option<&'a Path>,
    /// Whether to go on from what that file has.
    pub resumes: bool,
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
        let Start { results: start, is_repeat } = Start::of(self, self.blank_results(cx))?;
        let (earlier, resume) = (Earlier::of(&start), start.resume.clone().unwrap_or_default());

        let left = self.workloads.get(earlier.last.max(1) as usize - 1..).unwrap_or_default();
        let Self { workloads, programs, limits, time, samples, .. } = *self;
        let time_left = time.map(|total| total.mul_f64(left.len() as f64 / workloads.len().max(1) as f64));
        let rounds = Rounds { cx, programs, limits, time_left, samples, random: Random::new(self.seed) };
        if !self.counts_only {
            self.announce_time(left, &rounds);
        }
        check.progress = cx.progress("checking", Some(left.len() as u64 * PROGRESS_STEPS));
        let checkpoints = Checkpoints::new(cx, self.save.filter(|_| !is_repeat), start);
        let mut measuring = Measuring {
            plan: self,
            check: &mut check,
            rounds,
            checkpoints: &checkpoints,
            log: FindingLog { cx, folder: self.findings_folder, findings: Vec::new() },
            earlier,
            resume,
            has_new_rows: false,
        };
        let error = checkpoints.watch(|| measuring.measure_all()).err();
        let Measuring { log, earlier, has_new_rows, .. } = measuring;
        let file_has_more = is_repeat || (earlier.last > 0 && !has_new_rows);
        if file_has_more && (error.is_some() || cx.is_interrupted()) {
            // A run that was cut short must not replace it.
            return Err(error.unwrap_or(Stopped.into()));
        }

        let mut results = checkpoints.into_results();
        results.partial = error.is_some() || cx.is_interrupted();
        results.apply_reporting();
        if !results.partial && self.shard.is_none() {
            results.results.iter_mut().for_each(|row| row.prepared_maps.clear());
        }
        if self.must_expand {
            explain_missing_floors(&results.results);
        }
        let summary = check.finish(self.findings_folder);
        summary
            .engines
            .iter()
            .filter_map(Coverage::memory_note)
            .for_each(|note| tell(format!("note: {note}")));
        results.findings =
            with_earlier_findings(&earlier.findings, [summary.findings, log.findings].concat());
        Ok((results, error))
    }

    pub fn verdict(&self, cx: &Context, results: &Results, has_error: bool) -> Verdict {
        let lacks_floors = self.must_expand
            && !results.results.is_empty()
            && !results.any_row(|row| row.counts.must_expand.is_some());
        let no_floor = Gap::partial(
            "no row has the --must-expand figure",
            "add astar to --engine, and raise any budget that you set",
        );
        results.verdict(self.workloads.iter().any(Workload::is_shared_out)).with_gaps(chain!(
            cx.is_interrupted().then(Gap::interrupted),
            has_error.then(|| Gap::essential("an error cut the run short", "mend it")),
            lacks_floors.then_some(no_floor),
        ))
    }

    /// Results with no rows yet.
    fn blank_results(&self, cx: &Context) -> Results {
        let experiment = self.experiment_hash();
        Results {
            format: FORMAT,
            partial: true,
            command: cx.own_command(),
            shard: self.shard,
            machine: Machine::this_one(self.limits.vector_level),
            build: Build::this_one(),
            counts_only: self.counts_only,
            sweeps: self.sweeps.to_vec(),
            resume: Some(self.resume_record(cx, &experiment)),
            experiment,
            ..Results::default()
        }
    }

    /// Says at the start if the timing will take far longer than the user may expect.
    fn announce_time(&self, workloads: &[Workload], rounds: &Rounds<'_>) {
        let engines = |own: &Workload| self.engines.of(&own.task).len() + self.engines.external.len();
        let least = rounds.least_time(workloads.iter().map(engines).sum());
        let (count, samples) =
            (counted(workloads.len(), "workload"), counted(rounds.fewest_and_most()[0], "sample"));
        let sampled = self.samples.is_none().then(|| rounds.time_for_next(1) * workloads.len() as u32);
        let usual = least.max(sampled.unwrap_or_default());
        match self.time {
            Some(time) if least > time * 2 + Duration::from_secs(2) => tell(format!(
                "note: this will take more than {}, whatever --seconds is, as each engine needs {samples} on each \
                 of {count}. For a shorter run, give fewer engines or files, or --counts-only",
                HumanDuration(least)
            )),
            None if usual > LONG_RUN => {
                tell(format!("note: timing {count} takes {} or more", HumanDuration(usual)))
            }
            _ => {}
        }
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
}

fn explain_missing_floors(rows: &[Row]) {
    let finished = rows.iter().filter(|row| row.is_finished() && row.timed_by == TimedBy::Engine);
    let engines =
        finished.filter(|row| row.counts.must_expand.is_none()).map(|row| &row.engine).unique().join(", ");
    if !engines.is_empty() {
        tell(format!(
            "note: some rows of {engines} have no --must-expand figure. It needs a textbook or heuristic search, a puzzle \
             with predecessors, a consistent heuristic, and enough budget for one A* search from each end"
        ));
    }
}
