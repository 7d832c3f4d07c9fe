//! Dial's algorithm: Dijkstra's on a ring of buckets.

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Space, State, Stop};

use crate::storage::{BucketRing, Label, Labels, search_by_label_width};

/// Expands states bucket by bucket, with no comparisons between them.
///
/// A bucket is no wider than the cheapest edge, so no state in it can improve another, and their order does
/// not matter. The ring spans the costliest edge. In a long one, a bitmap of the occupied buckets skips 64 empty
/// ones at a time.
///
/// - **Needs:** a costliest edge within 2^24 times the cheapest.
/// - **Time:** O(E + A / 64 W) for E edges, an answer A and buckets W wide.
/// - **Memory:** a label for each state, the ring, and an entry for each improvement.
#[derive(Clone, Debug, Default)]
pub struct Bucket {
    narrow: Scratch<u32>,
    wide: Scratch<u64>,
}

search_by_label_width!(Bucket);

#[derive(Clone, Debug, Default)]
struct Scratch<L: Label> {
    labels: Labels<L>,
    ring: BucketRing<(State, L)>,
    current: Vec<(State, L)>,
}

impl<L: Label> Scratch<L> {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let Self { labels, ring, current } = self;
        ring.reset(space.shape(), current)?;
        labels.reset_for(space.shape(), path.is_some(), run)?;
        labels.improve(space.start(), 0, space.start());
        ring.push(0, (space.start(), L::of(0)));
        run.push();

        let Some((goal, cost)) = expand_to_goal(labels, ring, current, space, run)? else {
            return Ok(Answer::Unsolvable);
        };
        labels.trace(goal, path);
        Ok(Answer::Solved(cost))
    }

    fn memory(&self) -> usize {
        self.labels.memory() + self.ring.memory() + self.current.capacity() * size_of::<(State, L)>()
    }
}

/// Expands every bucket before the first that holds a goal, and gives that bucket's cheapest goal.
///
/// Out of line, the compiler knows that the arguments do not overlap, and keeps more of them in registers.
#[inline(never)]
fn expand_to_goal<L: Label>(
    labels: &mut Labels<L>,
    ring: &mut BucketRing<(State, L)>,
    current: &mut Vec<(State, L)>,
    space: &mut impl Space,
    run: &mut Run<impl Observer>,
) -> Result<Option<(State, Cost)>, Stop> {
    let mut best = space.is_goal(space.start()).then_some((space.start(), 0));
    while ring.take_next(current) {
        if best.is_some_and(|(_, cost)| ring.is_current(cost)) {
            return Ok(best);
        }
        for &(state, label) in current.iter() {
            run.pop();
            let cost = label.into();
            if !labels.is_current(state, cost) {
                continue;
            }
            run.expand(space, state)?;
            space.successors(state, |space, next, edge| {
                run.generate();
                if labels.improve(next, cost + edge, state) {
                    ring.push(cost + edge, (next, L::of(cost + edge)));
                    run.push();
                    if space.is_goal(next) && best.is_none_or(|(_, least)| cost + edge < least) {
                        best = Some((next, cost + edge));
                    }
                }
            });
        }
    }
    Ok(None)
}
