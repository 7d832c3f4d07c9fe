//! A judge's test package: what it holds, and the folder that it is kept in.

mod configuration;
mod folder;
mod format;
mod manifest;
mod solution;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use configuration::{CONFIGURATION, Configuration, released_configuration};
pub(crate) use folder::{Change, Changes, PackageFolder, TIME_LIMIT};
pub(crate) use format::{PackageFormat, SAMPLES, SECRET};
pub(crate) use manifest::Manifest;
pub(crate) use solution::{Role, Solution, TestRun};

use super::test::Test;
use crate::model::AnyPuzzle;
use crate::system::process::ExportedProgram;

pub(crate) struct Package {
    pub(crate) puzzle: Arc<AnyPuzzle>,
    pub(crate) format: PackageFormat,
    pub(crate) statement: Statement,
    pub(crate) helpers: Helpers,
    /// The samples, and then the secret tests, in the order in which a judge runs them.
    pub(crate) tests: Vec<PackageTest>,
    pub(crate) solutions: Vec<Solution>,
    pub(crate) time_limit: TimeLimit,
    /// In bytes.
    pub(crate) memory: u64,
    pub(crate) seed: u64,
    /// A hash of all that the generated tests follow from.
    pub(crate) plan: String,
}

impl Package {
    /// With no files yet.
    pub(crate) fn manifest(&self) -> Manifest {
        let TimeLimit { time, is_given, .. } = self.time_limit;
        let (puzzle, derived_time_limit) =
            (self.puzzle.name.to_owned(), (!is_given).then_some(time.as_secs_f64()));
        Manifest {
            puzzle,
            seed: self.seed,
            plan: self.plan.clone(),
            derived_time_limit,
            ..Manifest::default()
        }
    }

    /// How long a slow solution must take, by the format's margin.
    pub(crate) fn safely_slow(&self) -> Duration {
        self.format.safely_slow(self.time_limit.time)
    }
}

pub(crate) enum Statement {
    Latex(String),
    Markdown(String),
    Text(String),
    Pdf(Vec<u8>),
    Missing,
}

/// The programs of a package that are no submissions.
#[derive(Debug, Default)]
pub(crate) struct Helpers {
    /// What makes the answers.
    pub(crate) reference: Option<ExportedProgram>,
    pub(crate) validator: Option<ExportedProgram>,
    pub(crate) checker: Option<ExportedProgram>,
}

#[derive(Clone, Copy)]
pub(crate) struct TimeLimit {
    pub(crate) time: Duration,
    pub(crate) is_given: bool,
    /// Of the accepted solutions that pass.
    pub(crate) slowest_accepted: Option<Duration>,
}

pub(crate) struct PackageTest {
    /// Its path in the package, without an extension.
    pub(crate) stem: String,
    pub(crate) test: Test,
    pub(crate) origin: TestOrigin,
}

pub(crate) enum TestOrigin {
    Sample,
    /// It follows from the seed, so it can be made again.
    Generated(Description),
    /// The user or a search gave it, so it is never replaced.
    Added(Description),
    /// It was in the package already, with this stem.
    Kept(String),
}

pub(crate) struct Description {
    pub(crate) group: &'static str,
    pub(crate) purpose: String,
    /// The arguments of gridrace that make it.
    pub(crate) arguments: Vec<String>,
}

impl PackageTest {
    pub(crate) fn is_sample(&self) -> bool {
        self.stem.starts_with(SAMPLES)
    }

    /// What its file's name starts with, if that is a number.
    pub(crate) fn number(&self) -> Option<usize> {
        self.stem.rsplit('/').next()?.split('-').next()?.parse().ok()
    }
}
