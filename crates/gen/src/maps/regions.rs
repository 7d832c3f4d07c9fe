//! The parts of a map between which there is no path.

use gridrace_core::puzzles::octile::{Diagonals, Map, Step};
use gridrace_core::{Cell, Size};

use crate::Random;

/// The region of a blocked cell, and of one that has not been reached yet.
const NO_REGION: u32 = 0;

pub(super) struct Regions {
    size: Size,
    /// For each cell in reading order, a number that it shares with the cells that it can reach.
    numbers: Vec<u32>,
    /// The indices of the passable cells, a region at a time.
    open: Vec<u32>,
}

impl Regions {
    pub(super) fn of(map: &Map, diagonals: Diagonals) -> Self {
        let (size, steps) = (map.size(), map.legal_steps_under(diagonals));
        let offsets = Step::ALL.map(|step| step.delta().0 * size.width as isize + step.delta().1);
        let (mut numbers, mut open, mut next) = (vec![NO_REGION; size.area()], Vec::new(), 0);
        for (first, cell) in size.cells().enumerate() {
            let region = first as u32 + 1;
            if numbers[first] == NO_REGION && map.walls().is_clear(cell) {
                numbers[first] = region;
                open.push(first as u32);
            }
            while let Some(index) = open.get(next).map(|&index| index as usize) {
                let legal = offsets.iter().enumerate().filter(|(bit, _)| steps[index] >> bit & 1 == 1);
                let reached = legal.map(|(_, &offset)| index.wrapping_add_signed(offset));
                let new = reached.filter(|&own| std::mem::replace(&mut numbers[own], region) == NO_REGION);
                open.extend(new.map(|own| own as u32));
                next += 1;
            }
        }
        Self { size, numbers, open }
    }

    /// Whether a path leads from `start`, which is passable, to `goal`, which may be anywhere.
    pub(super) fn are_joined(&self, start: Cell, goal: Cell) -> bool {
        self.size.contains(goal) && self.number(start) == self.number(goal)
    }

    /// A passable cell, if there is one.
    pub(super) fn any_cell(&self, random: &mut Random) -> Option<Cell> {
        random.pick(&self.open).map(|&index| self.cell(index))
    }

    /// A cell that can be reached from `start`, which is passable.
    pub(super) fn cell_joined_to(&self, start: Cell, random: &mut Random) -> Cell {
        let [first, end] = self.span(start);
        self.cell(self.open[first + random.below(end - first)])
    }

    /// A passable cell that cannot be reached from `start`, if there is one.
    pub(super) fn cell_apart_from(&self, start: Cell, random: &mut Random) -> Option<Cell> {
        let [first, end] = self.span(start);
        let others = Some(self.open.len() - (end - first)).filter(|&others| others > 0)?;
        Some(self.cell(self.open[(end + random.below(others)) % self.open.len()]))
    }

    /// Where the region of `cell` starts and ends in `open`.
    fn span(&self, cell: Cell) -> [usize; 2] {
        [0, 1].map(|past| {
            self.open.partition_point(|&own| self.numbers[own as usize] < self.number(cell) + past)
        })
    }

    fn number(&self, cell: Cell) -> u32 {
        self.numbers[cell.row * self.size.width + cell.column]
    }

    fn cell(&self, index: u32) -> Cell {
        Cell::new(index as usize / self.size.width, index as usize % self.size.width)
    }
}
