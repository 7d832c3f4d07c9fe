//! Jump point search (Harabor and Grastien 2011), with the block scans and the pruning of intermediate jump points
//! of their 2014 paper.
//!
//! It is A* over [canonical paths](super::canonical), which has the argument that it is exact. It queues only the
//! [jump points](super::jump_points) on them, and finds those by [scanning rows of bits](super::rays).

use gridrace_core::puzzles::octile::{Octile, Query, Step};
use gridrace_core::{Engine, Observer, Outcome, Preparation, Prepared, Run, Sink};

use super::canonical::CanonicalSearch;
use super::corners::Corners;
use super::grid::Rule;
use super::jump_points::{Jump, JumpPoints};
use super::map_table::MapTable;
use super::waypoints::Waypoints;

/// Jump point search for [`Octile`], on rows of bits.
///
/// - **Needs:** cells of equal cost, and to be [prepared](Engine::prepare), which only turns the map into bits.
/// - **Time:** that of A* on the jump points, and a load for each 56 cells that a straight scan passes.
/// - **Memory:** under a byte a cell, and 16 bytes a corner.
///
/// ```
/// use std::sync::Arc;
///
/// use gridrace_core::puzzles::octile::{Map, Octile, Query};
/// use gridrace_core::{Answer, BitGrid, Cell, Engine, Run, Size};
///
/// let pillar = BitGrid::from_fn(Size::square(3), |cell| cell == Cell::new(1, 1));
/// let map = Arc::new(Map::new(pillar, BitGrid::new(Size::square(3))));
/// let query = Query::new(map, Cell::new(0, 0), Cell::new(2, 2)).unwrap();
/// let (puzzle, mut jps) = (Octile::default(), gridrace_engines::Jps::default());
/// let prepared = jps.prepare(&puzzle, &query, &mut Run::default())?.unwrap();
/// jps.adopt(&prepared);
/// assert_eq!(jps.solve(&puzzle, &query, &mut Run::default(), None)?, Answer::Solved(4 * Octile::STRAIGHT));
/// # Ok::<(), gridrace_core::Stop>(())
/// ```
#[derive(Debug, Default)]
pub struct Jps {
    table: MapTable<(Rule, JumpPoints)>,
    search: CanonicalSearch,
    jumps: Vec<Jump>,
    waypoints: Waypoints,
}

impl Engine<Octile> for Jps {
    fn solve(
        &mut self,
        puzzle: &Octile,
        query: &Query,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        let (rule, points) = self.table.get(puzzle, query)?;
        let grid = &rule.on(query.map());
        self.waypoints.solve(query, grid, moves, |waypoints| {
            self.search.solve(points.nodes(query, grid, &mut self.jumps), grid, query, run, waypoints)
        })
    }

    fn prepare(&mut self, puzzle: &Octile, map: &Query, _: &mut Run<impl Observer>) -> Preparation {
        let rule = Rule::of(puzzle, map.map())?;
        let grid = &rule.on(map.map());
        let points = JumpPoints::of(grid, Corners::of(grid)?);
        let bytes = points.memory();
        Ok(Some(MapTable::share(puzzle, map, (rule, points), bytes)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.table.adopt(prepared);
    }

    fn memory(&self) -> usize {
        self.search.memory() + size_of_val(&self.jumps[..]) + self.waypoints.memory()
    }
}
