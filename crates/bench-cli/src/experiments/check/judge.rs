//! Decides who is wrong about one board, and how. It goes by evidence and never by vote.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use gridrace_core::{Answer, Cost, Counters, Outcome};

use crate::model::{AnyEngine, AnyPuzzle, Expected, Panic, Proof, Replayed};

/// What one engine made of a board.
pub(crate) struct Attempt {
    pub(crate) outcome: Result<Outcome, Panic>,
    /// The outcome with no counters and no path, if that was tried too.
    pub(super) quiet: Option<Outcome>,
    pub(crate) path: Replayed,
    pub(crate) counters: Counters,
}

impl Attempt {
    pub(crate) fn answer(&self) -> Option<Answer> {
        self.outcome.as_ref().ok()?.as_ref().ok().copied()
    }

    fn legal_cost(&self) -> Option<Cost> {
        if let Replayed::Legal(cost) = self.path { Some(cost) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Culprit {
    Engine(Arc<str>),
    /// What the textbook engines share.
    Space,
    /// The answer that came with the board.
    ExpectedAnswer,
}

impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Engine(name) => name,
            Self::Space => "the state space",
            Self::ExpectedAnswer => "the expected answer",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    WrongAnswer,
    WrongPath,
    Panic,
    FailedAudit,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["wrong answer", "wrong path", "panic", "failed audit"][*self as usize])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) culprit: Culprit,
    pub(crate) kind: FaultKind,
    /// A sentence without its subject, which is the culprit.
    detail: String,
}

impl Fault {
    pub(super) fn new(culprit: Culprit, kind: FaultKind, detail: String) -> Self {
        Self { culprit, kind, detail }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.culprit == other.culprit && self.kind == other.kind
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.culprit, self.detail)
    }
}

/// All that is known of one board.
pub(crate) struct BoardCheck {
    /// In the order of the checker's engines.
    pub(crate) attempts: Vec<Attempt>,
    /// The proved answer, or else the one that all who answered agree on.
    pub(crate) answer: Option<Answer>,
    pub(crate) is_proved: bool,
    pub(crate) faults: Vec<Fault>,
}

impl BoardCheck {
    pub(super) fn of(attempts: Vec<Attempt>) -> Self {
        let mut answers = attempts.iter().filter_map(Attempt::answer);
        let answer = answers.next().filter(|&first| answers.all(|other| other == first));
        Self { attempts, answer, is_proved: false, faults: Vec::new() }
    }

    pub(super) fn answers(&self) -> impl Iterator<Item = Answer> + '_ {
        self.attempts.iter().filter_map(Attempt::answer)
    }

    /// Whether the engines, their paths and the expected answer fail to tell one story.
    pub(super) fn is_disputed(&self, game: &AnyPuzzle, expected: Option<&Expected>) -> bool {
        let Some(answer) = self.answer else { return self.answers().next().is_some() };
        expected.is_some_and(|expected| !expected.admits(game, answer))
            || self.attempts.iter().any(|attempt| path_fault(game, answer, &attempt.path).is_some())
    }

    /// Whether the engine in place `engine` is found at fault, or has an answer that is not the settled one.
    pub(crate) fn discredits(&self, engine: usize, racer: &AnyEngine) -> bool {
        self.faults.iter().any(|fault| fault.culprit == Culprit::Engine(Arc::clone(&racer.name)))
            || (!self.faults.is_empty()
                && self.attempts[engine].answer().is_some_and(|answer| Some(answer) != self.answer))
    }

    pub(super) fn judge(
        &mut self,
        game: &AnyPuzzle,
        racers: &[AnyEngine],
        expected: Option<&Expected>,
        proof: Option<Proof>,
    ) {
        if let Some(proof) = proof {
            self.faults.extend(self.space_fault(game, racers, &proof));
            self.is_proved = self.faults.is_empty();
            self.answer = self.is_proved.then_some(proof.answer);
        }
        // An engine cannot be blamed for following a space that is wrong.
        let space_is_sound = self.faults.is_empty();
        for (attempt, racer) in self.attempts.iter().zip(racers) {
            let fault = match &attempt.outcome {
                Err(panic) => Some((FaultKind::Panic, panic.to_string())),
                Ok(Ok(answer)) if space_is_sound => self.engine_fault(game, *answer, attempt),
                Ok(_) => None,
            };
            self.faults
                .extend(fault.map(|(kind, detail)| {
                    Fault::new(Culprit::Engine(Arc::clone(&racer.name)), kind, detail)
                }));
        }
        if let (Some(expected), Some(answer)) = (expected, self.answer)
            && !expected.admits(game, answer)
        {
            let detail =
                format!("is {}, but {} is proved", expected.text(), game.rules.format_answer(answer));
            self.faults.push(Fault::new(Culprit::ExpectedAnswer, FaultKind::WrongAnswer, detail));
        }
    }

    /// The proof is about the space, so wherever the literal rules contradict it the space is wrong.
    fn space_fault(&self, game: &AnyPuzzle, racers: &[AnyEngine], proof: &Proof) -> Option<Fault> {
        let spell = |answer| game.rules.format_answer(answer);
        let legal = self
            .attempts
            .iter()
            .zip(racers)
            .filter_map(|(attempt, racer)| Some((Answer::Solved(attempt.legal_cost()?), &racer.name)));
        let (kind, detail) = if let Err(fault) = &proof.labels {
            (FaultKind::WrongAnswer, format!("does not bear out its own Dijkstra labels: {fault}"))
        } else if let Some((cheaper, engine)) = legal.min().filter(|(cost, _)| *cost < proof.answer) {
            let claim = spell(proof.answer);
            (
                FaultKind::WrongAnswer,
                format!("gives {claim}, but {engine} has a legal path of {}", spell(cheaper)),
            )
        } else {
            (FaultKind::WrongPath, path_fault(game, proof.answer, &proof.path)?)
        };
        Some(Fault::new(Culprit::Space, kind, detail))
    }

    fn engine_fault(
        &self,
        game: &AnyPuzzle,
        answer: Answer,
        attempt: &Attempt,
    ) -> Option<(FaultKind, String)> {
        let spell = |answer| game.rules.format_answer(answer);
        if let Some(truth) = self.answer.filter(|&truth| truth != answer) {
            let evidence = if answer < truth { "no path is better than" } else { "a legal path gives" };
            let evidence = if truth == Answer::Unsolvable { "no path exists:" } else { evidence };
            return Some((
                FaultKind::WrongAnswer,
                format!("answers {}, but the proof shows that {evidence} {}", spell(answer), spell(truth)),
            ));
        }
        if let Some(&Ok(quiet)) = attempt.quiet.as_ref().filter(|&quiet| *quiet != Ok(answer)) {
            return Some((
                FaultKind::WrongAnswer,
                format!("answers {} with a path, but {} without", spell(answer), spell(quiet)),
            ));
        }
        path_fault(game, answer, &attempt.path).map(|detail| (FaultKind::WrongPath, detail))
    }
}

/// Why `path` does not show that `answer` can be reached.
fn path_fault(game: &AnyPuzzle, answer: Answer, path: &Replayed) -> Option<String> {
    let spell = |answer| game.rules.format_answer(answer);
    match *path {
        Replayed::Faulty(ref fault) => Some(format!("answers {}, but {fault}", spell(answer))),
        Replayed::Legal(cost) if Answer::Solved(cost) != answer => {
            Some(format!("answers {}, but its path costs {}", spell(answer), spell(Answer::Solved(cost))))
        }
        _ => None,
    }
}
