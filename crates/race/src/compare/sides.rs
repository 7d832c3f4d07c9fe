//! The two sides of a paired comparison, and the rows that they are compared on.

use std::rc::Rc;

use anyhow::{Result, anyhow};
use gridrace_core::Guarantee;
use gridrace_harness::{
    ALL, AUTO, BoardFormat, Case, EngineSelection, ProcessTimer, SearchLimits, Workload, ensure_one_puzzle,
    unknown_engine,
};
use gridrace_system::{Context, Program};
use itertools::{Itertools, iproduct};

use crate::{
    BuildTimer, ComparedRow, EnginePair, Executable, NEW, OLD, PairedEngineTimer, PairedRun, PassTime,
    RowVerdict, SIDES,
};

pub(crate) type Runs<'a> = Vec<PairedRun<'a>>;

pub enum Sides<'a> {
    Builds(&'a [Executable; 2], EngineSelection<'a>),
    Programs([&'a Program; 2]),
    /// With the name that their rows have.
    External(&'a str, Rc<EnginePair>),
}

impl Sides<'_> {
    pub fn names(&self) -> [String; 2] {
        match self {
            Self::Builds(builds, _) => builds.each_ref().map(|build| build.path.display().to_string()),
            Self::Programs(programs) => programs.map(Program::to_string),
            Self::External(_, pair) => [OLD, NEW].map(|side| pair.engine(side).program.to_string()),
        }
    }

    /// Refuses programs on several puzzles, and an engine that neither build has.
    pub fn verify(&self, workloads: &[Workload]) -> Result<()> {
        let Self::Builds(builds, selection) = self else { return ensure_one_puzzle(workloads) };
        let pairs = || iproduct!(workloads.iter().map(|workload| workload.format().name).unique(), *builds);
        let is_known = |name: &&str| pairs().any(|(puzzle, build)| build.guarantee(puzzle, name).is_some());
        let unknown = selection.named().find(|name| *name != ALL && !is_known(name));
        let Some(name) = unknown else { return Ok(()) };
        let listed = pairs().flat_map(|(puzzle, build)| build.engines(puzzle)).chain([AUTO, ALL]);
        Err(match builds[1].asked.get(name) {
            Some(Err(error)) => anyhow!("neither build has `{}`, and NEW says: {error}", name.escape_debug()),
            _ => unknown_engine("engine of either build, for these boards", name, listed),
        })
    }

    /// Parts the boards of a workload into the inputs of one run each.
    pub(crate) fn inputs<'c>(&self, format: &BoardFormat, cases: &'c [Case]) -> Vec<&'c [Case]> {
        /// A slow engine then has the pairs for an interval after one pass over the workload.
        const INPUTS_OF_AN_ENGINE: usize = 20;
        match self {
            Self::Builds(..) => cases.chunks(usize::MAX).collect(),
            Self::Programs(_) => cases.chunks(format.boards_per_input()).collect(),
            Self::External(..) => {
                let maps = cases.chunk_by(|one, next| {
                    format.maps.is_none() || format.share_a_map(&one.board, &next.board)
                });
                maps.flat_map(|on_map| on_map.chunks(cases.len().div_ceil(INPUTS_OF_AN_ENGINE))).collect()
            }
        }
    }

    /// The paired runs of a workload: one for two programs or external engines, and one for each engine of two builds.
    pub(crate) fn runs<'w>(&self, cx: &Context, workload: &'w Workload, limits: SearchLimits) -> Runs<'w> {
        let format = workload.format();
        let row = |engine| ComparedRow::new(format.name, &workload.name(), engine);
        let process = |side: usize, name, own| ProcessTimer::new(cx, format!("{} {name}", SIDES[side]), own);
        let (builds, selection, puzzle) = match (self, &workload.task.puzzle) {
            (Self::Builds(builds, selection), Some(puzzle)) => (builds, selection, puzzle),
            (Self::Programs(programs), _) if workload.is_asked_for => {
                let timer = |side: usize| process(side, "program", programs[side].measuring_queueing());
                let timers = [OLD, NEW].map(|side| Box::new(timer(side)) as _);
                return vec![PairedRun::new(row("program"), Some(timers), PassTime::default())];
            }
            (Self::External(name, pair), Some(puzzle)) if workload.is_asked_for => {
                let timers =
                    [OLD, NEW].map(|side| Box::new(PairedEngineTimer::new(puzzle, limits, pair, side)) as _);
                return vec![PairedRun::new(
                    ComparedRow { is_required: true, ..row(name) },
                    Some(timers),
                    PassTime::default(),
                )];
            }
            _ => return Vec::new(),
        };
        let run = |engine| {
            let is_required = workload.is_asked_for && selection.named().contains(engine);
            let (row, pass_time) = (ComparedRow { is_required, ..row(engine) }, PassTime::default());
            let timer = |side: usize, guarantee| {
                let process =
                    process(side, engine, builds[side].timing_command(format, engine, limits.vector_level));
                Box::new(BuildTimer { process, puzzle, guarantee, pass_time: pass_time.clone() }) as _
            };
            let (row, timers) = match builds.each_ref().map(|build| build.guarantee(format.name, engine)) {
                [Some(old), Some(new)] if new > old => (row.with_weaker_guarantee(old, new), None),
                [Some(_), Some(Guarantee::Within(_))] if !puzzle.has_numeric_answers() => {
                    let why = "cannot be checked, as the answers are not numbers";
                    (row.judged(RowVerdict::Unfinished, format!("The guarantee of {engine} {why}")), None)
                }
                [Some(old), Some(new)] => (row, Some([timer(OLD, old), timer(NEW, new)])),
                [Some(_), None] => (row.only_in_old(), None),
                [None, Some(_)] => (row.only_in_new(), None),
                [None, None] => return None,
            };
            Some(PairedRun::new(row, timers, pass_time))
        };
        let listed = || builds.iter().flat_map(|build| build.engines(format.name));
        let wants_all = selection.is_empty() || (selection.named().contains(ALL) && !listed().contains(ALL));
        selection.named().chain(listed().filter(|_| wants_all)).unique().filter_map(run).collect()
    }
}
