//! What `compare` found: a verdict for each engine and workload.

use gridrace_core::Guarantee;
use serde::Serialize;

use super::finding::Finding;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Comparison {
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) method: Method,
    pub(crate) passed: bool,
    pub(crate) results: Vec<ComparedRow>,
    /// How to read the rows, and what limits them.
    pub(crate) notes: Vec<String>,
    pub(crate) findings: Vec<Finding>,
    /// If nothing failed but some row had too few samples to be judged: what the comparison would need.
    pub(crate) no_verdict: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    /// Two files, from separate runs.
    #[default]
    Saved,
    /// Both sides run now, in pairs.
    Paired,
}

/// One engine on one workload, on both sides.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct ComparedRow {
    pub(crate) puzzle: String,
    pub(crate) workload: String,
    pub(crate) engine: String,
    pub(crate) verdict: Verdict,
    pub(crate) fails: bool,
    /// The verdict on times from separate runs, which fails no row unless the user asks.
    pub(crate) advice: Option<Verdict>,
    pub(crate) old_ns: Option<u64>,
    pub(crate) new_ns: Option<u64>,
    /// NEW's time over OLD's.
    pub(crate) ratio: Option<f64>,
    /// The ends of the ratio's interval.
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
    pub(crate) pairs: Option<u64>,
    pub(crate) old_expanded: Option<u64>,
    pub(crate) new_expanded: Option<u64>,
    pub(crate) note: Option<String>,
}

impl ComparedRow {
    pub(crate) fn new(puzzle: &str, workload: &str, engine: &str) -> Self {
        Self { puzzle: puzzle.into(), workload: workload.into(), engine: engine.into(), ..Self::default() }
    }

    pub(crate) fn judged(self, verdict: Verdict, note: impl Into<String>) -> Self {
        Self { verdict, note: Some(note.into()), ..self }
    }

    pub(crate) fn with_weaker_guarantee(self, old: Guarantee, new: Guarantee) -> Self {
        let note = format!("The guarantee of {} was {old} and is {new}", self.engine);
        self.judged(Verdict::ChangedAnswer, note)
    }

    pub(crate) fn only_in_old(self) -> Self {
        self.judged(Verdict::Missing, "A missing row is only in OLD")
    }

    pub(crate) fn only_in_new(self) -> Self {
        self.judged(Verdict::Added, "An added row is missing from OLD")
    }
}

/// From the worst to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Wrong,
    #[serde(rename = "changed answer")]
    ChangedAnswer,
    #[serde(rename = "more work")]
    MoreWork,
    Slower,
    #[default]
    #[serde(rename = "too noisy")]
    TooNoisy,
    /// Only OLD has it.
    Missing,
    #[serde(rename = "other boards")]
    OtherBoards,
    /// A side declined it, ran out of budget or could not run it.
    Unfinished,
    /// Only NEW has it.
    Added,
    /// Both sides declined it.
    Declined,
    Faster,
    #[serde(rename = "less work")]
    LessWork,
    Same,
}

serde_plain::derive_display_from_serialize!(Verdict);

impl Verdict {
    /// A strict gate also fails what it could not tell.
    fn fails(self, is_strict: bool) -> bool {
        self <= if is_strict { Self::Unfinished } else { Self::Slower }
    }

    /// Whether both sides ran the same boards.
    fn is_comparison(self) -> bool {
        !(Self::Missing..=Self::Declined).contains(&self)
    }
}

impl Comparison {
    /// Decides what fails. A gate that compared nothing has shown nothing, and fails too.
    pub(crate) fn conclude(mut self, is_strict: bool) -> Self {
        self.results.iter_mut().for_each(|row| row.fails = row.verdict.fails(is_strict));
        let is_empty = !self.results.iter().any(|row| row.verdict.is_comparison());
        self.notes.extend(is_empty.then(|| "No row could be compared.".to_owned()));
        let has_failed = is_empty || !self.findings.is_empty() || self.results.iter().any(|row| row.fails);
        self.no_verdict.take_if(|_| has_failed);
        self.passed = !has_failed && self.no_verdict.is_none();
        self
    }
}
