//! The families of a problem whose letters have roles: the wall layouts of the built-in puzzles, mostly one cell wide.

use std::sync::Arc;

use gridrace_core::problem::{Grid, InputFormat, ProblemBoard};
use gridrace_core::{BitGrid, Cell, Size, Sketch};

use super::blocks::Blocks;
use super::drawing::{DrawWalls, WallLayout, noise};
use super::layouts;
use super::problem_letters::Lettering;
use super::symmetry::{Reflect, mirrored, transposed, walls_image};
use super::winding::winding;
use crate::problem::{Canvas, Drawn, family};
use crate::walks::shortest_walk;
use crate::{Family, Kind, Random};

/// Walls, with places for the start and the goal.
struct Plan {
    walls: BitGrid,
    ends: [Cell; 2],
}

impl Reflect for Plan {
    const MAY_MIRROR: bool = true;

    fn size(&self) -> Size {
        self.walls.size()
    }

    fn image(&self, size: Size, reflect: impl Fn(Cell) -> Cell) -> Self {
        Self { walls: walls_image(&self.walls, size, &reflect), ends: self.ends.map(reflect) }
    }
}

/// Draws a plan of a size, at a density if one is asked for.
type Draw = fn(Size, Option<f64>, &mut Random) -> Plan;

const OPEN: &str = "open";
const SEALED: &str = "sealed";

pub(crate) fn wall_families(format: &Arc<InputFormat>) -> Vec<Family<Option<ProblemBoard>>> {
    let family = |name: &'static str, claim: &'static str, draw: Draw| {
        family(format, name, claim, move |canvas, random| grid(canvas, name, draw, random))
    };
    let mut families = vec![
        family(
            "random",
            "Each cell is a wall by chance, and the ends are in opposite corners",
            |size, density, random| {
                across(noise(size, density.unwrap_or_else(|| random.percent(10..=35)), random))
            },
        )
        .with_density()
        .in_benchmark(),
        family(
            "scatter",
            "Each cell is a wall by chance, and the ends are anywhere",
            |size, density, random| {
                let walls = noise(size, density.unwrap_or_else(|| random.percent(0..=50)), random);
                Plan { walls, ends: [(); 2].map(|()| random.cell(size)) }
            },
        )
        .with_density(),
        family(OPEN, "No walls, and the ends are in opposite corners", |size, _, _| {
            across(BitGrid::new(size))
        })
        .in_benchmark(),
        family("rooms", "Rooms with doors, and more than one way round", |size, _, random| {
            let mut blocks =
                Blocks::new(size, random.within(2..=(size.height.min(size.width) / 3).min(9)), random);
            blocks.join_as_tree(Some(1), random);
            blocks.add_loops(0.25, Some(1), random);
            across(blocks.into_walls())
        }),
        family("maze", "Corridors that branch and never loop", |size, _, random| {
            corridors(layouts::maze, size, random)
        })
        .in_benchmark(),
        family("braid", "A maze with loops", |size, _, random| corridors(layouts::braid, size, random)),
        family("spiral", "One corridor winds inwards", |size, _, random| {
            corridors(layouts::spiral, size, random)
        }),
        family("snake", "One corridor goes to and fro", |size, _, random| {
            corridors(layouts::snake, size, random)
        })
        .in_benchmark(),
        family("winding", "One corridor fills the board, and turns at random", |size, _, random| {
            if size.height.min(size.width) < 3 {
                return corridors(layouts::snake, size, random);
            }
            let (walls, ends) = winding(size, random);
            Plan { walls, ends }
        })
        .in_benchmark(),
        family(SEALED, "Walls shut the goal in, and leave the rest to be searched", |size, _, random| {
            across(noise(size, random.percent(0..=10), random))
        })
        .of_kind(Kind::Trap)
        .in_benchmark(),
    ];
    families.retain(|family| family.name() != SEALED || !format.must_be_solvable);
    families
}

/// Corridors in any of the layouts, with the top left and the bottom right open.
pub(crate) fn any_maze(size: Size, random: &mut Random) -> BitGrid {
    let layout = [layouts::maze, layouts::braid, layouts::spiral, layouts::snake][random.below(4)];
    let Plan { mut walls, .. } = turned(size, random, |size, random| corridors(layout, size, random));
    across(BitGrid::new(size)).ends.into_iter().for_each(|corner| walls.set(corner, false));
    walls
}

