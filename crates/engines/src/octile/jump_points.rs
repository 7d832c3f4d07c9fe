//! The [canonical search](super::canonical) that stops only at jump points. All other cells are scanned, a word at
//! a time, and never labelled or queued. Nor is the cell where a path leaves its diagonal (Harabor and Grastien 2014).

use gridrace_core::puzzles::octile::Query;
use gridrace_core::{Cell, Cost, State};

use super::canonical::{Arrival, SearchNodes};
use super::corners::{Corners, forced_turns};
use super::grid::Grid;
use super::rays::{Ray, Rays};
use super::steps::{DIAGONAL, STRAIGHT, each};

/// Where the scans of a map stop. A jump point is a corner, and has its number.
#[derive(Debug)]
pub(super) struct JumpPoints {
    corners: Corners,
    rays: Rays,
}

impl JumpPoints {
    pub(super) fn of(grid: &Grid, corners: Corners) -> Self {
        let rays = Rays::of(
            grid,
            #[inline(always)]
            |cuts_corners, step, legal| forced_turns(cuts_corners, step, legal) != 0,
        );
        Self { corners, rays }
    }

    /// The nodes of `query`: the corners, then its start and its goal. `found` is scratch memory.
    #[inline]
    pub(super) fn nodes<'a>(
        &'a self,
        query: &'a Query,
        grid: &Grid<'a>,
        found: &'a mut Vec<Jump>,
    ) -> Jumps<'a> {
        let (Self { corners, rays }, size) = (self, grid.size);
        // The diagonals through a cell have at most twice the shorter side of cells, and each sends two rays.
        found.resize(4 * size.height.min(size.width) + 1, Jump::default());
        let goal_positions = std::array::from_fn(|step| rays.position(query.goal(), step));
        Jumps {
            corners,
            rays,
            query,
            grid: *grid,
            goal_index: grid.index_of(query.goal()),
            goal_positions,
            found,
        }
    }

    /// How many jump points the scans from a cell of `map` find, going by a few cells.
    pub(super) fn found_by_a_scan(&self, map: &Query, grid: &Grid) -> usize {
        // A stride of this share of the cells spreads them over the rows and the columns.
        const GOLDEN: f64 = 0.618_033_988_75;
        let cell = |number: usize| {
            let index = ((number as f64 * GOLDEN).fract() * grid.legal.len() as f64) as usize;
            Cell::new(index / grid.size.width, index % grid.size.width)
        };
        let (mut scratch, mut cells, mut found) = (Vec::new(), 0, 0);
        let mut nodes = self.nodes(map, grid, &mut scratch);
        for from in (0..256).map(cell).filter(|&from| grid.legal_steps(from) != 0).take(24) {
            cells += 1;
            nodes.successors(from, grid.legal_steps(from), |_, _| found += 1);
        }
        found / usize::max(cells, 1)
    }

    pub(super) fn memory(&self) -> usize {
        self.corners.memory() + self.rays.memory()
    }
}

/// Where a scan stopped.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Jump {
    index: usize,
    distance: Cost,
    last_step: usize,
}

/// The scans of one query, which stop at its goal too.
pub(super) struct Jumps<'a> {
    corners: &'a Corners,
    rays: &'a Rays,
    query: &'a Query,
    grid: Grid<'a>,
    goal_index: usize,
    goal_positions: [usize; 4],
    found: &'a mut [Jump],
}

impl Jumps<'_> {
    /// Where `ray` stops, if it begins after `diagonals`, and whether that is a node.
    #[inline(always)]
    fn jump(&self, ray: Ray<'_>, diagonals: usize) -> (Jump, bool) {
        let clearance = ray.clearance();
        let steps_to_goal = self.goal_positions[ray.step % 4].wrapping_sub(ray.position);
        let (straights, (index, is_node)) = if steps_to_goal <= clearance {
            std::hint::cold_path();
            (steps_to_goal, (self.goal_index, true))
        } else {
            (clearance + 1, ray.stop(clearance))
        };
        (Jump { index, distance: self.grid.metric.cost(diagonals, straights), last_step: ray.step }, is_node)
    }
}

impl SearchNodes for Jumps<'_> {
    fn count(&self) -> usize {
        self.corners.len() + 2
    }

    #[inline(always)]
    fn ends(&self) -> [State; 2] {
        self.corners.ends()
    }

    #[inline(always)]
    fn cell(&self, state: State) -> Cell {
        self.corners.cell_in(self.query, state)
    }

    #[inline(always)]
    fn successors(&mut self, from: Cell, steps: u8, mut visit: impl FnMut(&Self, Arrival)) {
        let (grid, rays, mut count) = (self.grid, self.rays, 0);
        // Whether a scan ends at a wall is hard to predict, so it is written either way, and counted only if not.
        let mut note = |jumps: &mut Self, (jump, is_node): (Jump, bool)| {
            jumps.found[count] = jump;
            count += usize::from(is_node);
        };
        for step in each(steps & STRAIGHT) {
            note(self, self.jump(rays.ray(&grid, from, step), 0));
        }
        for diagonal in each(steps & DIAGONAL) {
            for (diagonals, [vertical, horizontal]) in (1..).zip(rays.along(&grid, from, diagonal)) {
                let legal = vertical.legal_steps();
                if grid.cuts_corners && legal != u8::MAX && forced_turns(true, 4 + diagonal % 4, legal) != 0 {
                    let distance = grid.metric.cost(diagonals, 0);
                    note(self, (Jump { index: vertical.index, distance, last_step: diagonal }, true));
                    break;
                }
                note(self, self.jump(vertical, diagonals));
                note(self, self.jump(horizontal, diagonals));
            }
        }
        for &Jump { index, distance, last_step } in &self.found[..count] {
            let state = if index == self.goal_index { self.ends()[1] } else { self.corners.number(index) };
            visit(self, Arrival { state, index, distance, last_step });
        }
    }
}
