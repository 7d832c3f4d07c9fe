//! Chooses the part of a stored space that is audited when the whole is too large.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use xxhash_rust::xxh3::xxh3_64;

use super::{SpaceFault, audit_edge_to_goal};
use crate::{Space, State, Walk};

/// An audit of so many takes a few milliseconds.
const STATES: usize = 8192;
const STEPS_OF_WALK: u32 = 1000;

/// Stores some states and shuts out all others, which leaves a small space of the edges between them.
pub(super) fn cut_down(space: &mut impl Space) {
    head_for_a_goal(space, STATES / 4 * 3);
    surround_the_ends(space, STATES);
    space.fit_in(Some(0), 0);
}

/// A greedy search passes states at every distance from the goal, and is drawn to where the bound falls too fast.
fn head_for_a_goal(space: &mut impl Space, most: usize) {
    let mut queue = BinaryHeap::from([(Reverse(0), space.start())]);
    while let Some((_, state)) = queue.pop()
        && !space.is_goal(state)
        && space.stored() < most
    {
        let first_new = space.stored() as State;
        space.successors(state, |space, next, _| {
            queue.extend((next >= first_new).then(|| (Reverse(space.to_goal(next)), next)));
        });
    }
}

fn surround_the_ends(space: &mut impl Space, most: usize) {
    let mut queue = VecDeque::from([space.start()]);
    space.goals(|goal| queue.push_back(goal));
    while let Some(state) = queue.pop_front()
        && space.stored() < most
    {
        let first_new = space.stored() as State;
        space.successors(state, |_, _, _| {});
        space.predecessors(state, |_, _, _| {});
        queue.extend(first_new..space.stored() as State);
    }
}

/// Checks that the bound of `walk`, which may be a space's second copy of it, is consistent along a random line of moves.
pub(super) fn audit_walk(mut walk: impl Walk) -> Result<(), SpaceFault> {
    let mut node = walk.start();
    for depth in 0..STEPS_OF_WALK {
        let moves: Vec<_> = walk.moves(node).collect();
        for &step in &moves {
            let (child, cost) = walk.child(node, step);
            audit_edge_to_goal(walk.to_goal(node), walk.to_goal(child), cost, format_args!("in its walk"))?;
        }
        let Some(choice) = (xxh3_64(&depth.to_le_bytes()) as usize).checked_rem(moves.len()) else { break };
        let (child, _) = walk.child(node, moves[choice]);
        walk.make(node, moves[choice]);
        node = child;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::audit::audit_sample;
    use crate::{Cost, PackedSpace, Shape, State, Stored, Walk};

    /// Counts down from 10,000. Its walk multiplies the bound by `WEIGHT`.
    #[derive(Default)]
    struct Countdown<const WEIGHT: Cost>;

    impl<const WEIGHT: Cost> PackedSpace for Countdown<WEIGHT> {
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

    impl<const WEIGHT: Cost> Walk for Countdown<WEIGHT> {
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
            WEIGHT * left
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

    fn audit<const WEIGHT: Cost>() -> Result<(), String> {
        let mut space = Stored::default();
        space.load(Countdown::<WEIGHT>);
        audit_sample(&mut space).map_err(|fault| fault.to_string())
    }

    #[test]
    fn a_walk_is_held_to_a_consistent_bound_too() {
        assert_eq!(audit::<1>(), Ok(()));
        let fault = "the bound to the goal falls from 20000 to 19998 along an edge of cost 1 (in its walk)";
        assert_eq!(audit::<2>(), Err(fault.to_owned()));
    }
}
