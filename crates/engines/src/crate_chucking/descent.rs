//! A shortcut for nearly empty boards: walk straight down a tight lower bound.
//!
//! On an empty floor a great many paths tie. The kernel follows them all, and with expensive tips it takes several
//! layers a move to do so. But there [`LowerBounds`] at the start is often the answer, and any path on
//! which each tip lowers the bound by its own cost proves that. This is a depth-first search for one.

use gridrace_core::puzzles::crate_chucking::{CrateChucking, LowerBounds, Pose};
use gridrace_core::{BitGrid, Cell, Cost, Direction, Observer, Run, Stop};
use rustc_hash::FxHashSet;

use super::costs::LayerCosts;
use super::problem::SearchProblem;

/// With more than one box in this many cells, the bound is seldom the answer.
const CELLS_PER_BOX: usize = 64;

/// A placement, and the tip that led to it.
type Position = (Cell, Pose, Option<Direction>);

/// A state on the path so far.
#[derive(Clone, Copy, Debug)]
struct Frame {
    state: Position,
    bound: Cost,
    /// How many of [`Direction::ALL`] have been tried from here.
    tried: usize,
}

/// The scratch memory of a descent.
#[derive(Debug, Default)]
pub(super) struct Descent {
    bounds: LowerBounds,
    path: Vec<Frame>,
    dead_ends: FxHashSet<Position>,
}

impl Descent {
    /// Whether a descent is likely to save time. With unit costs the kernel is done before the bounds are.
    pub(super) fn is_promising(walls: &BitGrid, problem: SearchProblem) -> bool {
        problem.costs != LayerCosts::UNIT && walls.count() * CELLS_PER_BOX <= walls.size().area()
    }

    /// The layers of a best path, if one is found before too many dead ends.
    pub(super) fn search(
        &mut self,
        walls: &BitGrid,
        problem: SearchProblem,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<u32>, Stop> {
        let SearchProblem { from, to, costs, repeats } = problem;
        let rules =
            CrateChucking::default().with_costs(costs.topple.into(), costs.roll.into(), costs.stand.into());
        self.bounds.prepare(&rules.expect("layers are few").with_repeat(repeats), walls.size());
        let frame_at = |state @ (cell, pose, last): Position| Frame {
            state,
            bound: self.bounds.to_goal(cell, pose, last, to),
            tried: 0,
        };
        let most_dead_ends = from.manhattan_distance(to);
        self.dead_ends.clear();
        self.path.clear();
        self.path.push(frame_at((from, Pose::Standing, None)));

        while let Some(frame) = self.path.last_mut() {
            let (cell, pose, last) = frame.state;
            if (cell, pose) == (to, Pose::Standing) {
                return Ok(Some(self.path[0].bound as u32));
            }
            let Some(&way) = Direction::ALL.get(frame.tried) else {
                self.dead_ends.insert(frame.state);
                self.path.pop();
                if self.dead_ends.len() > most_dead_ends {
                    break;
                }
                continue;
            };
            frame.tried += 1;
            let (next_pose, rows, columns) = pose.tipped(way);
            let next_cell = cell.offset(rows, columns);
            if (repeats || last != Some(way)) && fits(walls, next_cell, next_pose) {
                let next = frame_at((next_cell, next_pose, Some(way)));
                if next.bound + Cost::from(costs.of(pose, way)) == frame.bound
                    && !self.dead_ends.contains(&next.state)
                {
                    run.trace(next_cell);
                    run.expand_many(1)?;
                    self.path.push(next);
                }
            }
        }
        Ok(None)
    }

    /// The tips of the path that was found.
    pub(super) fn tips(&self) -> impl Iterator<Item = Direction> {
        self.path.iter().filter_map(|frame| frame.state.2)
    }

    pub(super) fn memory(&self) -> usize {
        let lists =
            self.path.capacity() * size_of::<Frame>() + self.dead_ends.capacity() * size_of::<Position>();
        self.bounds.memory() + lists
    }
}

#[inline]
fn fits(walls: &BitGrid, cell: Cell, pose: Pose) -> bool {
    let other = cell.offset(isize::from(pose == Pose::AlongColumn), isize::from(pose == Pose::AlongRow));
    walls.is_clear(cell) && walls.is_clear(other)
}
