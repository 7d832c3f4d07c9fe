//! A lower bound on the layers that take the crate a given way, on a floor with no boxes.

use super::costs::LayerCosts;

/// The rates below are in twelfths of a layer, which makes them whole.
const PARTS: u32 = 12;

/// The least cost of a cell of progress along an axis and along a diagonal.
#[derive(Clone, Copy, Debug)]
pub(super) struct LowerBound {
    /// For each row, or for each column.
    straight: u32,
    /// For each row and each column.
    diagonal: u32,
    /// The most that a crate can gain on those rates by where in its stride it starts and ends.
    head_start: u32,
}

impl LowerBound {
    /// With repeats, a topple and a stand go 3 cells, and a roll goes 1.
    ///
    /// Without, the fastest stride is a topple, a roll and a stand, which go 3 cells one way and 1 across.
    /// The crate cannot go the same 3 again until it has made such a stride across, which gains 1 more cell,
    /// or has toppled and stood up on the spot.
    #[inline]
    pub(super) fn new(costs: LayerCosts, repeats: bool) -> Self {
        let LayerCosts { topple, roll, stand } = costs;
        let (both, stride) = (topple + stand, topple + roll + stand);
        if repeats {
            let diagonal = (PARTS * both / 3).min(PARTS * roll);
            return Self { straight: 0, diagonal, head_start: PARTS * both / 6 };
        }
        let straight = (PARTS * 2 * stride / 4).min(PARTS * (stride + both) / 3);
        Self { straight, diagonal: PARTS * stride / 4, head_start: PARTS * (topple + roll) }
    }

    /// The fewest layers that stand the crate `rows` and `columns` away from its first cell.
    #[inline]
    pub(super) fn layers(self, rows: usize, columns: usize) -> u32 {
        let (rows, columns) = (rows as u32, columns as u32);
        let parts = (rows.max(columns) * self.straight).max((rows + columns) * self.diagonal);
        parts.saturating_sub(self.head_start) / PARTS
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::{BinaryHeap, HashSet};

    use gridrace_core::Direction;
    use gridrace_core::puzzles::crate_chucking::Pose;

    use super::{LayerCosts, LowerBound};

    #[test]
    fn the_bound_holds_and_is_nearly_tight_on_an_endless_floor() {
        for (costs, repeats) in LayerCosts::all().flat_map(|costs| [(costs, false), (costs, true)]) {
            // Undoes tips from the goal. A state has the direction of the tip that follows it.
            let (bound, reach) = (LowerBound::new(costs, repeats), 16);
            let mut heap =
                BinaryHeap::from([Reverse((0, (Pose::Standing as usize, 0_isize, 0_isize, None)))]);
            let (mut seen, mut least_gap_far_off) = (HashSet::new(), u32::MAX);
            while let Some(Reverse((layers, state @ (pose, row, column, next)))) = heap.pop() {
                let distance = row.abs().max(column.abs());
                if distance > reach || !seen.insert(state) {
                    continue;
                }
                let least = bound.layers(row.unsigned_abs(), column.unsigned_abs());
                assert!(least <= layers, "{state:?} {costs:?} {repeats}");
                if distance > reach - 4 {
                    least_gap_far_off = least_gap_far_off.min(layers - least);
                }
                for way in Direction::ALL.into_iter().filter(|&way| repeats || next != Some(way as usize)) {
                    let (earlier, rows, columns) = Pose::ALL[pose].tipped(way.opposite());
                    let state = (earlier as usize, row + rows, column + columns, Some(way as usize));
                    heap.push(Reverse((layers + costs.of(earlier, way), state)));
                }
            }
            assert!(least_gap_far_off <= costs.longest(), "{least_gap_far_off} {costs:?} {repeats}");
        }
    }
}
