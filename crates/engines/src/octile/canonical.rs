//! A* that follows only *canonical* paths (Harabor and Grastien 2011; Sturtevant and Rabin 2016).
//!
//! Open ground has many shortest paths that differ only in the order of their steps. The canonical one takes each
//! diagonal step as early as it can. It leaves a straight line only where an obstacle has just kept it from doing so
//! earlier: at a *jump point*, a cell with a corner behind it.
//!
//! **Why it is exact.** Wherever a straight step is followed by a turn, and the cell between them is no jump point for
//! that turn, the two steps can be swapped or merged at no more cost. Doing so again and again makes any shortest
//! path canonical, and A* finds the best of those.

use gridrace_core::puzzles::octile::Query;
use gridrace_core::{Answer, Cell, Cost, Observer, Outcome, Run, State};

use super::corners::has_corner_at;

use super::steps::{Metric, diagonals_along, index_of, opposite, sides};
use crate::storage::{Heap, Labels};

/// For each step and each set of legal steps of the cell that it leads to, those that may follow it.
static STEPS_AFTER: [[u8; 256]; 8] = {
    let (mut table, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 256 {
        let (step, legal) = (index / 256, index as u8);
        let turns = if step < 4 {
            turns_round(step, legal, 0) | turns_round(step, legal, 1)
        } else {
            1 << sides(step)[0] | 1 << sides(step)[1]
        };
        table[step][legal as usize] = (1 << step | turns) & legal;
        index += 1;
    }
    table
};

/// If the straight `step` has just passed a corner, the two steps that turn round it. `hand` is the side, as an index
/// into [`diagonals_along`].
const fn turns_round(step: usize, legal: u8, hand: usize) -> u8 {
    let (behind, forward) = (diagonals_along(opposite(step))[hand], diagonals_along(step)[hand]);
    if has_corner_at(legal, behind) { 1 << forward | 1 << sides(behind)[1 - step / 2] } else { 0 }
}

/// The cells of one query that the search labels and queues, and how it gets from one to the next.
pub(super) trait SearchNodes {
    fn count(&self) -> usize;

    /// The states of the start and the goal.
    fn ends(&self) -> [State; 2];

    fn cell(&self, state: State) -> Cell;

    /// Visits the first node of each canonical path that leaves `from` by one of `steps`.
    fn successors(&mut self, from: Cell, steps: u8, visit: impl FnMut(&Self, Arrival));
}

/// A node, and how a path came to it.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) state: State,
    /// Its place in reading order.
    pub(super) index: usize,
    pub(super) distance: Cost,
    pub(super) last_step: usize,
}

#[derive(Clone, Copy, Debug)]
struct OpenEntry {
    cost: Cost,
    state: State,
    next_steps: u8,
}

#[derive(Debug, Default)]
pub(super) struct CanonicalSearch {
    labels: Labels,
    open: Heap<OpenEntry>,
}

impl CanonicalSearch {
    #[inline(never)]
    pub(super) fn solve(
        &mut self,
        mut nodes: impl SearchNodes,
        metric: Metric,
        query: &Query,
        run: &mut Run<impl Observer>,
        waypoints: Option<&mut Vec<Cell>>,
    ) -> Outcome {
        let (Self { labels, open }, [start, goal]) = (self, nodes.ends());
        let (legal, goal_cell) = (query.map().legal_steps(), query.goal());
        run.require_memory(Labels::<Cost>::memory_for(nodes.count(), waypoints.is_some()))?;
        labels.reset(nodes.count(), waypoints.is_some());
        labels.improve(start, 0, start);
        open.clear();
        open.push(
            metric.distance(query.start(), goal_cell),
            OpenEntry { cost: 0, state: start, next_steps: legal[index_of(query.map(), query.start())] },
        );
        run.push();

        while let Some((key, OpenEntry { cost, state, next_steps })) = open.pop() {
            run.pop();
            if !labels.is_current(state, cost) {
                continue;
            }
            if state == goal {
                if let Some(waypoints) = waypoints {
                    waypoints.extend(labels.ancestors(goal).map(|state| nodes.cell(state)));
                    waypoints[1..].reverse();
                }
                return Ok(Answer::Solved(cost));
            }
            let here = nodes.cell(state);
            run.lower_bound(key);
            run.trace(here);
            run.expand_many(1)?;
            nodes.successors(
                here,
                next_steps,
                #[inline(always)]
                |nodes, Arrival { state: next, index, distance, last_step }| {
                    run.generate();
                    let cost = cost + distance;
                    if labels.improve(next, cost, state) {
                        let next_steps = STEPS_AFTER[last_step % 8][usize::from(legal[index])];
                        let rest = metric.distance(nodes.cell(next), goal_cell);
                        open.push(cost + rest, OpenEntry { cost, state: next, next_steps });
                        run.push();
                    }
                },
            );
        }
        Ok(Answer::Unsolvable)
    }

    pub(super) fn memory(&self) -> usize {
        self.labels.memory() + self.open.memory()
    }
}
