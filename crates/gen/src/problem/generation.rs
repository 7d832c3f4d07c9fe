//! Makes a family of a problem's boards out of a way to draw one grid.

use std::ops::RangeInclusive;
use std::sync::Arc;

use gridrace_core::problem::{CellKind, Choices, Grid, InputFormat, ProblemBoard, ValueGrid};
use gridrace_core::{Cell, Size};

use super::builder::Builder;
use super::value_edits::cell_range;
use super::value_layouts;
use crate::families::wall_families;
use crate::{Family, Random, Request};

/// Conditions that tie many values together can lead the builder into a dead end. It then starts again.
const TRIES: usize = 80;
/// Unless a request says otherwise, a board far from the largest size has lists as long as its area, or this long.
const SHORT_LIST: usize = 8;

/// The families whose boards fit `format`. A size that the format forbids becomes the nearest that it allows. There is
/// no board only if its conditions are too hard to meet.
pub fn problem_families(format: &Arc<InputFormat>) -> Vec<Family<Option<ProblemBoard>>> {
    if format.cells.roles().is_some() { wall_families(format) } else { value_layouts::families(format) }
}

/// The grid that a layout is asked for.
pub(crate) struct Canvas<'a> {
    pub(crate) format: &'a InputFormat,
    pub(crate) size: Size,
    pub(crate) density: Option<f64>,
    /// For a grid of values: those that a cell may have, and how many cells may have the same.
    pub(super) values: RangeInclusive<i64>,
    pub(super) most_alike: usize,
}

/// A grid, with its start and goal, and the steps between them.
pub(crate) struct Drawn {
    pub(crate) grid: Grid,
    pub(crate) ends: [Cell; 2],
    pub(crate) walk: usize,
}

pub(crate) fn family(
    format: &Arc<InputFormat>,
    name: &'static str,
    claim: &'static str,
    draw: impl Fn(&Canvas<'_>, &mut Random) -> Drawn + Send + Sync + 'static,
) -> Family<Option<ProblemBoard>> {
    let format = Arc::clone(format);
    Family::new(name, claim, Size::square(1), move |request, random| {
        (0..TRIES).find_map(|tries| {
            // The size itself may be the dead end: a little too small, or too large for a condition that is seldom met.
            let Size { height, width } = request.size;
            let mut side = |side: usize| match 4 * tries / TRIES {
                0 => side,
                1 => side + random.within(0..=2),
                2 => side + random.within(0..=20),
                _ => random.within(1..=side),
            };
            let size = Size::new(side(height), side(width));
            board(&format, &Request { size, ..*request }, &draw, random)
        })
    })
}

fn board(
    format: &InputFormat,
    request: &Request,
    draw: &dyn Fn(&Canvas<'_>, &mut Random) -> Drawn,
    random: &mut Random,
) -> Option<ProblemBoard> {
    let size = size_with_room(format, request.size);
    let doubled =
        Choices::new(format).choose_size(format.sides(), Size::new(2 * size.height, 2 * size.width))?;
    let is_large = doubled.area() < 2 * size.area();
    let longest_list =
        request.longest_list.unwrap_or(if is_large { usize::MAX } else { size.area().max(SHORT_LIST) });
    let mut builder = Builder::new(format, &[], longest_list);
    // A second grid with sides of its own is often a pattern to look for in the first.
    let part = |_| Size::new(random.within(1..=size.height), random.within(1..=size.width));
    let sizes =
        builder.choose_sizes(&Vec::from_iter([size].into_iter().chain(format.grids().skip(1).map(part))))?;
    builder.choose_cell_numbers(random)?;

    let values = cell_range(format, &builder.board);
    let most_alike = match &format.cells.kind {
        CellKind::Free(free) => builder.board.value(&free.each[1], 0) as usize,
        _ => usize::MAX,
    };
    let canvas = |size| Canvas { format, size, density: request.density, values: values.clone(), most_alike };
    let Drawn { grid, ends, walk } = draw(&canvas(sizes[0]), random);
    let later = sizes[1..].iter().map(|&size| {
        if random.chance(0.5) {
            draw(&canvas(size), random).grid
        } else {
            near_copy(format, &grid, size, random)
        }
    });
    let later = Vec::from_iter(later);
    (builder.ends, builder.walk) = (ends, walk);
    builder.finish([grid].into_iter().chain(later).collect(), random)
}

/// A window of `size` on `grid`, perhaps with a few cells swapped. Two grids are often compared, and two that are drawn
/// apart are never alike.
fn near_copy(format: &InputFormat, grid: &Grid, size: Size, random: &mut Random) -> Grid {
    let (whole, Size { height, width }) = (format.cells.values(grid), grid.size());
    let corner =
        random.cell(Size::new(height.saturating_sub(size.height) + 1, width.saturating_sub(size.width) + 1));
    let source =
        |cell: Cell| Cell::new((corner.row + cell.row) % height, (corner.column + cell.column) % width);
    let mut copy = ValueGrid::from_fn(size, |cell| whole[source(cell)]);
    for _ in 0..random.below(3) {
        copy.cells.swap(random.below(size.area()), random.below(size.area()));
    }
    format.cells.grid_of(copy)
}

/// The size nearest to `asked` that is within the ranges of the sides, and has room for the letters.
fn size_with_room(format: &InputFormat, asked: Size) -> Size {
    let (smallest, largest) = (format.smallest(), format.largest());
    let mut size = if format.is_square() { Size::square(asked.height.min(asked.width)) } else { asked };
    loop {
        size = Size::new(
            size.height.clamp(smallest.height, largest.height),
            size.width.clamp(smallest.width, largest.width),
        );
        if size == largest
            || format.cells.roles().is_none_or(|letters| format.has_room(letters.inner_size(size)))
        {
            return size;
        }
        let grows_down =
            size.width == largest.width || size.height < largest.height && size.height < size.width;
        size.height += usize::from(grows_down || format.is_square());
        size.width += usize::from(!grows_down || format.is_square());
    }
}
