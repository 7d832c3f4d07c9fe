//! What `stress` and `shrink` say at the end.

use itertools::Itertools;
use serde_json::{Value, json};

use super::pictures::terminal;
use super::style::{paint, strong};
use crate::model::{AnyPuzzle, STANDARD_INPUT};
use crate::records::{
    Culprit, FaultKind, JudgedRun, Ruling, StressReport, Verdict, first_difference, trusted_reference,
};
use crate::system::output::{json, printable};
use crate::system::process::ProcessLimits;
use crate::system::units::{bytes, counted, elapsed};

const MOST_OUTPUT_LINES: usize = 30;
const LONGEST_OUTPUT_LINE: usize = 200;

pub(crate) struct StressView<'a> {
    pub(crate) report: &'a StressReport,
    pub(crate) puzzle: &'a AnyPuzzle,
    pub(crate) limits: ProcessLimits,
    /// The command that runs the program on one file again.
    pub(crate) rerun: &'a dyn Fn(&str) -> String,
    /// The command that goes on shrinking one file.
    pub(crate) shrink: &'a dyn Fn(&str) -> String,
}

impl StressView<'_> {
    /// The verdict of `stress`, before any gaps are added.
    pub(crate) fn verdict(&self) -> Verdict {
        let Some(run) = &self.report.failure else {
            return Verdict::new(self.coverage(), "no failure", false);
        };
        let cleared =
            if run.other_culprit().is_some() { ". That says nothing of the program under test" } else { "" };
        Verdict::new(
            "Failed".to_owned(),
            &format!("{} on {}{cleared}", fault_name(run), self.boards(run)),
            true,
        )
    }

    /// The last line is `verdict`.
    pub(crate) fn text(&self, verdict: &Verdict) -> String {
        let StressReport { failure, time_limit, unfinished, slowest, rejected, .. } = self.report;
        let mut parts: Vec<String> = failure.iter().flat_map(|failure| self.evidence(failure)).collect();
        parts.extend(rejected.as_ref().map(|(count, why)| {
            printable(&format!("The validator rejected {}, the first with {why}.", counted(*count, "input")))
        }));
        parts.extend(self.puzzle.problem().map(|problem| printable(&trusted_reference(&problem.reference))));
        if let Some(run) = time_limit {
            let path = saved_as(run);
            parts.push(format!(
                "{} also ran past the time limit on {}: {path}",
                if run.other_culprit().is_some() { "The reference" } else { "It" },
                self.boards_and_source(run)
            ));
        }
        if let Some(run) = unfinished {
            parts.push(format!(
                "It had run for {} on {} when the time was up, and may be too slow. To settle it:\n  {}",
                elapsed(run.execution.wall_time),
                self.boards_and_source(run),
                self.rerun_command(run)
            ));
        }
        if let Some(run) = slowest {
            let path = saved_as(run);
            let (time, memory) = (elapsed(run.execution.cpu_time), bytes(run.execution.peak_memory));
            parts.push(format!("Slowest: {time} and {memory}, on {}: {path}", self.boards_and_source(run)));
        }

        parts.extend(failure.as_ref().map(|_| self.coverage() + "."));
        parts.extend(failure.iter().flat_map(|failure| self.conclusion(failure)));
        parts.extend(self.cut_short());
        parts.extend(verdict.last_line().map(|line| paint(verdict.ruling(), &line)));
        paragraphs(parts)
    }

    /// The command that goes on with a shrinking that was cut short.
    fn continuation(&self) -> Option<String> {
        let failure = self.report.failure.as_ref().filter(|_| self.report.is_shrinking_cut_short)?;
        Some((self.shrink)(failure.path.as_deref().unwrap_or(STANDARD_INPUT)))
    }

    fn cut_short(&self) -> Option<String> {
        self.continuation().map(|command| format!("Shrinking was cut short. To go on:\n  {command}"))
    }

    /// For `shrink`, which has one input and always a failure.
    pub(crate) fn shrunk_text(&self) -> String {
        let (Some(failure), Some(original)) = (&self.report.failure, &self.report.original) else {
            return String::new();
        };
        let mut parts = self.evidence(failure);
        parts.extend(self.puzzle.problem().map(|problem| printable(&trusted_reference(&problem.reference))));
        parts.extend(
            failure.path.as_ref().map(|path| {
                format!("Saved as {}. Replay:\n  {}", printable(path), self.rerun_command(failure))
            }),
        );
        parts.extend(self.cut_short());
        parts.push(format!(
            "Shrunk from {}: {} on {}.",
            self.boards(original),
            paint(Ruling::Failed, &fault_name(failure)),
            self.boards(failure)
        ));
        paragraphs(parts)
    }

    pub(crate) fn json(&self, verdict: &Verdict) -> String {
        let StressReport { failure, original, time_limit, slowest, passed, not_run, rejected, .. } =
            self.report;
        let run = |run: &Option<JudgedRun>| run.as_ref().map(|run| self.run_json(run));
        json(&json!({
            "verdict": verdict.ruling(),
            "puzzle": self.puzzle.title(),
            "reference": self.puzzle.problem().map(|problem| problem.reference.to_string()),
            "passed": { "inputs": passed.inputs, "boards": passed.boards },
            "not_run": not_run,
            "rejected": rejected.as_ref().map_or(0, |rejected| rejected.0),
            "failure": run(failure),
            "original": run(original),
            "time_limit": run(time_limit),
            "unfinished": run(&self.report.unfinished),
        "slowest": run(slowest),
        "continue_shrinking": self.continuation(),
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
            "cells": test.cases.iter().map(|case| self.puzzle.size(&case.board).area()).sum::<usize>(),
            "input": if_short(&test.input),
            "expected": if_short(&test.answers),
            "actual": if_short(&excerpt(&execution.stdout, false)),
            "wall_ns": execution.wall_time.as_nanos() as u64,
            "cpu_ns": execution.cpu_time.as_nanos() as u64,
        "memory_bytes": execution.peak_memory,
            "file": run.path,
            "command": self.rerun_command(run),
        })
    }

    fn cause(&self, run: &JudgedRun) -> String {
        let JudgedRun { test, execution, rejection, .. } = run;
        let cause = rejection.as_ref().and_then(|rejection| rejection.cause.as_ref());
        match (run.fault(), first_difference(&test.answers, &execution.stdout)) {
            _ if let Some(cause) = cause => printable(cause),
            (Some(FaultKind::WrongAnswer), Some(difference)) => difference.to_string(),
            (Some(FaultKind::TimeLimit), _) if execution.cpu_time < self.limits.time => {
                format!("still sleeping or waiting after {}", elapsed(execution.wall_time))
            }
            (Some(FaultKind::TimeLimit), _) => format!("over {} of CPU time", elapsed(self.limits.time)),
            (Some(FaultKind::MemoryLimit), _) if !test.answers.is_empty() => {
                format!("over {}", bytes(self.limits.memory))
            }
            (Some(FaultKind::OutputLimit), _) => format!("over {}", bytes(execution.stdout.len() as u64)),
            _ => execution.ending.to_string(),
        }
    }

    /// The input, and what was printed for it.
    fn evidence(&self, run: &JudgedRun) -> Vec<String> {
        let JudgedRun { test, execution, .. } = run;
        let mut parts =
            vec![format!("{} on {}: {}", strong(&fault_name(run)), self.boards(run), self.cause(run))];
        parts.extend((test.is_readable() || run.path.is_none()).then(|| format!("Input:\n{}", test.input)));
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
        if let Some(scene) = &self.report.best_path {
            let number = test.first_wrong_board(&execution.stdout) + 1;
            parts.push(format!("A best path on board {number}:\n{}", terminal::plain(scene)));
        }
        parts
    }

    /// Where the failure is saved.
    fn conclusion(&self, run: &JudgedRun) -> Vec<String> {
        let (mut parts, beside) =
            (Vec::new(), if run.test.answers.is_empty() { "" } else { ", with its answers beside it" });
        let mut saved =
            run.path.iter().map(|path| format!("Saved as {}{beside}.\n", printable(path))).join("");
        if let Some(run) = &self.report.original {
            saved += &format!("First met on {}: {}\n", self.boards_and_source(run), saved_as(run));
        }
        parts.push(format!("{saved}Replay:\n  {}", self.rerun_command(run)));
        if self.report.fails_samples {
            parts.push(
                "It passed no input and no sample, so it may not be running at all: check the command."
                    .to_owned(),
            );
        }
        parts
    }

    /// An input that could not be saved is read from standard input.
    fn rerun_command(&self, run: &JudgedRun) -> String {
        (self.rerun)(run.path.as_deref().unwrap_or(STANDARD_INPUT))
    }

    fn boards(&self, run: &JudgedRun) -> String {
        let sizes = run.test.cases.iter().map(|case| self.puzzle.size(&case.board));
        match (sizes.len(), sizes.max_by_key(|size| size.area()).unwrap_or_default()) {
            (1, size) => format!("a board of {size}"),
            (count, size) => format!("{count} boards of up to {size}"),
        }
    }

    fn boards_and_source(&self, run: &JudgedRun) -> String {
        let source =
            run.sources.iter().all_equal_value().map(|only| format!(" from `{}`", only.escape_debug()));
        self.boards(run) + &source.unwrap_or_default()
    }

    fn coverage(&self) -> String {
        let StressReport { failure, passed, not_run, .. } = self.report;
        let opening = if failure.is_some() { "Before that it passed" } else { "Passed" };
        let mut text = format!("{opening} {}", counted(passed.inputs, "input"));
        if passed.inputs > 0 {
            let families = &self.puzzle.extras.families;
            let sources =
                match families.iter().filter(|family| passed.sources.contains(family.name())).count() {
                    0 => counted(passed.sources.len() as u64, "file"),
                    covered => format!("{covered} of {} families", families.len()),
                };
            let (boards, memory) = (counted(passed.boards, "board"), bytes(passed.peak_memory));
            text += &format!(": {boards} of up to {}, from {sources}, in at most {memory}", passed.largest);
        }
        // Any failure but a time limit ends the search, so it is no news that inputs are left.
        if *not_run > 0 && failure.as_ref().is_none_or(|run| run.fault() == Some(FaultKind::TimeLimit)) {
            text += &format!(". Stopped with {} not run", counted(*not_run as u64, "input"));
        }
        text
    }
}

fn paragraphs(parts: Vec<String>) -> String {
    parts.iter().map(|part| format!("{}\n", part.trim_end())).join("\n")
}

fn fault_name(run: &JudgedRun) -> String {
    let kind = run.fault().iter().join("");
    match run.other_culprit() {
        Some(Culprit::ExpectedAnswer) => format!("{kind} in the `.ans` file"),
        Some(culprit) => format!("{kind} of {culprit}"),
        None => kind,
    }
}

fn saved_as(run: &JudgedRun) -> String {
    printable(run.path.as_deref().unwrap_or("not saved"))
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
    lines.extend((cut > 0 && !wants_end).then(|| format!("(and {})", counted(cut as u64, "more line"))));
    lines.extend(text.is_empty().then(|| "(nothing)".to_owned()));
    lines.join("\n")
}
