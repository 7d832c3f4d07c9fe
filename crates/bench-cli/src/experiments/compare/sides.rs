//! The two sides of a paired comparison, and the rows that they are compared on.

use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;

use super::executable::Executable;
use super::paired_run::PairedRun;
use super::side::Side;
use crate::experiments::sample::ensure_one_puzzle;
use crate::model::{AUTO, AnyPuzzle, EngineSelection, Invocation, Workload};
use crate::records::{ComparedRow, SolvedCase, Test};
use crate::system::process::Program;

pub(crate) enum Sides<'a> {
    Builds([Executable; 2], EngineSelection<'a>),
    Programs([Program; 2]),
}

impl Sides<'_> {
    pub(super) fn names(&self) -> [String; 2] {
        match self {
            Self::Builds(builds, _) => builds.each_ref().map(|build| build.path.display().to_string()),
            Self::Programs(programs) => programs.each_ref().map(Program::to_string),
        }
    }

    /// The paired runs of each workload: one for two programs, and one for each engine of two builds.
    pub(super) fn runs<'w>(
        &self,
        workloads: &'w [Workload],
        invocation: &Invocation,
    ) -> Result<Vec<Vec<PairedRun<'w>>>> {
        match self {
            Self::Programs(programs) => {
                ensure_one_puzzle(workloads)?;
                let runs = |workload: &'w Workload| {
                    let row = ComparedRow::new(workload.puzzle.name, &workload.name(), "program");
                    vec![PairedRun::new(workload, row, Some(programs.clone().map(Side::Program)))]
                };
                Ok(workloads
                    .iter()
                    .filter(|workload| invocation.asked_for_rules_of(workload))
                    .map(runs)
                    .collect())
            }
            Self::Builds(builds, selection) => {
                let listed = |workload: &'w Workload| {
                    builds.iter().flat_map(|build| build.engines(workload.puzzle.name))
                };
                let known = workloads.iter().flat_map(listed).chain([AUTO]);
                selection.verify("engine of either build, for these boards", known)?;
                let runs = |workload: &'w Workload| {
                    let engines =
                        selection.named().chain(listed(workload).filter(|_| selection.0.is_empty()));
                    engines
                        .unique()
                        .filter_map(|engine| run_of_builds(builds, workload, engine, invocation))
                        .collect()
                };
                Ok(workloads.iter().map(runs).collect())
            }
        }
    }

    /// A build gets all the boards at once, and a program as many as its contest would give it.
    pub(super) fn tests(&self, puzzle: &AnyPuzzle, solved: &[SolvedCase]) -> Option<Rc<[Test]>> {
        match self {
            Self::Builds(..) => Some(Rc::new([Test::new(puzzle, solved)?])),
            Self::Programs(_) => Test::for_contest(puzzle, solved).map(Rc::from),
        }
    }
}

fn run_of_builds<'w>(
    builds: &[Executable; 2],
    workload: &'w Workload,
    engine: &str,
    invocation: &Invocation,
) -> Option<PairedRun<'w>> {
    let puzzle = &workload.puzzle;
    let row = ComparedRow::new(puzzle.name, &workload.name(), engine);
    let side =
        |build: &Executable| Side::Build(build.timing_command(puzzle, engine, invocation.vector_level));
    let (row, sides) = match builds.each_ref().map(|build| build.has(puzzle.name, engine)) {
        [true, true] => (row, Some(builds.each_ref().map(side))),
        [true, false] => (row.only_in_old(), None),
        [false, true] => (row.only_in_new(), None),
        [false, false] => return None,
    };
    Some(PairedRun::new(workload, row, sides))
}
