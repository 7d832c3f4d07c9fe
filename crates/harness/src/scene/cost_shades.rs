//! The costs of a map's cells, or the numbers of a problem's, in the few levels that a picture can show.

use gridrace_core::{Cell, Size};
use itertools::Itertools;

pub const MOST_SHADES: usize = 5;

pub struct CostShades {
    width: usize,
    /// For each cell in reading order. A wall has none.
    shades: Vec<Option<u8>>,
    /// The lowest and the highest cost of each shade, from the cheapest.
    pub ranges: Vec<[f64; 2]>,
}

impl CostShades {
    /// Each shade stands for about as many different costs. A wall has no `cost`.
    pub(crate) fn of(size: Size, cost: impl Fn(Cell) -> Option<f64>) -> Self {
        let costs = || size.cells().map(&cost);
        let different = costs().flatten().dedup().unique_by(|cost| cost.to_bits());
        let different = different.sorted_by(f64::total_cmp).collect_vec();
        let count = different.len().min(MOST_SHADES);
        let first = |shade: usize| shade * different.len() / count;
        let ranges =
            (0..count).map(|shade| [different[first(shade)], different[first(shade + 1) - 1]]).collect_vec();
        let shade = |cost: f64| ranges.partition_point(|range| range[1] < cost) as u8;
        Self { width: size.width, shades: costs().map(|cost| cost.map(shade)).collect(), ranges }
    }

    pub fn at(&self, cell: Cell) -> Option<usize> {
        self.shades[cell.row * self.width + cell.column].map(usize::from)
    }
}
