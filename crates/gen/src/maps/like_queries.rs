//! New queries on a map, like some that are given.

use gridrace_core::puzzles::octile::{Diagonals, Query};

use super::regions::Regions;
use crate::Random;

/// How many places are tried for a query before its goal may lie anywhere.
const TRIES_TO_MOVE: usize = 16;

/// Endless solvable queries on the map of `models`, which must all be on one. Each is the next of them, moved
/// to a random place if its ends fit there. A map with no open cell gives none.
pub fn like_queries(models: Vec<Query>, mut random: Random) -> impl Iterator<Item = Query> {
    let regions = models.first().map(|query| Regions::of(query.map(), Diagonals::default()));
    models.into_iter().cycle().map_while(move |model| {
        let regions = regions.as_ref()?;
        let mut open_cell = || regions.any_cell(&mut random);
        let rows = model.goal().row as isize - model.start().row as isize;
        let columns = model.goal().column as isize - model.start().column as isize;
        let mut ends = [open_cell()?; 2];
        for attempt in 0..2 * TRIES_TO_MOVE {
            let start = open_cell()?;
            let goal = if attempt < TRIES_TO_MOVE { start.offset(rows, columns) } else { open_cell()? };
            if regions.are_joined(start, goal) {
                ends = [start, goal];
                break;
            }
        }
        model.with_ends(ends[0], ends[1])
    })
}
