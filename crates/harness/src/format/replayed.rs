//! What became of a path that was played under the literal rules.

use gridrace_core::{Answer, Cost, Guarantee, PathFault};

/// The most moves that are replayed. A path can have 10^11.
pub const LONGEST_REPLAY: u64 = 50_000_000;

/// The result of replaying a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replayed {
    /// The engine claimed no solution.
    NoPath,
    Legal(Cost),
    /// Legal for its first [`LONGEST_REPLAY`] moves, or until the user interrupted.
    TooLong,
    Faulty(PathFault),
}

impl Replayed {
    /// Whether it is no path for the `answer` of an engine with this `guarantee`. The path of one that is not optimal may
    /// cost less than its answer: a state on it may have been given a cheaper parent since the goal was labelled.
    pub fn is_wrong_for(&self, answer: Answer, guarantee: Guarantee) -> bool {
        match *self {
            Self::Legal(cost) if guarantee != Guarantee::Optimal => Answer::Solved(cost) > answer,
            _ => self.contradicts(answer),
        }
    }

    /// Whether the path is illegal, or costs something other than `answer`.
    pub fn contradicts(&self, answer: Answer) -> bool {
        match *self {
            Self::Legal(cost) => Answer::Solved(cost) != answer,
            Self::Faulty(_) => true,
            Self::NoPath | Self::TooLong => false,
        }
    }
}
