//! Checks that a state space keeps the contract of its trait.

use crate::{Cost, Shape, Space, State};

/// How a space breaks the contract of its trait.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpaceFault(String);

type Edge = (State, State, Cost);

macro_rules! require {
    ($holds:expr, $($fault:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(SpaceFault(format!($($fault)+)));
        }
    };
}

/// Checks every state that is connected to the start or a goal: edges stay within the shape, predecessors
/// mirror successors, the goals are all listed, and the lower bounds are consistent, with `to_goal` 0 at the
/// goals and `from_start` 0 at the start.
///
/// It holds every edge in memory, so it suits small boards.
pub fn audit(space: &mut impl Space) -> Result<(), SpaceFault> {
    audit_bound(space, Space::to_goal)
}

/// An [`audit`] with `to_goal` in place of the space's own bound to the goal.
pub fn audit_bound<S: Space>(space: &mut S, to_goal: impl Fn(&S, State) -> Cost) -> Result<(), SpaceFault> {
    let (shape, start) = (space.shape(), space.start());
    let states = shape.states();
    require!(State::try_from(states).is_ok(), "the space has {states} states, too many to number in 32 bits");
    let mut goals = Vec::new();
    space.goals(|goal| goals.push(goal));
    for &goal in &goals {
        require!(space.is_goal(goal), "state {goal} is listed as a goal and is not one");
    }
    require!(space.from_start(start) == 0, "the bound from the start is not 0 at the start");

    let mut seen = vec![false; states];
    let mut pending: Vec<State> = goals.iter().copied().chain([start]).collect();
    let (mut forward, mut backward) = (Vec::new(), Vec::new());
    while let Some(state) = pending.pop() {
        require!((state as usize) < seen.len(), "state {state} is past the {} declared", seen.len());
        if std::mem::replace(&mut seen[state as usize], true) {
            continue;
        }
        if space.is_goal(state) {
            require!(to_goal(space, state) == 0, "the bound to the goal is not 0 at goal state {state}");
            require!(!shape.has_predecessors() || goals.contains(&state), "goal state {state} is not listed");
        }
        space.successors(state, |_, to, cost| {
            forward.push((state, to, cost));
            pending.push(to);
        });
        space.predecessors(state, |_, from, cost| {
            backward.push((from, state, cost));
            pending.push(from);
        });
    }
    forward.iter().try_for_each(|&edge| audit_edge(space, &to_goal, shape, edge))?;
    if shape.has_predecessors() { audit_predecessors(forward, backward) } else { Ok(()) }
}

fn audit_edge<S: Space>(
    space: &S,
    to_goal: impl Fn(&S, State) -> Cost,
    shape: Shape,
    (from, to, cost): Edge,
) -> Result<(), SpaceFault> {
    require!(
        (shape.cheapest_edge()..=shape.dearest_edge()).contains(&cost),
        "the edge from state {from} to state {to} costs {cost}, outside the declared range"
    );
    let (before, after) = (to_goal(space, from), to_goal(space, to));
    require!(
        before <= after.saturating_add(cost),
        "the bound to the goal falls from {before} to {after} along an edge of cost {cost} (state {from} to {to})"
    );
    let (before, after) = (space.from_start(from), space.from_start(to));
    require!(
        after <= before.saturating_add(cost),
        "the bound from the start rises from {before} to {after} along an edge of cost {cost} (state {from} to {to})"
    );
    Ok(())
}

fn audit_predecessors(mut forward: Vec<Edge>, mut backward: Vec<Edge>) -> Result<(), SpaceFault> {
    forward.sort_unstable();
    backward.sort_unstable();
    for (edges, mirror, lacking) in
        [(&forward, &backward, "predecessors"), (&backward, &forward, "successors")]
    {
        for edge @ (from, to, cost) in edges {
            require!(
                mirror.binary_search(edge).is_ok(),
                "the {lacking} lack the edge of cost {cost} from state {from} to state {to}"
            );
        }
    }
    Ok(())
}
