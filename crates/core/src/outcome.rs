//! How a search ends.

/// The cost of a move or a path.
pub type Cost = u64;

/// What is true of a board. Answers order from the cheapest to the unsolvable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Answer {
    /// The least cost of reaching the goal.
    Solved(Cost),
    /// No path reaches the goal.
    Unsolvable,
}

impl Answer {
    /// The cost, if the board can be solved.
    pub fn cost(self) -> Option<Cost> {
        match self {
            Self::Solved(cost) => Some(cost),
            Self::Unsolvable => None,
        }
    }
}

/// Why an engine gave no answer. Neither says anything about the board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The [`Budget`](crate::Budget) ran out.
    #[error("out of budget")]
    OutOfBudget,
    /// The engine does not take this board, for a reason that the user sees.
    #[error("declined: {0}")]
    Declined(String),
}

impl Stop {
    /// Declines a board.
    pub fn declined(reason: impl Into<String>) -> Self {
        Self::Declined(reason.into())
    }
}

/// Solved, unsolvable, out of budget or declined.
pub type Outcome = Result<Answer, Stop>;
