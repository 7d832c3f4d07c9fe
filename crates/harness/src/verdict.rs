//! How a command ends: what it tested, what it left out, and whether that held.
//!
//! A pass means that all that the user asked for was tested. Every command takes its exit code and its last line
//! from a [`Verdict`], so the rule is written here and nowhere else.

use std::hash::Hash;

use gridrace_system::counted;
use itertools::Itertools;
use serde::Serialize;

/// The last line names this many gaps, and counts the others.
const GAPS_IN_LINE: usize = 3;
/// The same for the advice, which has a line for each.
const GAPS_IN_ADVICE: usize = 12;

/// The remedy for a budget that ran out.
pub const RAISE_BUDGET: &str = "raise --timeout, --max-expanded or --max-memory";

/// The default is a pass with no last line, for a command whose output is data.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Such as "Checked 160 boards".
    tested: String,
    /// The last line if no gap stands in the way, such as "Checked 160 boards: no findings".
    conclusion: String,
    has_finding: bool,
    /// The gravest first.
    gaps: Vec<Gap>,
    /// None if the command has no `--allow-partial`.
    allows_partial: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Passed,
    Failed,
    #[serde(rename = "no verdict")]
    NoVerdict,
}

/// Something that was not tested.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    kind: GapKind,
    /// A clause, such as "mine declined 3 of 160 boards".
    what: String,
    /// How to cover it, as an instruction.
    remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum GapKind {
    Essential,
    Partial,
    Incidental,
}

impl Gap {
    /// Without this there is nothing to pass, so no flag accepts it.
    pub fn essential(what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: GapKind::Essential, what: what.into(), remedy: remedy.into() }
    }

    /// A part of what the user asked for. `--allow-partial` accepts it.
    pub fn partial(what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: GapKind::Partial, ..Self::essential(what, remedy) }
    }

    /// The user did not ask for it, so it is only reported.
    pub fn incidental(what: impl Into<String>) -> Self {
        Self { kind: GapKind::Incidental, ..Self::essential(what, "") }
    }

    /// It is [incidental](Self::incidental) unless the user asked for what it leaves out.
    pub fn if_asked_for(self, is_asked_for: bool) -> Self {
        if is_asked_for { self } else { Self::incidental(self.what) }
    }

    /// The same, for one of several things that were tested.
    pub fn of(self, name: &str) -> Self {
        Self { what: format!("for {name} {}", self.what), ..self }
    }

    pub fn interrupted() -> Self {
        Self::essential("the run was interrupted", "run it again")
    }
}

/// For a command that has nothing else to show.
impl From<Gap> for Verdict {
    fn from(gap: Gap) -> Self {
        Self::default().with_gaps([gap])
    }
}

impl Verdict {
    /// Its last line is `TESTED: OUTCOME`.
    pub fn new(tested: String, outcome: &str, has_finding: bool) -> Self {
        Self { conclusion: format!("{tested}: {outcome}"), tested, has_finding, ..Self::default() }
    }

    /// With no last line, as the output itself shows the finding.
    pub fn finding_if(has_finding: bool) -> Self {
        Self { has_finding, ..Self::default() }
    }

    /// With other words for a pass or a failure.
    pub fn concluding(self, conclusion: String) -> Self {
        Self { conclusion, ..self }
    }

    pub fn with_gaps(self, gaps: impl IntoIterator<Item = Gap>) -> Self {
        let gaps = self.gaps.into_iter().chain(gaps).unique().sorted_by_key(|gap| gap.kind).collect();
        Self { gaps, ..self }
    }

    /// For a command that has `--allow-partial`.
    pub fn allowing_partial(self, allows_partial: bool) -> Self {
        Self { allows_partial: Some(allows_partial), ..self }
    }

    /// A finding stands whatever was left out.
    pub fn ruling(&self) -> Ruling {
        match self.obstacles().next() {
            _ if self.has_finding => Ruling::Failed,
            Some(_) => Ruling::NoVerdict,
            None => Ruling::Passed,
        }
    }

    /// The gaps that rule out a pass.
    fn obstacles(&self) -> impl Iterator<Item = &Gap> + Clone {
        let allowed = if self.allows_partial == Some(true) { GapKind::Partial } else { GapKind::Incidental };
        self.gaps.iter().filter(move |gap| gap.kind < allowed)
    }

    /// What was not tested, a clause each.
    pub fn gaps(&self) -> Vec<String> {
        self.gaps.iter().map(|gap| gap.what.clone()).collect()
    }

    pub fn last_line(&self) -> Option<String> {
        let Self { tested, conclusion, gaps, .. } = self;
        let listed = || abridged(gaps.iter().map(|gap| gap.what.clone()), GAPS_IN_LINE).join("; ");
        (!conclusion.is_empty()).then(|| match self.ruling() {
            Ruling::NoVerdict => format!("{tested}: no verdict, as {}.", listed()),
            Ruling::Passed if !gaps.is_empty() => format!("{conclusion}. Not covered: {}.", listed()),
            _ => format!("{conclusion}."),
        })
    }

    /// If there is no verdict: a line for each gap, with how to cover it.
    pub fn advice(&self) -> Option<String> {
        let lines = self.obstacles().map(|Gap { what, remedy, .. }| format!("{what}: {remedy}"));
        let is_partial = self.obstacles().all(|gap| gap.kind == GapKind::Partial);
        let flag = self.allows_partial.filter(|_| is_partial);
        let acceptance = flag.map_or("", |_| "; or give --allow-partial to accept what is missing");
        (self.ruling() == Ruling::NoVerdict).then(|| abridged(lines, GAPS_IN_ADVICE).join("\n") + acceptance)
    }
}

/// The first `most` of `gaps`, and then how many are left.
fn abridged(mut gaps: impl Iterator<Item = String>, most: usize) -> Vec<String> {
    let mut shown = gaps.by_ref().take(most).collect_vec();
    let left = gaps.count() as u64;
    shown.extend((left > 0).then(|| format!("and {}", counted(left, "more gap"))));
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_without_a_finding_or_a_gap_that_counts_passes() {
        let gaps = [Gap::incidental("a"), Gap::partial("b", ""), Gap::essential("c", "")];
        let rulings = |has_finding, allows_partial| {
            let verdict = Verdict::finding_if(has_finding).allowing_partial(allows_partial);
            gaps.clone().map(|gap| verdict.clone().with_gaps([gap]).ruling())
        };
        assert_eq!(rulings(false, false), [Ruling::Passed, Ruling::NoVerdict, Ruling::NoVerdict]);
        assert_eq!(rulings(false, true), [Ruling::Passed, Ruling::Passed, Ruling::NoVerdict]);
        assert_eq!(rulings(true, true), [Ruling::Failed; 3]);
    }

    #[test]
    fn the_last_line_counts_every_gap_even_if_it_is_allowed() {
        let gaps = ["a", "b", "c", "d", "e"].map(|what| Gap::partial(what, "wait"));
        let verdict = Verdict::new("Checked".to_owned(), "no findings", false).with_gaps(gaps);
        assert_eq!(verdict.last_line().unwrap(), "Checked: no verdict, as a; b; c; and 2 more gaps.");
        let allowed = verdict.allowing_partial(true);
        let line = allowed.last_line().unwrap();
        assert_eq!(line, "Checked: no findings. Not covered: a; b; c; and 2 more gaps.");
        assert_eq!(allowed.advice(), None);
    }
}
