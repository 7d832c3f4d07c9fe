//! Maps whose cells cost from 1 to 9.

use std::sync::Arc;

use gridrace_core::puzzles::octile::{CellCost, Ground, Map, Query};
use gridrace_core::{Cell, Size};

use super::drawing::noise;
use super::octile::far_apart;
use super::symmetry::mirrored;
use crate::{Family, Random};

const ROAD: u32 = 1;
const FIELD: u32 = 4;
const FOREST: u32 = 9;

/// Gives the cost of each cell of a size, in reading order.
type Paint = fn(Size, &mut Random) -> Vec<u32>;

pub(super) fn weighted() -> [Family<Query>; 3] {
    [
        painted("patches", "Weighted: patches of ground that each cost from 1 to 9", 10, |size, random| {
            patches(size, random, any_cost)
        }),
        painted("roads", "Weighted: winding roads of cost 1 through ground of cost 4 and 9", 5, roads),
        painted("noise", "Weighted: each cell costs from 1 to 9 by chance", 25, |size, random| {
            size.cells().map(|_| any_cost(random)).collect()
        }),
    ]
}

/// Its ends are far apart, among scattered walls that cover up to `most_walls` percent.
fn painted(name: &'static str, claim: &'static str, most_walls: usize, paint: Paint) -> Family<Query> {
    let family = Family::new(name, claim, Size::new(1, 2), move |request, random| {
        let (size, density) =
            (request.size, request.density.unwrap_or_else(|| random.percent(0..=most_walls)));
        let (plain, costs) =
            (mirrored(far_apart(noise(size, density, random), random), random), paint(size, random));
        let map = Map::from_fn(size, |cell| {
            let cost = CellCost::from_thousandths(1000 * costs[cell.row * size.width + cell.column]);
            cost.filter(|_| plain.map().walls().is_clear(cell)).map_or(Ground::Blocked, Ground::Land)
        });
        Query::new(Arc::new(map), plain.start(), plain.goal()).expect("the size is the same")
    });
    family.with_density()
}

fn any_cost(random: &mut Random) -> u32 {
    random.within(1..=9) as u32
}

/// Each square of a coarse grid has a centre somewhere in it, and a cell has the cost of the nearest centre.
fn patches(size: Size, random: &mut Random, cost: fn(&mut Random) -> u32) -> Vec<u32> {
    let side = random.within(2..=(size.height.max(size.width) / 5).clamp(2, 48));
    let squares = Size::new(size.height.div_ceil(side), size.width.div_ceil(side));
    let centre = |square: Cell| {
        let within = random.cell(Size::square(side));
        (Cell::new(square.row * side + within.row, square.column * side + within.column), cost(random))
    };
    let centres: Vec<_> = squares.cells().map(centre).collect();
    let nearest = |cell: Cell| {
        let first = Cell::new(cell.row / side, cell.column / side).offset(-1, -1);
        let around = Size::square(3).cells().map(|own| first.offset(own.row as isize, own.column as isize));
        let around = around
            .filter(|&own| squares.contains(own))
            .map(|own| centres[own.row * squares.width + own.column]);
        around.min_by_key(|(own, _)| {
            own.row.abs_diff(cell.row).pow(2) + own.column.abs_diff(cell.column).pow(2)
        })
    };
    size.cells().filter_map(nearest).map(|(_, cost)| cost).collect()
}

/// Roads cross the map both ways, in straight steps, so that they are roads under every rule.
fn roads(size: Size, random: &mut Random) -> Vec<u32> {
    let mut costs = patches(size, random, |random| if random.chance(0.3) { FOREST } else { FIELD });
    for (length, breadth, strides) in
        [(size.width, size.height, [1, size.width]), (size.height, size.width, [size.width, 1])]
    {
        for _ in 0..1 + breadth / 24 {
            let (mut across, mut drift) = (random.below(breadth), 0);
            for along in 0..length {
                costs[along * strides[0] + across * strides[1]] = ROAD;
                drift = if random.chance(0.15) { random.below(3) as isize - 1 } else { drift };
                across =
                    across.saturating_add_signed(drift * isize::from(random.chance(0.5))).min(breadth - 1);
                costs[along * strides[0] + across * strides[1]] = ROAD;
            }
        }
    }
    costs
}
