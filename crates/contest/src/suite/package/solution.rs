//! A solution of a package, and how it did on each test.

use std::time::Duration;

use anyhow::Result;
use derive_more::Display;
use gridrace_harness::FaultKind;
use gridrace_system::{BuildError, NamedFile, Program};
use itertools::Itertools;

use crate::PackageFormat;

const FAILURE_FOLDERS: [&str; 3] = ["wrong_answer", "time_limit_exceeded", "run_time_error"];

/// What the user says that a solution is.
#[derive(Clone, Copy, Display, PartialEq, Eq, PartialOrd, Ord)]
#[display(rename_all = "lowercase")]
pub enum Role {
    Accepted,
    Wrong,
    Slow,
}

impl Role {
    /// The role of the submissions in the folder `name`.
    pub fn of_folder(name: &str) -> Self {
        match name {
            "accepted" => Self::Accepted,
            "time_limit_exceeded" => Self::Slow,
            _ => Self::Wrong,
        }
    }
}

#[derive(Clone)]
pub struct TestRun {
    pub fault: Option<FaultKind>,
    /// CPU time, or the time at which it was stopped.
    pub time: Duration,
    /// How it ended, and the last line of its standard error.
    pub end: String,
}

impl TestRun {
    pub fn was_stopped(&self) -> bool {
        self.fault == Some(FaultKind::TimeLimit)
    }

    pub fn verdict(&self, limit: Duration) -> Option<FaultKind> {
        if self.time > limit { Some(FaultKind::TimeLimit) } else { self.fault }
    }
}

pub struct Solution {
    /// Its command, or its path in the package.
    pub name: String,
    pub role: Role,
    /// How to run it as a judge would, or why that cannot be done.
    pub program: Result<Program, BuildError>,
    /// With their paths in a folder of `submissions`. A command has none.
    pub files: Vec<NamedFile>,
    /// The path from the package to the source that it was copied from, or [`BUILT_IN`](Self::BUILT_IN).
    pub origin: Option<String>,
    /// The folder of `submissions` that it is in already.
    pub old_folder: Option<String>,
    /// The files of the package that hold an earlier version of it. They stay if this one is not stored.
    pub earlier_copy: Vec<String>,
    /// Whether it must not move, as when the user put it there or edited it.
    pub is_pinned: bool,
    /// For each test, unless it was given up before.
    pub runs: Vec<Option<TestRun>>,
}

impl Solution {
    /// The origin of a puzzle's own solution.
    pub const BUILT_IN: &str = "(built in)";

    /// Whether the file `name` among the submissions is a note or a backup, and no solution.
    pub(crate) fn is_note(name: &str) -> bool {
        [".md", ".txt", "~"].iter().any(|ending| name.ends_with(ending))
    }

    /// With no files and no runs.
    pub fn new(name: String, role: Role, program: Result<Program, BuildError>) -> Self {
        let (files, earlier_copy, runs, origin, old_folder) = (vec![], vec![], vec![], None, None);
        Self { name, role, program, files, origin, old_folder, earlier_copy, is_pinned: false, runs }
    }

    /// For a table, as judges' tools name a submission.
    pub fn short_name(&self) -> &str {
        self.name.trim_start_matches("submissions/")
    }

    /// The file or the folder that stands for it among the submissions.
    pub fn entry(&self) -> Option<&str> {
        self.files.first()?.0.split('/').next()
    }

    pub fn is_built_in(&self) -> bool {
        self.origin.as_deref() == Some(Self::BUILT_IN) && !self.is_pinned
    }

    /// If the puzzle's own does not compile, that is the fault of this machine's compiler.
    pub fn does_not_compile(&self) -> bool {
        matches!(self.program, Err(BuildError::Rejected(_))) && !self.is_built_in()
    }

    /// The index and the verdict of each test that breaks it.
    pub fn failures(&self, limit: Duration) -> impl Iterator<Item = (usize, FaultKind)> {
        (0..).zip(&self.runs).filter_map(move |(index, run)| Some((index, run.as_ref()?.verdict(limit)?)))
    }

    /// The index and the time of its slowest run.
    pub fn slowest(&self) -> Option<(usize, Duration)> {
        let times = (0..).zip(&self.runs).filter_map(|(index, run)| Some((index, run.as_ref()?.time)));
        times.min_by_key(|&(_, time)| std::cmp::Reverse(time))
    }

    /// Whether it is meant to fail by its time, or does so first.
    pub fn is_slow(&self, limit: Duration) -> bool {
        let first = self.failures(limit).next().map(|(_, kind)| kind);
        self.role == Role::Slow || self.role == Role::Wrong && first == Some(FaultKind::TimeLimit)
    }

    /// Whether it fails every test and sample, so that breaking it shows nothing.
    pub fn fails_every_test(&self, limit: Duration) -> bool {
        let runs = self.runs.iter().flatten().count();
        self.role != Role::Accepted && runs > 0 && self.failures(limit).count() == runs
    }

    /// Whether it is not what it was given as.
    pub fn is_finding(&self, limit: Duration) -> bool {
        let mut kinds = self.failures(limit).map(|(_, kind)| kind);
        let is_unexpected = match self.role {
            Role::Accepted => kinds.next().is_some(),
            Role::Wrong => kinds.next().is_none(),
            Role::Slow => !kinds.contains(&FaultKind::TimeLimit),
        };
        self.does_not_compile() || self.program.is_ok() && (is_unexpected || self.fails_every_test(limit))
    }

    /// The folder that a judge would want it in, if it must stay in one that names another failure.
    pub fn misfiled_for(&self, limit: Duration, format: PackageFormat) -> Option<&str> {
        let old = self.old_folder.as_deref().filter(|old| self.is_pinned && FAILURE_FOLDERS.contains(old))?;
        let earned = self.earned_folder(limit, format);
        (self.program.is_ok() && !self.is_finding(limit) && earned != old).then_some(earned)
    }

    /// The folder of `submissions` for it. A new one that is a finding is left out, as a judge would refuse the package.
    pub fn folder(&self, limit: Duration, format: PackageFormat) -> Option<&str> {
        let old = self.old_folder.as_deref();
        let is_fixed = old.is_some() && (self.is_pinned || self.program.is_err());
        let stays = is_fixed || self.files.is_empty() || self.is_finding(limit);
        if stays { old } else { Some(self.earned_folder(limit, format)) }
    }

    pub fn earned_folder(&self, limit: Duration, format: PackageFormat) -> &'static str {
        let [wrong_answer, time_limit, crash] = FAILURE_FOLDERS;
        let folder = |(_, kind)| match kind {
            FaultKind::TimeLimit => time_limit,
            FaultKind::Crash | FaultKind::MemoryLimit => crash,
            _ => wrong_answer,
        };
        match self.failures(limit).map(folder).unique().collect_vec()[..] {
            [] => "accepted",
            [only] => only,
            // Judges of the legacy format stop at the first failure.
            [first, ..] if format == PackageFormat::Legacy => first,
            _ => "rejected",
        }
    }
}
