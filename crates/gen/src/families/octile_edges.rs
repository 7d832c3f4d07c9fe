//! Queries of the kinds that have caused reported bugs in pathfinding libraries.

use gridrace_core::puzzles::octile::{Query, Step};
use gridrace_core::{BitGrid, Cell, Size};

use super::drawing::noise;
use super::octile::far_apart;
use super::regions::largest_region;
use super::symmetry::{mirrored, transposed, turned};
use crate::maps::land_query;
use crate::{Family, Random};

/// Sides at which a row spills into another word of 32 or 64 bits.
const SIDES_PAST_A_WORD: [usize; 4] = [33, 34, 65, 66];
/// The start and the goal of each query of `same-map`, among four connected cells and, as 4, one that is walled in.
const SAME_MAP_ENDS: [[usize; 2]; 8] = [[0, 1], [1, 0], [0, 2], [3, 2], [0, 4], [0, 1], [2, 2], [1, 3]];

pub(super) fn edge_cases() -> [Family<Query>; 9] {
    let two_by_two = Size::square(2);
    [
        turned("same-cell", "The start is the goal", Size::square(1), same_cell),
        turned("adjacent", "The goal is one of the start's eight neighbours", Size::new(1, 2), adjacent),
        turned("sealed", "Unsolvable: a closed wall goes round one of the ends", Size::new(1, 3), sealed),
        turned("border", "Both ends are on the border, and often in a corner", two_by_two, border),
        Family::new("wide", "The map is wider than it is tall", two_by_two, |request, random| {
            wide(request.size, random)
        }),
        Family::new("tall", "The map is taller than it is wide", two_by_two, |request, random| {
            transposed(&wide(request.size.transposed(), random))
        }),
        turned(
            "past-word",
            "A side is just past 32 or 64, and the path crosses it",
            Size::new(2, 33),
            past_word,
        ),
        turned(
            "pinch",
            "A diagonal wall parts the ends, so open cells touch only at corners",
            two_by_two,
            pinch,
        ),
        Family::in_series(
            "same-map",
            "Eight queries on each map: reversed, repeated, and after one that fails",
            Size::square(4),
            SAME_MAP_ENDS.len() as u64,
            |request, random, place| same_map(request.size, SAME_MAP_ENDS[place as usize], random),
        ),
    ]
}

/// Few enough walls that most cells are connected.
fn scattered_walls(size: Size, random: &mut Random) -> BitGrid {
    noise(size, random.percent(5..=25), random)
}

fn with_open_ends(mut walls: BitGrid, ends: [Cell; 2]) -> Query {
    ends.into_iter().for_each(|end| walls.set(end, false));
    land_query(walls, ends[0], ends[1])
}

fn same_cell(size: Size, random: &mut Random) -> Query {
    with_open_ends(scattered_walls(size, random), [random.cell(size); 2])
}

fn adjacent(size: Size, random: &mut Random) -> Query {
    let start = random.cell(size);
    let around = Step::ALL.map(|step| start.offset(step.delta().0, step.delta().1));
    let neighbours: Vec<Cell> = around.into_iter().filter(|&cell| size.contains(cell)).collect();
    let goal = neighbours[random.below(neighbours.len())];
    with_open_ends(scattered_walls(size, random), [start, goal])
}

fn sealed(size: Size, random: &mut Random) -> Query {
    let left = random.below(size.width - 2);
    let right = random.within(left + 2..=size.width - 1);
    let mut ends = [left, right].map(|column| Cell::new(random.below(size.height), column));
    let (inside, radius) = (ends[0], random.within(1..=right - left - 1));
    let is_on_ring =
        |cell: Cell| cell.row.abs_diff(inside.row).max(cell.column.abs_diff(inside.column)) == radius;
    let scattered = scattered_walls(size, random);
    random.shuffle(&mut ends);
    with_open_ends(BitGrid::from_fn(size, |cell| is_on_ring(cell) || !scattered.is_clear(cell)), ends)
}

fn border(size: Size, random: &mut Random) -> Query {
    let (last_row, last_column) = (size.height - 1, size.width - 1);
    let mut along =
        |last: usize| if random.chance(0.5) { last * random.below(2) } else { random.below(last + 1) };
    let start = Cell::new(0, along(last_column));
    let (on_bottom, on_side) =
        (Cell::new(last_row, along(last_column)), Cell::new(along(last_row).max(1), last_column));
    let goal = if random.chance(0.5) { on_bottom } else { on_side };
    with_open_ends(scattered_walls(size, random), [start, goal])
}

fn wide(size: Size, random: &mut Random) -> Query {
    let height = random.within(1..=size.height.min(size.width / 2));
    mirrored(far_apart(scattered_walls(Size::new(height, size.width), random), random), random)
}

fn past_word(size: Size, random: &mut Random) -> Query {
    let width =
        SIDES_PAST_A_WORD[random.below(SIDES_PAST_A_WORD.partition_point(|&side| side <= size.width))];
    let size = Size::new(random.within(size.height.div_ceil(2)..=size.height).min(width), width);
    let mut ends = [0, width - 1].map(|column| Cell::new(random.below(size.height), column));
    random.shuffle(&mut ends);
    with_open_ends(noise(size, random.percent(2..=12), random), ends)
}

/// Half of the walls have a gap, so that slipping through shortens a path, and in the others it makes one up.
fn pinch(size: Size, random: &mut Random) -> Query {
    let diagonal = random.within(1..=size.height + size.width - 3);
    let side_of = |cell: Cell| (cell.row + cell.column).cmp(&diagonal);
    let mut walls = BitGrid::from_fn(size, |cell| side_of(cell).is_eq());
    let [start, gap, goal] = [-1, 0, 1].map(|side| {
        let cells = || size.cells().filter(|&cell| side_of(cell) as i8 == side);
        cells().nth(random.below(cells().count())).expect("the wall has cells on both sides")
    });
    walls.set(gap, random.chance(0.5));
    land_query(walls, start, goal)
}

fn same_map(size: Size, ends: [usize; 2], random: &mut Random) -> Query {
    let (mut walls, walled_in) = (scattered_walls(size, random), Cell::default());
    Size::square(2).cells().for_each(|cell| walls.set(cell, true));
    // So there is a region, however the walls fall.
    walls.set(Cell::new(size.height - 1, size.width - 1), false);
    let region = largest_region(&walls);
    let connected = || size.cells().filter(|&cell| !region.is_clear(cell));
    let cells = [(); 4].map(|()| connected().nth(random.below(region.count())).unwrap_or(walled_in));
    walls.set(walled_in, false);
    let [start, goal] = ends.map(|end| cells.get(end).copied().unwrap_or(walled_in));
    mirrored(land_query(walls, start, goal), random)
}
