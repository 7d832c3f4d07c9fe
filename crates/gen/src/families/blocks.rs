//! A board cut into rectangles of floor by thin walls, which corridors and doors then join.

use std::ops::Range;

use gridrace_core::{BitGrid, Cell, Direction, Size};

use super::drawing::{DrawWalls, WallLayout, solid};
use crate::Random;

/// Rectangles of floor in rows and columns. A [`Cell`] of [`size`](Self::size) names one of them.
pub(super) struct Blocks {
    walls: BitGrid,
    rows: Vec<Range<usize>>,
    columns: Vec<Range<usize>>,
}

/// Cuts `length` into as many spans of at least `least` as fit, one cell apart. Random spans get the rest.
fn spans(length: usize, least: usize, random: &mut Random) -> Vec<Range<usize>> {
    let count = ((length + 1) / (least + 1)).max(1);
    let floor = length + 1 - count;
    let mut widths: Vec<usize> = (0..count).map(|span| (floor + span) / count).collect();
    random.shuffle(&mut widths);
    let place = |next: &mut usize, width: usize| {
        *next += width + 1;
        Some(*next - width - 1..*next - 1)
    };
    widths.into_iter().scan(0, place).collect()
}

impl Blocks {
    /// Unjoined blocks with sides of at least `side`, where the board has room for that.
    pub(super) fn new(size: Size, side: usize, random: &mut Random) -> Self {
        let (rows, columns) = (spans(size.height, side, random), spans(size.width, side, random));
        let mut walls = solid(size);
        for rows in &rows {
            columns.iter().for_each(|columns| walls.clear(rows.clone(), columns.clone()));
        }
        Self { walls, rows, columns }
    }

    /// How many blocks there are each way.
    pub(super) fn size(&self) -> Size {
        Size::new(self.rows.len(), self.columns.len())
    }

    /// Opens the wall between two neighbours, for `door` cells or else all along it.
    pub(super) fn join(&mut self, one: Cell, other: Cell, door: Option<usize>, random: &mut Random) {
        let first = one.min(other);
        let (rows, columns) = (&self.rows[first.row], &self.columns[first.column]);
        let mut opening = |wall: &Range<usize>| {
            let width = door.unwrap_or(usize::MAX).min(wall.len());
            let start = random.within(wall.start..=wall.end - width);
            start..start + width
        };
        if one.row == other.row {
            self.walls.clear(opening(rows), columns.end..columns.end + 1);
        } else {
            self.walls.clear(rows.end..rows.end + 1, opening(columns));
        }
    }

    /// Makes one corridor of `route`, which leads from the goal to the start.
    pub(super) fn join_as_corridor(
        mut self,
        route: impl IntoIterator<Item = Cell>,
        random: &mut Random,
    ) -> WallLayout {
        let route: Vec<Cell> = route.into_iter().collect();
        route.windows(2).for_each(|pair| self.join(pair[0], pair[1], None, random));
        self.starting_in(route[route.len() - 1])
    }

    /// Joins all blocks into a tree by a depth-first search from the first, and gives the deepest.
    pub(super) fn join_as_tree(&mut self, door: Option<usize>, random: &mut Random) -> Cell {
        let mut visited = BitGrid::new(self.size());
        let mut stack = vec![Cell::default()];
        let mut deepest = (0, Cell::default());
        while let Some(&block) = stack.last() {
            visited.set(block, true);
            deepest = deepest.max((stack.len(), block));
            let mut neighbours = Direction::ALL.map(|direction| block.step(direction));
            random.shuffle(&mut neighbours);
            if let Some(next) = neighbours.into_iter().find(|&next| visited.is_clear(next)) {
                self.join(block, next, door, random);
                stack.push(next);
            } else {
                stack.pop();
            }
        }
        deepest.1
    }

    /// Joins each pair of neighbours with `probability`, and all four blocks round some corner for sure.
    pub(super) fn add_loops(&mut self, probability: f64, door: Option<usize>, random: &mut Random) {
        let size = self.size();
        let corner = Cell::new(random.below(size.height - 1), random.below(size.width - 1));
        let is_at_corner = |block: Cell| {
            block.row.wrapping_sub(corner.row) < 2 && block.column.wrapping_sub(corner.column) < 2
        };
        for block in size.cells() {
            for next in [block.offset(0, 1), block.offset(1, 0)] {
                if size.contains(next)
                    && (random.chance(probability) || is_at_corner(block) && is_at_corner(next))
                {
                    self.join(block, next, door, random);
                }
            }
        }
    }

    /// The finished walls, with the start in `block`.
    pub(super) fn starting_in(self, block: Cell) -> WallLayout {
        WallLayout {
            start: Cell::new(self.rows[block.row].start, self.columns[block.column].start),
            walls: self.walls,
        }
    }

    /// The finished walls.
    pub(super) fn into_walls(self) -> BitGrid {
        self.walls
    }
}
