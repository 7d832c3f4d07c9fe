//! What `stress` and `shrink` both show beside their report.

use std::path::Path;

use gridrace_contest::{StressReport, StressTest};
use gridrace_core::VectorLevel;
use gridrace_harness::{JudgedRun, STANDARD_INPUT, Scene, SearchLimits, Task};
use gridrace_report::StressView;
use gridrace_system::Context;
use itertools::chain;

use crate::cli::ProcessLimitOptions;

/// `rerun_flags` go in the command that runs the program on one file again.
pub(crate) fn stress_view<'a>(
    cx: &Context,
    stress: &StressTest<'a>,
    report: &'a StressReport,
    limits: &ProcessLimitOptions,
    rerun_flags: Vec<String>,
) -> StressView<'a> {
    let (StressTest { task, program, time, .. }, cx) = (*stress, cx.clone());
    let arguments = move |flags: Vec<String>| {
        task.format.arguments(chain(flags, ["--program".to_owned(), program.to_string()]))
    };
    let path = report.failure.as_ref().and_then(|run| run.path.as_deref()).unwrap_or(STANDARD_INPUT);
    let out = if path == STANDARD_INPUT { path.into() } else { Path::new(path).with_extension("smaller.in") };
    let longer = [format!("--seconds={}", (4 * time).as_secs().max(60)), format!("--out={}", out.display())];
    let shrink = cx.command(&["shrink", path], arguments(chain(limits.arguments(), longer).collect()));
    StressView {
        report,
        task,
        limits: stress.limits,
        best_path: report.failure.as_ref().and_then(|run| best_path(&cx, task, run)),
        continuation: (report.is_shrinking_cut_short && report.failure.is_some()).then_some(shrink),
        rerun: Box::new(move |path| cx.command(&["stress", path], arguments(rerun_flags.clone()))),
    }
}

fn best_path(cx: &Context, task: &Task, JudgedRun { test, execution, .. }: &JudgedRun) -> Option<Scene> {
    let board = &test.cases.get(test.first_wrong_board(&execution.stdout))?.board;
    let is_worth_drawing =
        task.puzzle.is_some() && test.is_readable() && task.answers.guess(board).cost().is_some();
    let limits = SearchLimits::unbounded(cx, VectorLevel::Portable);
    is_worth_drawing.then(|| Scene::of(task, board, &[], limits).ok())?
}
