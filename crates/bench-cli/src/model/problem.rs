//! A user's own problem: the format of its inputs, and the programs that know its rules.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use derive_more::Display;
use gridrace_core::problem::{InputFormat, ProblemBoard};
use gridrace_core::text::Input;
use itertools::Itertools;

use super::board::Board;
use super::helper::run_helper;
use super::output_checker::OutputChecker;
use crate::system::process::{Ending, Execution, Program};

/// The family of the boards that a problem's generator prints.
pub(crate) const GENERATOR: &str = "generator";
/// The exit codes with which testlib's validators and Kattis's accept an input.
const ACCEPTING_CODES: [i32; 2] = [0, 42];

/// The error of a validator that neither accepted nor rejected an input.
#[derive(Debug, Display)]
#[display("the validator crashed: it ended with {}{}", execution.describe_end(), shown(input))]
pub(crate) struct ValidatorCrash {
    pub(crate) input: String,
    pub(crate) execution: Execution,
}

impl std::error::Error for ValidatorCrash {}

fn shown(input: &str) -> String {
    match input.lines().next() {
        Some(first) if input.len() > 1500 => format!(", on an input that starts with `{first:.80}`"),
        _ => format!(", on:\n{}", input.trim_end()),
    }
}

pub(crate) struct Problem {
    pub(crate) name: String,
    /// The path of its file, as the user gave it.
    pub(crate) path: String,
    pub(crate) format: Arc<InputFormat>,
    pub(crate) reference: Program,
    pub(crate) validator: Option<Program>,
    pub(crate) checker: Option<Arc<OutputChecker>>,
    pub(crate) generator: Option<Program>,
    /// The answer of a board with no way through.
    pub(crate) unsolvable: Option<String>,
    /// These three are for `suite`.
    pub(crate) statement: Option<PathBuf>,
    pub(crate) language: String,
    pub(crate) samples: Vec<PathBuf>,
    /// A family cannot fail, so the generator's first failure waits here until its board is validated.
    pub(super) generator_failure: OnceLock<String>,
}

impl Problem {
    /// Compiles whichever of its programs are source files.
    pub(crate) fn build(&self) -> Result<()> {
        let checker = self.checker.as_ref().map(|checker| &checker.program);
        let programs = [self.validator.as_ref(), checker, self.generator.as_ref(), Some(&self.reference)];
        programs.into_iter().flatten().try_for_each(|program| program.build().map(drop))
    }

    pub(crate) fn text(&self, boards: &[Board]) -> String {
        self.format.text(boards.iter().map(Board::typed))
    }

    /// Why the validator rejects the input of `boards`, if it does. No program may be given a generated input
    /// before this.
    pub(crate) fn rejection(&self, boards: &[Board]) -> Result<Option<String>> {
        if let Some(failure) = self.generator_failure.get() {
            bail!("{failure}");
        }
        let Some(validator) = &self.validator else { return Ok(None) };
        let input = self.text(boards);
        let execution = run_helper(validator, input.as_bytes())?;
        if ACCEPTING_CODES.map(Ending::Exit).contains(&execution.ending) {
            return Ok(None);
        }
        // Many validators reject by `assert`.
        if execution.has_crashed() && !execution.has_failed_assertion() {
            bail!(ValidatorCrash { input, execution });
        }
        Ok(Some(execution.describe_end()))
    }

    pub(crate) fn accepts(&self, boards: &[Board]) -> Result<bool> {
        Ok(self.rejection(boards)?.is_none())
    }

    /// How many of the first of `boards` can make one input. A validator may limit their total size.
    pub(crate) fn accepted_prefix(&self, boards: &[Board]) -> Result<usize> {
        let most = boards.len().min(self.format.most_boards);
        if most == 0 || self.accepts(&boards[..most])? {
            return Ok(most);
        }
        let (mut accepted, mut rejected) = (0, most);
        while accepted + 1 < rejected {
            let middle = if accepted == 0 { 1 } else { accepted.midpoint(rejected) };
            *if self.accepts(&boards[..middle])? { &mut accepted } else { &mut rejected } = middle;
        }
        Ok(accepted)
    }

    /// One of the boards that the generator prints for `seed`.
    pub(super) fn generated_board(&self, generator: &Program, seed: u32) -> Result<ProblemBoard> {
        let execution = run_helper(&generator.with_arguments([seed.to_string()]), b"")?;
        let name = format!("the output of `{generator} {seed}`");
        let ending = execution.describe_end();
        ensure!(
            execution.ending == Ending::Exit(0),
            "the generator `{generator} {seed}` ended with {ending}"
        );
        let entries = self.format.read(Input::new(&name, std::io::Cursor::new(execution.stdout)));
        let mut boards: Vec<_> = entries.map_ok(|entry| entry.board).try_collect()?;
        ensure!(!boards.is_empty(), "{name} has no board");
        Ok(boards.swap_remove(seed as usize % boards.len()))
    }

    /// Whether the reference finds a way through `board`.
    pub(super) fn is_solvable(&self, board: &Board) -> Result<bool> {
        ensure!(
            self.unsolvable.is_some(),
            "--solvable and --unsolvable need the key `unsolvable` in {}",
            self.path
        );
        let input = self.text(std::slice::from_ref(board));
        let execution = run_helper(&self.reference, input.as_bytes())?;
        ensure!(
            execution.ending == Ending::Exit(0),
            "the reference ended with {} on:\n{input}",
            execution.describe_end()
        );
        Ok(!self.says_unsolvable(&String::from_utf8_lossy(&execution.stdout)))
    }

    /// Whether the first line of the `output` for one board ends in the answer for no way through.
    pub(crate) fn says_unsolvable(&self, output: &str) -> bool {
        let first = output.trim_start().lines().next().unwrap_or_default();
        self.unsolvable.as_ref().is_some_and(|answer| ends_in(first, answer))
    }
}

/// Whether the last words of `line` are those of `answer`, as in `Case 1: -1`.
pub(crate) fn ends_in(line: &str, answer: &str) -> bool {
    line.split_whitespace().collect_vec().ends_with(&answer.split_whitespace().collect_vec())
}
