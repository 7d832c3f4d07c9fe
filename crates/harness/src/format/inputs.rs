//! Boards as the inputs of a contest's programs, which its validator must accept.

use anyhow::{Result, bail};
use derive_more::Display;
use gridrace_core::Size;
use gridrace_system::{Context, Execution};

use crate::{Board, BoardFormat, Case, Contest, boards_of};

/// The most cells in a generated input, however many boards it may have.
const MOST_INPUT_CELLS: usize = 16 << 20;

/// The rules for a problem's inputs that a board is not built to keep: its validators, and its conditions on all the
/// boards together or on the answer.
pub trait InputRules: Send + Sync {
    /// Why the input of `boards` is not valid, in words that follow "with".
    fn rejection(&self, cx: &Context, boards: &[Board]) -> Result<Option<String>>;

    /// Whether a program is asked, which may reject a board for anything, such as its size.
    fn has_validator(&self) -> bool;

    /// Whether they bound a total over the boards, so that an input has either large boards or many.
    fn bounds_a_total(&self) -> bool;
}

/// The error of a validator that neither accepted nor rejected an input.
#[derive(Debug, Display, derive_more::Error)]
#[display("the validator crashed: it ended with {}{}", execution.describe_end(), shown(input))]
pub struct ValidatorCrash {
    pub input: String,
    pub execution: Execution,
}

fn shown(input: &str) -> String {
    match input.lines().next() {
        Some(first) if input.len() > 1500 => format!(", on an input that starts with `{first:.80}`"),
        _ => format!(", on:\n{}", input.trim_end()),
    }
}

impl BoardFormat {
    /// The most boards that a contest's program is given at once.
    pub fn boards_per_input(&self) -> usize {
        self.contest.as_ref().map_or(1, |contest| contest.most_boards)
    }

    /// How many boards of `size` fill a generated input.
    pub fn boards_to_fill(&self, size: Size) -> usize {
        self.boards_per_input().min(MOST_INPUT_CELLS / size.area()).max(1)
    }

    pub fn has_generator(&self) -> bool {
        self.contest.as_ref().is_some_and(|contest| contest.has_generator)
    }

    pub fn rules(&self) -> Option<&dyn InputRules> {
        self.contest.as_ref()?.rules.as_deref()
    }

    /// Why the input of `boards` is not valid, if it is not. No program may be given a generated input before this.
    pub fn rejection(&self, cx: &Context, boards: &[Board]) -> Result<Option<String>> {
        self.rules().map_or(Ok(None), |rules| rules.rejection(cx, boards))
    }

    pub fn accepts(&self, cx: &Context, boards: &[Board]) -> Result<bool> {
        Ok(self.rejection(cx, boards)?.is_none())
    }

    /// How many of the first of `boards` can make one input. A validator may limit their total size.
    pub fn accepted_prefix(&self, cx: &Context, boards: &[Board]) -> Result<usize> {
        let most = boards.len().min(self.boards_per_input());
        if most == 0 || self.accepts(cx, &boards[..most])? {
            return Ok(most);
        }
        let (mut accepted, mut rejected) = (0, most);
        while accepted + 1 < rejected {
            let middle = if accepted == 0 { 1 } else { accepted.midpoint(rejected) };
            *if self.accepts(cx, &boards[..middle])? { &mut accepted } else { &mut rejected } = middle;
        }
        Ok(accepted)
    }

    /// As many `copies` of `board` as make a valid input, which may be none.
    pub fn filled(&self, cx: &Context, board: &Board, copies: usize) -> Result<Vec<Board>> {
        let mut boards = vec![board.clone(); copies.min(self.boards_to_fill(self.size(board)))];
        boards.truncate(self.accepted_prefix(cx, &boards)?);
        Ok(boards)
    }

    /// `cases` in as many inputs as a contest's program needs. One that the validator rejects is an error.
    pub fn inputs<'a>(&self, cx: &Context, source: &str, mut cases: &'a [Case]) -> Result<Vec<&'a [Case]>> {
        let mut inputs = Vec::new();
        while let Some(next) = cases.chunks(self.boards_per_input()).next() {
            let length = self.accepted_prefix(cx, &boards_of(next))?;
            if length == 0 {
                let why = self.rejection(cx, &boards_of(&next[..1]))?.unwrap_or_default();
                bail!("{source}: the validator rejects board {}, with {why}", next[0].number);
            }
            inputs.extend(cases.split_off(..length));
        }
        Ok(inputs)
    }

    /// The inputs that the `cases` of a user's file make. A fault may need all of them, so they stay together, unless
    /// the contest has one board to an input.
    pub fn inputs_of_file<'a>(&self, cx: &Context, name: &str, cases: &'a [Case]) -> Result<Vec<&'a [Case]>> {
        let (count, most) = (cases.len(), self.boards_per_input());
        if let Some(Contest { bound_file: Some(path), .. }) = self.contest.as_ref().filter(|_| count > most) {
            bail!("{name} has {count} boards, but `most-boards` in {path} allows {most}: raise it");
        }
        if count > 0
            && let Some(why) = self.rejection(cx, &boards_of(cases))?
        {
            bail!("{name}: the validator rejects it, with {why}");
        }
        Ok(cases.chunks(if most == 1 { 1 } else { usize::MAX }).collect())
    }
}
