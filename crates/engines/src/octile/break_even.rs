//! About how many queries on a map repay each engine's preparation, against the best engine that prepares less.
//! `u64::MAX` means never.

use gridrace_core::puzzles::octile::{Map, Octile};

use super::corners::has_scattered_obstacles;
use super::grid::Rule;
use super::hubs::passable_cells;
use super::transit::reach_within_limits;

/// Fewer queries never repay [`transit`] or [`hubs`], whose estimates take a few scans of the map.
pub const FEWEST_QUERIES_FOR_TABLES: u64 = 150;

/// Landmarks are the next choice on a map with costs.
pub fn landmarks(map: &Map) -> u64 {
    /// On a larger map, they could take over 500 MB.
    const MOST_CELLS: usize = 1 << 22;
    if map.size().area() <= MOST_CELLS { 100 } else { u64::MAX }
}

/// Against `subgoals`. It is often wrong by a factor of 3.
pub fn transit(puzzle: &Octile, map: &Map) -> u64 {
    let Some(edges) = edges_per_corner(puzzle, map) else { return u64::MAX };
    // The preparation and the saving on a query both grow with the corners, so only the edges per corner matter.
    // Scattered obstacles leave no narrow places for it to find, and hardly slow A* down.
    let factor = if has_scattered_obstacles(map) { 1500.0 } else { 150.0 };
    (factor * edges.powi(2)) as u64
}

/// Against `transit`, or where that declines the map, against `subgoals` or landmarks.
pub fn hubs(puzzle: &Octile, map: &Map) -> u64 {
    /// Against landmarks, the preparation and the saving on a query both grow with the map.
    const AGAINST_LANDMARKS: u64 = 30_000;
    /// Where `transit` declines, a cell takes as long to prepare as about so many queries of `subgoals`.
    const QUERIES_OF_SUBGOALS_PER_CELL: f64 = 2.0;
    /// The same for `transit`, if each corner had one edge.
    const QUERIES_OF_TRANSIT_PER_CELL: f64 = 100.0;
    if Rule::of(puzzle, map).is_err() {
        return AGAINST_LANDMARKS;
    }
    // Even a wall takes a little time.
    let cells = (passable_cells(map) + map.size().area() / 32) as f64;
    let edges = edges_per_corner(puzzle, map);
    (cells * edges.map_or(QUERIES_OF_SUBGOALS_PER_CELL, |edges| QUERIES_OF_TRANSIT_PER_CELL / edges)) as u64
}

/// The edges per corner of the subgoal graph, and at least 1. None if `transit` would decline the map at once.
fn edges_per_corner(puzzle: &Octile, map: &Map) -> Option<f64> {
    let grid = &Rule::of(puzzle, map).ok()?.on(map);
    Some(reach_within_limits(map, grid).ok()?.edges_per_corner(grid).max(1.0))
}
