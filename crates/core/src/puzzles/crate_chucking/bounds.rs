//! Lower bounds that hold under any costs, and know the no-repeat rule.
//!
//! Look at the crate's shadow on one line: a row, a column or a diagonal. Forget the boxes and where the
//! crate is across that line, but keep its pose and last direction. Every real move is a move of the shadow
//! at the same cost, so the shadow's exact distances are a consistent bound, and so is the greatest of the
//! four. They depend on the rules alone, so they are tabulated once for all boards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{CrateChucking, Pose};
use crate::{Cost, Direction, Size};

/// A row or column moves the shadow on each line by this much.
const LINES: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
/// Room to turn round in, so that no distance depends on where the table ends.
const MARGIN: usize = 16;
/// Three poses by four last directions.
const STANCES: usize = 12;

/// Distances between the shadow of a standing crate at offset 0 and every other shadow.
#[derive(Clone, Debug, Default)]
pub(super) struct Bounds {
    rules: CrateChucking,
    reach: usize,
    to_origin: [Vec<u32>; 4],
    from_origin: [Vec<u32>; 4],
}

impl Bounds {
    /// Makes the tables cover a board of `size`.
    pub(super) fn prepare(&mut self, rules: &CrateChucking, size: Size) {
        let reach = size.height + size.width + MARGIN;
        if self.rules != *rules || self.reach < reach {
            (self.rules, self.reach) = (*rules, reach.next_power_of_two());
            self.to_origin = LINES.map(|line| self.distances(line, true));
            self.from_origin = LINES.map(|line| self.distances(line, false));
        }
    }

    /// A bound on the cost of standing at the origin, from `offset` rows and columns away.
    #[inline]
    pub(super) fn to_origin(&self, offset: (isize, isize), stance: usize) -> Cost {
        self.greatest(&self.to_origin, offset, stance)
    }

    /// A bound on the cost of reaching `offset` from the origin, where the first move is free to choose.
    #[inline]
    pub(super) fn origin_to(&self, offset: (isize, isize), stance: usize) -> Cost {
        self.greatest(&self.from_origin, offset, stance)
    }

    pub(super) fn memory(&self) -> usize {
        self.to_origin.iter().chain(&self.from_origin).map(|table| size_of_val(&table[..])).sum()
    }

    #[inline]
    fn greatest(&self, tables: &[Vec<u32>; 4], (rows, columns): (isize, isize), stance: usize) -> Cost {
        let on_line = |line: usize| {
            let shadow = self.reach.wrapping_add_signed(rows * LINES[line].0 + columns * LINES[line].1);
            tables[line][shadow * STANCES + stance]
        };
        on_line(0).max(on_line(1)).max(on_line(2).max(on_line(3))).into()
    }

    fn distances(&self, line: (isize, isize), backwards: bool) -> Vec<u32> {
        let shadows = 2 * self.reach + 1;
        let mut distances = vec![u32::MAX; shadows * STANCES];
        let mut heap: BinaryHeap<_> = (0..4).map(|last| Reverse((0, self.reach * STANCES + last))).collect();
        while let Some(Reverse((distance, node))) = heap.pop() {
            if distance >= distances[node] {
                continue;
            }
            distances[node] = distance;
            let (pose, last) = (Pose::ALL[node % STANCES / 4], Direction::ALL[node % 4]);
            for other in Direction::ALL.into_iter().filter(|&other| other != last || self.rules.allow_repeat)
            {
                // Forwards `other` is the next move. Backwards it is the one before `last`, which is undone.
                let (next, rows, columns) = pose.tipped(if backwards { last.opposite() } else { other });
                let energy =
                    if backwards { next.energy(last, &self.rules) } else { pose.energy(other, &self.rules) };
                let shadow = (node / STANCES).wrapping_add_signed(rows * line.0 + columns * line.1);
                if shadow < shadows {
                    let neighbour = shadow * STANCES + next as usize * 4 + other as usize;
                    heap.push(Reverse((distance + energy as u32, neighbour)));
                }
            }
        }
        distances
    }
}
