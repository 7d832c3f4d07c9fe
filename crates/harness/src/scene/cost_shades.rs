//! The costs of a map's cells, in the few levels that a picture can show.

use gridrace_core::{Cell, Size};
use itertools::Itertools;

use crate::{Board, Maps};

pub const MOST_SHADES: usize = 5;

pub struct CostShades {
    width: usize,
    /// For each cell in reading order. A wall has none.
    shades: Vec<Option<u8>>,
    /// The lowest and the highest cost of each shade, from the cheapest.
    pub ranges: Vec<[f64; 2]>,
}

impl CostShades {
    /// Each shade stands for about as many different costs. None if every cell costs 1.
    pub(crate) fn of(maps: &dyn Maps, board: &Board, size: Size) -> Option<Self> {
        let costs = || size.cells().map(|cell| Some(maps.cost(board, cell).abs()).filter(|&cost| cost > 0.0));
        let different =
            maps.is_weighted(board).then(costs)?.flatten().dedup().unique_by(|cost| cost.to_bits());
        let different = different.sorted_by(f64::total_cmp).collect_vec();
        let count = different.len().min(MOST_SHADES);
        let first = |shade: usize| shade * different.len() / count;
        let ranges =
            (0..count).map(|shade| [different[first(shade)], different[first(shade + 1) - 1]]).collect_vec();
        let shade = |cost: f64| ranges.partition_point(|range| range[1] < cost) as u8;
        Some(Self { width: size.width, shades: costs().map(|cost| cost.map(shade)).collect(), ranges })
    }

    pub fn at(&self, cell: Cell) -> Option<usize> {
        self.shades[cell.row * self.width + cell.column].map(usize::from)
    }
}
