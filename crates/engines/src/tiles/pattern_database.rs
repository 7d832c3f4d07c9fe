//! Disjoint pattern databases (Korf and Felner 2002).

use std::sync::Arc;

use gridrace_core::puzzles::tiles::{MOST_CELLS, TileBoard, TileGraph, TileSpace, Tiles};
use gridrace_core::{
    Cost, Heuristic, Observer, Parameter, Preparation, Prepared, Run, Size, Space, State, Stop,
};

use super::orders::{BITS, MOST_TILES};
use super::partition::{Partition, mirrored, place_in};
use super::placements::cells_of;

/// The most patterns, which is when each has two tiles.
const MOST_PATTERNS: usize = MOST_CELLS / 2;

/// Adds up the exact numbers of moves that disjoint sets of tiles need. A move shifts one tile, so none is counted
/// twice. On a square board it takes the larger of that sum and the mirror image's. It is consistent.
///
/// `TILES` is the default for the most tiles in a pattern.
///
/// The tables count moves. Where tiles differ in cost, every move of a pattern is charged as its cheapest tile's, and
/// each tile adds the rest of its cost over its Manhattan distance.
///
/// - **Time:** a pass over the cells and a lookup for each pattern, twice on a square board.
/// - **Memory:** half a byte for each way to place a pattern and each region that the blank can then be in.
#[derive(Clone, Debug)]
pub struct PatternDatabase<const TILES: usize = 6> {
    tiles: usize,
    partition: Option<Arc<Partition>>,
    /// The board as it is, and its mirror image if it has one.
    views: Vec<View>,
    /// The costs that the views were made for.
    costs: Vec<u8>,
}

#[derive(Clone, Debug)]
struct View {
    /// For each cell of the view, the board's cell.
    cells: Vec<usize>,
    /// For each of the board's tiles, its pattern and its place there. The blank is a pattern after the last.
    places: [(usize, u32); MOST_CELLS],
    /// For each pattern, the cost of its cheapest tile.
    cheapest: Vec<Cost>,
    /// For each of the board's tiles and cells, what the straight way home costs beyond that. None if all cost 1.
    surplus: Option<Box<[[u8; MOST_CELLS]; MOST_CELLS]>>,
}

impl<const TILES: usize> Default for PatternDatabase<TILES> {
    fn default() -> Self {
        Self { tiles: TILES, partition: None, views: Vec::new(), costs: Vec::new() }
    }
}

impl View {
    /// `image` takes a cell or a tile of the view to the board's.
    fn new(partition: &Partition, graph: &TileGraph, image: impl Fn(usize) -> usize) -> Self {
        let (Size { width, .. }, costs) = (graph.size(), graph.costs());
        let mut places = [(partition.patterns.len(), 0); MOST_CELLS];
        let (mut cheapest, mut surplus) = (Vec::new(), Box::new([[0; MOST_CELLS]; MOST_CELLS]));
        for (index, &(pattern, _)) in partition.patterns.iter().enumerate() {
            let least = cells_of(pattern).map(|tile| costs[image(tile)]).fold(u8::MAX, u8::min);
            cheapest.push(least.into());
            for (tile, place) in
                (0..costs.len()).filter_map(|own| Some((image(own), place_in(pattern, own)?)))
            {
                places[tile] = (index, place);
                let steps = |cell: usize| {
                    (cell / width).abs_diff(tile / width) + (cell % width).abs_diff(tile % width)
                };
                surplus[tile] =
                    std::array::from_fn(|cell| (costs[tile] - least).saturating_mul(steps(cell) as u8));
            }
        }
        let surplus = costs.iter().any(|&cost| cost > 1).then_some(surplus);
        Self { cells: (0..costs.len()).map(image).collect(), places, cheapest, surplus }
    }

    #[inline]
    fn bound(&self, partition: &Partition, tiles: &[u8; MOST_CELLS]) -> Cost {
        let mut found = [(0, 0); MOST_PATTERNS + 1];
        for (own, &cell) in self.cells.iter().enumerate() {
            let (pattern, place) = self.places[usize::from(tiles[cell])];
            let (set, order) = &mut found[pattern];
            (*set, *order) = (*set | 1u32 << own, *order << BITS | place);
        }
        let blank = found[partition.patterns.len()].0.trailing_zeros() as usize;
        let patterns = partition.patterns.iter().zip(found).zip(&self.cheapest);
        let costs = patterns.map(|(((_, table), (set, order)), cheapest)| {
            cheapest * Cost::from(table.entry(table.index(set, order, blank)).distance())
        });
        let surplus = self.surplus.iter().flat_map(|surplus| {
            tiles.iter().enumerate().map(|(cell, &tile)| Cost::from(surplus[usize::from(tile)][cell]))
        });
        costs.chain(surplus).sum()
    }
}

impl<const TILES: usize> Heuristic<Tiles> for PatternDatabase<TILES> {
    fn load(&mut self, _: &Tiles, _: &TileBoard) {}

    fn load_space(&mut self, space: &TileSpace) -> Result<(), Stop> {
        let (graph, Size { height, width }) = (space.graph(), space.graph().size());
        let partition = self.partition.as_deref().filter(|partition| partition.size == graph.size());
        let partition =
            partition.ok_or_else(|| Stop::declined("the patterns have not been prepared for this size"))?;
        if self.costs != graph.costs() {
            let mirror = (height == width).then(|| View::new(partition, graph, |cell| mirrored(cell, width)));
            self.views = [View::new(partition, graph, |cell| cell)].into_iter().chain(mirror).collect();
            self.costs = graph.costs().to_vec();
        }
        Ok(())
    }

    #[inline]
    fn to_goal(&self, space: &TileSpace, state: State) -> Cost {
        let (Some(partition), tiles) = (&self.partition, space.graph().tiles(space.packed(state))) else {
            return 0;
        };
        // An entry that is capped may be below the Manhattan distance.
        self.views.iter().map(|view| view.bound(partition, &tiles)).fold(space.to_goal(state), Cost::max)
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::whole("tiles", "The most tiles in a pattern", &mut self.tiles, 2..=MOST_TILES)]
    }

    fn prepare(&mut self, _: &Tiles, goal: &TileBoard, run: &mut Run<impl Observer>) -> Preparation {
        Partition::prepare(goal.size(), self.tiles, run)
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.partition = Some(prepared.table());
        self.costs.clear();
    }
}
