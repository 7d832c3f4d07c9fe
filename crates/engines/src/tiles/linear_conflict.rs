//! The linear-conflict heuristic (Hansson, Mayer and Yung 1992).

use std::sync::Arc;

use gridrace_core::puzzles::tiles::{LONGEST_SIDE, MOST_CELLS, TileBoard, TileGraph, TileSpace, Tiles};
use gridrace_core::{
    Cost, Heuristic, Observer, Preparation, Prepared, Puzzle, Run, Size, Space, State, Stop,
};

/// The Manhattan distance, and two more moves for each tile that must leave its home row or column to let another pass.
///
/// The tiles that never leave a line keep their order, so they must already be in the order of their homes. Each of
/// the others steps out and back in, across the line, which the Manhattan distance does not count. The bound takes the
/// cheapest such set for each line, and is consistent.
///
/// - **Time:** a lookup for each row and column, in tables that are prepared in about a millisecond.
#[derive(Clone, Debug, Default)]
pub struct LinearConflict {
    table: Option<Arc<Table>>,
}

#[derive(Debug)]
struct Table {
    /// The size and the tiles' costs that it was prepared for.
    key: (Size, Vec<u8>),
    lines: Vec<Line>,
}

#[derive(Debug)]
struct Line {
    cells: Vec<usize>,
    /// For each tile, 1 more than the place of its home along the line, or 0 if that is not in the line.
    digits: [u8; MOST_CELLS],
    /// By the digits of the tiles in the line, what the steps out and in cost.
    detours: Vec<u8>,
}

impl Line {
    fn new(cells: Vec<usize>, costs: &[u8]) -> Self {
        let base = cells.len() + 1;
        let digit = |tile| {
            cells.iter().position(|&home| home == tile && tile != 0).map_or(0, |place| place as u8 + 1)
        };
        let detour = |mut number: usize| {
            // By the place of a tile's home, the cost of the most costly rising sequence that starts with that tile.
            let (mut kept, mut all) = ([0; LONGEST_SIDE], 0);
            while number > 0 {
                if let Some(place) = (number % base).checked_sub(1) {
                    kept[place] =
                        costs[cells[place]] + kept[place + 1..].iter().fold(0, |most, &own| own.max(most));
                    all += costs[cells[place]];
                }
                number /= base;
            }
            2 * (all - kept.into_iter().fold(0, u8::max))
        };
        let detours = (0..base.pow(cells.len() as u32)).map(detour).collect();
        Self { digits: std::array::from_fn(digit), detours, cells }
    }

    #[inline]
    fn detour(&self, tiles: &[u8; MOST_CELLS]) -> Cost {
        let digit = |cell: usize| usize::from(self.digits[usize::from(tiles[cell])]);
        self.detours[self.cells.iter().fold(0, |number, &cell| number * (self.cells.len() + 1) + digit(cell))]
            .into()
    }
}

impl Table {
    fn new(graph: &TileGraph) -> Self {
        let Size { height, width } = graph.size();
        let rows = (0..height).map(|row| (row * width..(row + 1) * width).collect());
        let columns = (0..width).map(|column| (column..height * width).step_by(width).collect());
        let lines = rows.chain(columns).map(|cells| Line::new(cells, graph.costs())).collect();
        Self { key: (graph.size(), graph.costs().to_vec()), lines }
    }
}

impl Heuristic<Tiles> for LinearConflict {
    fn load(&mut self, _: &Tiles, _: &TileBoard) {}

    fn load_space(&mut self, space: &TileSpace) -> Result<(), Stop> {
        let graph = space.graph();
        match self.table.as_deref() {
            Some(Table { key: (size, costs), .. }) if *size == graph.size() && costs == graph.costs() => {
                Ok(())
            }
            _ => Err(Stop::declined(
                "the linear-conflict tables have not been prepared for this size and these rules",
            )),
        }
    }

    #[inline]
    fn to_goal(&self, space: &TileSpace, state: State) -> Cost {
        let tiles = space.graph().tiles(space.packed(state));
        let lines = self.table.as_ref().map_or(&[][..], |table| &table.lines);
        space.to_goal(state) + lines.iter().map(|line| line.detour(&tiles)).sum::<Cost>()
    }

    fn prepare(&mut self, puzzle: &Tiles, goal: &TileBoard, _: &mut Run<impl Observer>) -> Preparation {
        let mut space = TileSpace::default();
        puzzle.load(goal, &mut space);
        let table = Table::new(space.graph());
        let bytes = table.lines.iter().map(|line| line.detours.len()).sum();
        Ok(Some(Prepared::new(table, bytes)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.table = Some(prepared.table());
    }
}
