//! The tiles that hold the frontier of a search, which are called awake.
//!
//! A tile wakes when a tip can reach something new in it, and sleeps again once it has no new tip to land. Both are rare
//! compared with the visits between them, so the list of tiles to visit is kept from layer to layer and not built anew.

use fearless_simd::Simd;

use super::costs::LayerCosts;
use super::move_limit::MoveLimit;
use super::tile::delays::{DelayRings, Delays};
use super::tile::placements::{States, moves_towards};
use super::tile::state::{EVEN, Tile};
use super::tile::vectors::{load_halves, store_halves};
use super::tile::visit::Visit;
use super::tile_list::TileList;
use super::tiling::Tiling;
use super::zeroed_table::ZeroedTable;

/// The storage behind [`AwakeTiles`], kept from search to search.
#[derive(Debug, Default)]
pub(super) struct AwakeTilesMemory {
    tiles: ZeroedTable<Tile>,
    listed: Vec<usize>,
    entered: Vec<u32>,
    entered_count: usize,
    rings: DelayRings,
}

impl AwakeTilesMemory {
    /// Forgets the last search, and gives a view with every tile asleep.
    #[inline(always)]
    pub(super) fn view<'a>(
        &'a mut self,
        tiling: Tiling<'a>,
        delays: Option<LayerCosts>,
        limit: &'a mut MoveLimit,
    ) -> AwakeTiles<'a> {
        let len = tiling.len();
        if self.listed.len() < len {
            *self = Self { listed: vec![0; len], entered: vec![0; len], ..Self::default() };
        }
        let Self { tiles, listed, entered, entered_count, rings } = self;
        let tiles = tiles.entries(listed.len());
        for &number in &entered[..std::mem::take(entered_count)] {
            tiles[number as usize].forget();
        }
        rings.give_all_back();
        let list = TileList::new(&mut tiles[..len], tiling.stride(), &mut listed[..len]);
        AwakeTiles { list, entered, entered_count, rings, tiling, delays, limit }
    }

    pub(super) fn memory(&self) -> usize {
        let lists = self.listed.len() * (size_of::<usize>() + size_of::<u32>());
        self.tiles.memory() + lists + self.rings.memory()
    }
}

/// Which tiles a search visits, and what is left to do in each.
pub(super) struct AwakeTiles<'a> {
    list: TileList<'a>,
    /// The first `entered_count` are the tiles that the next search must clear. A call to grow a `Vec` would push the
    /// kernel's constants out of their registers.
    entered: &'a mut [u32],
    entered_count: &'a mut usize,
    rings: &'a mut DelayRings,
    tiling: Tiling<'a>,
    /// The costs, if any tip takes more than one layer.
    delays: Option<LayerCosts>,
    limit: &'a mut MoveLimit,
}

impl AwakeTiles<'_> {
    /// How many tiles are awake.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    /// The address of the tile numbered `number`. A visit has that at hand, but would have to work out a number.
    #[inline(always)]
    pub(super) fn address(&mut self, number: usize) -> usize {
        std::ptr::from_ref(self.list.tile(number)).addr()
    }

    /// The number of the tile at `index` in the list.
    #[inline(always)]
    pub(super) fn number(&self, index: usize) -> usize {
        self.list.number(index)
    }

    /// The visit on `layer` to the tile at `index` in the list. Waking adds to its end.
    #[inline(always)]
    pub(super) fn visit(&mut self, index: usize, layer: u32) -> Visit<'_> {
        let (tile, around) = self.list.get(index);
        let delays =
            self.delays.map(|costs| Delays { ring: self.rings.get(tile.returns.ring), costs, layer });
        Visit { tile, around, delays }
    }

    /// Lists a sleeping tile from `layer` on, or drops it if it is past the move limit.
    #[inline(always)]
    pub(super) fn wake<S: Simd>(&mut self, simd: S, number: usize, layer: u32) {
        let tile = self.list.tile(number);
        if !tile.is_entered() {
            tile.clear_states();
            self.entered[*self.entered_count] = number as u32;
            *self.entered_count += 1;
            self.tiling.set_legal_tips(simd, number, tile);
            tile.returns.expiry = self.limit.enter(self.tiling, number, layer);
        }
        tile.ignored = [[u64::MAX; 4]; 2];
        if tile.has_expired(layer) {
            return self.limit.note_drop();
        }
        if let Some(costs) = self.delays {
            tile.returns.ring = self.rings.take(costs, tile.states(simd, EVEN));
        }
        self.list.push(number);
    }

    /// Whether the tile at `index` in the list is past the move limit on `layer`.
    #[inline(always)]
    pub(super) fn has_expired(&mut self, index: usize, layer: u32) -> bool {
        self.list.get(index).0.has_expired(layer)
    }

    /// Lets the tile at `index` in the list sleep, with all that it has `reached`. The last one takes its place.
    #[inline(always)]
    pub(super) fn put_to_sleep<S: Simd>(&mut self, index: usize, reached: States<S>) {
        let (tile, _) = self.list.get(index);
        let unreached = load_halves(reached.simd, &tile.legal) ^ reached;
        store_halves(!moves_towards(unreached), &mut tile.ignored);
        self.remove(index);
    }

    /// Drops the tile at `index` in the list, on an even layer. The last one takes its place.
    #[inline(always)]
    pub(super) fn drop(&mut self, index: usize) {
        self.list.get(index).0.freeze();
        self.limit.note_drop();
        self.remove(index);
    }

    #[inline(always)]
    fn remove(&mut self, index: usize) {
        if self.delays.is_some() {
            self.rings.give_back(self.list.get(index).0.returns.ring);
        }
        self.list.swap_remove(index);
    }
}
