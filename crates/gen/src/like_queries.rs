//! New queries on a map, like some that are given.

use gridrace_core::puzzles::octile::{Map, Query, Step, Terrain};
use gridrace_core::{Cell, Size};

use crate::Random;

/// How many places are tried for a query before its goal may lie anywhere.
const TRIES_TO_MOVE: usize = 16;
/// The region of a blocked cell, and of one that has not been reached yet.
const NO_REGION: u32 = 0;

/// Endless solvable queries on the map of `models`, which must all be on one. Each is the next of them, moved
/// to a random place if its ends fit there. A map with no open cell gives none.
pub fn like_queries(models: Vec<Query>, mut random: Random) -> impl Iterator<Item = Query> {
    let size = models.first().map_or(Size::default(), |query| query.map().size());
    let regions = models.first().map(|query| regions(query.map())).unwrap_or_default();
    let open: Vec<u32> = (0..).zip(&regions).filter(|own| *own.1 != NO_REGION).map(|own| own.0).collect();
    models.into_iter().cycle().map_while(move |model| {
        let region = |cell: Cell| size.contains(cell).then(|| regions[cell.row * size.width + cell.column]);
        let mut open_cell = || random.pick(&open).map(|&index| cell_at(index as usize, size));
        let rows = model.goal().row as isize - model.start().row as isize;
        let columns = model.goal().column as isize - model.start().column as isize;
        let mut ends = [open_cell()?; 2];
        for attempt in 0..2 * TRIES_TO_MOVE {
            let start = open_cell()?;
            let goal = if attempt < TRIES_TO_MOVE { start.offset(rows, columns) } else { open_cell()? };
            if region(start) == region(goal) {
                ends = [start, goal];
                break;
            }
        }
        model.with_ends(ends[0], ends[1])
    })
}

fn cell_at(index: usize, size: Size) -> Cell {
    Cell::new(index / size.width, index % size.width)
}

/// For each cell in reading order, a number that it shares with the cells that it can reach.
fn regions(map: &Map) -> Vec<u32> {
    let (size, steps) = (map.size(), map.legal_steps());
    let offsets = Step::ALL.map(|step| step.delta().0 * size.width as isize + step.delta().1);
    let (mut regions, mut pending) = (vec![NO_REGION; size.area()], Vec::new());
    for (first, region) in (0..size.area()).zip(1..) {
        if regions[first] == NO_REGION && map.terrain(cell_at(first, size)) != Terrain::Blocked {
            regions[first] = region;
            pending.push(first);
        }
        while let Some(cell) = pending.pop() {
            let legal = offsets.iter().enumerate().filter(|(bit, _)| steps[cell] >> bit & 1 == 1);
            for next in legal.map(|(_, &offset)| cell.wrapping_add_signed(offset)) {
                if std::mem::replace(&mut regions[next], region) == NO_REGION {
                    pending.push(next);
                }
            }
        }
    }
    regions
}
