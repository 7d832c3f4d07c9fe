//! Distances round the king, by a [`Flood`] that takes a [`Trail`] where it can.
//!
//! A search may work in several corridors by turns, so a few trails are kept, and a flood prefers the one
//! whose king was nearest. Which one is taken or replaced affects only the time.

use super::flood::Flood;
use super::floor::Floor;
use super::trail::Trail;
use crate::Cell;

const MOST_TRAILS: usize = 4;
/// A flood of fewer fronts is not kept.
const SHORTEST_TRAIL: usize = 40;
/// Following a trail for one step of the king floods no more squares than this.
const USUAL_ENDS: usize = 64;

#[derive(Clone, Debug, Default)]
struct Slot {
    trail: Trail,
    /// The king that the trail goes round.
    king: Cell,
    last_used: u64,
    /// Squares flooded for unusually long ends. Two parts of a search can drag one trail to and fro. When that
    /// has cost as much as a whole flood, one of them gets a trail of its own.
    waste: usize,
}

/// The latest flood, and the trails of earlier ones on the same board.
#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    flood: Flood,
    slots: Vec<Slot>,
    /// How many of the slots belong to this board.
    live: usize,
    /// The slot that holds the latest distances, unless `flood` does.
    followed: Option<usize>,
    clock: u64,
}

impl Survey {
    pub(super) fn load(&mut self, floor: &Floor) {
        self.flood.load(floor);
        self.live = 0;
    }

    /// The distance to `square` from the latest sources, if it is no more than that of the farthest target.
    #[inline]
    pub(super) fn distance(&self, square: usize) -> Option<u32> {
        match self.followed {
            Some(slot) => self.slots[slot].trail.distance(square),
            None => self.flood.distance(square),
        }
    }

    /// Measures from one square to `targets`, with no thought of trails.
    pub(super) fn measure_once(&mut self, floor: &Floor, king: usize, source: usize, mut targets: &[usize]) {
        self.start(floor, king, [source]);
        while self.flood.advance(floor, &mut targets) {}
    }

    /// Measures from the nearer square of a `side` of the king to `targets`.
    pub(super) fn measure(&mut self, floor: &Floor, king: usize, side: [usize; 2], mut targets: &[usize]) {
        self.start(floor, king, side);
        self.clock += 1;
        let here = floor.cell(king);
        let remoteness =
            |slot: &Slot| here.row.abs_diff(slot.king.row) + here.column.abs_diff(slot.king.column);
        let live = &mut self.slots[..self.live];
        live.sort_unstable_by_key(remoteness);

        let mut usable = live.len();
        while self.flood.advance(floor, &mut targets) {
            let jump_on = |(index, slot): (usize, &Slot)| {
                Some((index, slot.trail.jump(floor, [floor.square(slot.king), king], &self.flood)?))
            };
            let Some((index, jump)) = live[..usable].iter().enumerate().find_map(jump_on) else { continue };
            let slot = &mut live[index];
            if slot.waste > slot.trail.len() {
                (slot.waste, usable) = (0, 0);
                continue;
            }
            let start = self.flood.reached();
            slot.trail.follow(floor, king, &mut self.flood, jump, targets);
            slot.waste += (start + self.flood.reached()).saturating_sub(USUAL_ENDS);
            (slot.king, slot.last_used, self.followed) = (here, self.clock, Some(index));
            return;
        }
        if self.flood.fronts() >= SHORTEST_TRAIL {
            self.keep(floor, king);
        }
    }

    fn start<const N: usize>(&mut self, floor: &Floor, king: usize, sources: [usize; N]) {
        self.followed = None;
        self.flood.reset(floor, king);
        self.flood.add_front(sources);
    }

    /// Records the flood in a spare slot, or else in the one unused for longest.
    fn keep(&mut self, floor: &Floor, king: usize) {
        let slot = if self.live < MOST_TRAILS {
            self.live += 1;
            self.slots.resize_with(self.slots.len().max(self.live), Slot::default);
            &mut self.slots[self.live - 1]
        } else {
            self.slots.iter_mut().min_by_key(|slot| slot.last_used).expect("every slot is live")
        };
        slot.trail.record(floor, &self.flood);
        (slot.king, slot.last_used, slot.waste) = (floor.cell(king), self.clock, 0);
    }

    pub(super) fn memory(&self) -> usize {
        self.flood.memory() + self.slots.iter().map(|slot| slot.trail.memory()).sum::<usize>()
    }
}
