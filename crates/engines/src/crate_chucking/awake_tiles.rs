//! The tiles that hold the frontier of a search, which are called awake.
//!
//! A tile wakes when a tip lands in it, and sleeps again once it makes none. Both are rare compared with the
//! visits between them, so the list of tiles to visit is kept from layer to layer and not built anew.

use fearless_simd::Simd;

use super::costs::LayerCosts;
use super::delays::DelayRings;
use super::move_limit::MoveLimit;
use super::tile_list::{Tile, TileList};
use super::tiling::Tiling;
use super::visit::Visit;
use super::zeroed_table::ZeroedTable;

/// The storage behind [`AwakeTiles`], kept from search to search.
#[derive(Debug, Default)]
pub(super) struct AwakeTilesMemory {
    tiles: ZeroedTable<Tile>,
    listed: Vec<usize>,
    entered: Vec<u32>,
    rings: DelayRings,
}

impl AwakeTilesMemory {
    /// Forgets the last search, and gives a view with every tile asleep.
    #[inline(always)]
    pub(super) fn view<'a>(
        &'a mut self,
        tiling: Tiling<'a>,
        costs: LayerCosts,
        limit: &'a mut MoveLimit,
    ) -> AwakeTiles<'a> {
        if self.listed.len() < tiling.len() {
            *self = Self { listed: vec![0; tiling.len()], ..Self::default() };
        }
        let tiles = self.tiles.entries(self.listed.len());
        for &number in &self.entered {
            let tile = &mut tiles[number as usize];
            (tile.due, tile.is_woken, tile.expiry) = (Default::default(), [0; 4], 0);
        }
        self.entered.clear();
        self.rings.clear();
        let list =
            TileList::new(&mut tiles[..tiling.len()], tiling.stride(), &mut self.listed[..tiling.len()]);
        AwakeTiles { list, rings: &mut self.rings, entered: &mut self.entered, tiling, costs, limit }
    }

    pub(super) fn memory(&self) -> usize {
        let lists = size_of_val(&self.listed[..]) + self.entered.capacity() * size_of::<u32>();
        self.tiles.memory() + lists + self.rings.memory()
    }
}

/// Which tiles a search visits, and what is left to do in each.
pub(super) struct AwakeTiles<'a> {
    list: TileList<'a>,
    rings: &'a mut DelayRings,
    /// The tiles that the next search must clear.
    entered: &'a mut Vec<u32>,
    tiling: Tiling<'a>,
    costs: LayerCosts,
    limit: &'a mut MoveLimit,
}

impl AwakeTiles<'_> {
    /// How many tiles are awake.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    /// The address of the tile numbered `number`. A visit has that at hand, but would have to load a number.
    #[inline(always)]
    pub(super) fn address(&mut self, number: usize) -> usize {
        std::ptr::from_ref(self.list.tile(number)).addr()
    }

    /// The visit on `layer` to the tile at `index` in the list. Waking adds to its end.
    #[inline(always)]
    pub(super) fn visit(&mut self, index: usize, layer: u32) -> Visit<'_> {
        let (tile, around) = self.list.get(index);
        Visit { tile, around, rings: self.rings, costs: self.costs, layer }
    }

    /// Lists a sleeping tile from `layer` on, or drops it if it is past the move limit.
    #[inline(always)]
    pub(super) fn wake<S: Simd>(&mut self, simd: S, number: usize, layer: u32) {
        let tile = self.list.tile(number);
        if tile.expiry == 0 {
            self.entered.push(number as u32);
            (tile.number, tile.expiry) = (number as u32, self.limit.enter(self.tiling, number, layer));
            self.tiling.set_legal_tips(simd, number, tile);
        }
        tile.is_woken = [u64::MAX; 4];
        if layer >= tile.expiry {
            return self.limit.note_drop();
        }
        if self.costs != LayerCosts::UNIT {
            tile.ring = self.rings.take(self.costs);
        }
        self.list.push(number);
    }

    /// Puts the last tile of the list in place of the one at `index`, which sleeps if it `is_idle` and is
    /// dropped if not.
    #[inline(always)]
    pub(super) fn retire(&mut self, index: usize, is_idle: bool) {
        let (tile, _) = self.list.get(index);
        if is_idle {
            tile.is_woken = [0; 4];
        } else {
            self.limit.note_drop();
        }
        if self.costs != LayerCosts::UNIT {
            self.rings.give_back(tile.ring);
        }
        self.list.swap_remove(index);
    }
}
