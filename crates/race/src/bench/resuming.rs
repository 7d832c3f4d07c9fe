//! Tells whether saved results are from the same experiment, so that a run may go on from them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gridrace_harness::{Finding, Source, Workload};
use gridrace_system::{Context, Program, counted, json, tell};
use itertools::{Itertools, chain};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Benchmark, Results, Resume};

const START_AGAIN: &str = "To start again, delete it or save to another file";

impl Benchmark<'_> {
    /// A hash of all that decides the rows and their counters. Shards merge only if they share it.
    pub(crate) fn experiment_hash(&self) -> String {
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
        hash(asked)
    }

    /// What a run that goes on from this one must share with it.
    pub(crate) fn resume_record(&self, cx: &Context) -> Resume {
        let Self { workloads, shard, limits, time, samples, seed, .. } = self;
        let names =
            workloads.iter().map(|own| (own.name(), own.task.answers.reference().map(Program::to_string)));
        let budget = (limits.budget.timeout, limits.budget.max_memory, limits.vector_level.to_string());
        let arguments =
            json(&(self.experiment_hash(), names.collect_vec(), shard, budget, time, samples, seed));
        let code = self
            .save
            .map(|_| hash(self.code_files(cx).flat_map(|file| fs::read(file).map(hash)).sorted().join("")));
        Resume { arguments: hash(arguments), code: code.unwrap_or_default(), ..Resume::default() }
    }

    /// gridrace's own executable, and those of the user's engines and programs, or their source files.
    fn code_files(&self, cx: &Context) -> impl Iterator<Item = PathBuf> {
        let external = self.engines.external.iter().map(|engine| &engine.program);
        let reference = self.workloads.first().and_then(|own| own.task.answers.reference());
        let own = cx.host.supervisor.first().map(PathBuf::from);
        chain(own, chain!(external, self.programs, reference).flat_map(|program| program.code_files(cx)))
    }
}

/// The results at `path`, if a run that starts as `fresh` does may go on from them. With no file there are none.
pub(crate) fn earlier_results(path: &Path, fresh: &Results) -> Result<Option<Results>> {
    let name = path.display();
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        tell(format!("note: {name} has nothing to resume, so the run starts from the beginning"));
        return Ok(None);
    }
    let mut earlier = Results::load(&Context::default(), path)?;
    let both = earlier.resume.as_ref().zip(fresh.resume.as_ref());
    ensure!(
        both.is_some(),
        "{name} is from `merge` or an older release, so it cannot be resumed. {START_AGAIN}"
    );
    let is_same = |field: fn(&Resume) -> &String| both.is_some_and(|(old, new)| field(old) == field(new));
    ensure!(
        is_same(|own| &own.arguments),
        "{name} is from a run with other arguments:\n  {}\nTo resume it, give those. {START_AGAIN}",
        earlier.command
    );
    ensure!(
        is_same(|own| &own.code) && earlier.build == fresh.build,
        "gridrace, or an engine or a program of yours, has changed since {name} was saved. {START_AGAIN}"
    );
    ensure!(
        earlier.counts_only || earlier.machine == fresh.machine,
        "the times in {name} are from another kind of machine ({}). {START_AGAIN}",
        earlier.machine
    );
    tell(format!("note: {name} has {} already", counted(earlier.boards(), "board")));
    // An engine may yet show that it counts its work.
    earlier.set_unknown_counts(Some(0));
    Ok(Some(Results { partial: true, ..earlier }))
}

pub(crate) fn boards_have_changed(workload: &Workload) -> String {
    format!(
        "the boards of {} have changed, or their answers, since the saved run. {START_AGAIN}",
        workload.name()
    )
}

/// The findings of a run that went on from `earlier` ones. Of two that are alike, the one with a shrunk board stands.
pub(crate) fn with_earlier_findings(earlier: &[Finding], mut new: Vec<Finding>) -> Vec<Finding> {
    let mut all = Vec::new();
    for old in earlier {
        let again = new.iter().position(|own| own.is_like(old)).map(|index| new.remove(index));
        let boards = old.boards + again.as_ref().map_or(0, |own| own.boards);
        let shown = again.filter(|_| old.shrinking.is_some()).unwrap_or_else(|| old.clone());
        all.push(Finding { boards, first_seen: old.first_seen.clone(), ..shown });
    }
    chain(all, new).collect()
}

fn hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:016x}", xxh3_64(bytes.as_ref()))
}
