//! What `stress` and `shrink` say at the end.

use gridrace_contest::{Problem, StressReport, boards_in, fault_name};
use gridrace_harness::{JudgedRun, Ruling, STANDARD_INPUT, Scene, Task, Verdict, trusted_reference};
use gridrace_system::{Ending, ProcessLimits, Program, bytes, counted, elapsed, printable};
use itertools::{Itertools, chain};
use serde_json::{Value, json};

use crate::{paint, strong, terminal};

const MOST_OUTPUT_LINES: usize = 30;
const LONGEST_OUTPUT_LINE: usize = 200;

pub struct StressView<'a> {
    pub report: &'a StressReport,
    pub task: &'a Task,
    /// A best path on the failure's first wrongly answered board, if that is worth drawing.
    pub best_path: Option<Scene>,
    pub limits: ProcessLimits,
    /// The command that runs the program on one file again.
    pub rerun: Box<Rerunner<'a>>,
    /// The command that goes on with a shrinking that was cut short.
    pub continuation: Option<String>,
}

type Rerunner<'a> = dyn Fn(&str) -> String + 'a;

impl StressView<'_> {
    /// The last line is `verdict`.
    pub fn text(&self, verdict: &Verdict) -> String {
        let StressReport { failure, time_limit, unfinished, slowest, rejected, .. } = self.report;
        let mut parts: Vec<String> = failure.iter().flat_map(|failure| self.evidence(failure)).collect();
        parts.extend(rejected.as_ref().map(|(count, why)| {
            printable(&format!("The validator rejected {}, the first with {why}.", counted(*count, "input")))
        }));
        parts.extend(self.task.answers.reference().map(|reference| printable(&trusted_reference(reference))));
        if let Some(run) = time_limit {
            let who = if run.other_culprit().is_some() { "The reference" } else { "It" };
            parts.push(format!("{who} also ran past the time limit on {}", where_saved(run)));
        }
        if let Some(run) = unfinished {
            let (time, boards) = (elapsed(run.execution.wall_time), boards_and_source(run));
            let what = format!("It had run for {time} on {boards} when the time was up, and may be too slow");
            parts.push(format!("{what}. To settle it:\n  {}", self.rerun_command(run)));
        }
        if let Some(run) = slowest {
            let (time, memory) = (elapsed(run.execution.cpu_time), bytes(run.execution.peak_memory));
            parts.push(format!("Slowest: {time} and {memory}, on {}", where_saved(run)));
        }

        parts.extend(failure.as_ref().map(|_| self.report.coverage(&self.task.format) + "."));
        parts.extend(failure.iter().flat_map(|failure| self.conclusion(failure)));
        parts.extend(self.cut_short());
        parts.extend(verdict.last_line().map(|line| paint(verdict.ruling(), &line)));
        paragraphs(parts)
    }

    fn cut_short(&self) -> Option<String> {
        self.continuation.as_ref().map(|command| format!("Shrinking was cut short. To go on:\n  {command}"))
    }

    /// For `shrink`, which has one input and always a failure.
    pub fn shrunk_text(&self) -> String {
        let StressReport { failure, original, .. } = self.report;
        let (Some(failure), Some(original)) = (failure, original) else { return String::new() };
        let mut parts = self.evidence(failure);
        parts.extend(self.task.answers.reference().map(|reference| printable(&trusted_reference(reference))));
        let replay = self.rerun_command(failure);
        let saved = |path: &str| format!("Saved as {}. Replay:\n  {replay}", printable(path));
        parts.extend(chain(failure.path.as_deref().map(saved), self.cut_short()));
        let fault = paint(Ruling::Failed, &fault_name(failure));
        parts.push(format!("Shrunk from {}: {fault} on {}.", boards_in(original), boards_in(failure)));
        paragraphs(parts)
    }

    pub fn json(&self, verdict: &Verdict) -> String {
        let StressReport { failure, original, time_limit, slowest, passed, rejected, .. } = self.report;
        let run = |run: &Option<JudgedRun>| run.as_ref().map(|run| self.run_json(run));
        gridrace_system::json(&json!({
            "verdict": verdict.ruling(),
            "puzzle": self.task.format.title(),
            "reference": self.task.answers.reference().map(Program::to_string),
            "passed": { "inputs": passed.inputs, "boards": passed.boards },
            "not_run": self.report.not_run,
            "rejected": rejected.as_ref().map_or(0, |rejected| rejected.0),
            "failure": run(failure),
            "original": run(original),
            "time_limit": run(time_limit),
            "unfinished": run(&self.report.unfinished),
        "slowest": run(slowest),
        "continue_shrinking": self.continuation,
        }))
    }

    fn run_json(&self, run: &JudgedRun) -> Value {
        let (JudgedRun { test, execution, rejection, .. }, fault) = (run, run.fault());
        let if_short = |text: &str| (test.is_readable() || run.path.is_none()).then(|| text.to_owned());
        json!({
            "culprit": rejection.as_ref().map(|rejection| rejection.culprit.to_string()),
            "kind": fault.map(|kind| kind.to_string()),
            "message": fault.map(|_| self.cause(run)),
            "boards": test.cases.len(),
            "cells": test.cells(),
            "input": if_short(test.input()),
            "expected": if_short(&test.answers),
            "actual": if_short(&excerpt(&execution.stdout, false)),
            "wall_ns": execution.wall_time.as_nanos() as u64,
            "cpu_ns": execution.cpu_time.as_nanos() as u64,
        "memory_bytes": execution.peak_memory,
            "guesses": fault.and(Problem::of(self.task)).and_then(|problem| problem.guesses_behind(&test.boards())),
            "file": run.path,
            "command": self.rerun_command(run),
        })
    }

    fn cause(&self, run: &JudgedRun) -> String {
        let JudgedRun { test, execution, .. } = run;
        run.cause().map(printable).unwrap_or_else(|| match execution.ending {
            Ending::TimeLimit if execution.cpu_time < self.limits.time => {
                format!("still sleeping or waiting after {}", elapsed(execution.wall_time))
            }
            Ending::TimeLimit => format!("over {} of CPU time", elapsed(self.limits.time)),
            Ending::MemoryLimit if !test.answers.is_empty() => format!("over {}", bytes(self.limits.memory)),
            Ending::OutputLimit => format!("over {}", bytes(execution.stdout.len() as u64)),
            ending => ending.to_string(),
        })
    }

    /// The input, and what was printed for it.
    fn evidence(&self, run: &JudgedRun) -> Vec<String> {
        let JudgedRun { test, execution, .. } = run;
        let mut parts =
            vec![format!("{} on {}: {}", strong(&fault_name(run)), boards_in(run), self.cause(run))];
        parts.extend((test.is_readable() || run.path.is_none()).then(|| format!("Input:\n{}", test.input())));
        // A reference that failed gave no answers, and the program was not run.
        if !test.answers.is_empty() {
            parts.push(format!("Expected:\n{}", excerpt(test.answers.as_bytes(), false)));
            parts.push(format!("Actual:\n{}", excerpt(&execution.stdout, false)));
        } else if !execution.stdout.is_empty() {
            parts.push(format!("Output:\n{}", excerpt(&execution.stdout, false)));
        }
        if !execution.stderr_end.is_empty() {
            parts.push(format!("End of standard error:\n{}", excerpt(&execution.stderr_end, true)));
        }
        parts.extend(Problem::of(self.task).and_then(|problem| problem.guesses_behind(&test.boards())));
        if let Some(scene) = &self.best_path {
            let number = test.first_wrong_board(&execution.stdout) + 1;
            parts.push(format!("A best path on board {number}:\n{}", terminal::plain(scene)));
        }
        parts
    }

    /// Where the failure is saved.
    fn conclusion(&self, run: &JudgedRun) -> Vec<String> {
        let beside = if run.test.answers.is_empty() { "" } else { ", with its answers beside it" };
        let saved = run.path.iter().map(|path| format!("Saved as {}{beside}.\n", printable(path)));
        let first = self.report.original.iter().map(|first| format!("First met on {}\n", where_saved(first)));
        let replay = format!("{}Replay:\n  {}", chain(saved, first).join(""), self.rerun_command(run));
        let doubt = "It passed no input and no sample, so it may not be running at all: check the command.";
        chain([replay], self.report.fails_samples.then(|| doubt.to_owned())).collect()
    }

    /// An input that could not be saved is read from standard input.
    fn rerun_command(&self, run: &JudgedRun) -> String {
        (self.rerun)(run.path.as_deref().unwrap_or(STANDARD_INPUT))
    }
}

