//! 0-1 breadth-first search, extended to any small cost.

use std::collections::VecDeque;

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Space, State, Stop};

use crate::labels::{Label, Labels, search_by_label_width};

/// If even the cheapest edge costs more than this, nearly every round would cycle through the whole deque to
/// expand one state.
const CHEAPEST_EDGE_LIMIT: Cost = 1 << 16;

/// Searches one round for each unit of cost, on a deque.
///
/// A free move goes to the front and is expanded this round. Any other goes to the back, and if it is not
/// due when it comes round, to the back again: a move waits one round for each unit that it costs. Rounds
/// in which nothing is due are skipped.
///
/// - **Needs:** small whole costs.
/// - **Time:** O(E C) for E edges of cost up to C, and O(E) when every cost is 0 or 1.
/// - **Memory:** a label for each state, and a deque entry for each improvement.
#[derive(Clone, Debug, Default)]
pub struct ZeroOne {
    narrow: Scratch<u32>,
    wide: Scratch<u64>,
}

search_by_label_width!(ZeroOne);

#[derive(Clone, Debug, Default)]
struct Scratch<L: Label> {
    labels: Labels<L>,
    deque: VecDeque<(State, L)>,
}

impl<L: Label> Scratch<L> {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        if space.shape().cheapest_edge() > CHEAPEST_EDGE_LIMIT {
            return Err(Stop::declined("the costs are not small whole numbers"));
        }
        let Self { labels, deque } = self;
        labels.reset_for(space.shape(), path.is_some(), run)?;
        deque.clear();
        labels.improve(space.start(), 0, space.start());
        deque.push_back((space.start(), L::of(0)));
        run.push();

        let (mut round, mut next_round) = (0, Cost::MAX);
        let mut left_this_round = 1;
        while let Some((state, label)) = deque.pop_front() {
            run.pop();
            left_this_round -= 1;
            let due = label.into();
            if due > round {
                next_round = next_round.min(due);
                deque.push_back((state, label));
                run.push();
            } else if labels.is_current(state, due) {
                if space.is_goal(state) {
                    labels.trace(state, path);
                    return Ok(Answer::Solved(due));
                }
                run.lower_bound(due);
                run.expand(space, state)?;
                space.successors(state, |_, next, edge| {
                    run.generate();
                    if labels.improve(next, due + edge, state) {
                        run.push();
                        if edge == 0 {
                            deque.push_front((next, label));
                            left_this_round += 1;
                        } else {
                            deque.push_back((next, L::of(due + edge)));
                            next_round = next_round.min(due + edge);
                        }
                    }
                });
            }
            if left_this_round == 0 {
                (round, next_round, left_this_round) = (next_round, Cost::MAX, deque.len());
            }
        }
        Ok(Answer::Unsolvable)
    }

    fn memory(&self) -> usize {
        self.labels.memory() + self.deque.capacity() * size_of::<(State, L)>()
    }
}
