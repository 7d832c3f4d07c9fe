//! What `compare` says of a row, or of all of them.

use std::hash::Hash;

use serde::Serialize;

/// From the worst to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RowVerdict {
    Wrong,
    #[serde(rename = "changed answer")]
    ChangedAnswer,
    #[serde(rename = "more work")]
    MoreWork,
    Slower,
    #[default]
    #[serde(rename = "too noisy")]
    TooNoisy,
    /// The saved times moved far, and against the counters.
    #[serde(rename = "times disagree")]
    TimesDisagree,
    /// One side is the slower on its first pass over the boards, or on the later ones, and not on both.
    #[serde(rename = "passes disagree")]
    PassesDisagree,
    /// A side counted nothing, and saved times are only advice.
    #[serde(rename = "no counter")]
    NoCounter,
    /// Only OLD has it.
    Missing,
    #[serde(rename = "other boards")]
    OtherBoards,
    /// A side declined it, ran out of budget or could not run it.
    Unfinished,
    /// Only NEW has it, or only NEW accepts its boards.
    Added,
    /// Both sides declined it.
    Declined,
    /// OLD is wrong, and NEW is right.
    Fixed,
    Faster,
    #[serde(rename = "less work")]
    LessWork,
    Same,
}

serde_plain::derive_display_from_serialize!(RowVerdict);

impl RowVerdict {
    /// A strict gate also fails what it could not tell.
    pub fn fails(self, is_strict: bool) -> bool {
        self <= if is_strict { Self::Unfinished } else { Self::Slower }
    }

    /// Whether both sides were measured on the same boards.
    pub fn is_comparison(self) -> bool {
        !(Self::TimesDisagree..=Self::Declined).contains(&self)
    }
}
