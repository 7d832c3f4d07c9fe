//! What a program is asked to solve, a puzzle or a user's own problem: a format, with the source of its right answers.

mod answer_source;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use gridrace_system::{Context, Program};
use itertools::Itertools;

use crate::{AnyPuzzle, BoardFormat, SearchLimits, Test};

pub use self::answer_source::*;

/// A clone is cheap.
#[derive(Clone)]
pub struct Task {
    pub format: Arc<BoardFormat>,
    pub answers: Arc<dyn AnswerSource>,
    /// Its rules and engines, if gridrace knows them.
    pub puzzle: Option<Arc<AnyPuzzle>>,
    /// The CPU time that a reference has for each input, if the user limits that.
    pub reference_time: Option<Duration>,
}

impl Task {
    pub fn of_puzzle(puzzle: Arc<AnyPuzzle>, limits: SearchLimits) -> Self {
        let (format, answers) = (Arc::clone(&puzzle.format), Arc::new(Proofs::new(&puzzle, limits)));
        Self { format, answers, puzzle: Some(puzzle), reference_time: None }
    }

    pub fn with_reference_time(&self, reference_time: Option<Duration>) -> Self {
        Self { reference_time, ..self.clone() }
    }

    /// Its puzzle, or an error that names what needs one.
    pub fn require_puzzle(&self, needed_by: &str) -> Result<&Arc<AnyPuzzle>> {
        self.puzzle.as_ref().with_context(|| {
            let (name, reference) = (self.format.name, self.answers.reference().iter().join(""));
            let lack = format!("{needed_by} needs an engine, and gridrace has none for the problem `{name}`");
            format!("{lack}: its reference is `{reference}`")
        })
    }

    /// Compiles the programs behind its answers. With no `programs` to test, `what` needs a puzzle's engines.
    pub fn get_ready(&self, cx: &Context, programs: &[Program], what: &str) -> Result<()> {
        if programs.is_empty() { self.require_puzzle(what).map(drop) } else { self.answers.build(cx) }
    }

    /// Whether an answer costs no process, so that a [guess](AnswerSource::guess) is exact.
    pub fn has_quick_answers(&self) -> bool {
        self.answers.reference().is_none()
    }

    /// Answers `test`, which is one valid input.
    pub fn answer(&self, cx: &Context, test: Test) -> Result<Answered> {
        self.answers.answer(cx, test, self.reference_time)
    }

    /// The samples as their files have them, unless the rules are a variant.
    pub fn samples(&self) -> Result<Vec<Test>> {
        let sample = |&(input, answers): &(&str, &str)| {
            let mut test = Test::of_text(&self.format, input)?;
            test.answers = answers.to_owned();
            Ok(test)
        };
        let samples = self.format.standard.samples.iter();
        samples.filter(|_| self.format.flags.variant.is_empty()).map(sample).collect()
    }
}
