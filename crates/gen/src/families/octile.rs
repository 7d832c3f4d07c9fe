//! Maps like those of the Moving AI benchmarks, each with one query.

use gridrace_core::puzzles::octile::Query;
use gridrace_core::{BitGrid, Cell, Size};

use super::blocks::Blocks;
use super::drawing::{WallLayout, noise};
use super::layouts;
use super::pieces::{cell_in, ends_near_corners};
use super::regions::largest_region;
use super::shared::TWO_CORRIDORS;
use super::symmetry::{mirrored, turned};
use crate::maps::land_query;
use crate::{Family, Kind, Random};

/// The benchmarks' rooms, less their wall, and smaller ones for small maps.
const ROOM_SIDES: [usize; 5] = [3, 7, 15, 31, 63];
/// The benchmarks' corridors, but for those of width 1, which allow no diagonal step.
const CORRIDOR_WIDTHS: [usize; 5] = [2, 4, 8, 16, 32];

pub(super) fn like_the_benchmarks() -> [Family<Query>; 4] {
    [
        Family::new(
            "random",
            "Each cell is blocked by chance, and the ends are in the largest region",
            Size::new(1, 2),
            |request, random| {
                let density = request.density.unwrap_or_else(|| random.percent(10..=35));
                mirrored(far_apart(noise(request.size, density, random), random), random)
            },
        )
        .with_density(),
        turned(
            "rooms",
            "Solvable, through rooms with narrow doors and more than one way round",
            TWO_CORRIDORS,
            rooms,
        ),
        turned("maze", "Solvable, through corridors that branch and never loop", Size::square(5), maze),
        turned(
            "lure",
            "The ends are close, but A* expands at least 90% of the open cells",
            Size::square(8),
            // A* would skip the far side of a wider corridor.
            |size, random| in_end_areas(layouts::lure(size, 1, random), 1, random),
        )
        .of_kind(Kind::Trap),
    ]
}

fn rooms(size: Size, random: &mut Random) -> Query {
    let mut blocks = Blocks::new(size, block_side(&ROOM_SIDES, size, random), random);
    blocks.join_as_tree(Some(1), random);
    // With the tree's doors, about four walls in five have one, as in the benchmarks.
    blocks.add_loops(0.6, Some(1), random);
    far_apart(blocks.into_walls(), random)
}

fn maze(size: Size, random: &mut Random) -> Query {
    let width = block_side(&CORRIDOR_WIDTHS, size, random);
    in_end_areas(layouts::maze(size, width, random), width, random)
}

/// One of the ascending `sides` that fits four times each way, or else the first.
fn block_side(sides: &[usize], size: Size, random: &mut Random) -> usize {
    let fitting = sides.partition_point(|side| 4 * side < size.height.min(size.width));
    sides[random.below(fitting)]
}

/// Puts each end anywhere in its end area, a square of `side`.
fn in_end_areas(layout: WallLayout, side: usize, random: &mut Random) -> Query {
    let [start, goal] = [layout.start, Cell::default()].map(|area| cell_in(area, Size::square(side), random));
    land_query(layout.walls, start, goal)
}

/// Draws two places near opposite corners, and puts the ends as near them as the largest region comes. If it
/// has no two cells, the places are cleared instead.
pub(super) fn far_apart(mut walls: BitGrid, random: &mut Random) -> Query {
    let size = walls.size();
    let reach = Size::new(size.height.div_ceil(4), size.width.div_ceil(4));
    let (places, region) = (ends_near_corners(size, reach, random), largest_region(&walls));
    let nearest = |place: Cell, taken: Option<Cell>| {
        let cells = size.cells().filter(|&cell| !region.is_clear(cell) && Some(cell) != taken);
        cells.min_by_key(|cell| cell.manhattan_distance(place))
    };
    let ends = nearest(places[0], None).and_then(|start| Some([start, nearest(places[1], Some(start))?]));
    let [start, goal] = ends.unwrap_or(places);
    [start, goal].into_iter().for_each(|end| walls.set(end, false));
    land_query(walls, start, goal)
}
