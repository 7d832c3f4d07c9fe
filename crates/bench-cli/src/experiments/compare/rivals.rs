//! The two sides of a paired comparison, and the rows on which they meet.

use std::rc::Rc;

use anyhow::Result;
use gridrace_core::Answer;

use super::ComparedRow;
use super::build::Executable;
use super::duel::PairedRun;
use super::side::Side;
use crate::cli::Invocation;
use crate::experiments::bench::{Feed, ensure_one_puzzle, plays};
use crate::model::{AnyPuzzle, Case, Workload, names};
use crate::records::distinct;
use crate::system::process::Program;

pub(crate) enum Sides {
    /// With the engines that were named, or none for all.
    Builds([Executable; 2], Vec<String>),
    Programs([Program; 2]),
}

impl Sides {
    pub(super) fn names(&self) -> [String; 2] {
        match self {
            Self::Builds(builds, _) => builds.each_ref().map(|build| build.path.display().to_string()),
            Self::Programs(programs) => programs.each_ref().map(Program::to_string),
        }
    }

    /// The duels of each workload.
    pub(super) fn fields<'w>(
        &self,
        workloads: &'w [Workload],
        invocation: &Invocation<'_>,
    ) -> Result<Vec<Vec<PairedRun<'w>>>> {
        match self {
            Self::Programs(programs) => {
                ensure_one_puzzle(workloads)?;
                let field = |workload: &'w Workload| {
                    let row = ComparedRow::new(workload.game.name, &workload.name(), "program");
                    vec![PairedRun::new(workload, row, Some(programs.clone().map(Side::Program)))]
                };
                Ok(workloads.iter().filter(|workload| plays(workload, invocation)).map(field).collect())
            }
            Self::Builds(builds, named) => {
                let listed = |workload: &'w Workload| {
                    builds.iter().flat_map(|build| build.engines(workload.game.name))
                };
                let known = || workloads.iter().flat_map(listed).chain([AnyPuzzle::AUTO]);
                if let Some(name) = named.iter().find(|name| known().all(|engine| engine != *name)) {
                    return Err(names::unknown("engine of either build, for these boards", name, known()));
                }
                let field = |workload: &'w Workload| {
                    let mut engines: Vec<&str> = named.iter().map(String::as_str).collect();
                    engines.extend(listed(workload).filter(|_| named.is_empty()));
                    distinct(engines.into_iter())
                        .into_iter()
                        .filter_map(|engine| build_duel(builds, workload, engine, invocation))
                        .collect()
                };
                Ok(workloads.iter().map(field).collect())
            }
        }
    }

    pub(super) fn feeds(&self, game: &AnyPuzzle, cases: &[(Case, Option<Answer>)]) -> Option<Rc<[Feed]>> {
        match self {
            Self::Builds(..) => Some(Rc::new([Feed::of(game, cases)?])),
            Self::Programs(_) => Feed::for_contest(game, cases).map(Rc::from),
        }
    }
}

fn build_duel<'w>(
    builds: &[Executable; 2],
    workload: &'w Workload,
    engine: &str,
    invocation: &Invocation<'_>,
) -> Option<PairedRun<'w>> {
    let game = &workload.game;
    let row = ComparedRow::new(game.name, &workload.name(), engine);
    let side = |build: &Executable| Side::Build(build.timing_command(game, engine, invocation.vector_level));
    let (row, sides) = match builds.each_ref().map(|build| build.has(game.name, engine)) {
        [true, true] => (row, Some(builds.each_ref().map(side))),
        [true, false] => (row.only_in_old(), None),
        [false, true] => (row.only_in_new(), None),
        [false, false] => return None,
    };
    Some(PairedRun::new(workload, row, sides))
}
