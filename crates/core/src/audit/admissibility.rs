//! Holds lower bounds that are not consistent to the true costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{Cost, Space, State};

/// Describes a state whose bound is above the true cost, if there is one. It takes two
/// full searches, which end early unless they `may_go_on`.
pub(super) fn overestimate<S: Space>(space: &mut S, may_go_on: &mut impl FnMut() -> bool) -> Option<String> {
    let (shape, start, mut goals) = (space.shape(), space.start(), Vec::new());
    // For a space with no predecessors: the head, tail and cost of each edge.
    let mut reversed = Vec::new();
    let from_start = true_costs(shape.states(), &[start], may_go_on, |state, reach| {
        goals.extend(space.is_goal(state).then_some(state));
        space.successors(state, |_, next, edge| {
            reversed.extend((!shape.has_predecessors()).then_some((next, state, edge)));
            reach(next, edge);
        });
    })?;
    reversed.sort_unstable();
    if shape.is_stored() {
        // A sample of it may have no path from the start to the states round the goals.
        space.goals(|goal| goals.push(goal));
    }
    let to_goals = true_costs(shape.states(), &goals, may_go_on, |state, reach| {
        space.predecessors(state, |_, before, edge| reach(before, edge));
        let entering = reversed[reversed.partition_point(|edge| edge.0 < state)..].iter();
        entering.take_while(|edge| edge.0 == state).for_each(|&(_, before, edge)| reach(before, edge));
    })?;
    let is_judged = |&(before, after): &_| before < Cost::MAX || shape.is_stored() && after < Cost::MAX;
    let reached = (0..).zip(from_start.into_iter().zip(to_goals)).filter(|(_, costs)| is_judged(costs));
    let mut bounds = reached.flat_map(|(state, (before, after))| {
        [
            ("to the goal", state, space.to_goal(state), after),
            ("from the start", state, space.from_start(state), before),
        ]
    });
    let (which, state, bound, cost) = bounds.find(|(.., bound, cost)| bound > cost)?;
    Some(format!(
        "the bound {which} is {bound} at state {state}, above the true cost, which is at most {cost}"
    ))
}

/// Dijkstra's least costs from `sources`, with [`Cost::MAX`] for no path. `edges` is called once for each state.
fn true_costs(
    states: usize,
    sources: &[State],
    may_go_on: &mut impl FnMut() -> bool,
    mut edges: impl FnMut(State, &mut dyn FnMut(State, Cost)),
) -> Option<Vec<Cost>> {
    let mut costs = vec![Cost::MAX; states];
    sources.iter().for_each(|&source| costs[source as usize] = 0);
    let mut queue: BinaryHeap<_> = sources.iter().map(|&source| Reverse((0, source))).collect();
    while let Some(Reverse((cost, state))) = queue.pop() {
        if cost > costs[state as usize] {
            continue;
        }
        may_go_on().then_some(())?;
        edges(state, &mut |next, edge| {
            if cost.saturating_add(edge) < costs[next as usize] {
                costs[next as usize] = cost + edge;
                queue.push(Reverse((cost + edge, next)));
            }
        });
    }
    Some(costs)
}
