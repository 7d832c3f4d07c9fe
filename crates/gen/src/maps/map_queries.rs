//! Queries for a map that has no scenario.

use gridrace_core::puzzles::octile::{Diagonals, Map, Query, Step};
use gridrace_core::{Cell, Size};

use super::regions::Regions;
use crate::Random;

/// Queries of the kinds that have caused reported bugs in pathfinding libraries.
#[derive(Clone, Copy)]
enum Awkward {
    Reversed,
    SameCell,
    Neighbours,
    Unreachable,
    Corners,
    Border,
    /// Two passable cells that touch only at a corner.
    Pinch,
    Repeated,
}

const AWKWARD: [Awkward; 8] = {
    use Awkward::*;
    [Reversed, SameCell, Neighbours, Unreachable, Corners, Border, Pinch, Repeated]
};

/// After one of each kind, one query in this many is awkward.
const QUERIES_PER_AWKWARD: usize = 10;

/// Endless queries on the map of `model`, which follow from `seed` whatever the rule. Most join two random cells. The
/// second to the ninth are each of an awkward kind, where the map has room for it. A map of walls gives none.
pub fn map_queries(model: Query, seed: u64) -> impl Iterator<Item = Query> {
    let (places, mut random, mut last) = (Places::of(model.map()), Random::for_item(seed, "map", 0), None);
    (0..).map_while(move |index: usize| {
        let turn = match index {
            0 => None,
            _ if index <= AWKWARD.len() => Some(index - 1),
            _ => index.is_multiple_of(QUERIES_PER_AWKWARD).then_some(index / QUERIES_PER_AWKWARD),
        };
        let start = places.usual.any_cell(&mut random)?;
        let awkward = turn.map(|turn| AWKWARD[turn % AWKWARD.len()]);
        let ends = awkward.and_then(|kind| places.ends(kind, model.map(), start, last?, &mut random));
        let [start, goal] = ends.unwrap_or_else(|| [start, places.usual.cell_joined_to(start, &mut random)]);
        last = Some([start, goal]);
        model.with_ends(start, goal)
    })
}

struct Places {
    usual: Regions,
    /// No rule joins more than these do.
    widest: Regions,
    /// The passable cells of the outermost rows and columns that have any.
    border: Vec<Cell>,
    /// The passable cell that is nearest to each corner, in reading order.
    corners: Vec<Cell>,
    pinches: Vec<[Cell; 2]>,
}

impl Places {
    fn of(map: &Map) -> Self {
        let (size, is_open) = (map.size(), |cell| map.walls().is_clear(cell));
        let open = || size.cells().filter(|&cell| is_open(cell));
        let outermost = |line: fn(Cell) -> usize| [open().map(line).min(), open().map(line).max()];
        let (rows, columns) = (outermost(|cell| cell.row), outermost(|cell| cell.column));
        let border =
            open().filter(|cell| rows.contains(&Some(cell.row)) || columns.contains(&Some(cell.column)));
        let nearest = |corner: Cell| {
            let (row, column) = (corner.row * size.height, corner.column * size.width);
            open().min_by_key(|cell| cell.row.abs_diff(row) + cell.column.abs_diff(column))
        };
        let pinch = |cell: Cell, across| {
            let is_pinched = !is_open(cell.offset(1, 0)) && !is_open(cell.offset(0, across));
            (is_pinched && is_open(cell.offset(1, across))).then(|| [cell, cell.offset(1, across)])
        };
        Self {
            usual: Regions::of(map, Diagonals::default()),
            widest: Regions::of(map, Diagonals::CutBothCorners),
            border: border.collect(),
            corners: Size::square(2).cells().filter_map(nearest).collect(),
            pinches: open().flat_map(|cell| [-1, 1].map(|across| pinch(cell, across))).flatten().collect(),
        }
    }

    /// The ends of a query of `kind`, if the map has one. `start` is any passable cell, and `last` the query before.
    fn ends(
        &self,
        kind: Awkward,
        map: &Map,
        start: Cell,
        last: [Cell; 2],
        random: &mut Random,
    ) -> Option<[Cell; 2]> {
        Some(match kind {
            Awkward::Reversed => [last[1], last[0]],
            Awkward::Repeated => last,
            Awkward::SameCell => [start; 2],
            Awkward::Neighbours => {
                let mut around = Step::ALL.map(|step| start.offset(step.delta().0, step.delta().1));
                random.shuffle(&mut around);
                [start, around.into_iter().find(|&cell| map.walls().is_clear(cell))?]
            }
            Awkward::Unreachable => {
                let goal = self.widest.cell_apart_from(start, random);
                [start, goal.or_else(|| self.usual.cell_apart_from(start, random))?]
            }
            Awkward::Corners => {
                let corner = random.below(self.corners.len());
                [self.corners[corner], self.corners[self.corners.len() - 1 - corner]]
            }
            Awkward::Border => [*random.pick(&self.border)?, *random.pick(&self.border)?],
            Awkward::Pinch => {
                let mut ends = *random.pick(&self.pinches)?;
                random.shuffle(&mut ends);
                ends
            }
        })
    }
}
