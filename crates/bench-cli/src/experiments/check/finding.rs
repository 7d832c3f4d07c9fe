//! Turns a fault into something that a person can act on: a small board, a file and a command.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::examiner::Checker;
use super::judge::{BoardCheck, Culprit, Fault};
use super::survey::Coverage;
use crate::cli::Invocation;
use crate::model::{AnyPuzzle, Board, Case, Workload};
use crate::system::{files, interrupt};

const SHRINKING_TIME: Duration = Duration::from_secs(20);
/// A board with more text than this is saved and not printed.
const LONGEST_PRINTED: usize = 2000;

/// Where findings' boards go.
#[derive(clap::Args)]
pub(crate) struct FindingsFolder {
    /// Save the board of each finding here
    #[arg(long, value_name = "DIR", default_value = "gridrace-findings")]
    out: PathBuf,
}

impl FindingsFolder {
    /// A file is named after its contents, so it never replaces another finding.
    pub(crate) fn save(&self, game: &AnyPuzzle, text: &str) -> Result<String> {
        let path = self.out.join(format!("{}-{:016x}.in", game.name, xxh3_64(text.as_bytes())));
        files::make_folder(&self.out)?;
        files::write(&path, text)?;
        Ok(path.display().to_string())
    }
}

/// One kind of fault of one culprit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) puzzle: String,
    /// An engine's name, `the state space` or `the expected answer`.
    pub(crate) culprit: String,
    pub(crate) kind: String,
    /// Who is wrong and how, on the saved board.
    pub(crate) message: String,
    /// How many boards showed it.
    pub(crate) boards: u64,
    /// Where it first showed.
    pub(crate) first_seen: Option<String>,
    /// The shrunk board, if it is small enough to read.
    pub(crate) board: Option<String>,
    /// Each engine and its outcome on that board.
    pub(crate) answers: Vec<(String, String)>,
    pub(crate) file: Option<String>,
    pub(crate) original_file: Option<String>,
    /// The command that reproduces it.
    pub(crate) command: String,
}

impl Finding {
    pub(super) fn uncovered(row: &Coverage, invocation: &Invocation<'_>) -> Self {
        let why = row
            .reason
            .as_ref()
            .map_or_else(|| "it ran out of budget".to_owned(), |reason| format!("it declined, as {reason}"));
        Self {
            puzzle: row.puzzle.clone(),
            culprit: row.engine.clone(),
            kind: "no coverage".to_owned(),
            message: format!("{} covered no board: {why}", row.engine),
            command: shell_words::join(&invocation.command_line),
            ..Self::default()
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "FINDING ({}, {}): {}", self.puzzle, self.kind, self.message)?;
        if let Some(place) = &self.first_seen {
            writeln!(f, "  boards:    {}, the first {place}", self.boards)?;
        }
        self.board.iter().flat_map(|board| board.lines()).try_for_each(|line| writeln!(f, "    {line}"))?;
        let width = self.answers.iter().map(|(engine, _)| engine.len()).max().unwrap_or(0);
        self.answers.iter().try_for_each(|(engine, answer)| writeln!(f, "  {engine:width$}  {answer}"))?;
        self.file.iter().try_for_each(|file| writeln!(f, "  saved:     {file}"))?;
        self.original_file.iter().try_for_each(|file| writeln!(f, "  unshrunk:  {file}"))?;
        writeln!(f, "  reproduce: {}", self.command)
    }
}

/// A fault, and the first board that showed it.
pub(super) struct FaultGroup {
    checker: Checker,
    evidence: Evidence,
    first_seen: String,
    pub(super) boards: u64,
}

struct Evidence {
    board: Board,
    fault: Fault,
    answers: Vec<(String, String)>,
}

impl Evidence {
    fn new(checker: &Checker, board: &Board, examination: &BoardCheck, fault: &Fault) -> Self {
        let answers = checker.racers.iter().zip(&examination.attempts).map(|(racer, attempt)| {
            let outcome = match &attempt.outcome {
                Ok(Ok(answer)) => checker.game.rules.format_answer(*answer),
                Ok(Err(stop)) => stop.to_string(),
                Err(_) => "panicked".to_owned(),
            };
            (racer.name.to_string(), outcome)
        });
        Self { board: board.clone(), fault: fault.clone(), answers: answers.collect() }
    }
}

