//! All that is prepared for a map, and the order in which it is built.

use gridrace_core::puzzles::octile::Map;
use gridrace_core::{Cell, Observer, Run, State, Stop};

use super::access::AccessLists;
use super::contraction::contract;
use super::core_table::CoreTable;
use super::hierarchy::{Edge, Hierarchy};
use crate::octile::corners::{Corners, has_scattered_obstacles};
use crate::octile::grid::{Grid, Rule};
use crate::octile::heading::{Heading, Headings};
use crate::octile::subgoal_graph::{DirectReach, SubgoalGraph};

/// Beyond these the hierarchy would take too long to build, and too much memory.
const MOST_CORNERS: usize = 130_000;
const MOST_EDGES: usize = 2_000_000;
/// Scattered obstacles leave no narrow places, and contraction fills the graph with shortcuts. Its time then goes with
/// the corners, the square of their edges and the area in units of 512x512. This much takes some seconds.
const MOST_SCATTERED_WORK: f64 = 1.6e6;

#[derive(Debug)]
pub(super) struct Network {
    pub(super) rule: Rule,
    pub(super) reach: DirectReach,
    /// For each corner, the headings of arrival, reversed, after which a shortest path can go on to another corner.
    pub(super) onward: Vec<Headings>,
    pub(super) hierarchy: Hierarchy,
    pub(super) core: CoreTable,
    pub(super) access: AccessLists,
}

impl Network {
    pub(super) fn of(
        map: &Map,
        rule: Rule,
        most_nodes: usize,
        run: &mut Run<impl Observer>,
    ) -> Result<Self, Stop> {
        let grid = &rule.on(map);
        let reach = reach_within_limits(map, grid)?;
        let count = reach.corners.len();
        // The table then grows no faster than the corners.
        let nodes = (32 * count.isqrt()).min(count).min(most_nodes);
        run.require_memory(CoreTable::memory_for(nodes) as u64)?;

        let graph = SubgoalGraph::of(grid, &reach, |progress| match progress.edges {
            0..=MOST_EDGES => run.poll(),
            _ => Err(Stop::declined(format!(
                "more than {MOST_EDGES} pairs of the map's corners see each other"
            ))),
        })?;
        let onward = (0..count as State).map(|corner| {
            let (here, neighbours) = (reach.corners.cell(corner), graph.neighbours(corner).iter());
            let headings: Headings =
                neighbours.map(|&next| Heading::of(here, reach.corners.cell(next))).collect();
            headings.partners(grid.legal_steps(here), grid)
        });
        let onward = onward.collect();
        let (hierarchy, order) = contract(grid, &graph, &reach.corners, nodes, run)?;

        let (below_core, core) = order.split_at(count - nodes);
        let core = CoreTable::of(&hierarchy, core, &reach.corners, run)?;

        let access = AccessLists::of(&hierarchy, &core, below_core, &reach.corners, run)?;

        Ok(Self { rule, reach, onward, hierarchy, core, access })
    }

    /// Adds the cell of the corner `first`, and that of each corner that `edges` pass after it.
    pub(super) fn unpack<'a>(
        &self,
        first: State,
        edges: impl Iterator<Item = (State, &'a Edge)>,
        waypoints: &mut Vec<Cell>,
    ) {
        let mut visit = |corner| waypoints.push(self.reach.corners.cell(corner));
        visit(first);
        edges.for_each(|(from, edge)| self.hierarchy.unpack(from, edge, &mut visit));
    }

    pub(super) fn memory(&self) -> usize {
        self.reach.memory()
            + size_of_val(&self.onward[..])
            + self.hierarchy.memory()
            + self.core.memory()
            + self.access.memory()
    }
}

/// The first part of a network, unless the rest would clearly take too long.
pub(in crate::octile) fn reach_within_limits(map: &Map, grid: &Grid) -> Result<DirectReach, Stop> {
    let corners = Corners::of(grid)?;
    let count = corners.len();
    if count > MOST_CORNERS {
        return Err(Stop::declined(format!(
            "the map has {count} obstacle corners, and the limit is {MOST_CORNERS}"
        )));
    }
    let reach = DirectReach::of(grid, corners);
    let areas = (grid.size.area() as f64 / (512.0 * 512.0)).max(1.0);
    if has_scattered_obstacles(map)
        && count as f64 * reach.edges_per_corner(grid).powi(2) * areas > MOST_SCATTERED_WORK
    {
        return Err(Stop::declined("a large map of scattered obstacles would take too long to prepare"));
    }
    Ok(reach)
}
