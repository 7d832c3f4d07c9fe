//! Decides who is wrong about one board, and how. It goes by evidence and never by vote.

mod without_proof;

use std::sync::Arc;

use gridrace_core::{Answer, Cost, Guarantee, Stop};
use itertools::Itertools;

use crate::{
    AnyPuzzle, Attempt, BoardGaps, Case, Claim, Culprit, Expected, Failure, Fault, FaultKind, Proof,
    Replayed, is_refuted,
};
pub use without_proof::WithoutProof;

const PROOF_CUT_SHORT: &str = "the proof ran out of budget: raise --timeout or --max-expanded to settle it";
const TOO_MANY_STATES: &str = "the board has too many states for a proof";
/// An answer that is off by less than one part in this many may be a sum of rounded steps.
const NEARLY_RIGHT: Cost = 10_000;
const ROUNDING_ADVICE: &str = " (if that is its rounding, it should print fewer digits)";

/// All that is known of one board.
#[derive(Default)]
pub struct BoardCheck {
    /// In the order of the checker's engines.
    pub attempts: Vec<Attempt>,
    /// The proved answer, or else the one that all optimal engines agree on, one of them in this process, and no path
    /// beats.
    pub answer: Option<Answer>,
    pub is_proved: bool,
    /// The file's answer, if it stands in for a proof that did not finish.
    published: Option<Claim>,
    /// Whether a proof or an audit ran out of budget or of memory.
    pub is_cut_short: bool,
    /// For a board with too many states for a proof.
    pub without_proof: Option<WithoutProof>,
    pub faults: Vec<Fault>,
}

impl BoardCheck {
    pub fn of(attempts: Vec<Attempt>) -> Self {
        let mut check = Self { attempts, ..Self::default() };
        let witnessed = check.witnessed_answers().all_equal_value().ok();
        check.attempts.iter_mut().for_each(|attempt| attempt.resolve_rounding(witnessed));
        let is_agreed =
            |&least: &Answer| check.optimal_answers().all_equal() && check.answers().all(|own| own >= least);
        let agreed = witnessed.filter(is_agreed);
        check.answer = agreed.filter(|&answer| check.legal_path_below(answer).is_none());
        check
    }

    /// The answer, or the nearest that the file tells.
    pub fn optimum_for(&self, attempt: &Attempt) -> Option<Answer> {
        self.answer.or_else(|| {
            let published = self.published.as_ref()?;
            let is_as_published = |&own: &Answer| published.meaning(Some(own)) == own;
            attempt.answer().filter(is_as_published).or(Some(published.estimate()))
        })
    }

    /// Whether the engines' answers were compared with the one that came with the board, if one did.
    pub fn has_optimum(&self) -> bool {
        self.answer.is_some() || self.published.is_some()
    }

    /// What the evidence for `case` lacks. None if the board does not count: the user did not ask for its rules, and
    /// every engine declined it.
    pub fn gaps(&self, case: &Case, is_asked_for: bool) -> Option<BoardGaps> {
        let is_declined = |attempt: &Attempt| matches!(attempt.outcome, Ok(Err(Stop::Declined(_))));
        let (is_answered, is_held) =
            (self.answers().next().is_some(), case.expected.is_some() && self.has_optimum());
        let is_confirmed = self.is_proved || self.has_two_witnesses() || is_held;
        let witnesses =
            self.without_proof.as_ref().filter(|_| is_answered && !is_held).map(|own| own.witnesses.len());
        (is_asked_for || !self.attempts.iter().all(is_declined)).then(|| BoardGaps {
            unanswered: u64::from(!is_answered),
            unconfirmed: u64::from(is_answered && !is_confirmed && witnesses.is_none()),
            held_without_proof: u64::from(is_answered && self.published.is_some()),
            optimum_by_agreement: u64::from(witnesses > Some(1)),
            optimum_by_one_engine: u64::from(witnesses == Some(1)),
            optimum_unknown: u64::from(witnesses == Some(0)),
        })
    }