impl FaultGroup {
    pub(super) fn new(
        workload: &Workload,
        checker: &Checker,
        case: &Case,
        examination: &BoardCheck,
        fault: &Fault,
    ) -> Self {
        let first_seen = format!("number {} of {}", case.number, workload.name());
        Self {
            checker: checker.fresh(),
            evidence: Evidence::new(checker, &case.board, examination, fault),
            first_seen,
            boards: 1,
        }
    }

    pub(super) fn covers(&self, game: &AnyPuzzle, fault: &Fault) -> bool {
        let own = &self.checker.game;
        own.name == game.name && own.variant == game.variant && self.evidence.fault.is_like(fault)
    }

    /// The same fault on `board` alone, with instances that have seen nothing else.
    fn retry(&self, board: &Board) -> Option<Evidence> {
        let examination =
            self.checker.fresh().examine(&Case { number: 1, board: board.clone(), expected: None });
        let fault = examination.faults.iter().find(|fault| fault.is_like(&self.evidence.fault))?;
        Some(Evidence::new(&self.checker, board, &examination, fault))
    }

    /// The simplest board found with the same fault, unless the first does not show it alone.
    fn shrink(&self) -> Option<Evidence> {
        let mut simplest = self.retry(&self.evidence.board)?;
        if let Some(editor) = &self.checker.game.extras.editor {
            let deadline = Instant::now() + SHRINKING_TIME;
            gridrace_gen::shrink(editor.as_ref(), self.evidence.board.clone(), |board| {
                if Instant::now() > deadline || interrupt::is_requested() {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(self.retry(board).map(|evidence| simplest = evidence).is_some())
            });
        }
        Some(simplest)
    }

    pub(super) fn investigate(self, invocation: &Invocation<'_>, folder: &FindingsFolder) -> Finding {
        let game = &self.checker.game;
        let is_about_the_file = self.evidence.fault.culprit == Culprit::ExpectedAnswer;
        let shrunk = if is_about_the_file || interrupt::is_requested() { None } else { self.shrink() };
        let evidence = shrunk.as_ref().unwrap_or(&self.evidence);
        let (text, original) = (game.text([&evidence.board]), game.text([&self.evidence.board]));
        // A folder that cannot be written must not hide the finding.
        let save =
            |text: &str| folder.save(game, text).inspect_err(|error| eprintln!("warning: {error:#}")).ok();
        let file = save(&text);
        let needs_history = shrunk.is_none() && !is_about_the_file && !interrupt::is_requested();
        let note = if needs_history {
            " (not on this board alone: it may keep something from earlier ones)"
        } else {
            ""
        };
        Finding {
            puzzle: game.title(),
            culprit: evidence.fault.culprit.to_string(),
            kind: evidence.fault.kind.to_string(),
            message: format!("{}{note}", evidence.fault),
            boards: self.boards,
            first_seen: Some(self.first_seen.clone()),
            answers: evidence.answers.clone(),
            original_file: (original != text).then(|| save(&original)).flatten(),
            command: match file.as_ref().filter(|_| shrunk.is_some()) {
                Some(file) => invocation.command(self.arguments(file)),
                None => shell_words::join(&invocation.command_line),
            },
            file,
            board: (text.len() <= LONGEST_PRINTED).then_some(text),
        }
    }

    fn arguments(&self, file: &str) -> Vec<String> {
        let Checker { game, limits, extra_checks, .. } = &self.checker;
        let mut arguments = vec!["check".to_owned(), file.to_owned()];
        arguments.extend(game.arguments());
        if let Culprit::Engine(engine) = &self.evidence.fault.culprit {
            arguments.extend(["--engine", engine].map(str::to_owned));
        }
        arguments.extend(
            [
                if extra_checks.audit { "--audit" } else { "--prove" },
                "--simd",
                &limits.vector_level.to_string(),
            ]
            .map(str::to_owned),
        );
        arguments
    }
}
