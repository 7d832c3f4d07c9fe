//! Tells whether saved results are from the same experiment, so that a run may go on from them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gridrace_harness::{Finding, Source, Workload};
use gridrace_system::{Context, Program, counted, json, tell};
use itertools::{Itertools, chain};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Benchmark, Results, Resume, START_AGAIN};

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

    /// What a run that goes on from this one must share with it. `experiment` is the [hash](Self::experiment_hash).
    pub(crate) fn resume_record(&self, cx: &Context, experiment: &str) -> Resume {
        let Self { workloads, shard, limits, time, samples, seed, .. } = self;
        let names =
            workloads.iter().map(|own| (own.name(), own.task.answers.reference().map(Program::to_string)));
        let budget = (limits.budget.timeout, limits.budget.max_memory, limits.vector_level.to_string());
        let arguments = json(&(experiment, names.collect_vec(), shard, budget, time, samples, seed));
        let hashes = || self.deciding_files(cx).flat_map(|file| fs::read(file).map(hash)).sorted();
        let code = self.save.map(|_| hash(hashes().join("")));
        Resume { arguments: hash(arguments), code: code.unwrap_or_default(), ..Resume::default() }
    }

    /// Whether it runs code outside gridrace's executable. No list of that code's files is whole, as it may load any
    /// library or read any data.
    fn runs_users_code(&self) -> bool {
        self.users_programs().next().is_some()
    }

    fn users_programs(&self) -> impl Iterator<Item = &Program> {
        chain(self.engines.external.iter().map(|engine| &engine.program), self.programs)
    }

    /// The known files that decide the verdict, other than the boards: all code, and a problem with its answers.
    fn deciding_files(&self, cx: &Context) -> impl Iterator<Item = PathBuf> {
        let own = cx.host.supervisor.first().map(PathBuf::from);
        let programs = self.users_programs().flat_map(|program| program.code_files(cx));
        // A run has at most one problem.
        let problem = self.workloads.first().into_iter().flat_map(|own| own.task.answers.files(cx));
        // A puzzle's answers are read and hashed with its boards.
        let of_problem = self.workloads.iter().filter(|own| !own.task.has_quick_answers());
        chain!(own, programs, problem, of_problem.filter_map(|own| own.file()?.answers_path()))
    }
}

/// How a run begins.
pub(crate) struct Start {
    /// The rows that need not be measured again.
    pub results: Results,
    /// Whether the file has a finished run, which only another finished run may replace.
    pub is_repeat: bool,
}

impl Start {
    /// `fresh` has no rows.
    pub(crate) fn of(plan: &Benchmark<'_>, fresh: Results) -> Result<Self> {
        let anew = |results, is_repeat| Ok(Self { results, is_repeat });
        let Some(path) = plan.save.filter(|_| plan.resumes) else { return anew(fresh, false) };
        let Some(mut earlier) = earlier_results(path, &fresh)? else { return anew(fresh, false) };
        let name = path.display();
        if !earlier.partial && plan.runs_users_code() {
            tell(format!(
                "note: {name} is finished, but a library that your code loads may have changed since. So all of it \
                 is run again, and the file is replaced only at the end"
            ));
            return anew(fresh, true);
        }
        tell(format!("note: {name} has {} already", counted(earlier.boards(), "board")));
        // An engine may yet show that it counts its work.
        earlier.set_unknown_counts(Some(0));
        Ok(Self { results: Results { partial: true, ..earlier }, is_repeat: false })
    }
}

/// The results at `path`, which must be from the same experiment as `fresh`. With no file there are none.
fn earlier_results(path: &Path, fresh: &Results) -> Result<Option<Results>> {
    let name = path.display();
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        tell(format!("note: {name} has nothing to resume, so the run starts from the beginning"));
        return Ok(None);
    }
    let earlier = Results::load(&Context::default(), path)?;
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
        "gridrace, or your engine, program, problem or .ans file, has changed since {name} was saved. {START_AGAIN}"
    );
    ensure!(
        earlier.counts_only || earlier.machine == fresh.machine,
        "the times in {name} are from another kind of machine ({}). {START_AGAIN}",
        earlier.machine
    );
    Ok(Some(earlier))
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