    /// Whether more memory could get an answer from some engine.
    pub(crate) fn is_short_of_memory(&self) -> bool {
        self.with_reference().any(|attempt| attempt.exhausted_memory.is_some())
    }

    fn has_two_witnesses(&self) -> bool {
        self.answer.is_some() && self.optimal_answers().count() > 1
    }

    /// An engine that is not optimal is no witness for the right answer.
    fn optimal_answers(&self) -> impl Iterator<Item = Answer> + '_ {
        self.attempts.iter().filter(|attempt| attempt.is_optimal()).filter_map(Attempt::answer)
    }

    /// The optimal answers without those of external engines, which may round and need not show a path.
    fn witnessed_answers(&self) -> impl Iterator<Item = Answer> + '_ {
        let linked = self.attempts.iter().filter(|attempt| attempt.external.is_none());
        linked.filter(|attempt| attempt.is_optimal()).filter_map(Attempt::answer)
    }

    pub fn answers(&self) -> impl Iterator<Item = Answer> + '_ {
        self.attempts.iter().filter_map(Attempt::answer)
    }

    /// Whether two engines disagree, or a path or the expected answer contradicts them.
    pub fn is_disputed(&self, puzzle: &AnyPuzzle, expected: Option<&Expected>) -> bool {
        let Some(answer) = self.answer else { return self.answers().next().is_some() };
        expected.is_some_and(|expected| !puzzle.admits(expected, answer))
            || self.attempts.iter().any(Attempt::has_wrong_path)
    }

    /// Whether the engine that made `attempt` is at fault, or a path shows its answer to be wrong.
    pub fn is_wrong(&self, attempt: &Attempt) -> bool {
        let is_beaten = || self.refutation(attempt).is_some();
        let is_culprit = |fault: &Fault| fault.culprit.engine() == Some(&attempt.engine);
        !self.faults.is_empty()
            && (self.faults.iter().any(is_culprit) || attempt.has_wrong_path() || is_beaten())
    }

    fn with_reference(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().chain(self.without_proof.iter().flat_map(|own| &own.reference))
    }

    /// The cheapest legal path and its engine, if that beats `answer`.
    fn legal_path_below(&self, answer: Answer) -> Option<(Answer, &str)> {
        let legal = self.with_reference().filter_map(|attempt| match attempt.path {
            Replayed::Legal(cost) => Some((Answer::Solved(cost), &*attempt.engine)),
            _ => None,
        });
        legal.min().filter(|(cost, _)| *cost < answer)
    }

    /// The cheapest legal path and its engine, if that shows the answer of `attempt` to break its guarantee.
    fn refutation(&self, attempt: &Attempt) -> Option<(Answer, &str)> {
        let answer = attempt.answer()?;
        self.legal_path_below(answer).filter(|&(cheaper, _)| is_refuted(answer, attempt.guarantee, cheaper))
    }

    /// Settles the answer by `proof`, if there is one, and adds a fault for everyone who is shown to be wrong.
    pub fn settle(&mut self, puzzle: &AnyPuzzle, case: &Case, proof: Option<Proof>, is_interrupted: bool) {
        let expected = case.expected.as_ref();
        let space_fault = proof.as_ref().and_then(|proof| self.space_fault(puzzle, proof));
        // An engine cannot be blamed for following a space that is wrong.
        let is_space_wrong = space_fault.is_some();
        self.faults.extend(space_fault);
        if let Some(proof) = proof {
            self.is_proved = !is_space_wrong;
            self.answer = self.is_proved.then_some(proof.answer);
            self.attempts.iter_mut().for_each(|attempt| attempt.resolve_rounding(self.answer));
        } else if self.is_cut_short && !self.has_two_witnesses() && !is_interrupted {
            expected.iter().for_each(|expected| self.rely_on_file(puzzle, expected));
        }
        self.blame_engines(puzzle, !is_space_wrong);
        // A proof that Ctrl-C stopped is no finding.
        if self.is_proved || !is_interrupted {
            self.faults.extend(self.remaining_dispute(puzzle, expected));
        }
    }

    /// Adds a fault for each engine that failed, and if `for_answers`, for each whose answer or path is wrong.
    fn blame_engines(&mut self, puzzle: &AnyPuzzle, for_answers: bool) {
        let fault = |attempt: &Attempt| {
            let Failure(kind, detail) = match &attempt.outcome {
                Err(failure) => failure.clone(),
                Ok(_) => self.engine_fault(puzzle, attempt).filter(|_| for_answers)?,
            };
            let transcript = attempt.external.as_ref().map(|external| external.transcript.clone());
            Some(Fault {
                transcript,
                ..Fault::new(Culprit::Engine(Arc::clone(&attempt.engine)), kind, detail)
            })
        };
        let faults = self.with_reference().filter_map(fault).collect_vec();
        self.faults.extend(faults);
    }

    /// Takes the `expected` answer in place of a proof, unless a legal path beats it.
    fn rely_on_file(&mut self, puzzle: &AnyPuzzle, expected: &Expected) {
        let Some(published) = Claim::of_expected(expected, puzzle) else { return };
        if let Some((cheaper, engine)) = self.legal_path_below(published.meaning(None)) {
            let detail =
                format!("is {expected}, but {engine} has a legal path of {}", puzzle.format_answer(cheaper));
            self.faults.push(Fault::new(Culprit::ExpectedAnswer, FaultKind::WrongAnswer, detail));
            return self.answer = None;
        }
        self.answer = self.answer.filter(|&answer| puzzle.admits(expected, answer));
        let optimum = self.answer.unwrap_or(published.estimate());
        self.attempts.iter_mut().for_each(|attempt| attempt.resolve_rounding(Some(optimum)));
        self.published = Some(published);
    }

    /// An expected answer that the engines contradict, or engines that disagree with no culprit found.
    fn remaining_dispute(&self, puzzle: &AnyPuzzle, expected: Option<&Expected>) -> Option<Fault> {
        let advice = if self.is_cut_short { PROOF_CUT_SHORT } else { "no proof says which is right" };
        let Some(answer) = self.answer else {
            let is_unsettled = self.faults.is_empty() && self.witnessed_answers().next().is_some();
            let detail = is_unsettled.then(|| format!("disagree, and {advice}"))?;
            return Some(Fault::new(Culprit::Engines, FaultKind::Unsettled, detail));
        };
        let expected = expected.filter(|expected| !puzzle.admits(expected, answer))?;
        let answer = puzzle.format_answer(answer);
        let (kind, detail) = if self.is_proved {
            (FaultKind::WrongAnswer, format!("is {expected}, but {answer} is proved"))
        } else {
            (FaultKind::Unsettled, format!("is {expected}, the engines answer {answer}, and {advice}"))
        };
        Some(Fault::new(Culprit::ExpectedAnswer, kind, detail))
    }

    /// The proof is about the space, so wherever the literal rules contradict it the space is wrong.
    fn space_fault(&self, puzzle: &AnyPuzzle, proof: &Proof) -> Option<Fault> {
        let text = |answer| puzzle.format_answer(answer);
        let (kind, detail) = if let Err(fault) = &proof.labels {
            let detail = format!("contradicts the distances that Dijkstra's algorithm found in it: {fault}");
            (FaultKind::WrongAnswer, detail)
        } else if let Some((cheaper, engine)) = self.legal_path_below(proof.answer) {
            let (claim, cheaper) = (text(proof.answer), text(cheaper));
            (FaultKind::WrongAnswer, format!("gives {claim}, but {engine} has a legal path of {cheaper}"))
        } else {
            (FaultKind::WrongPath, path_fault(puzzle, proof.answer, text(proof.answer), &proof.path)?)
        };
        Some(Fault::new(Culprit::Space, kind, detail))
    }

    fn engine_fault(&self, puzzle: &AnyPuzzle, attempt: &Attempt) -> Option<Failure> {
        let (answer, text) = (attempt.answer()?, |answer| puzzle.format_answer(answer));
        let said = || attempt.claim().map_or_else(|| text(answer), |claim| claim.text.clone());
        let wrong = |why: String| {
            let promise = match attempt.guarantee {
                Guarantee::Optimal => String::new(),
                guarantee => format!(", and its guarantee is {guarantee}"),
            };
            Some(Failure(FaultKind::WrongAnswer, format!("answers {}{why}{promise}", said())))
        };
        let proved = self.answer.filter(|_| self.is_proved);
        if let Some(truth) = proved.filter(|&truth| !attempt.guarantee.admits(answer, truth)) {
            let evidence = if answer < truth { "no path is better than" } else { "a legal path gives" };
            let evidence = if truth == Answer::Unsolvable { "no path exists:" } else { evidence };
            let is_near = |(own, best): (Cost, Cost)| own.abs_diff(best) < best / NEARLY_RIGHT;
            let may_round =
                attempt.external.is_some() && answer.cost().zip(truth.cost()).is_some_and(is_near);
            let advice = if may_round { ROUNDING_ADVICE } else { "" };
            return wrong(format!(", but the proof shows that {evidence} {}{advice}", text(truth)));
        }
        if let Some((cheaper, engine)) = self.refutation(attempt).filter(|_| !attempt.has_wrong_path()) {
            return wrong(format!(", but {engine} has a legal path of {}", text(cheaper)));
        }
        if let Some(published) = &self.published
            && breaks_guarantee(attempt, published)
        {
            let Failure(kind, detail) =
                wrong(format!(", but the file gives {} as the optimum", published.text))?;
            let why = if self.without_proof.is_some() { TOO_MANY_STATES } else { PROOF_CUT_SHORT };
            return Some(Failure(kind, format!("{detail} (the file is trusted, as {why})")));
        }
        if let (Some(WithoutProof { witnesses, is_disputed: false, .. }), Some(optimum)) =
            (&self.without_proof, self.answer)
            && !attempt.guarantee.admits(answer, optimum)
            && !attempt.has_wrong_path()
        {
            return wrong(format!(
                ", but the optimum is {} according to {}",
                text(optimum),
                witnesses.join(" and ")
            ));
        }
        if let Some(Ok(quiet)) = attempt.quiet
            && quiet != answer
            && !proved.is_some_and(|truth| attempt.guarantee.admits(quiet, truth))
        {
            return wrong(format!(" with a path, but {} without", text(quiet)));
        }
        let path = attempt.has_wrong_path().then_some(&attempt.path)?;
        Some(Failure(FaultKind::WrongPath, path_fault(puzzle, answer, said(), path)?))
    }
}

/// Whether the answer of `attempt` cannot keep its guarantee if `published` is the optimum.
fn breaks_guarantee(attempt: &Attempt, published: &Claim) -> bool {
    attempt.answer().is_some_and(|answer| !attempt.guarantee.admits(answer, published.meaning(Some(answer))))
}

/// Why `path` does not show that `answer`, which was `said` so, can be reached.
pub(crate) fn path_fault(
    puzzle: &AnyPuzzle,
    answer: Answer,
    said: String,
    path: &Replayed,
) -> Option<String> {
    match *path {
        Replayed::Faulty(ref fault) => Some(format!("answers {said}, but {fault}")),
        Replayed::Legal(cost) if path.contradicts(answer) => {
            Some(format!("answers {said}, but its path costs {}", puzzle.format_answer(Answer::Solved(cost))))
        }
        _ => None,
    }
}
