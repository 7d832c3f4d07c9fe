//! What another process is given, and what it must print.

use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_core::Answer;

use crate::cli::Invocation;
use crate::experiments::check::{Finding, FindingsFolder};
use crate::model::{AnyPuzzle, Case, Workload, boards_per_input};
use crate::system::process::{Ending, Execution, ProcessLimits, RunVerdict, first_difference};

/// The input of one process.
pub(crate) struct Feed {
    pub(crate) text: String,
    pub(crate) expected: String,
    /// The number of each board in its workload.
    pub(crate) boards: Vec<u64>,
}

impl Feed {
    /// All of `cases` in one input, unless one has no checked answer.
    pub(crate) fn of(game: &AnyPuzzle, cases: &[(Case, Option<Answer>)]) -> Option<Self> {
        let line = |answer| game.rules.format_answer(answer) + "\n";
        Some(Self {
            expected: cases.iter().map(|(_, answer)| answer.map(line)).collect::<Option<_>>()?,
            text: game.text(cases.iter().map(|(case, _)| &case.board)),
            boards: cases.iter().map(|(case, _)| case.number).collect(),
        })
    }

    /// `cases` in as many inputs as a contest's program needs.
    pub(crate) fn for_contest(game: &AnyPuzzle, cases: &[(Case, Option<Answer>)]) -> Option<Vec<Self>> {
        let boards = game.extras.contest.map_or(1, |contest| boards_per_input(contest.limits));
        cases.chunks(boards).map(|cases| Self::of(game, cases)).collect()
    }

    /// How `command` failed on this input, if it did. `answers` is the part of its output that has them.
    pub(crate) fn failure(&self, command: &str, execution: &Execution, answers: &[u8]) -> Option<Failure> {
        let (verdict, index, detail) = if execution.ending == Ending::Exit(0) {
            let difference = first_difference(&self.expected, answers)?;
            (RunVerdict::WrongAnswer, difference.index, format!("is wrong at {difference}"))
        } else {
            let said =
                last_line(&execution.stderr_end).map(|line| format!(", after `{line}`")).unwrap_or_default();
            (execution.verdict(&self.expected), 0, format!("ended with {}{said}", execution.ending))
        };
        let board = self.boards[index.min(self.boards.len() - 1)];
        Some(Failure { verdict, detail, board, replay: Some((command.to_owned(), self.text.clone())) })
    }
}

fn last_line(text: &[u8]) -> Option<String> {
    String::from_utf8_lossy(text)
        .lines()
        .map(str::trim)
        .rfind(|line| !line.is_empty() && !line.starts_with("note:"))
        .map(str::to_owned)
}

/// A fault that showed only while timing.
pub(crate) struct Failure {
    pub(super) verdict: RunVerdict,
    /// A sentence without its subject.
    pub(crate) detail: String,
    pub(super) board: u64,
    /// For another process, its command and its input.
    pub(super) replay: Option<(String, String)>,
}

impl Failure {
    /// Adds this to `findings`, where each culprit's first fault of a kind stands for the rest.
    pub(crate) fn report(
        &self,
        culprit: &str,
        workload: &Workload,
        invocation: &Invocation<'_>,
        folder: &FindingsFolder,
        findings: &mut Vec<Finding>,
    ) {
        let (puzzle, kind) = (workload.game.title(), self.verdict.to_string());
        let is_like =
            |known: &&mut Finding| known.puzzle == puzzle && known.culprit == culprit && known.kind == kind;
        if let Some(known) = findings.iter_mut().find(is_like) {
            return known.boards += 1;
        }
        let saved = self.replay.as_ref().and_then(|(command, input)| {
            let file = folder
                .save(&workload.game, input)
                .inspect_err(|error| eprintln!("warning: {error:#}"))
                .ok()?;
            Some((format!("{command} < {}", shell_words::quote(&file)), file))
        });
        let (command, file) = saved.unzip();
        findings.push(Finding {
            puzzle,
            culprit: culprit.to_owned(),
            kind,
            message: format!("{culprit} {}", self.detail),
            boards: 1,
            first_seen: Some(format!("number {} of {}", self.board, workload.name())),
            command: command.unwrap_or_else(|| shell_words::join(&invocation.command_line)),
            file,
            ..Finding::default()
        });
    }
}

/// Time is what is measured here, so memory and output are held only to what would harm the machine.
pub(crate) fn allowance(time: Duration) -> ProcessLimits {
    ProcessLimits { time, memory: 8_000_000_000, output: 64_000_000 }
}

/// Whether an outside program takes part in `workload`. It cannot know of a rule variant that the user
/// did not ask for.
pub(crate) fn plays(workload: &Workload, invocation: &Invocation<'_>) -> bool {
    workload.game.variant.is_empty() || !invocation.flags.is_empty()
}

pub(crate) fn ensure_one_puzzle(workloads: &[Workload]) -> Result<()> {
    ensure!(
        workloads.windows(2).all(|pair| pair[0].game.name == pair[1].game.name),
        "an outside program solves one puzzle, and these boards are of several: give --puzzle"
    );
    Ok(())
}
