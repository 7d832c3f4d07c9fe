//! The families of a grid of numbers or of free letters. Lists and words are drawn as such grids of one row.
//!
//! A layout gives each cell a level from 0. The levels are then spread over all the values, or over a few.

use std::ops::RangeInclusive;
use std::sync::Arc;

use gridrace_core::problem::{Grid, InputFormat, ProblemBoard, ValueGrid};
use gridrace_core::{Cell, Direction, Size};

use super::generation::{Canvas, Drawn, family};
use super::numbers::{between, simplest};
use crate::families::any_maze;
use crate::{Family, Kind, Random};

/// The levels of a layout that is to reach any value.
const FINE: i64 = 1 << 62;

/// The level of each cell of a size, and the highest that it could have had.
type Levels = fn(Size, &mut Random) -> (ValueGrid, i64);

/// Whether the levels may be spread over only a part of the values.
#[derive(Clone, Copy, PartialEq)]
enum Span {
    Any,
    Whole,
}

const RANDOM: &str = "random";
const MAZE: &str = "maze";

const LAYOUTS: [(&str, &str, Levels, Span); 9] = [
    (RANDOM, "Each cell has a value by chance", noise, Span::Any),
    ("constant", "All cells have one value", constant, Span::Any),
    ("ramp", "Values rise along a direction, from a cell, or to and fro", ramp, Span::Any),
    ("plateaus", "Patches that each have one value", plateaus, Span::Any),
    ("stripes", "Rows, columns or diagonals of a few values in turn", stripes, Span::Any),
    ("checkerboard", "Squares of two values in turn", checkerboard, Span::Any),
    (MAZE, "Corridors of one value between walls of another", maze, Span::Any),
    ("distinct", "No value comes twice, as far as there are enough", distinct, Span::Whole),
    ("extremes", "Each cell has the least value or the most", extremes, Span::Whole),
];

pub(super) fn families(format: &Arc<InputFormat>) -> Vec<Family<Option<ProblemBoard>>> {
    let of_layout = |(name, claim, levels, span)| {
        let family =
            family(format, name, claim, move |canvas, random| draw(canvas, name, levels, span, random));
        match name {
            RANDOM => family.with_density().in_benchmark(),
            "extremes" | "constant" => family.of_kind(Kind::Edge),
            _ => family.in_benchmark(),
        }
    };
    LAYOUTS.map(of_layout).into()
}

/// `length` values within `range`, in any layout.
pub(super) fn any_row(length: usize, range: &RangeInclusive<i64>, random: &mut Random) -> Vec<i64> {
    let (_, _, levels, span) = LAYOUTS[if random.chance(0.4) { 0 } else { random.below(LAYOUTS.len()) }];
    spread(levels(Size::new(1, length), random), range, span, random).cells
}

fn draw(canvas: &Canvas<'_>, name: &str, levels: Levels, span: Span, random: &mut Random) -> Drawn {
    let (size, wall) = (canvas.size, canvas.format.cells.wall_number());
    let (levels, top) = levels(size, random);
    let values = if canvas.most_alike < size.area() {
        by_rank(levels, canvas, random)
    } else {
        let mut values = spread((levels.clone(), top), &canvas.values, span, random);
        // A density is the share of walls, for which the most stands in if there are none.
        let density = canvas.density.or(wall.map(|_| random.percent(0..=30))).filter(|_| name == RANDOM);
        for (value, &level) in values.cells.iter_mut().zip(&levels.cells) {
            if density.is_some_and(|density| random.chance(density))
                || name == MAZE && wall.is_some() && level > 0
            {
                *value = wall.unwrap_or(*canvas.values.end());
            }
        }
        values
    };
    let ends = [Cell::default(), Cell::new(size.height - 1, size.width - 1)];
    Drawn { grid: Grid::Values(values), ends, walk: ends[0].manhattan_distance(ends[1]) }
}

/// Turns levels into values within `range`, in their order or the reverse.
fn spread(
    (mut levels, top): (ValueGrid, i64),
    range: &RangeInclusive<i64>,
    span: Span,
    random: &mut Random,
) -> ValueGrid {
    let (least, most) = (*range.start(), *range.end());
    // Values that are few or in steps of 1 make ties, and reach the limits that depend on a difference.
    let steps = if top < FINE && random.chance(0.5) { top } else { between(1, 9, random) };
    let narrow = most.abs_diff(least).min(steps as u64);
    let (low, width) = match random.below(8) {
        _ if span == Span::Whole => (least, most.abs_diff(least)),
        0..3 => (least, most.abs_diff(least)),
        3 => (most.wrapping_sub_unsigned(narrow), narrow),
        _ => (
            simplest(range)
                .saturating_sub_unsigned(narrow / 2)
                .clamp(least, most.wrapping_sub_unsigned(narrow)),
            narrow,
        ),
    };
    let (width, top, is_reversed) = (u128::from(width), top.max(1) as u128, random.chance(0.3));
    for value in &mut levels.cells {
        let level = if is_reversed { top - *value as u128 } else { *value as u128 };
        let offset = if top > width { level * (width + 1) / (top + 1) } else { level * width / top };
        *value = low.wrapping_add_unsigned(offset as u64);
    }
    levels
}

