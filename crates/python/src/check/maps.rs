//! The maps that `check` tries: those of the families that `gridrace check` uses, from small to large.

use gridrace::Size;
use gridrace::generators::{Random, Request, map_queries, octile_families};
use gridrace::puzzles::octile::{Query, Terrain};
use itertools::Itertools;

/// Each size, and its share of the maps in percent. Python is slow, so few are large. Those have a side just past 32 or 64.
const SIZES: [(Size, usize); 12] = [
    (Size::new(1, 5), 1),
    (Size::new(2, 3), 4),
    (Size::new(4, 3), 10),
    (Size::new(4, 5), 15),
    (Size::new(6, 4), 15),
    (Size::new(5, 6), 15),
    (Size::new(9, 7), 15),
    (Size::new(10, 14), 12),
    (Size::new(20, 17), 7),
    (Size::new(12, 40), 3),
    (Size::new(70, 20), 2),
    (Size::new(33, 66), 1),
];

/// `count` queries, with no water and no end on a wall, on which libraries differ.
pub(super) fn queries(is_weighted: bool, count: usize, seed: u64) -> impl Iterator<Item = Query> {
    let families = octile_families();
    let sizes = SIZES
        .into_iter()
        .flat_map(move |(size, share)| std::iter::repeat_n(size, (count * share).div_ceil(100)));
    let draw = move |size: Size, index: u64, random: &mut Random| {
        let family = random.pick(&families)?;
        let query = family.generate(&Request::new(size), seed, index).ok()?;
        // A family's own ends show its trap, and the others are random or of the kinds that break libraries.
        let query = if random.chance(0.5) {
            query
        } else {
            map_queries(query, seed ^ index).nth(random.below(20))?
        };
        let has_water = size.cells().map(|cell| query.map().terrain(cell)).contains(&Terrain::Water);
        let wants_costs = is_weighted && !index.is_multiple_of(4);
        (query.map().is_weighted() == wants_costs && !has_water && !query.has_blocked_end()).then_some(query)
    };
    let all = sizes.zip(0..).filter_map(move |(size, index)| {
        let random = &mut Random::for_item(seed, "python", index);
        (0..1000).find_map(|attempt| draw(size, index + (attempt << 32), random))
    });
    let surplus = SIZES.iter().map(|own| (count * own.1).div_ceil(100)).sum::<usize>() - count;
    all.skip(surplus)
}
