//! The steps that are legal from each cell. They are found once for a map, so loading a query costs nothing.

use super::{Diagonals, Step};
use crate::{BitGrid, Size};

/// For each cell, a bit for each of [`Step::ALL`] that is legal from it. The way back is then legal too.
#[derive(Debug, Default)]
pub(super) struct LegalSteps {
    pub(super) width: u32,
    /// 2^64 - 1 over the width. Multiplying by it finds the row of any 32-bit state exactly, and sooner than dividing.
    pub(super) reciprocal: u64,
    /// What each step adds to a state.
    pub(super) offsets: [i32; 8],
    pub(super) steps: Vec<u8>,
}

impl LegalSteps {
    pub(super) fn new(blocked: &BitGrid, water: &BitGrid, diagonals: Diagonals) -> Self {
        let Size { height, width } = blocked.size();
        let deltas = Step::ALL.map(Step::delta);
        let offsets = deltas.map(|(rows, columns)| (rows * width as isize + columns) as i32);
        // A byte a cell inside a blocked border: 0 blocked, 1 water, 2 land. Whole rows then compare at once.
        let pitch = width + 2;
        let (mut terrain, mut dry) = (vec![0; (height + 2) * pitch], vec![0; width]);
        for row in 0..height {
            let cells = &mut terrain[(row + 1) * pitch + 1..][..width];
            blocked.unpack_clear(row, cells);
            water.unpack_clear(row, &mut dry);
            cells.iter_mut().zip(&dry).for_each(|(cell, dry)| *cell += *cell & dry);
        }
        // How many of the two cells beside a diagonal must be passable. No step has three.
        let needed = match diagonals {
            Diagonals::CutBothCorners => 0,
            Diagonals::CutOneCorner => 1,
            Diagonals::CutNoCorner => 2,
            Diagonals::None => 3,
        };
        let mut steps = vec![0; height * width];
        for row in 0..height {
            let shifted = |rows: isize, columns: isize| {
                let first = ((row + 1) * pitch + 1).wrapping_add_signed(rows * pitch as isize + columns);
                &terrain[first..][..width]
            };
            let steps = &mut steps[row * width..][..width];
            for (index, (rows, columns)) in deltas.into_iter().enumerate() {
                let (here, next) = (shifted(0, 0), shifted(rows, columns));
                let beside = [shifted(rows, 0), shifted(0, columns)];
                let needed = if rows != 0 && columns != 0 { needed } else { 0 };
                for x in 0..width {
                    let passable = u8::from(beside[0][x] == here[x]) + u8::from(beside[1][x] == here[x]);
                    steps[x] |=
                        u8::from((next[x] == here[x]) & (passable >= needed) & (here[x] != 0)) << index;
                }
            }
        }
        Self { width: width as u32, reciprocal: u64::MAX / width.max(1) as u64, offsets, steps }
    }
}
