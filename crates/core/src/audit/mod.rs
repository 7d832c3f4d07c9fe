//! Checks that a state space keeps the contract of its trait.

macro_rules! require {
    ($holds:expr, $($fault:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(SpaceFault(format!($($fault)+)));
        }
    };
}

mod admissibility;
mod sample;

use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Cost, Observer, Run, Shape, Space, State, Stop};
use admissibility::overestimate;
pub use sample::audit_sample;

/// How a space breaks the contract of its trait.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpaceFault(String);

type Edge = (State, State, Cost);

/// Checks every state that is connected to the start or a goal: edges stay within the shape, predecessors
/// mirror successors, the goals are all listed, and the lower bounds are consistent, with `to_goal` 0 at the
/// goals and `from_start` 0 at the start.
///
/// It takes a byte for each state, and a stack of those that wait. Bounds that are declared
/// [inconsistent](Shape::with_inconsistent_bounds) are held to the true costs instead, which takes 16 bytes more.
pub fn audit(space: &mut impl Space) -> Result<(), SpaceFault> {
    audit_while(space, || true)
}

/// An [`audit`] that stops when the budget of `run` is spent. Each state counts as an expansion.
pub fn audit_within(
    space: &mut impl Space,
    run: &mut Run<impl Observer>,
) -> Result<Result<(), SpaceFault>, Stop> {
    let mut budget = Ok(());
    let verdict = audit_while(space, || {
        budget = run.expand_many(1);
        budget.is_ok()
    });
    budget.map(|()| verdict)
}

/// Audits state after state, for as long as it `may_go_on`.
fn audit_while<S: Space>(space: &mut S, mut may_go_on: impl FnMut() -> bool) -> Result<(), SpaceFault> {
    let (shape, start) = (space.shape(), space.start());
    let states = shape.states();
    require!(State::try_from(states).is_ok(), "the space has {states} states, too many to number in 32 bits");
    let mut goals = Vec::new();
    space.goals(|goal| goals.push(goal));
    goals.sort_unstable();
    for &goal in &goals {
        require!(space.is_goal(goal), "state {goal} is listed as a goal and is not one");
    }
    require!(space.from_start(start) == 0, "the bound from the start is not 0 at the start");

    let (mut seen, mut pending, mut edges) = (vec![false; states], Vec::new(), Vec::new());
    let mut reach = |state: State, pending: &mut Vec<State>| {
        require!((state as usize) < states, "state {state} is past the {states} declared");
        pending.extend((!std::mem::replace(&mut seen[state as usize], true)).then_some(state));
        Ok(())
    };
    goals.iter().chain([&start]).try_for_each(|&state| reach(state, &mut pending))?;
    // Successors add their edges' hashes and predecessors take them away, so no edge need be kept.
    let mut balance = 0u64;
    while let Some(state) = pending.pop() {
        if !may_go_on() {
            return Ok(());
        }
        if space.is_goal(state) {
            require!(space.to_goal(state) == 0, "the bound to the goal is not 0 at goal state {state}");
            require!(
                !shape.has_predecessors() || goals.binary_search(&state).is_ok(),
                "goal state {state} is not listed"
            );
        }
        for &edge in leaving(space, state, &mut edges) {
            reach(edge.1, &mut pending)?;
            audit_edge(space, shape, edge)?;
            balance = balance.wrapping_add(hash(edge));
        }
        for &edge in entering(space, state, &mut edges) {
            reach(edge.0, &mut pending)?;
            balance = balance.wrapping_sub(hash(edge));
        }
    }
    if shape.has_predecessors() && balance != 0 {
        let reached = (0..).zip(seen).filter_map(|(state, is_seen)| is_seen.then_some(state));
        reached.take_while(|_| may_go_on()).try_for_each(|state| audit_mirrors(space, state))?;
    }
    if shape.is_consistent() {
        return Ok(());
    }
    overestimate(space, &mut may_go_on).map_or(Ok(()), |fault| Err(SpaceFault(fault)))
}

fn leaving<'a>(space: &mut impl Space, state: State, edges: &'a mut Vec<Edge>) -> &'a [Edge] {
    edges.clear();
    space.successors(state, |_, to, cost| edges.push((state, to, cost)));
    edges
}

fn entering<'a>(space: &mut impl Space, state: State, edges: &'a mut Vec<Edge>) -> &'a [Edge] {
    edges.clear();
    space.predecessors(state, |_, from, cost| edges.push((from, state, cost)));
    edges
}

fn hash((from, to, cost): Edge) -> u64 {
    xxh3_64(&(u128::from(cost) << 64 | u128::from(from) << 32 | u128::from(to)).to_le_bytes())
}

fn audit_edge<S: Space>(space: &S, shape: Shape, (from, to, cost): Edge) -> Result<(), SpaceFault> {
    require!(
        (shape.cheapest_edge()..=shape.costliest_edge()).contains(&cost),
        "the edge from state {from} to state {to} costs {cost}, outside the declared range"
    );
    if !shape.is_consistent() {
        return Ok(());
    }
    audit_edge_to_goal(space.to_goal(from), space.to_goal(to), cost, format_args!("state {from} to {to}"))?;
    let (before, after) = (space.from_start(from), space.from_start(to));
    require!(
        after <= before.saturating_add(cost),
        "the bound from the start rises from {before} to {after} along an edge of cost {cost} (state {from} to {to})"
    );
    Ok(())
}

fn audit_edge_to_goal(
    before: Cost,
    after: Cost,
    cost: Cost,
    edge: fmt::Arguments<'_>,
) -> Result<(), SpaceFault> {
    require!(
        before <= after.saturating_add(cost),
        "the bound to the goal falls from {before} to {after} along an edge of cost {cost} ({edge})"
    );
    Ok(())
}

/// Checks that each edge of `state` is also given by its other end.
fn audit_mirrors(space: &mut impl Space, state: State) -> Result<(), SpaceFault> {
    let (own, other) = (&mut Vec::new(), &mut Vec::new());
    let lack = |side: &str, (from, to, cost): Edge| {
        format!("the {side} lack the edge of cost {cost} from state {from} to state {to}")
    };
    for &edge in leaving(space, state, own) {
        require!(entering(space, edge.1, other).contains(&edge), "{}", lack("predecessors", edge));
    }
    for &edge in entering(space, state, own) {
        require!(leaving(space, edge.0, other).contains(&edge), "{}", lack("successors", edge));
    }
    Ok(())
}
