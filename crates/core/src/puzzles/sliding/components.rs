//! Tells without a flood whether a walk round the king is possible.
//!
//! Obstacles that touch, even at a corner, form a connected component, and the frame is one too. In the
//! plane, two sides of the king are cut off from each other exactly when a closed chain of blocked squares
//! runs between them. Such a chain passes through the king. So it exists exactly when one component touches
//! the king both clockwise and anticlockwise of the way from one side to the other.

use super::floor::Floor;
use crate::Direction;

/// The twelve squares round the king, clockwise, as rows and columns from its top-left square.
#[rustfmt::skip]
const AROUND_KING: [(isize, isize); 12] = [
    (-1, 0), (-1, 1), (-1, 2),
    (0, 2), (1, 2), (2, 2),
    (2, 1), (2, 0), (2, -1),
    (1, -1), (0, -1), (-1, -1),
];
/// Where each side starts in [`AROUND_KING`].
const SIDE_STARTS: [usize; 4] = [0, 6, 9, 3];

const NO_COMPONENT: u32 = u32::MAX;
/// The id of the frame's component. Any other has the number of one of its squares.
const FRAME_COMPONENT: u32 = 0;

/// The components of one board, each found when it is first asked about.
#[derive(Clone, Debug, Default)]
pub(super) struct WallComponents {
    /// The component of each obstacle. Empty until the first query.
    ids: Vec<u32>,
    members: Vec<usize>,
}

impl WallComponents {
    pub(super) fn clear(&mut self) {
        self.ids.clear();
    }

    /// Whether no walk leads from side `from` of the king to side `to`, given that both are free.
    pub(super) fn separates(&mut self, floor: &Floor, king: usize, from: Direction, to: Direction) -> bool {
        self.ids.resize(floor.squares(), NO_COMPONENT);
        let (from, to) = (SIDE_STARTS[from as usize], SIDE_STARTS[to as usize]);
        let mut ids = [NO_COMPONENT; AROUND_KING.len()];
        for (id, (rows, columns)) in ids.iter_mut().zip(AROUND_KING) {
            *id = self.id(floor, floor.offset(king, rows, columns));
        }
        let (before, rest) = ids.split_at(from.min(to));
        let (between, after) = rest.split_at(from.abs_diff(to));
        between.iter().any(|id| *id != NO_COMPONENT && before.iter().chain(after).any(|other| other == id))
    }

    /// The component of `square`, or [`NO_COMPONENT`] if it is free.
    #[inline(always)]
    fn id(&mut self, floor: &Floor, square: usize) -> u32 {
        if floor.is_frame(square) {
            return FRAME_COMPONENT;
        }
        if self.ids[square] == NO_COMPONENT && !floor.are_free([square]) {
            self.fill_component(floor, square);
        }
        self.ids[square]
    }

    /// Gives an id to every obstacle in the component of `first`.
    #[cold]
    fn fill_component(&mut self, floor: &Floor, first: usize) {
        self.members.clear();
        self.members.push(first);
        self.ids[first] = first as u32;
        let (mut explored, mut touches_frame) = (0, false);
        while let Some(&square) = self.members.get(explored) {
            explored += 1;
            for (rows, columns) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
                let next = floor.offset(square, rows, columns);
                if floor.is_frame(next) {
                    touches_frame = true;
                } else if !floor.are_free([next]) && self.ids[next] == NO_COMPONENT {
                    self.ids[next] = first as u32;
                    self.members.push(next);
                }
            }
        }
        if touches_frame {
            self.members.iter().for_each(|&square| self.ids[square] = FRAME_COMPONENT);
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.ids.capacity() * size_of::<u32>() + self.members.capacity() * size_of::<usize>()
    }
}
