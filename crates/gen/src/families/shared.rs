//! The families that both contest puzzles have.

use gridrace_core::{BitGrid, Cell, Size};

use super::drawing::{CORRIDOR_WIDTH, DrawWalls, WallLayout, noise, pillars};
use super::layouts;
use super::pieces::FamilyBoard;
use super::symmetry::{mirrored, turned};
use crate::{Family, Random};

/// Two corridors and the wall between them.
pub(super) const TWO_CORRIDORS: Size = Size::square(2 * CORRIDOR_WIDTH + 1);

fn from_layout<B: FamilyBoard>(
    name: &'static str,
    claim: &'static str,
    smallest: Size,
    layout: fn(Size, &mut Random) -> WallLayout,
) -> Family<B> {
    turned(name, claim, smallest, move |size, random| B::in_end_areas(layout(size, random), random))
}

/// Puts the ends in opposite corners, give or take an eighth of the board. The ends of a large board get
/// room to move, and those of a small one are left to chance.
fn far_apart<B: FamilyBoard>(walls: BitGrid, random: &mut Random) -> B {
    let Size { height, width } = walls.size();
    let reach = |length: usize| (length / 8).max(4).min(length);
    let margin = (height.min(width) / 5).min(4);
    mirrored(B::near_corners(walls, Size::new(reach(height), reach(width)), margin, random), random)
}

pub(super) fn layouts<B: FamilyBoard>() -> Vec<Family<B>> {
    vec![
        Family::new(
            "random",
            "Each cell is a wall by chance, and the ends are near opposite corners",
            B::SMALLEST,
            |request, random| {
                let density = request.density.unwrap_or_else(|| random.percent(5..=13));
                far_apart(noise(request.size, density, random), random)
            },
        )
        .with_density()
        .in_benchmark(),
        Family::new(
            "scatter",
            "Each cell is a wall by chance, and the pieces are anywhere",
            B::SMALLEST,
            |request, random| {
                let density = request.density.unwrap_or_else(|| random.percent(0..=25));
                B::anywhere(noise(request.size, density, random), random)
            },
        )
        .with_density(),
        Family::new(
            "open",
            "No walls, and the ends are near opposite corners",
            B::SMALLEST,
            |request, random| far_apart(BitGrid::new(request.size), random),
        )
        .in_benchmark(),
        from_layout(
            "caves",
            "Solvable, through rounded caves: walls come in clumps",
            TWO_CORRIDORS,
            layouts::caves,
        ),
        from_layout(
            "rooms",
            "Solvable, through rooms with doors and more than one way round",
            TWO_CORRIDORS,
            layouts::rooms,
        ),
        from_layout(
            "maze",
            "Solvable, through corridors that branch and never loop",
            TWO_CORRIDORS,
            |size, random| layouts::maze(size, CORRIDOR_WIDTH, random),
        )
        .in_benchmark(),
        from_layout("braid", "Solvable, through a maze with loops", TWO_CORRIDORS, |size, random| {
            layouts::braid(size, CORRIDOR_WIDTH, random)
        }),
        from_layout(
            "spiral",
            "One corridor winds inwards, for an answer above a fifth of the area",
            TWO_CORRIDORS,
            |size, random| layouts::spiral(size, CORRIDOR_WIDTH, random),
        ),
        from_layout(
            "snake",
            "One corridor goes to and fro, for an answer above a fifth of the area",
            TWO_CORRIDORS,
            |size, random| layouts::snake(size, CORRIDOR_WIDTH, random),
        ),
    ]
}

pub(super) fn lure<B: FamilyBoard>() -> Family<B> {
    let claim = "The goal looks near: A* expands at least 90% of what Dijkstra does";
    from_layout("lure", claim, Size::square(18), |size, random| layouts::lure(size, CORRIDOR_WIDTH, random))
}

/// Two walls leave the goal joined to the floor, but in the way of any last move.
pub(super) fn sealed<B: FamilyBoard>() -> Family<B> {
    let claim = "Unsolvable, though the piece can reach over 90% of its places";
    turned("sealed", claim, Size::square(12), |size, random| {
        let mut walls = pillars(size, random);
        walls.stamp(Cell::default(), &["..#", "", "#"]);
        B::near_corners(walls, B::FOOTPRINT, 0, random)
    })
}

pub(super) fn split<B: FamilyBoard>() -> Family<B> {
    let claim = "Unsolvable, with a third of the floor or more to search from either end";
    from_layout("split", claim, Size::new(6, 15), layouts::split)
}

pub(super) fn comb<B: FamilyBoard>() -> Family<B> {
    let claim = "Thin frontiers: under 16 states of one cost to a tile of 8x8 cells";
    from_layout("threads", claim, Size::square(15), layouts::comb)
}

pub(super) fn detour<B: FamilyBoard>() -> Family<B> {
    let claim = "The ends are close, but the path must first go to the far edge";
    from_layout("detour", claim, TWO_CORRIDORS, layouts::detour)
}

/// A family of boards no larger than the size that `limit` draws, with any walls and the ends far apart.
fn size_limited<B: FamilyBoard>(
    name: &'static str,
    claim: &'static str,
    limit: fn(Size, &mut Random) -> Size,
) -> Family<B> {
    Family::new(name, claim, B::SMALLEST, move |request, random| {
        let most = limit(request.size, random);
        let mut size = Size::new(request.size.height.min(most.height), request.size.width.min(most.width));
        if size.area() == 1 {
            size = if request.size.width > 1 { Size::new(1, 2) } else { Size::new(2, 1) };
        }
        // A few walls can block a narrow board however long it is, so their number does not grow with the
        // area.
        let density = random.below(4) as f64 / size.area().max(12) as f64;
        far_apart(noise(size, density, random), random)
    })
}

pub(super) fn edges<B: FamilyBoard>() -> Vec<Family<B>> {
    vec![
        turned("corners", "The start and the goal are in opposite corners", B::SMALLEST, |size, random| {
            let margin = CORRIDOR_WIDTH.min(size.height.min(size.width) / 2);
            B::near_corners(noise(size, random.percent(0..=8), random), B::FOOTPRINT, margin, random)
        }),
        size_limited("tiny", "No side is longer than 4", |_, random| {
            Size::new(random.within(B::NARROWEST..=4), random.within(B::NARROWEST..=4))
        }),
        size_limited(
            "narrow",
            "One side is the least that the contest allows, or one more",
            |size, random| {
                let side = B::NARROWEST + random.below(2);
                if random.chance(0.5) { Size::new(side, size.width) } else { Size::new(size.height, side) }
            },
        ),
        size_limited("tall", "The full height, and at most 6 columns", |size, random| {
            Size::new(size.height, random.within(CORRIDOR_WIDTH..=6))
        }),
        size_limited("wide", "The full width, and at most 6 rows", |size, random| {
            Size::new(random.within(CORRIDOR_WIDTH..=6), size.width)
        }),
        from_layout(
            "border",
            "The path needs the outermost line of all four sides",
            Size::square(14),
            layouts::border,
        ),
    ]
}
