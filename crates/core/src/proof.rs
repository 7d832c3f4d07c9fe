//! Shows that no path is cheaper than an answer.
//!
//! The proof is a label on every state, capped at the answer. If the start has label 0 and no edge leads to
//! a label higher than its tail's plus its cost, then by induction every path costs at least the label of
//! its last state. If no goal is labelled below the answer, no solution is cheaper. For an unsolvable
//! board the cap is infinite, and the states with finite labels are a closed set without a goal.
//!
//! The checker has no queue and trusts nothing about where the labels came from. That the answer can be
//! reached is the other half, which a [`Replay`](crate::Replay) shows.

use crate::{Answer, Cost, Space, State};

/// A [stored](crate::Stored) space with more states than this is not searched in full, so it has no proof and no audit.
pub const MOST_STORED_STATES: usize = 500_000;

/// Why labels prove nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProofFault {
    /// The start's label is not 0.
    #[error("the start is not labelled 0")]
    Start,
    /// An edge is a short cut.
    #[error("the edge from state {from} to state {to} is a short cut")]
    ShortCut {
        /// The edge's tail.
        from: State,
        /// The edge's head.
        to: State,
    },
    /// A goal is labelled below the answer.
    #[error("goal state {0} is labelled below the answer")]
    CheaperGoal(State),
    /// The number of states does not fit a [`State`], so they cannot all be checked.
    #[error("the space has {0} states, too many to number in 32 bits")]
    TooManyStates(usize),
}

/// Checks in one pass that `labels` prove that no path through `space` beats `answer`. A state that was
/// never reached has the label [`Cost::MAX`].
pub fn verify(
    space: &mut impl Space,
    labels: impl Fn(State) -> Cost,
    answer: Answer,
) -> Result<(), ProofFault> {
    let states = space.shape().states();
    let states = State::try_from(states).map_err(|_| ProofFault::TooManyStates(states))?;
    let cap = answer.cost().unwrap_or(Cost::MAX);
    let label = |state| labels(state).min(cap);
    if label(space.start()) != 0 {
        return Err(ProofFault::Start);
    }
    for from in (0..states).filter(|&state| label(state) < cap) {
        if space.is_goal(from) {
            return Err(ProofFault::CheaperGoal(from));
        }
        let mut verdict = Ok(());
        space.successors(from, |_, to, cost| {
            // A sum that saturates must still count as reached, or an open set could pass for closed.
            if label(to) > label(from).saturating_add(cost).min(Cost::MAX - 1) {
                verdict = Err(ProofFault::ShortCut { from, to });
            }
        });
        verdict?;
    }
    Ok(())
}