/// For letters of which a board may have only so many: the cells of the lowest levels get the first, and so on.
fn by_rank(
    mut levels: ValueGrid,
    Canvas { values, most_alike, .. }: &Canvas<'_>,
    random: &mut Random,
) -> ValueGrid {
    let mut order = Vec::from_iter(0..levels.cells.len());
    order.sort_by_key(|&index| levels.cells[index]);
    let fewest_alike = order.len().div_ceil(*values.end() as usize + 1);
    let alike = if random.chance(0.6) { *most_alike } else { random.within(fewest_alike..=*most_alike) };
    let first = between(0, values.end() - ((order.len() - 1) / alike) as i64, random);
    order
        .into_iter()
        .enumerate()
        .for_each(|(rank, index)| levels.cells[index] = first + (rank / alike) as i64);
    levels
}

fn noise(size: Size, random: &mut Random) -> (ValueGrid, i64) {
    (ValueGrid::from_fn(size, |_| between(0, FINE, random)), FINE)
}

fn constant(size: Size, random: &mut Random) -> (ValueGrid, i64) {
    let level = [0, FINE, between(0, FINE, random)][random.below(3)];
    (ValueGrid::from_fn(size, |_| level), FINE)
}

fn with_top(levels: ValueGrid) -> (ValueGrid, i64) {
    let top = levels.cells.iter().copied().max().unwrap_or(0);
    (levels, top)
}

fn ramp(size @ Size { height, width }: Size, random: &mut Random) -> (ValueGrid, i64) {
    let (kind, centre) = (random.below(7), random.cell(size));
    let to_and_fro = |line: usize, along: usize, length: usize| {
        line * length + if line.is_multiple_of(2) { along } else { length - 1 - along }
    };
    let level = |cell @ Cell { row, column }: Cell| match kind {
        0 => row,
        1 => column,
        2 => row + column,
        3 => row + width - 1 - column,
        4 => cell.manhattan_distance(centre),
        5 => to_and_fro(row, column, width),
        _ => to_and_fro(column, row, height),
    };
    with_top(ValueGrid::from_fn(size, |cell| level(cell) as i64))
}

/// Patches grow from random cells until they meet.
fn plateaus(size: Size, random: &mut Random) -> (ValueGrid, i64) {
    let (mut levels, count) = (ValueGrid::from_fn(size, |_| -1), random.within(2..=size.area().isqrt() + 2));
    let mut edge = Vec::from_iter((0..count).map(|_| (random.cell(size), between(0, FINE, random))));
    while !edge.is_empty() {
        let (cell, level) = edge.swap_remove(random.below(edge.len()));
        if size.contains(cell) && levels[cell] < 0 {
            levels[cell] = level;
            edge.extend(Direction::ALL.map(|direction| (cell.step(direction), level)));
        }
    }
    (levels, FINE)
}

fn stripes(size: Size, random: &mut Random) -> (ValueGrid, i64) {
    let (down, across) = [(1, 0), (0, 1), (1, 1)][random.below(3)];
    let (breadth, period) = (random.within(1..=2), random.within(2..=4));
    let level = |cell: Cell| ((down * cell.row + across * cell.column) / breadth % period) as i64;
    (ValueGrid::from_fn(size, level), period as i64 - 1)
}

fn checkerboard(size: Size, random: &mut Random) -> (ValueGrid, i64) {
    let side = if random.chance(0.7) { 1 } else { random.within(2..=3) };
    (ValueGrid::from_fn(size, |cell| ((cell.row / side + cell.column / side) % 2) as i64), 1)
}

fn maze(size: Size, random: &mut Random) -> (ValueGrid, i64) {
    let walls = any_maze(size, random);
    (ValueGrid::from_fn(size, |cell| (!walls.is_clear(cell)).into()), 1)
}

fn distinct(size: Size, random: &mut Random) -> (ValueGrid, i64) {
    let mut cells = Vec::from_iter(0..size.area() as i64);
    random.shuffle(&mut cells);
    with_top(ValueGrid { size, cells })
}

fn extremes(size: Size, random: &mut Random) -> (ValueGrid, i64) {
    let share = random.percent(5..=50);
    (ValueGrid::from_fn(size, |_| random.chance(share).into()), 1)
}
