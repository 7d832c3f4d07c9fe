//! Experiments as functions, with no command line.

use std::path::Path;
use std::sync::atomic::Ordering;

use gridrace_core::puzzles::crate_chucking::CrateChucking;
use gridrace_core::{Size, VectorLevel};
use gridrace_gen::{Request, crate_families};
use gridrace_harness::{
    Catalog, CheckPlan, EngineSelection, Excerpt, FlagSettings, MIXED, PuzzleEntry, Recipe, Ruling,
    SearchLimits, Source, Task, Workload,
};
use gridrace_race::{CheckRun, CheckSummary};
use gridrace_system::Context;

fn check(cx: &Context) -> CheckSummary {
    let mut catalog = Catalog::default();
    catalog.add(PuzzleEntry::new("crate", "", CrateChucking::default()).families(crate_families()));
    let limits = SearchLimits::unbounded(cx, VectorLevel::Portable);
    let task = Task::of_puzzle(catalog.puzzle("crate", &FlagSettings::default()).unwrap(), limits);
    let recipe = Recipe::new(&task.format, MIXED, Request::new(Size::square(6)), 1, 20).unwrap();
    let workloads = [Workload::new(&task, Source::Generated(recipe), Excerpt::default(), None)];
    let plan = CheckPlan { prove: true, ..CheckPlan::new(limits) };
    let run = CheckRun::new(cx, &workloads, EngineSelection::default(), plan).unwrap();
    let (summary, error) = run.check_all(&workloads, Path::new(""));
    assert!(error.is_none());
    summary
}

#[test]
fn an_interrupt_stops_only_the_experiment_of_its_own_context() {
    let (interrupted, other) = (Context::default(), Context::default());
    interrupted.host.interrupt.store(true, Ordering::Relaxed);
    let [stopped, finished] = [&interrupted, &other].map(check);
    assert_eq!((stopped.boards, stopped.verdict().ruling()), (0, Ruling::NoVerdict));
    assert_eq!((finished.proved, finished.verdict().ruling()), (20, Ruling::Passed));
}
