//! A solution of a package, and how it did on each test.

use std::time::Duration;

use derive_more::Display;
use itertools::Itertools;

use super::format::PackageFormat;
use crate::records::fault::FaultKind;
use crate::system::process::{BuildError, NamedFile, Program};

const FAILURE_FOLDERS: [&str; 3] = ["wrong_answer", "time_limit_exceeded", "run_time_error"];

/// What the user says that a solution is.
#[derive(Clone, Copy, Display, PartialEq, Eq, PartialOrd, Ord)]
#[display(rename_all = "lowercase")]
pub(crate) enum Role {
    Accepted,
    Wrong,
    Slow,
}

impl Role {
    /// The role of the submissions in the folder `name`.
    pub(crate) fn of_folder(name: &str) -> Self {
        match name {
            "accepted" => Self::Accepted,
            "time_limit_exceeded" => Self::Slow,
            _ => Self::Wrong,
        }
    }
}

#[derive(Clone)]
pub(crate) struct TestRun {
    pub(crate) fault: Option<FaultKind>,
    /// CPU time, or the time at which it was stopped.
    pub(crate) time: Duration,
    /// How it ended, and the last line of its standard error.
    pub(crate) end: String,
}

impl TestRun {
    pub(crate) fn was_stopped(&self) -> bool {
        self.fault == Some(FaultKind::TimeLimit)
    }

    pub(crate) fn verdict(&self, limit: Duration) -> Option<FaultKind> {
        if self.time > limit { Some(FaultKind::TimeLimit) } else { self.fault }
    }
}

pub(crate) struct Solution {
    /// Its command, or its path in the package.
    pub(crate) name: String,
    pub(crate) role: Role,
    /// How to run it as a judge would, or why that cannot be done.
    pub(crate) program: Result<Program, BuildError>,
    /// With their paths in a folder of `submissions`. A command has none.
    pub(crate) files: Vec<NamedFile>,
    /// The path from the package to the source that it was copied from, or [`BUILT_IN`](Self::BUILT_IN).
    pub(crate) origin: Option<String>,
    /// The folder of `submissions` that it is in already.
    pub(crate) old_folder: Option<String>,
    /// The files of the package that hold an earlier version of it. They stay if this one is not stored.
    pub(crate) earlier_copy: Vec<String>,
    /// Whether it must not move, as when the user put it there or edited it.
    pub(crate) is_pinned: bool,
    /// For each test, unless it was given up before.
    pub(crate) runs: Vec<Option<TestRun>>,
}

impl Solution {
    /// The origin of a puzzle's own solution.
    pub(crate) const BUILT_IN: &str = "(built in)";

    /// The file or the folder that stands for it among the submissions.
    pub(crate) fn entry(&self) -> Option<&str> {
        self.files.first()?.0.split('/').next()
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.origin.as_deref() == Some(Self::BUILT_IN) && !self.is_pinned
    }

    /// If the puzzle's own does not compile, that is the fault of this machine's compiler.
    pub(crate) fn does_not_compile(&self) -> bool {
        matches!(self.program, Err(BuildError::Rejected(_))) && !self.is_built_in()
    }

    /// The place and the verdict of each test that breaks it.
    pub(crate) fn failures(&self, limit: Duration) -> impl Iterator<Item = (usize, FaultKind)> {
        (0..).zip(&self.runs).filter_map(move |(place, run)| Some((place, run.as_ref()?.verdict(limit)?)))
    }

    /// The place and the time of its slowest run.
    pub(crate) fn slowest(&self) -> Option<(usize, Duration)> {
        let times = (0..).zip(&self.runs).filter_map(|(place, run)| Some((place, run.as_ref()?.time)));
        times.min_by_key(|&(_, time)| std::cmp::Reverse(time))
    }

    /// Whether it is meant to fail by its time, or does so first.
    pub(crate) fn is_slow(&self, limit: Duration) -> bool {
        let first = self.failures(limit).next().map(|(_, kind)| kind);
        self.role == Role::Slow || self.role == Role::Wrong && first == Some(FaultKind::TimeLimit)
    }

    /// Whether it fails every test and sample, so that breaking it shows nothing.
    pub(crate) fn fails_every_test(&self, limit: Duration) -> bool {
        let runs = self.runs.iter().flatten().count();
        self.role != Role::Accepted && runs > 0 && self.failures(limit).count() == runs
    }

    /// Whether it is not what it was given as.
    pub(crate) fn is_finding(&self, limit: Duration) -> bool {
        let mut kinds = self.failures(limit).map(|(_, kind)| kind);
        let is_unexpected = match self.role {
            Role::Accepted => kinds.next().is_some(),
            Role::Wrong => kinds.next().is_none(),
            Role::Slow => !kinds.contains(&FaultKind::TimeLimit),
        };
        self.does_not_compile() || self.program.is_ok() && (is_unexpected || self.fails_every_test(limit))
    }

    /// The folder that a judge would want it in, if it must stay in one that names another failure.
    pub(crate) fn misfiled_for(&self, limit: Duration, format: PackageFormat) -> Option<&str> {
        let old = self.old_folder.as_deref().filter(|old| self.is_pinned && FAILURE_FOLDERS.contains(old))?;
        let earned = self.earned_folder(limit, format);
        (self.program.is_ok() && !self.is_finding(limit) && earned != old).then_some(earned)
    }

    /// The folder of `submissions` for it. A new one that is a finding is left out, as a judge would refuse the package.
    pub(crate) fn folder(&self, limit: Duration, format: PackageFormat) -> Option<&str> {
        let old = self.old_folder.as_deref();
        if self.files.is_empty()
            || self.is_finding(limit)
            || old.is_some() && (self.is_pinned || self.program.is_err())
        {
            return old;
        }
        Some(self.earned_folder(limit, format))
    }

    pub(crate) fn earned_folder(&self, limit: Duration, format: PackageFormat) -> &'static str {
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
