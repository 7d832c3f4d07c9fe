//! A long flood, kept so that the next one can skip its middle.
//!
//! Where the king blocks a corridor, each of its steps sends the open squares round the same long loop, and
//! only the two ends of the flood change. The next front of any flood is the neighbours of the last one, less
//! the last two. So once two fronts in a row equal two of a trail's, the flood will repeat the trail, up to the
//! first front that is next to either king, the old or the new. It can jump there, and its new ends replace the
//! trail's. A step of the king then costs the length of the ends, and not that of the loop.

use std::collections::VecDeque;

use super::flood::Flood;
use super::floor::Floor;
use crate::Direction;

const OFF_TRAIL: u32 = u32::MAX;
/// Levels count modulo 2^31, so that they can drift for ever and never be [`OFF_TRAIL`].
const LEVEL_MASK: u32 = u32::MAX >> 1;
/// A shorter jump is not worth its splice.
const SHORTEST_JUMP: usize = 8;

/// The fronts of a flood, as a list that can grow and shrink at both ends.
#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    /// For each square, its distance plus `first_level`. Changing that renumbers all fronts at once.
    levels: Vec<u32>,
    first_level: u32,
    squares: VecDeque<u32>,
    front_sizes: VecDeque<u32>,
}

/// The distances along a trail at which a flood joins it and must leave it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jump {
    join: usize,
    leave: usize,
}

impl Trail {
    /// The number of squares.
    pub(super) fn len(&self) -> usize {
        self.squares.len()
    }

    #[inline]
    pub(super) fn distance(&self, square: usize) -> Option<u32> {
        let level = self.levels[square];
        (level != OFF_TRAIL).then(|| level.wrapping_sub(self.first_level) & LEVEL_MASK)
    }

    /// Becomes a copy of `flood`.
    pub(super) fn record(&mut self, floor: &Floor, flood: &Flood) {
        self.squares.drain(..).for_each(|square| self.levels[square as usize] = OFF_TRAIL);
        self.front_sizes.clear();
        self.levels.resize(floor.squares(), OFF_TRAIL);
        self.append(flood, 0);
    }

    /// The jump that `flood` can make from its newest front. The `kings` are the trail's and the flood's.
    #[inline]
    pub(super) fn jump(&self, floor: &Floor, kings: [usize; 2], flood: &Flood) -> Option<Jump> {
        let newest = flood.fronts() - 1;
        let join = self.distance(flood.front(newest)[0] as usize)? as usize;
        let last = self.front_sizes.len() - 1;
        // To join far along would spoil a trail that may serve another part of the search.
        if join > newest + last / 4
            || !self.has_front(join, flood.front(newest))
            || !self.has_front(join.checked_sub(1)?, flood.front(newest - 1))
        {
            return None;
        }
        let mut leave = last;
        for side in Direction::ALL {
            for square in kings.map(|king| floor.side(king, side)).as_flattened() {
                if let Some(distance) = self.distance(*square).filter(|&distance| distance as usize >= join) {
                    leave = leave.min(distance as usize);
                }
            }
        }
        // The fronts after `leave` are lost. If they are the greater part, a later jump will do better.
        (leave - join >= SHORTEST_JUMP.max(last - leave)).then_some(Jump { join, leave })
    }

    #[inline]
    fn has_front(&self, distance: usize, front: &[u32]) -> bool {
        self.front_sizes[distance] as usize == front.len()
            && front.iter().all(|&square| self.distance(square as usize) == Some(distance as u32))
    }

    /// Makes `jump`, and carries `flood` on to `targets`. The trail then holds the whole of it.
    pub(super) fn follow(
        &mut self,
        floor: &Floor,
        king: usize,
        flood: &mut Flood,
        jump: Jump,
        targets: &[usize],
    ) {
        let lost: u32 = self.front_sizes.drain(jump.leave + 1..).sum();
        let kept = self.squares.len() - lost as usize;
        self.squares.drain(kept..).for_each(|square| self.levels[square as usize] = OFF_TRAIL);
        self.replace_start(jump.join + 1, flood);

        flood.reset(floor, king);
        let [before, last] = [2, 1].map(|back| self.front_sizes[self.front_sizes.len() - back] as usize);
        let mut squares =
            self.squares.range(self.squares.len() - before - last..).map(|&square| square as usize);
        flood.add_front(squares.by_ref().take(before));
        flood.add_front(squares);
        for target in targets {
            if self.distance(*target).is_none() {
                while flood.advance(floor, &mut std::slice::from_ref(target)) {}
            }
        }
        self.append(flood, 2);
    }

    /// Puts the fronts of `flood` in place of the first `fronts`.
    fn replace_start(&mut self, fronts: usize, flood: &Flood) {
        let lost: u32 = self.front_sizes.drain(..fronts).sum();
        self.squares.drain(..lost as usize).for_each(|square| self.levels[square as usize] = OFF_TRAIL);
        self.first_level = self.first_level.wrapping_add(fronts as u32);
        for front in (0..flood.fronts()).rev().map(|distance| flood.front(distance)) {
            self.first_level = self.first_level.wrapping_sub(1);
            self.front_sizes.push_front(front.len() as u32);
            for &square in front {
                self.levels[square as usize] = self.first_level & LEVEL_MASK;
                self.squares.push_front(square);
            }
        }
    }

    /// Adds the fronts of `flood`, from distance `first` on.
    fn append(&mut self, flood: &Flood, first: usize) {
        for front in (first..flood.fronts()).map(|distance| flood.front(distance)) {
            let level = self.first_level.wrapping_add(self.front_sizes.len() as u32) & LEVEL_MASK;
            self.front_sizes.push_back(front.len() as u32);
            for &square in front {
                self.levels[square as usize] = level;
                self.squares.push_back(square);
            }
        }
    }

    pub(super) fn memory(&self) -> usize {
        (self.levels.capacity() + self.squares.capacity() + self.front_sizes.capacity()) * size_of::<u32>()
    }
}
