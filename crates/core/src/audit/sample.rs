//! Audits a part of a stored space, when the whole is too large.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

use xxhash_rust::xxh3::xxh3_64;

use super::{SpaceFault, audit_edge_to_goal, audit_within};
use crate::{Cost, Observer, Run, Space, State, Stop, Walk};

/// How many are added on the way from the start to a goal, and how many round both. Their audit takes some milliseconds.
const STATES_ON_THE_WAY: usize = 6000;
const STATES_ROUND_THE_ENDS: usize = 2000;
const MOST_GOALS_SURROUNDED: usize = 16;
const LINES_OF_WALK: u64 = 16;
const LONGEST_LINE: Cost = 64;

/// An [audit](audit_within) of some thousands of states of a [stored](crate::Stored) space, which lie round its start,
/// round its goals and on the way between them. It calls `load` whenever it needs the space afresh. The literal rules are
/// known to have a path of `legal_cost`, if that is given.
///
/// It may miss a fault, but one that it finds is real. It finds none in a space that is not stored.
pub fn audit_sample<S: Space>(
    space: &mut S,
    mut load: impl FnMut(&mut S),
    legal_cost: Option<Cost>,
    run: &mut Run<impl Observer>,
) -> Result<Result<(), SpaceFault>, Stop> {
    if !S::IS_STORED {
        return Ok(Ok(()));
    }
    load(space);
    let has_path = head_for_a_goal(space, run)?;
    surround_the_ends(space, run)?;
    // With no room for more states, what is left is a small space of the edges between these.
    space.fit_in(Some(0), 0);
    Ok(audit_within(space, run)?.and_then(|()| {
        load(space);
        let (shape, bound) = (space.shape(), space.to_goal(space.start()));
        require!(
            !has_path || shape.is_solvable() != Some(false),
            "it is declared unsolvable, and has a path"
        );
        if let Some(cost) = legal_cost {
            require!(
                bound <= cost,
                "the bound to the goal is {bound} at the start, and a legal path costs {cost}"
            );
        }
        let mut walk = space.walk();
        let start = walk.start();
        let own = walk.to_goal(start);
        require!(own == bound, "the bound to the goal is {bound} at the start, and {own} in its walk");
        // A search must go this deep too, so the walk has room for it.
        let depth = (bound / shape.costliest_edge().max(1)).min(LONGEST_LINE);
        let mut lines = (0..LINES_OF_WALK).filter(|_| shape.is_consistent());
        lines.try_for_each(|seed| audit_line(&mut walk, start, depth, seed))
    }))
}

/// A greedy search passes states at every distance from the goal, and is drawn to where the bound falls too fast. This
/// says whether it got there.
fn head_for_a_goal(space: &mut impl Space, run: &mut Run<impl Observer>) -> Result<bool, Stop> {
    let most = space.stored() + STATES_ON_THE_WAY;
    let (mut queue, mut seen) =
        (BinaryHeap::from([(Reverse(0), space.start())]), HashSet::from([space.start()]));
    while let Some((_, state)) = queue.pop().filter(|_| space.stored() < most) {
        if space.is_goal(state) {
            return Ok(true);
        }
        run.poll()?;
        space.successors(state, |space, next, _| {
            queue.extend(seen.insert(next).then(|| (Reverse(space.to_goal(next)), next)));
        });
    }
    Ok(false)
}

fn surround_the_ends(space: &mut impl Space, run: &mut Run<impl Observer>) -> Result<(), Stop> {
    let (most, mut queue) = (space.stored() + STATES_ROUND_THE_ENDS, VecDeque::from([space.start()]));
    space.goals(|goal| queue.push_back(goal));
    queue.truncate(1 + MOST_GOALS_SURROUNDED);
    let mut seen: HashSet<State> = queue.iter().copied().collect();
    while let Some(state) = queue.pop_front().filter(|_| space.stored() < most) {
        run.poll()?;
        space.successors(state, |_, next, _| queue.extend(seen.insert(next).then_some(next)));
        space.predecessors(state, |_, next, _| queue.extend(seen.insert(next).then_some(next)));
    }
    Ok(())
}

/// A walk may keep its bound by code of its own. This checks that it is consistent along `depth` random moves from `node`.
fn audit_line<W: Walk>(walk: &mut W, node: W::Node, depth: Cost, seed: u64) -> Result<(), SpaceFault> {
    if depth == 0 || walk.is_goal(node) {
        return Ok(());
    }
    let moves: Vec<_> = walk.moves(node).collect();
    for &step in &moves {
        let (child, cost) = walk.child(node, step);
        audit_edge_to_goal(walk.to_goal(node), walk.to_goal(child), cost, format_args!("in its walk"))?;
    }
    let seed = xxh3_64(&seed.to_le_bytes());
    let Some(choice) = (seed as usize).checked_rem(moves.len()) else { return Ok(()) };
    let (child, _) = walk.child(node, moves[choice]);
    walk.make(node, moves[choice]);
    audit_line(walk, child, depth - 1, seed)?;
    walk.undo(node, moves[choice]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::audit::audit_sample;
    use crate::{Cost, PackedSpace, Run, Shape, State, Stored, Walk};

    /// Counts down from 10,000. Its walk adds 5 to the bound at `INFLATED`.
    #[derive(Default)]
    struct Countdown<const INFLATED: Cost>;

    impl<const INFLATED: Cost> PackedSpace for Countdown<INFLATED> {
        type Packed = u64;

        fn shape(&self) -> Shape {
            Shape::new(usize::MAX, 1..=1).with_to_goal()
        }
        fn start(&self) -> u64 {
            10_000
        }
        fn is_goal(&self, left: u64) -> bool {
            left == 0
        }
        fn successors(&self, left: u64, mut visit: impl FnMut(u64, Cost)) {
            left.checked_sub(1).into_iter().for_each(|next| visit(next, 1));
        }
        fn to_goal(&self, left: u64) -> Cost {
            left
        }
        fn walk(_: &mut Stored<Self>) -> impl Walk {
            Self
        }
    }

    impl<const INFLATED: Cost> Walk for Countdown<INFLATED> {
        type Node = u64;
        type Move = u64;
        type Moves = std::option::IntoIter<u64>;

        fn start(&mut self) -> u64 {
            PackedSpace::start(self)
        }
        fn moves(&mut self, left: u64) -> Self::Moves {
            left.checked_sub(1).into_iter()
        }
        fn child(&self, _: u64, next: u64) -> (u64, Cost) {
            (next, 1)
        }
        fn to_goal(&self, left: u64) -> Cost {
            left + if left == INFLATED { 5 } else { 0 }
        }
        fn make(&mut self, _: u64, _: u64) {}
        fn undo(&mut self, _: u64, _: u64) {}
        fn is_goal(&self, left: u64) -> bool {
            left == 0
        }
        fn state(&mut self, _: u64) -> State {
            unreachable!("an audit needs no path")
        }
    }

    fn audit<const INFLATED: Cost>() -> Result<(), String> {
        let load = |space: &mut Stored<_>| space.load(Countdown::<INFLATED>);
        audit_sample(&mut Stored::default(), load, None, &mut Run::default())
            .unwrap()
            .map_err(|fault| fault.to_string())
    }

    #[test]
    fn a_walk_is_held_to_the_bound_too() {
        assert_eq!(audit::<20_000>(), Ok(()));
        assert!(audit::<10_000>().unwrap_err().ends_with("10000 at the start, and 10005 in its walk"));
        assert!(
            audit::<9_990>()
                .unwrap_err()
                .contains("falls from 9995 to 9989 along an edge of cost 1 (in its walk)")
        );
    }
}
