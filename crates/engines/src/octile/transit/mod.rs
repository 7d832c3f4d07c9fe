//! Transit node routing (Bast, Funke, Sanders and Schultes 2007) on the [subgoal graph](super::subgoal_graph), with
//! its nodes chosen by a contraction hierarchy (Arz, Luxen and Sanders 2013).
//!
//! # The idea
//!
//! Long paths funnel through a few corners: doors, bridges, the tips of walls. These *transit nodes* get a table of
//! all their distances, and every other corner a short list of those by which paths leave its neighbourhood. A query
//! scans for the corners that its ends see, merges their lists, and takes the least sum of three numbers. Only ends
//! that lie close together need a search, and a small one.
//!
//! # Why it is exact
//!
//! A shortest path passes no corner, or one that both ends see, and those two cases are tried. Or else it passes
//! several, and the first and the last are among those that the ends see and from which it can go on without a
//! [sharp turn](super::heading). In the [hierarchy], those two have a shortest path that goes up, perhaps across
//! the core, and down.
//!
//! - If it meets the core, its way up ends at an [access] of the one corner, or at a node that is reached as
//!   cheaply through one. The same holds for its way down, and the table has the rest.
//! - If not, its top is a corner below the core that both can climb to. Then their areas overlap, and the two upward
//!   searches meet there. They drop a corner only if even open ground from it would not beat the best path known.

mod access;
mod area;
mod contraction;
mod core_table;
mod crossing;
mod end;
mod hierarchy;
mod lookup;
mod network;
mod witness;

use gridrace_core::puzzles::octile::{Octile, Query, Step};
use gridrace_core::{Engine, Observer, Outcome, Parameter, Preparation, Prepared, Run, Sink};

use super::grid::Rule;
use super::map_table::MapTable;
use super::waypoints::Waypoints;
use lookup::Lookup;
use network::Network;
pub(super) use network::reach_within_limits;

/// Transit node routing for [`Octile`]: most queries are a few scans and table lookups, and no search.
///
/// - **Needs:** cells of equal cost, and to be [prepared](Engine::prepare). It declines a map of more than 130,000 corners, and a large one
///   of scattered obstacles.
/// - **Time:** to prepare, milliseconds to seconds, about in proportion to the corners.
/// - **Memory:** 8 bytes for each pair of transit nodes, and some hundreds for each corner.
#[derive(Debug)]
pub struct Transit {
    most_nodes: usize,
    network: MapTable<Network>,
    lookup: Lookup,
    waypoints: Waypoints,
}

impl Default for Transit {
    fn default() -> Self {
        Self {
            most_nodes: 4000,
            network: Default::default(),
            lookup: Default::default(),
            waypoints: Default::default(),
        }
    }
}

impl Engine<Octile> for Transit {
    fn solve(
        &mut self,
        puzzle: &Octile,
        query: &Query,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        let network = self.network.get(puzzle, query)?;
        let grid = &network.rule.on(query.map());
        self.waypoints
            .solve(query, grid, moves, |waypoints| self.lookup.solve(network, grid, query, run, waypoints))
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::whole("nodes", "The most transit nodes", &mut self.most_nodes, 0..=20_000)]
    }

    fn prepare(&mut self, puzzle: &Octile, map: &Query, run: &mut Run<impl Observer>) -> Preparation {
        let network = Network::of(map.map(), Rule::of(puzzle, map.map())?, self.most_nodes, run)?;
        let bytes = network.memory();
        Ok(Some(MapTable::share(puzzle, map, network, bytes)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.network.adopt(prepared);
    }

    fn memory(&self) -> usize {
        self.lookup.memory() + self.waypoints.memory()
    }
}
