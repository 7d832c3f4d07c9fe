//! The start or the goal of a query, and its ways up the hierarchy.

use gridrace_core::{Cell, Cost, Observer, Run, State, Stop};

use super::access::Cheapest;
use super::area::Area;
use super::crossing::Way;
use super::network::Network;
use crate::octile::grid::Grid;
use crate::storage::DijkstraQueue;

#[derive(Debug, Default)]
pub(super) struct End {
    /// The corners in direct reach, and what it costs to get to them.
    in_reach: Vec<(State, Cost)>,
    /// Those of them from which a shortest path can go on to another.
    entrances: Vec<(State, Cost)>,
    cheapest: Cheapest,
    pub(super) ways: Vec<Way>,
    upward: DijkstraQueue,
    /// The corners that the upward search settled, and their costs.
    climbed: Vec<(State, Cost)>,
}

impl End {
    /// Finds the ways to the core from `cell`, and gives the area that a [climb](Self::climb) from it would cover.
    #[inline]
    pub(super) fn enter(
        &mut self,
        network: &Network,
        grid: &Grid,
        cell: Cell,
        run: &mut Run<impl Observer>,
    ) -> Area {
        let Network { reach, onward, core, access, .. } = network;
        self.in_reach.clear();
        self.entrances.clear();
        reach.entrances(grid, cell, |corner, cost, heading| {
            self.in_reach.push((corner, cost));
            if heading.is_none_or(|heading| onward[corner as usize].contains(heading.reversed())) {
                self.entrances.push((corner, cost));
            }
        });
        let mut area = Area::EMPTY;
        self.cheapest.reset(core);
        for &(corner, cost) in &self.entrances {
            run.generate();
            if run.is_tracing() {
                run.trace(reach.corners.cell(corner));
            }
            self.cheapest.offer(access.accesses(corner), cost, corner);
            area = area.union(access.area(corner));
        }
        let way = |(node, cost, entrance)| Way { cost, bound: 0, node, entrance };
        self.ways.clear();
        self.ways.extend(self.cheapest.iter().map(way));
        area
    }

    /// The least cost of a path through only one corner, and that corner. None costs less than `open_ground`.
    #[inline]
    pub(super) fn share_corner(&mut self, other: &Self, open_ground: Cost) -> Option<(Cost, State)> {
        let farthest = |end: &Self| end.in_reach.iter().map(|&(_, cost)| cost).fold(0, Cost::max);
        if farthest(self) + farthest(other) < open_ground {
            return None;
        }
        self.in_reach.sort_unstable_by_key(|&(corner, _)| corner);
        let through = |&(corner, cost): &(State, Cost)| {
            let place = self.in_reach.binary_search_by_key(&corner, |&(corner, _)| corner).ok()?;
            Some((self.in_reach[place].1 + cost, corner))
        };
        other.in_reach.iter().filter_map(through).min()
    }

    /// Dijkstra's search up from the entrances, through the corners below the core by which a path to `other_end`
    /// might cost less than `limit`.
    pub(super) fn climb(
        &mut self,
        Network { reach, hierarchy, access, .. }: &Network,
        grid: &Grid,
        other_end: Cell,
        limit: Cost,
        run: &mut Run<impl Observer>,
    ) -> Result<(), Stop> {
        let try_reach = |upward: &mut DijkstraQueue, corner, cost, parent| {
            let least = cost + grid.metric.distance(reach.corners.cell(corner), other_end);
            if least < limit && access.is_below_core(corner) {
                upward.reach(corner, cost, parent);
            }
        };
        self.climbed.clear();
        self.upward.reset(reach.corners.len(), true);
        self.entrances.iter().for_each(|&(corner, cost)| try_reach(&mut self.upward, corner, cost, corner));
        while let Some((corner, cost)) = self.upward.settle() {
            self.climbed.push((corner, cost));
            run.trace(reach.corners.cell(corner));
            run.expand_many(1)?;
            for edge in hierarchy.edges(corner) {
                run.generate();
                try_reach(&mut self.upward, edge.to(), cost + edge.cost, corner);
            }
        }
        Ok(())
    }

    /// The least cost of a path through a corner that both ends have climbed to, and that corner.
    pub(super) fn meet(&self, other: &Self) -> Option<(Cost, State)> {
        let through = |&(corner, cost)| Some((other.upward.labels.get(corner)? + cost, corner));
        self.climbed.iter().filter_map(through).min()
    }

    /// Adds the cells of the corners by which it climbed to `top`.
    pub(super) fn add_waypoints(&self, network: &Network, top: State, waypoints: &mut Vec<Cell>) {
        let mut corners = Vec::new();
        self.upward.labels.trace(top, Some(&mut corners));
        let edges = corners.windows(2).map(|pair| {
            let edge = network.hierarchy.edges(pair[0]).iter().find(|edge| edge.to() == pair[1]);
            (pair[0], edge.expect("the search came by an edge"))
        });
        network.unpack(corners[0], edges, waypoints);
    }

    pub(super) fn memory(&self) -> usize {
        let pairs = (self.in_reach.capacity() + self.entrances.capacity() + self.climbed.capacity())
            * size_of::<(State, Cost)>();
        pairs + self.ways.capacity() * size_of::<Way>() + self.cheapest.memory() + self.upward.memory()
    }
}
