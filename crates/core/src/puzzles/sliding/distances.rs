//! Distances round the king, by a [`Flood`] that reuses a [`CachedFlood`] where it can.
//!
//! A search may work in several corridors by turns, so a few floods are cached, and a new one prefers the one
//! whose king was nearest. Which one is reused or replaced affects only the time.

use super::cached_flood::CachedFlood;
use super::flood::Flood;
use super::floor::Floor;
use crate::Cell;

const CACHE_CAPACITY: usize = 4;
/// A flood of fewer layers is not cached.
const FEWEST_CACHED_LAYERS: usize = 40;
/// The most squares that are flooded anew when a cached flood is reused after one step of the king.
const USUAL_REFLOODED: usize = 64;
/// A flood first looks for a cached one to join at this many layers, and then ever less often.
const FIRST_CHECK: usize = 2;

#[derive(Clone, Debug, Default)]
struct CacheEntry {
    cached: CachedFlood,
    /// Where the king was for the cached flood.
    king: Cell,
    last_used: u64,
    /// Squares flooded beyond [`USUAL_REFLOODED`] in each reuse. Two distant parts of a search can keep
    /// rewriting the ends of one cached flood. When that has cost as much as a whole flood, one of them gets
    /// an entry of its own.
    waste: usize,
}

/// The latest flood, and a cache of earlier ones on the same board.
#[derive(Clone, Debug, Default)]
pub(super) struct WalkDistances {
    flood: Flood,
    entries: Vec<CacheEntry>,
    /// How many of the entries belong to this board.
    live: usize,
    /// The entry that holds the latest distances, unless `flood` does.
    reused: Option<usize>,
    clock: u64,
}

impl WalkDistances {
    pub(super) fn clear(&mut self) {
        self.flood.clear();
        (self.live, self.reused) = (0, None);
    }

    /// The number of squares that have a distance from the latest sources.
    #[inline]
    pub(super) fn reached(&self) -> usize {
        self.reused.map_or(self.flood.reached(), |entry| self.entries[entry].cached.len())
    }

    /// The distance to `square` from the latest sources, if it is no more than that of the farthest target.
    #[inline]
    pub(super) fn distance(&self, square: usize) -> Option<u32> {
        match self.reused {
            Some(entry) => self.entries[entry].cached.distance(square),
            None => self.flood.distance(square),
        }
    }

    /// Measures from the nearest of `sources` to `targets`, without reading or writing the cache.
    pub(super) fn measure_uncached<const N: usize>(
        &mut self,
        floor: &Floor,
        king: usize,
        sources: [usize; N],
        targets: impl IntoIterator<Item = usize>,
    ) {
        self.start(floor, king, sources);
        targets.into_iter().for_each(|target| self.flood.extend_to(floor, target));
    }

    /// Measures from the nearer square of a `side` of the king to `targets`.
    pub(super) fn measure(&mut self, floor: &Floor, king: usize, side: [usize; 2], targets: &[usize]) {
        self.start(floor, king, side);
        self.clock += 1;
        let here = floor.cell(king);
        let king_distance = |entry: &CacheEntry| here.manhattan_distance(entry.king);
        let live = &mut self.entries[..self.live];
        live.sort_unstable_by_key(king_distance);

        let (mut usable, mut next_check) = (live.len(), FIRST_CHECK);
        for &target in targets {
            while self.flood.advance(floor, target, next_check) {
                next_check += 1 + next_check / 8;
                let jump_on = |(index, entry): (usize, &CacheEntry)| {
                    let kings = [floor.square(entry.king), king];
                    Some((index, entry.cached.find_jump(floor, kings, &self.flood)?))
                };
                let Some((index, jump)) = live[..usable].iter().enumerate().find_map(jump_on) else {
                    continue;
                };
                let entry = &mut live[index];
                if entry.waste > entry.cached.len() {
                    (entry.waste, usable) = (0, 0);
                    continue;
                }
                let start = self.flood.reached();
                entry.cached.splice(floor, king, &mut self.flood, jump, targets);
                entry.waste += (start + self.flood.reached()).saturating_sub(USUAL_REFLOODED);
                (entry.king, entry.last_used, self.reused) = (here, self.clock, Some(index));
                return;
            }
        }
        if self.flood.layer_count() >= FEWEST_CACHED_LAYERS {
            self.cache_flood(floor, king);
        }
    }

    fn start<const N: usize>(&mut self, floor: &Floor, king: usize, sources: [usize; N]) {
        self.reused = None;
        self.flood.reset(floor, Some(king));
        self.flood.add_layer(sources);
    }

    /// Caches the flood in a spare entry, or else in the least recently used one.
    fn cache_flood(&mut self, floor: &Floor, king: usize) {
        let entry = if self.live < CACHE_CAPACITY {
            self.live += 1;
            self.entries.resize_with(self.entries.len().max(self.live), CacheEntry::default);
            &mut self.entries[self.live - 1]
        } else {
            self.entries.iter_mut().min_by_key(|entry| entry.last_used).expect("every slot is live")
        };
        entry.cached.record(floor, &self.flood);
        (entry.king, entry.last_used, entry.waste) = (floor.cell(king), self.clock, 0);
    }

    pub(super) fn memory(&self) -> usize {
        self.flood.memory() + self.entries.iter().map(|entry| entry.cached.memory()).sum::<usize>()
    }
}
