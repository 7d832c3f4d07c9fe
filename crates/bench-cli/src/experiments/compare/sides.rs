//! The two sides of a paired comparison, and the rows that they are compared on.

use std::rc::Rc;

use anyhow::Result;
use itertools::{Itertools, iproduct};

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

    /// Refuses programs on several puzzles, and an engine that neither build has.
    pub(super) fn verify(&self, workloads: &[Workload]) -> Result<()> {
        let Self::Builds(builds, selection) = self else { return ensure_one_puzzle(workloads) };
        let listed =
            iproduct!(workloads, builds).flat_map(|(workload, build)| build.engines(workload.puzzle.name));
        selection.verify("engine of either build, for these boards", listed.chain([AUTO]))
    }

    /// The paired runs of a workload: one for two programs, and one for each engine of two builds.
    pub(super) fn runs<'w>(&self, workload: &'w Workload, invocation: &Invocation) -> Vec<PairedRun<'w>> {
        let puzzle = &workload.puzzle;
        let row = |engine| ComparedRow::new(puzzle.name, &workload.name(), engine);
        let (builds, selection) = match self {
            Self::Builds(builds, selection) => (builds, selection),
            Self::Programs(_) if !invocation.asked_for_rules_of(workload) => return Vec::new(),
            Self::Programs(programs) => {
                let sides = programs.clone().map(Side::Program);
                return vec![PairedRun::new(workload, row("program"), Some(sides))];
            }
        };
        let run = |engine| {
            let command = |build: &Executable| build.timing_command(puzzle, engine, invocation.vector_level);
            let (row, sides) = match builds.each_ref().map(|build| build.has(puzzle.name, engine)) {
                [true, true] => (row(engine), Some(builds.each_ref().map(command).map(Side::Build))),
                [true, false] => (row(engine).only_in_old(), None),
                [false, true] => (row(engine).only_in_new(), None),
                [false, false] => return None,
            };
            Some(PairedRun::new(workload, row, sides))
        };
        let listed = builds.iter().flat_map(|build| build.engines(puzzle.name));
        selection.named().chain(listed.filter(|_| selection.0.is_empty())).unique().filter_map(run).collect()
    }

    /// A build gets all the boards at once, and a program as many as its contest would give it.
    pub(super) fn tests(&self, puzzle: &AnyPuzzle, solved: &[SolvedCase]) -> Option<Rc<[Test]>> {
        match self {
            Self::Builds(..) => Some(Rc::new([Test::new(puzzle, solved)?])),
            Self::Programs(_) => Test::for_contest(puzzle, solved).map(Rc::from),
        }
    }
}
