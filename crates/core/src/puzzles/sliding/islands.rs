//! Tells without a flood whether a walk round the king is possible.
//!
//! Obstacles that touch, even at a corner, form an island, and the frame is one too. In the plane, two sides
//! of the king are cut off from each other exactly when a closed chain of blocked squares runs between them.
//! Such a chain passes through the king. So it exists exactly when one island touches the king both
//! clockwise and anticlockwise of the way from one side to the other.

use super::floor::Floor;
use crate::Direction;

/// The twelve squares round the king, clockwise, as rows and columns from its top-left square.
#[rustfmt::skip]
const RIM: [(isize, isize); 12] = [
    (-1, 0), (-1, 1), (-1, 2),
    (0, 2), (1, 2), (2, 2),
    (2, 1), (2, 0), (2, -1),
    (1, -1), (0, -1), (-1, -1),
];
/// Where each side starts in [`RIM`].
const SIDES: [usize; 4] = [0, 6, 9, 3];

const UNNAMED: u32 = u32::MAX;
/// The name of the frame's island. Any other is named after one of its squares.
const FRAME: u32 = 0;

/// The islands of one board, each found when it is first asked about.
#[derive(Clone, Debug, Default)]
pub(super) struct Islands {
    /// The island of each obstacle. Empty until the first question.
    names: Vec<u32>,
    members: Vec<usize>,
}

impl Islands {
    pub(super) fn forget(&mut self) {
        self.names.clear();
    }

    /// Whether no walk leads from side `from` of the king to side `to`, given that both are free.
    pub(super) fn separate(&mut self, floor: &Floor, king: usize, from: Direction, to: Direction) -> bool {
        self.names.resize(floor.squares(), UNNAMED);
        let (from, to) = (SIDES[from as usize], SIDES[to as usize]);
        let mut names = [UNNAMED; RIM.len()];
        for (name, (rows, columns)) in names.iter_mut().zip(RIM) {
            *name = self.name(floor, floor.offset(king, rows, columns));
        }
        let (before, rest) = names.split_at(from.min(to));
        let (between, after) = rest.split_at(from.abs_diff(to));
        between.iter().any(|name| *name != UNNAMED && before.iter().chain(after).any(|other| other == name))
    }

    /// The island of `square`, or [`UNNAMED`] if it is free.
    #[inline(always)]
    fn name(&mut self, floor: &Floor, square: usize) -> u32 {
        if floor.is_frame(square) {
            return FRAME;
        }
        if self.names[square] == UNNAMED && !floor.are_free([square]) {
            self.explore(floor, square);
        }
        self.names[square]
    }

    /// Names every obstacle on the island of `first`.
    #[cold]
    fn explore(&mut self, floor: &Floor, first: usize) {
        self.members.clear();
        self.members.push(first);
        self.names[first] = first as u32;
        let (mut explored, mut touches_frame) = (0, false);
        while let Some(&square) = self.members.get(explored) {
            explored += 1;
            for (rows, columns) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
                let next = floor.offset(square, rows, columns);
                if floor.is_frame(next) {
                    touches_frame = true;
                } else if !floor.are_free([next]) && self.names[next] == UNNAMED {
                    self.names[next] = first as u32;
                    self.members.push(next);
                }
            }
        }
        if touches_frame {
            self.members.iter().for_each(|&square| self.names[square] = FRAME);
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.names.capacity() * size_of::<u32>() + self.members.capacity() * size_of::<usize>()
    }
}
