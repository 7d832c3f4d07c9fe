//! What `stress` and `suite` say at the end.

use std::path::Path;

use itertools::Itertools;

use super::escape::strong;
use super::finding::count_findings;
use super::pictures::terminal;
use super::table::Table;
use crate::model::{AnyPuzzle, STANDARD_INPUT};
use crate::records::{FaultKind, JudgedRun, StressReport, Submission, first_difference};
use crate::system::output::printable;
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
}

impl StressView<'_> {
    pub(crate) fn text(&self) -> String {
        let StressReport { failure, time_limit, unconfirmed, slowest, .. } = self.report;
        let mut parts: Vec<String> = failure.iter().flat_map(|failure| self.failure(failure)).collect();
        if let Some(run) = time_limit {
            let path = saved_as(run);
            parts.push(format!("It also ran past the time limit on {}: {path}", self.boards_and_source(run)));
        }
        if let Some(run) = unconfirmed {
            parts.push(format!(
                "One run went past the time limit beside others, and the time was up before it could be \
                 confirmed alone. To settle it:\n  {}",
                self.rerun_command(run)
            ));
        }
        if let Some(run) = slowest {
            let path = saved_as(run);
            let (time, memory) = (elapsed(run.execution.wall_time), bytes(run.execution.peak_memory));
            parts.push(format!("Slowest: {time} and {memory}, on {}: {path}", self.boards_and_source(run)));
        }
        parts.push(self.coverage());
        parts.iter().map(|part| format!("{}\n", part.trim_end())).join("\n")
    }

    fn failure(&self, run: &JudgedRun) -> Vec<String> {
        let JudgedRun { test, execution, fault, .. } = run;
        let cause = match (fault, first_difference(&test.answers, &execution.stdout)) {
            (Some(FaultKind::WrongAnswer), Some(difference)) => difference.to_string(),
            (Some(FaultKind::TimeLimit), _) => format!("over {}, running alone", elapsed(self.limits.time)),
            (Some(FaultKind::MemoryLimit), _) => format!("over {}", bytes(self.limits.memory)),
            (Some(FaultKind::OutputLimit), _) => format!("over {}", bytes(self.limits.output as u64)),
            _ => execution.ending.to_string(),
        };
        let mut parts = vec![format!("{} on {}: {cause}", strong(&fault.iter().join("")), self.boards(run))];
        parts.extend((test.is_readable() || run.path.is_none()).then(|| format!("Input:\n{}", test.input)));
        parts.push(format!("Expected:\n{}", test.answers));
        parts.push(format!("Actual:\n{}", excerpt(&execution.stdout, false)));
        if !execution.stderr_end.is_empty() {
            parts.push(format!("End of standard error:\n{}", excerpt(&execution.stderr_end, true)));
        }
        if let Some(scene) = &self.report.best_path {
            let number = test.first_wrong_board(&execution.stdout) + 1;
            parts.push(format!("A best path on board {number}:\n{}", terminal::plain(scene)));
        }
        let mut saved = run
            .path
            .iter()
            .map(|path| format!("Saved as {}, with its answers beside it.\n", printable(path)))
            .join("");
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
        let StressReport { failure, unconfirmed, passed, not_run, .. } = self.report;
        let mut text = format!("Passed {}", counted(passed.inputs, "input"));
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
        if *not_run > 0 && failure.as_ref().is_none_or(|run| run.fault == Some(FaultKind::TimeLimit)) {
            text += &format!(". Stopped with {} not run", counted(*not_run as u64, "input"));
        }
        let is_clean = failure.is_none() && unconfirmed.is_none() && *not_run == 0 && passed.inputs > 0;
        if is_clean { format!("{text}: {}.", strong("no failure")) } else { text + "." }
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

/// How each of `submissions` did on the package in `folder`, which has `tests` secret tests.
pub(crate) fn suite_summary(folder: &Path, tests: usize, submissions: &[Submission]) -> String {
    let written = printable(&format!("Wrote {}, with {tests} secret tests", folder.display()));
    if submissions.is_empty() {
        return written + ".\n";
    }
    let mut table = Table::new(["program", "given as", "verdict", "test"]);
    let mut notes = String::new();
    for Submission { command, must_pass, decisive, is_not_running } in submissions {
        let verdict = match decisive.as_ref().map(|(_, run)| (run.fault, run.execution.wall_time)) {
            _ if *is_not_running => "NOT RUNNING".to_owned(),
            None => "SURVIVED".to_owned(),
            Some((None, time)) => format!("passed, slowest {}", elapsed(time)),
            Some((Some(fault), _)) => format!("{}{fault}", if *must_pass { "FAILED: " } else { "" }),
        };
        let test = decisive.as_ref().filter(|_| !is_not_running).map_or("", |(test, _)| test);
        if let Some((_, JudgedRun { execution, fault, .. })) = decisive.as_ref().filter(|_| *is_not_running) {
            let said = execution.last_words().map(|line| format!(", after `{line}`")).unwrap_or_default();
            let how = format!("{}, with {}{said}", fault.iter().join(""), execution.ending);
            notes +=
                &(printable(&format!("`{command}` is not running: it fails every test and sample ({how})."))
                    + "\n");
        }
        table.add([command.as_str(), if *must_pass { "accepted" } else { "wrong" }, &verdict, test]);
    }
    let findings = submissions.iter().filter(|submission| submission.is_finding()).count();
    format!("{}{notes}\n{written}: {}.\n", table.text(), strong(&count_findings(findings)))
}
