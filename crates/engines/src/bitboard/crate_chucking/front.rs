//! The tiles that a wave is passing through.
//!
//! A tile wakes when a tip lands in it, and sleeps again once it makes none. Both are rare beside the visits
//! between them, so the list of tiles to visit is kept from level to level and not built anew.

use fearless_simd::{Simd, u64x4};

use super::horizon::Horizon;
use super::placements::{TIPS, Tips, each_direction, is_empty, load, store, union};
use super::table::Table;
use super::tiling::Tiling;

/// The value of [`Front::asleep`] for a sleeping tile: a mask that lets every bit through.
const ASLEEP: u64 = u64::MAX;

/// What a [`Front`] keeps its tables in.
#[derive(Debug, Default)]
pub(super) struct FrontMemory {
    unmade: Table,
    asleep: Vec<u64>,
    last_level: Vec<Option<u32>>,
    list: Vec<u32>,
    entered: Vec<u32>,
}

impl FrontMemory {
    pub(super) fn new(tiles: usize) -> Self {
        let (asleep, last_level) = (vec![ASLEEP; tiles], vec![None; tiles]);
        Self { unmade: Table::new(tiles), asleep, last_level, list: vec![0; tiles], entered: Vec::new() }
    }

    /// Forgets the last wave, and calls `also` with each tile that it entered.
    #[inline(always)]
    pub(super) fn clear(&mut self, mut also: impl FnMut(usize)) {
        for tile in self.entered.drain(..).map(|tile| tile as usize) {
            (self.asleep[tile], self.last_level[tile]) = (ASLEEP, None);
            also(tile);
        }
    }

    /// A front with every tile asleep, provided that the memory is clear.
    #[inline(always)]
    pub(super) fn front<'a>(&'a mut self, tiling: Tiling<'a>, horizon: &'a mut Horizon) -> Front<'a> {
        // Slices of one length share their bounds checks.
        let count = tiling.len();
        Front {
            tiling,
            horizon,
            unmade: self.unmade.tiles(count),
            asleep: &mut self.asleep[..count],
            last_level: &mut self.last_level[..count],
            list: &mut self.list[..count],
            awake: 0,
            entered: &mut self.entered,
        }
    }

    pub(super) fn memory(&self) -> usize {
        let lists = (self.list.len() + self.entered.capacity()) * size_of::<u32>();
        self.unmade.memory() + size_of_val(&self.asleep[..]) + size_of_val(&self.last_level[..]) + lists
    }
}

/// Which tiles a wave visits, and what is left to do in each.
pub(super) struct Front<'a> {
    tiling: Tiling<'a>,
    horizon: &'a mut Horizon,
    /// For each tile that has been entered, the legal tips that have not been made yet.
    unmade: &'a mut [Tips],
    /// [`ASLEEP`], or 0 for a tile that is awake or has been dropped.
    asleep: &'a mut [u64],
    /// For each tile that has been entered, the last level on which it is within the horizon.
    last_level: &'a mut [Option<u32>],
    /// The tiles that are awake, and then room for the rest.
    list: &'a mut [u32],
    awake: usize,
    entered: &'a mut Vec<u32>,
}

impl Front<'_> {
    /// The tile at `place` in the list of those awake. Waking adds to its end.
    #[inline(always)]
    pub(super) fn tile(&self, place: usize) -> Option<usize> {
        (place < self.awake).then(|| self.list[place] as usize)
    }

    /// Makes the tips of `tile` that are `allowed`, legal and new, and writes them to `made`.
    #[inline(always)]
    pub(super) fn make<S: Simd>(&mut self, simd: S, tile: usize, allowed: [u64x4<S>; 4], made: &mut Tips) {
        each_direction!(way => {
            let unmade = load(simd, &self.unmade[tile][way]);
            store(unmade & !allowed[way], &mut self.unmade[tile][way]);
            store(unmade & allowed[way], &mut made[way]);
        });
    }

    /// Wakes the tiles round `tile` in which its tips `made` land on `level`.
    #[inline(always)]
    pub(super) fn wake_around<S: Simd>(&mut self, simd: S, tile: usize, made: &Tips, level: u32) {
        let spills = each_direction!(way => {
            TIPS[way].spill(simd, load(simd, &made[way])) & self.asleep[self.tiling.beside(tile, way)]
        });
        if !is_empty(union(spills)) {
            std::hint::cold_path();
            // One loop over bits is mispredicted less often than four tests.
            let [up, down, left, right] = each_direction!(way => u32::from(!is_empty(spills[way])) << way);
            let mut ways = up | down | left | right;
            while ways != 0 {
                self.wake(simd, self.tiling.beside(tile, ways.trailing_zeros() as usize), level);
                ways &= ways - 1;
            }
        }
    }

    /// Lists a sleeping tile from `level` on, or drops it if it is past the horizon.
    #[inline(always)]
    pub(super) fn wake<S: Simd>(&mut self, simd: S, tile: usize, level: u32) {
        if self.last_level[tile].is_none() {
            self.entered.push(tile as u32);
            self.last_level[tile] = Some(self.horizon.enter(self.tiling.corner(tile), level));
            self.tiling.legal_tips(simd, tile, &mut self.unmade[tile]);
        }
        self.asleep[tile] = 0;
        if Some(level) <= self.last_level[tile] {
            self.list[self.awake] = tile as u32;
            self.awake += 1;
        } else {
            self.horizon.note_drop(true);
        }
    }

    /// Puts to sleep the tiles that `made` nothing on `level`, and drops those past the horizon.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&mut self, simd: S, made: &[Tips], level: u32) {
        let list = &mut self.list[..self.awake];
        let (mut kept, mut is_any_dropped) = (0, false);
        // There is no branch on a tile's fate, which cannot be predicted.
        for place in 0..list.len() {
            let tile = list[place] as usize;
            let is_idle = is_empty(union(each_direction!(way => load(simd, &made[tile][way]))));
            let is_late = Some(level) > self.last_level[tile];
            self.asleep[tile] = ASLEEP * u64::from(is_idle);
            is_any_dropped |= !is_idle & is_late;
            list[kept] = tile as u32;
            kept += usize::from(!is_idle & !is_late);
        }
        self.horizon.note_drop(is_any_dropped);
        self.awake = kept;
    }
}
