//! 0-1 breadth-first search, extended to any small cost.

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Space, State, Stop};

use crate::storage::{Label, Labels, search_by_label_width};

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
    deque: Deque<L>,
}

/// Three plain vectors, front to back, which need none of the index arithmetic of a ring.
#[derive(Clone, Debug, Default)]
struct Deque<L> {
    /// A stack.
    front: Vec<State>,
    this_round: Vec<(State, L)>,
    back: Vec<(State, L)>,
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
        deque.front.clear();
        deque.back.clear();
        labels.improve(space.start(), 0, space.start());
        deque.back.push((space.start(), L::of(0)));
        run.push();

        let Some((goal, cost)) = expand_to_goal(labels, deque, space, run)? else {
            return Ok(Answer::Unsolvable);
        };
        labels.trace(goal, path);
        Ok(Answer::Solved(cost))
    }

    fn memory(&self) -> usize {
        let Deque { front, this_round, back } = &self.deque;
        let entries = this_round.capacity() + back.capacity();
        self.labels.memory() + front.capacity() * size_of::<State>() + entries * size_of::<(State, L)>()
    }
}

/// Out of line, the compiler knows that the arguments do not overlap, and keeps more of them in registers.
#[inline(never)]
fn expand_to_goal<L: Label>(
    labels: &mut Labels<L>,
    Deque { front, this_round, back }: &mut Deque<L>,
    space: &mut impl Space,
    run: &mut Run<impl Observer>,
) -> Result<Option<(State, Cost)>, Stop> {
    let mut next_round = 0;
    while !back.is_empty() {
        let round = std::mem::replace(&mut next_round, Cost::MAX);
        std::mem::swap(this_round, back);
        back.clear();
        for &(mut state, due) in this_round.iter() {
            run.pop();
            if due.into() > round {
                next_round = next_round.min(due.into());
                back.push((state, due));
                run.push();
                continue;
            }
            loop {
                if labels.is_current(state, round) {
                    if space.is_goal(state) {
                        return Ok(Some((state, round)));
                    }
                    run.lower_bound(round);
                    run.expand(space, state)?;
                    space.successors(state, |_, next, edge| {
                        run.generate();
                        if labels.improve(next, round + edge, state) {
                            run.push();
                            if edge == 0 {
                                front.push(next);
                            } else {
                                back.push((next, L::of(round + edge)));
                                next_round = next_round.min(round + edge);
                            }
                        }
                    });
                }
                let Some(next) = front.pop() else { break };
                run.pop();
                state = next;
            }
        }
    }
    Ok(None)
}
