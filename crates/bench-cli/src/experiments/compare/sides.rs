//! The two sides of a paired comparison, and the rows that they are compared on.

use std::rc::Rc;

use anyhow::{Result, anyhow};
use gridrace_core::{Answer, Guarantee};
use itertools::{Itertools, iproduct};

use super::executable::Executable;
use super::paired_run::PairedRun;
use super::side::{BuildSide, Side};
use crate::experiments::sample::ensure_one_puzzle;
use crate::model::{ALL, AUTO, AnyPuzzle, EngineSelection, Invocation, Workload, unknown_engine};
use crate::records::{Clock, ComparedRow, RowVerdict, SolvedCase, Test};
use crate::system::process::Program;
use crate::system::scheduler::tells_queueing;

pub(crate) enum Sides<'a> {
    Builds(&'a [Executable; 2], EngineSelection<'a>),
    Programs([Program; 2]),
}

impl Sides<'_> {
    pub(super) fn names(&self) -> [String; 2] {
        match self {
            Self::Builds(builds, _) => builds.each_ref().map(|build| build.path.display().to_string()),
            Self::Programs(programs) => programs.each_ref().map(Program::to_string),
        }
    }

    /// The best clock that both sides have.
    pub(super) fn clock(&self) -> Clock {
        let is_too_old =
            matches!(self, Self::Builds(builds, _) if builds.iter().any(|build| !build.measures_queueing));
        if tells_queueing() && !is_too_old { Clock::LessQueueing } else { Clock::Wall }
    }

    /// Refuses programs on several puzzles, and an engine that neither build has.
    pub(super) fn verify(&self, workloads: &[Workload]) -> Result<()> {
        let Self::Builds(builds, selection) = self else { return ensure_one_puzzle(workloads) };
        let pairs = || iproduct!(workloads.iter().map(|workload| workload.puzzle.name).unique(), *builds);
        let is_known = |name: &&str| pairs().any(|(puzzle, build)| build.guarantee(puzzle, name).is_some());
        let Some(name) = selection.named().find(|name| *name != ALL && !is_known(name)) else {
            return Ok(());
        };
        let listed = pairs().flat_map(|(puzzle, build)| build.engines(puzzle)).chain([AUTO, ALL]);
        Err(match builds[1].refusal(name) {
            Some(error) => anyhow!("neither build has `{}`, and NEW says: {error}", name.escape_debug()),
            None => unknown_engine("engine of either build, for these boards", name, listed),
        })
    }

    /// The paired runs of a workload: one for two programs, and one for each engine of two builds.
    pub(super) fn runs<'w>(&self, workload: &'w Workload, invocation: &Invocation) -> Vec<PairedRun<'w>> {
        let puzzle = &workload.puzzle;
        let row = |engine| ComparedRow {
            is_required: invocation.asked_for_rules_of(workload)
                && matches!(self, Self::Builds(_, selection) if selection.named().contains(engine)),
            ..ComparedRow::new(puzzle.name, &workload.name(), engine)
        };
        let (builds, selection) = match self {
            Self::Builds(builds, selection) => (builds, selection),
            Self::Programs(_) if !invocation.asked_for_rules_of(workload) => return Vec::new(),
            Self::Programs(programs) => {
                let sides = programs.clone().map(Program::measuring_queueing).map(Side::Program);
                return vec![PairedRun::new(workload, row("program"), Some(sides))];
            }
        };
        let (clock, has_numbers) =
            (self.clock(), puzzle.format_answer(Answer::Solved(1)).parse::<f64>().is_ok());
        let run = |engine| {
            let side = |build: &Executable| {
                let guarantee = build.guarantee(puzzle.name, engine)?;
                let command = build.timing_command(puzzle, engine, invocation.vector_level, clock);
                Some(BuildSide { command, guarantee, unsolvable: puzzle.format_answer(Answer::Unsolvable) })
            };
            let (row, sides) = match builds.each_ref().map(side) {
                [Some(old), Some(new)] if new.guarantee > old.guarantee => {
                    (row(engine).with_weaker_guarantee(old.guarantee, new.guarantee), None)
                }
                [Some(_), Some(BuildSide { guarantee: Guarantee::Within(_), .. })] if !has_numbers => {
                    let note = format!(
                        "The guarantee of {engine} cannot be checked, as the answers are not numbers"
                    );
                    (row(engine).judged(RowVerdict::Unfinished, note), None)
                }
                [Some(old), Some(new)] => (row(engine), Some([old, new].map(Side::Build))),
                [Some(_), None] => (row(engine).only_in_old(), None),
                [None, Some(_)] => (row(engine).only_in_new(), None),
                [None, None] => return None,
            };
            Some(PairedRun::new(workload, row, sides))
        };
        let listed = || builds.iter().flat_map(|build| build.engines(puzzle.name));
        let wants_all = selection.is_empty() || (selection.named().contains(ALL) && !listed().contains(ALL));
        selection.named().chain(listed().filter(|_| wants_all)).unique().filter_map(run).collect()
    }

    /// A build gets all the boards at once, and a program as many as its contest would give it.
    pub(super) fn tests(&self, puzzle: &AnyPuzzle, solved: &[SolvedCase]) -> Result<Option<Rc<[Test]>>> {
        let mut tests = match self {
            Self::Builds(..) => Test::new(puzzle, solved).map(|test| vec![test]),
            Self::Programs(_) => Test::for_contest(puzzle, solved),
        };
        tests.iter_mut().flatten().try_for_each(|test| test.write_maps(puzzle))?;
        Ok(tests.map(Rc::from))
    }
}