pub(super) fn paragraphs(parts: Vec<String>) -> String {
    parts.iter().map(|part| format!("{}\n", part.trim_end())).join("\n")
}

fn boards_and_source(run: &JudgedRun) -> String {
    let only = run.test.cases.iter().map(|case| case.source.as_deref()).all_equal_value().ok().flatten();
    let source = only.map(|only| format!(" from `{}`", only.escape_debug()));
    boards_in(run) + &source.unwrap_or_default()
}

fn where_saved(run: &JudgedRun) -> String {
    format!("{}: {}", boards_and_source(run), printable(run.path.as_deref().unwrap_or("not saved")))
}

/// The first lines of what a program printed, or the last, with nothing that a terminal would obey.
fn excerpt(printed: &[u8], wants_end: bool) -> String {
    let text = String::from_utf8_lossy(printed);
    let escaped =
        |c: char| if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() };
    let cut = text.lines().count().saturating_sub(MOST_OUTPUT_LINES);
    let shown = text.lines().skip(if wants_end { cut } else { 0 }).take(MOST_OUTPUT_LINES);
    let mut lines: Vec<String> =
        shown.map(|line| line.chars().take(LONGEST_OUTPUT_LINE).map(escaped).collect()).collect();
    lines.extend((cut > 0 && !wants_end).then(|| format!("(and {})", counted(cut, "more line"))));
    lines.extend(text.is_empty().then(|| "(nothing)".to_owned()));
    lines.join("\n")
}
