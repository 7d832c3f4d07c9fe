//! A* that follows only *canonical* paths (Harabor and Grastien 2011; Sturtevant and Rabin 2016).
//!
//! Open ground has many shortest paths that differ only in the order of their steps. The canonical one takes each
//! diagonal step as early as it can. It leaves a straight line only where an obstacle has just kept it from doing so
//! earlier, and such a cell is a *jump point*.
//!
//! **Why it is exact.** Wherever a path makes a turn that is neither from a diagonal to one of its sides nor
//! [forced](forced_turns), the two steps can be swapped, straightened or merged at no more cost. Doing so again and again
//! makes any shortest path canonical, and A* finds the best of those.
//!
//! Of two arrivals at a node that cost the same, only the first goes on. Where the second would have led, a path of the same
//! cost leads from one of the first's earlier cells. That path may be cut off by a tie in its turn, but the ties come to an
//! end, with one exception. If a diagonal costs as much as its two sides, a cell `g` can be passed on all four sides:
//!
//! ```text
//!     . < .      Each arrow arrived first, and does not turn towards g, as the cell before it could have got there
//!     v g ^      at the same cost. But that cell came by a straight step, so it takes no diagonal.
//!     . > .
//! ```
//!
//! No shortest path goes on from such a cell, so it matters only if it is the goal. Under those costs a node in line with
//! the goal therefore always steps towards it. It takes the diagonals beside that step too, since a node that goes both
//! ways of a right angle must also go between them: neither of the two cells would turn.

use gridrace_core::puzzles::octile::Query;
use gridrace_core::{Answer, Cell, Cost, Observer, Outcome, Run, State};

use super::corners::forced_turns;
use super::grid::Grid;
use super::steps::{diagonal_first, diagonals_along, sides};
use crate::storage::{Labels, Layers};

/// Without and with cut corners, for each step and each set of legal steps of the cell that it leads to, those that may
/// follow it.
static STEPS_AFTER: [[[u8; 256]; 8]; 2] = {
    let (mut table, mut index) = ([[[0; 256]; 8]; 2], 0);
    while index < 2 * 8 * 256 {
        let (rule, step, legal) = (index / 256 / 8, index / 256 % 8, index as u8);
        let onward = if step < 4 { 1 << step } else { 1 << step | 1 << sides(step)[0] | 1 << sides(step)[1] };
        table[rule][step][legal as usize] = onward & legal | forced_turns(rule == 1, step, legal);
        index += 1;
    }
    table
};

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
    open: Layers<OpenEntry>,
}

impl CanonicalSearch {
    #[inline(never)]
    pub(super) fn solve(
        &mut self,
        mut nodes: impl SearchNodes,
        grid: &Grid,
        query: &Query,
        run: &mut Run<impl Observer>,
        waypoints: Option<&mut Vec<Cell>>,
    ) -> Outcome {
        let (Self { labels, open }, [start, goal]) = (self, nodes.ends());
        let (&Grid { legal, metric, .. }, goal_cell) = (grid, query.goal());
        let steps_after = &STEPS_AFTER[usize::from(grid.cuts_corners)];
        run.require_memory(Labels::<Cost>::memory_for(nodes.count(), waypoints.is_some()))?;
        labels.reset(nodes.count(), waypoints.is_some());
        labels.improve(start, 0, start);
        open.clear();
        open.push(
            metric.distance(query.start(), goal_cell),
            OpenEntry { cost: 0, state: start, next_steps: grid.legal_steps(query.start()) },
        );
        run.push();

        while let Some((key, OpenEntry { cost, state, mut next_steps })) = open.pop() {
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
            if metric.is_manhattan() && (here.row == goal_cell.row || here.column == goal_cell.column) {
                let [_, (towards_goal, _)] = diagonal_first(here, goal_cell);
                let [one, other] = diagonals_along(towards_goal);
                next_steps |= grid.legal_steps(here) & (1 << towards_goal | 1 << one | 1 << other);
            }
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
                        let next_steps = steps_after[last_step % 8][usize::from(legal[index])];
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
