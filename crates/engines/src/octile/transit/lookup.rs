//! One query: join its ends to the graph, look up the paths through the core, and search for those below it.

use gridrace_core::puzzles::octile::Query;
use gridrace_core::{Answer, Cell, Cost, Observer, Outcome, Run, State};

use super::crossing::{Way, cross};
use super::end::End;
use super::network::Network;
use crate::octile::grid::Grid;

/// The scratch memory of a query.
#[derive(Debug, Default)]
pub(super) struct Lookup {
    start: End,
    goal: End,
}

/// Where a path is highest in the hierarchy.
#[derive(Clone, Copy)]
enum Top {
    /// Between the nodes of these ways from the start and the goal.
    Core([Way; 2]),
    /// At the corner where the two climbs meet.
    BelowCore(State),
    /// It passes no other corner than this.
    OnlyCorner(State),
}

/// The best path so far.
struct Best {
    cost: Cost,
    top: Option<Top>,
}

impl Best {
    #[inline(always)]
    fn consider<T>(&mut self, path: Option<(Cost, T)>, top: impl FnOnce(T) -> Top) {
        if let Some((cost, place)) = path.filter(|&(cost, _)| cost < self.cost) {
            *self = Self { cost, top: Some(top(place)) };
        }
    }
}

impl Lookup {
    pub(super) fn solve(
        &mut self,
        network: &Network,
        grid: &Grid,
        query: &Query,
        run: &mut Run<impl Observer>,
        waypoints: Option<&mut Vec<Cell>>,
    ) -> Outcome {
        let open_ground = grid.metric.distance(query.start(), query.goal());
        if grid.is_open_between(query.start(), query.goal()) {
            return Ok(Answer::Solved(open_ground));
        }
        let Self { start, goal } = self;
        let near_start = start.enter(network, grid, query.start(), run);
        let near_goal = goal.enter(network, grid, query.goal(), run);

        let crossing = cross(&network.core, [&mut start.ways, &mut goal.ways], run);
        let mut best = Best { cost: Cost::MAX, top: None };
        best.consider(crossing, Top::Core);
        best.consider(start.share_corner(goal, open_ground), Top::OnlyCorner);
        if best.cost > open_ground && near_start.overlaps(near_goal) {
            start.climb(network, grid, query.goal(), best.cost, run)?;
            goal.climb(network, grid, query.start(), best.cost, run)?;
            best.consider(start.meet(goal), Top::BelowCore);
        }

        let Some(top) = best.top else { return Ok(Answer::Unsolvable) };
        if let Some(waypoints) = waypoints {
            self.add_waypoints(network, top, waypoints);
        }
        Ok(Answer::Solved(best.cost))
    }

    /// Adds the corners of the path that has this `top`. Its last part is found from the goal up, and turned round.
    fn add_waypoints(&self, network: &Network, top: Top, waypoints: &mut Vec<Cell>) {
        let Network { hierarchy, core, access, .. } = network;
        let up = |way: Way| access.path(hierarchy, way.entrance, way.node);
        let last_part;
        match top {
            Top::Core([first, last]) => {
                let across = core.path(hierarchy, first.node, last.node);
                network.unpack(first.entrance, up(first).chain(across), waypoints);
                last_part = waypoints.len();
                network.unpack(last.entrance, up(last), waypoints);
            }
            Top::BelowCore(corner) => {
                self.start.add_waypoints(network, corner, waypoints);
                last_part = waypoints.len();
                self.goal.add_waypoints(network, corner, waypoints);
            }
            Top::OnlyCorner(corner) => return waypoints.push(network.reach.corners.cell(corner)),
        }
        waypoints[last_part..].reverse();
    }

    pub(super) fn memory(&self) -> usize {
        self.start.memory() + self.goal.memory()
    }
}
