//! The tiles that hold the frontier of a search, which are called awake.
//!
//! A tile wakes when a tip lands in it, and sleeps again once it makes none. Both are rare compared with the
//! visits between them, so the list of tiles to visit is kept from layer to layer and not built anew.

use fearless_simd::{Simd, u64x4};

use super::move_limit::MoveLimit;
use super::placements::{TIPS, Tips, each_direction, is_empty, load, store, union};
use super::tiling::Tiling;
use super::tip_table::TipTable;

/// The value of [`AwakeTiles::asleep`] for a sleeping tile: a mask that lets every bit through.
const ASLEEP: u64 = u64::MAX;

/// The storage behind [`AwakeTiles`], kept from search to search.
#[derive(Debug, Default)]
pub(super) struct AwakeTilesMemory {
    unmade: TipTable,
    asleep: Vec<u64>,
    last_layer: Vec<Option<u32>>,
    list: Vec<u32>,
    entered: Vec<u32>,
}

impl AwakeTilesMemory {
    pub(super) fn new(tiles: usize) -> Self {
        let (asleep, last_layer) = (vec![ASLEEP; tiles], vec![None; tiles]);
        Self { unmade: TipTable::new(tiles), asleep, last_layer, list: vec![0; tiles], entered: Vec::new() }
    }

    /// Forgets the last search, and calls `also` with each tile that it entered.
    #[inline(always)]
    pub(super) fn clear(&mut self, mut also: impl FnMut(usize)) {
        for tile in self.entered.drain(..).map(|tile| tile as usize) {
            (self.asleep[tile], self.last_layer[tile]) = (ASLEEP, None);
            also(tile);
        }
    }

    /// A view with every tile asleep, provided that the memory is clear.
    #[inline(always)]
    pub(super) fn view<'a>(&'a mut self, tiling: Tiling<'a>, limit: &'a mut MoveLimit) -> AwakeTiles<'a> {
        // Slices of one length share their bounds checks.
        let count = tiling.len();
        AwakeTiles {
            tiling,
            limit,
            unmade: self.unmade.tiles(count),
            asleep: &mut self.asleep[..count],
            last_layer: &mut self.last_layer[..count],
            list: &mut self.list[..count],
            awake: 0,
            entered: &mut self.entered,
        }
    }

    pub(super) fn memory(&self) -> usize {
        let lists = (self.list.len() + self.entered.capacity()) * size_of::<u32>();
        self.unmade.memory() + size_of_val(&self.asleep[..]) + size_of_val(&self.last_layer[..]) + lists
    }
}

/// Which tiles a search visits, and what is left to do in each.
pub(super) struct AwakeTiles<'a> {
    tiling: Tiling<'a>,
    limit: &'a mut MoveLimit,
    /// For each tile that has been entered, the legal tips that have not been made yet.
    unmade: &'a mut [Tips],
    /// [`ASLEEP`], or 0 for a tile that is awake or has been dropped.
    asleep: &'a mut [u64],
    /// For each tile that has been entered, the last layer on which it is within the move limit.
    last_layer: &'a mut [Option<u32>],
    /// The tiles that are awake, and then room for the rest.
    list: &'a mut [u32],
    awake: usize,
    entered: &'a mut Vec<u32>,
}

impl AwakeTiles<'_> {
    /// The tile at `index` in the list of those awake. Waking adds to its end.
    #[inline(always)]
    pub(super) fn tile(&self, index: usize) -> Option<usize> {
        (index < self.awake).then(|| self.list[index] as usize)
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

    /// Wakes the tiles round `tile` in which its tips `made` land on `layer`.
    #[inline(always)]
    pub(super) fn wake_around<S: Simd>(&mut self, simd: S, tile: usize, made: &Tips, layer: u32) {
        let spills = each_direction!(way => {
            TIPS[way].spill(simd, load(simd, &made[way])) & self.asleep[self.tiling.beside(tile, way)]
        });
        if !is_empty(union(spills)) {
            std::hint::cold_path();
            // One loop over bits is mispredicted less often than four tests.
            let [up, down, left, right] = each_direction!(way => u32::from(!is_empty(spills[way])) << way);
            let mut ways = up | down | left | right;
            while ways != 0 {
                self.wake(simd, self.tiling.beside(tile, ways.trailing_zeros() as usize), layer);
                ways &= ways - 1;
            }
        }
    }

    /// Lists a sleeping tile from `layer` on, or drops it if it is past the move limit.
    #[inline(always)]
    pub(super) fn wake<S: Simd>(&mut self, simd: S, tile: usize, layer: u32) {
        if self.last_layer[tile].is_none() {
            self.entered.push(tile as u32);
            self.last_layer[tile] = Some(self.limit.enter(self.tiling.corner(tile), layer));
            self.tiling.legal_tips(simd, tile, &mut self.unmade[tile]);
        }
        self.asleep[tile] = 0;
        if Some(layer) <= self.last_layer[tile] {
            self.list[self.awake] = tile as u32;
            self.awake += 1;
        } else {
            self.limit.note_drop(true);
        }
    }

    /// Puts to sleep the tiles that `made` nothing on `layer`, and drops those past the move limit.
    #[inline(always)]
    pub(super) fn retire_idle<S: Simd>(&mut self, simd: S, made: &[Tips], layer: u32) {
        let list = &mut self.list[..self.awake];
        let (mut kept, mut is_any_dropped) = (0, false);
        // There is no branch on whether a tile is kept, which cannot be predicted.
        for index in 0..list.len() {
            let tile = list[index] as usize;
            let is_idle = is_empty(union(each_direction!(way => load(simd, &made[tile][way]))));
            let is_late = Some(layer) > self.last_layer[tile];
            self.asleep[tile] = ASLEEP * u64::from(is_idle);
            is_any_dropped |= !is_idle & is_late;
            list[kept] = tile as u32;
            kept += usize::from(!is_idle & !is_late);
        }
        self.limit.note_drop(is_any_dropped);
        self.awake = kept;
    }
}
