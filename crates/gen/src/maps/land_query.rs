//! An octile query on a map without water.

use std::sync::Arc;

use gridrace_core::puzzles::octile::{Map, Query};
use gridrace_core::{BitGrid, Cell};

pub(crate) fn land_query(walls: BitGrid, start: Cell, goal: Cell) -> Query {
    let water = BitGrid::new(walls.size());
    Query::new(Arc::new(Map::new(walls, water)), start, goal).expect("a generator keeps its ends on the map")
}
