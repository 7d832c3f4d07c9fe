//! Finds the optimum of a board that has too many states for a proof.

use std::sync::Arc;

use gridrace_core::{Answer, Cost};
use itertools::Itertools;

use super::{BoardCheck, breaks_guarantee};
use crate::{AnyPuzzle, Attempt, Case, Claim, Fault};

/// What stands in for the proof of one board.
#[derive(Default)]
pub struct WithoutProof {
    /// The attempt of `auto`, if the engines that were asked for left the optimum in doubt.
    pub(super) reference: Option<Attempt>,
    /// The optimal engines whose answer is taken for the optimum.
    pub(super) witnesses: Vec<Arc<str>>,
    /// Whether they contradict the file, and no path settles it.
    pub(super) is_disputed: bool,
}

impl BoardCheck {
    /// The attempts of linked optimal engines whose own path bears their answer out, and which no other path beats.
    fn unrefuted(&self) -> impl Iterator<Item = &Attempt> {
        let optimal = self.with_reference().filter(|own| own.external.is_none() && own.is_optimal());
        optimal
            .filter(|own| own.answer().is_some() && !own.has_wrong_path() && self.refutation(own).is_none())
    }

    /// Whether it takes a built-in engine to tell the optimum of a board that has no proof. Plug-ins that agree may
    /// share a fault.
    pub fn needs_reference(&self, puzzle: &AnyPuzzle, case: &Case) -> bool {
        let is_in_doubt =
            match case.expected.as_ref().and_then(|expected| Claim::of_expected(expected, puzzle)) {
                Some(published) => self.attempts.iter().any(|attempt| breaks_guarantee(attempt, &published)),
                None => self.answers().next().is_some(),
            };
        is_in_doubt && !self.unrefuted().any(|attempt| attempt.is_trusted)
    }

    /// The cost of the cheapest path that the literal rules have accepted.
    pub fn cheapest_legal_path(&self) -> Option<Cost> {
        self.legal_path_below(Answer::Unsolvable)?.0.cost()
    }

    /// Leaves the optimum unknown, as the space has this `fault`. An engine cannot be blamed for following it.
    pub fn blame_space_without_proof(&mut self, puzzle: &AnyPuzzle, fault: Fault) {
        (self.answer, self.without_proof) = (None, Some(WithoutProof::default()));
        self.faults.push(fault);
        self.blame_engines(puzzle, false);
    }

    /// Settles the answer of a board with too many states for a proof: by its file, or else by optimal engines that
    /// agree, or else by one that is built in. If such an engine contradicts the file, agreeing with either is no fault.
    pub fn settle_without_proof(
        &mut self,
        puzzle: &AnyPuzzle,
        case: &Case,
        reference: Option<Attempt>,
        is_interrupted: bool,
    ) {
        self.without_proof = Some(WithoutProof { reference, ..WithoutProof::default() });
        let is_trusted = self.unrefuted().any(|attempt| attempt.is_trusted);
        let agreed = self.unrefuted().filter_map(Attempt::answer).all_equal_value().ok();
        self.answer = agreed.filter(|_| is_trusted || self.unrefuted().count() > 1);
        let witnesses =
            self.unrefuted().filter(|_| self.answer.is_some()).map(|own| own.engine.clone()).collect();
        self.without_proof.get_or_insert_default().witnesses = witnesses;
        self.attempts.iter_mut().for_each(|attempt| attempt.resolve_rounding(self.answer));
        if let Some(expected) = &case.expected {
            let is_contradicted = is_trusted && self.answer.is_some_and(|own| !puzzle.admits(expected, own));
            let claim = Claim::of_expected(expected, puzzle);
            if !is_contradicted || claim.is_some_and(|own| self.legal_path_below(own.meaning(None)).is_some())
            {
                self.rely_on_file(puzzle, expected);
            } else {
                self.without_proof.get_or_insert_default().is_disputed = true;
            }
        }
        self.blame_engines(puzzle, true);
        if self.answer.is_some() && !is_interrupted {
            self.faults.extend(self.remaining_dispute(puzzle, case.expected.as_ref()));
        }
    }
}
