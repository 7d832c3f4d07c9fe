//! The rules for a problem's inputs that a board is not built to keep.

use anyhow::{Result, ensure};
use gridrace_harness::{Board, Convention, InputRules, ValidatorCrash};
use gridrace_system::{Context, Ending, ProcessLimits, Program};

use crate::{Problem, ends_in};

/// The exit codes with which testlib's validators and Kattis's accept an input.
const ACCEPTING_CODES: [i32; 2] = [0, 42];

#[derive(Clone, Default)]
pub struct Validators {
    pub programs: Vec<Program>,
    /// Under Kattis's, one that dies of an error has rejected the input.
    pub convention: Option<Convention>,
}

impl Validators {
    /// How the first that rejects `input` ended.
    pub(crate) fn rejection(&self, cx: &Context, input: &str) -> Result<Option<String>> {
        for validator in &self.programs {
            let execution = validator.run(cx, input.as_bytes(), ProcessLimits::for_helper())?;
            if !ACCEPTING_CODES.map(Ending::Exit).contains(&execution.ending) {
                let has_ended_itself =
                    matches!(execution.ending, Ending::Exit(..126 | 193..) | Ending::Signal(_));
                let has_decided = execution.has_decided()
                    || has_ended_itself && self.convention == Some(Convention::Kattis);
                ensure!(has_decided, ValidatorCrash { input: input.to_owned(), execution });
                return Ok(Some(execution.describe_end()));
            }
        }
        Ok(None)
    }
}

impl Problem {
    pub(crate) fn has_rules(&self) -> bool {
        self.has_validator() || self.bounds_a_total() || self.format.must_be_solvable
    }

    /// Whether the reference says of some board of `input`, which has this many, that there is no way through. One that
    /// fails says no such thing, and is found out when it is asked for the answers.
    fn has_unsolvable_board(&self, cx: &Context, input: &str, boards: usize) -> Result<bool> {
        let output = self.reference.run(cx, input.as_bytes(), ProcessLimits::for_helper())?.stdout;
        let (output, answer) =
            (String::from_utf8_lossy(&output), self.unsolvable.as_deref().unwrap_or_default());
        Ok(if boards == 1 {
            self.says_unsolvable(&output)
        } else {
            output.lines().any(|line| ends_in(line, answer))
        })
    }
}

impl InputRules for Problem {
    fn rejection(&self, cx: &Context, boards: &[Board]) -> Result<Option<String>> {
        if let Some(total) = self.format.broken_total(boards.iter().map(Board::typed)) {
            return Ok(Some(format!("a breach of `{total}`")));
        }
        if !self.has_validator() && !self.format.must_be_solvable {
            return Ok(None);
        }
        let input = self.format.text(boards.iter().map(Board::typed));
        let rejection = self.validators.rejection(cx, &input)?;
        let is_unsolvable = rejection.is_none()
            && self.format.must_be_solvable
            && self.has_unsolvable_board(cx, &input, boards.len())?;
        Ok(rejection.or_else(|| is_unsolvable.then(|| "a breach of `solvable`".to_owned())))
    }

    fn has_validator(&self) -> bool {
        !self.validators.programs.is_empty()
    }

    fn bounds_a_total(&self) -> bool {
        self.format.conditions.iter().any(|condition| condition.tree.has_sum())
    }
}