/// What `draw` makes, turned and mirrored at random.
fn turned(size: Size, random: &mut Random, draw: impl Fn(Size, &mut Random) -> Plan) -> Plan {
    let plan =
        if random.chance(0.5) { transposed(&draw(size.transposed(), random)) } else { draw(size, random) };
    mirrored(plan, random)
}

fn across(walls: BitGrid) -> Plan {
    let Size { height, width } = walls.size();
    Plan { walls, ends: [Cell::default(), Cell::new(height - 1, width - 1)] }
}

/// Wider corridors are for a piece that covers several cells.
fn corridors(layout: fn(Size, usize, &mut Random) -> WallLayout, size: Size, random: &mut Random) -> Plan {
    let width = if size.height.min(size.width) > 6 && random.chance(0.15) { random.within(2..=3) } else { 1 };
    let WallLayout { walls, start } = layout(size, width, random);
    Plan { walls, ends: [start, Cell::default()] }
}

fn grid(
    &Canvas { format, size, density, .. }: &Canvas<'_>,
    name: &str,
    draw: Draw,
    random: &mut Random,
) -> Drawn {
    let letters = format.cells.roles().expect("these families are for such letters");
    // Some boards get a border anyway, in case the problem's validator demands one.
    let inside = Size::new(size.height.saturating_sub(2), size.width.saturating_sub(2));
    let may_have_border = name != OPEN
        && letters.wall.is_some()
        && letters.ends.iter().all(Option::is_some)
        && format.has_room(inside);
    let has_border = letters.has_border || may_have_border && random.chance(0.1);
    let inner = if has_border { inside } else { size };

    let Plan { mut walls, mut ends } = turned(inner, random, |size, random| draw(size, density, random));
    random.shuffle(&mut ends);
    let corners = format.corner_ends(inner);
    // Where only one end is fixed in its corner, the other keeps away from it.
    if let [Some(corner), None] | [None, Some(corner)] = corners {
        ends.sort_by_key(|end| end.manhattan_distance(corner));
        ends = [ends[1]; 2];
    }
    let ends = [0, 1].map(|end| corners[end].unwrap_or(ends[end]));
    if name == SEALED {
        let span = |middle: usize| middle.saturating_sub(1)..middle + 2;
        walls.fill(span(ends[1].row), span(ends[1].column));
    }
    // Unless the problem rules it out, a corner is now and then blocked, as programs forget that it can be.
    let may_block = !letters.has_open_corners && name != SEALED && random.chance(0.1);
    for end in (0..2).filter(|&end| corners[end].is_none() || !may_block) {
        walls.set(ends[end], false);
    }

    let mut walk = shortest_walk(&walls, ends);
    if walk.is_empty() && format.must_be_solvable {
        let span = |one: usize, other: usize| one.min(other)..=one.max(other);
        span(ends[0].row, ends[1].row).for_each(|row| walls.set(Cell::new(row, ends[0].column), false));
        span(ends[0].column, ends[1].column)
            .for_each(|column| walls.set(Cell::new(ends[1].row, column), false));
        walk = shortest_walk(&walls, ends);
    }
    let steps = walk.len().checked_sub(1).unwrap_or(inner.height + inner.width - 2);
    let sketch = Lettering::new(format, letters, walls, ends, walk, name != SEALED).finish(random);
    let (sketch, border) = if has_border { (framed(&sketch), 1) } else { (sketch, 0) };
    Drawn { grid: Grid::Sketch(sketch), ends: ends.map(|end| end.offset(border, border)), walk: steps }
}

/// `sketch` with walls all round it.
pub(crate) fn framed(sketch: &Sketch) -> Sketch {
    let size = Size::new(sketch.size().height + 2, sketch.size().width + 2);
    let mut framed =
        Sketch::new(BitGrid::from_fn(size, |cell| !sketch.walls().is_clear(cell.offset(-1, -1))));
    sketch.marks().iter().for_each(|&(cell, letter)| framed.mark(cell.offset(1, 1), letter));
    framed
}
