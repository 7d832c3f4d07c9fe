//! The map's graph: one state a cell.
//!
//! The legal steps of every cell are found once for a map, so loading a query costs nothing.

use std::sync::Arc;

use super::{Octile, Query, Step};
use crate::{BitGrid, Cell, Cost, Shape, Space, State};

/// For each cell, a bit for each of [`Step::ALL`]: in `leaving` if that step is legal from the cell, and in
/// `entering` if it leads to a cell from which the step back is legal.
#[derive(Debug, Default)]
pub(super) struct LegalSteps {
    width: u32,
    /// What each step adds to a state.
    offsets: [i32; 8],
    leaving: Vec<u8>,
    entering: Vec<u8>,
}

impl LegalSteps {
    pub(super) fn new(blocked: &BitGrid, water: &BitGrid) -> Self {
        let size = blocked.size();
        let offsets = Step::ALL.map(|step| (step.delta().0 * size.width as isize + step.delta().1) as i32);
        let (mut leaving, mut entering) = (vec![0; size.area()], vec![0; size.area()]);
        for (state, cell) in size.cells().enumerate().filter(|&(_, cell)| blocked.is_clear(cell)) {
            let is_water = !water.is_clear(cell);
            let is_open = |rows, columns| {
                let next = cell.offset(rows, columns);
                blocked.is_clear(next) && (is_water || water.is_clear(next))
            };
            for (index, (rows, columns)) in Step::ALL.map(Step::delta).into_iter().enumerate() {
                if is_open(rows, columns) && is_open(rows, 0) && is_open(0, columns) {
                    leaving[state] |= 1 << index;
                    entering[state.wrapping_add_signed(offsets[index] as isize)] |= 1 << (index ^ 1);
                }
            }
        }
        Self { width: size.width as u32, offsets, leaving, entering }
    }
}

/// The state space of [`Octile`].
#[derive(Clone, Debug, Default)]
pub struct OctileSpace {
    legal_steps: Arc<LegalSteps>,
    start: Cell,
    goal: Cell,
    goal_state: State,
}

impl OctileSpace {
    pub(super) fn load(&mut self, query: &Query) {
        if !Arc::ptr_eq(&self.legal_steps, &query.map.legal_steps) {
            self.legal_steps = Arc::clone(&query.map.legal_steps);
        }
        (self.start, self.goal) = (query.start, query.goal);
        self.goal_state = self.state(query.goal);
    }

    /// The cell that `state` stands for.
    #[inline]
    pub fn position(&self, state: State) -> Cell {
        Cell::new((state / self.legal_steps.width) as usize, (state % self.legal_steps.width) as usize)
    }

    fn state(&self, cell: Cell) -> State {
        cell.row as State * self.legal_steps.width + cell.column as State
    }

    #[inline]
    fn visit_steps(&self, state: State, mut steps: u8, mut visit: impl FnMut(&Self, State, Cost)) {
        while steps != 0 {
            let index = steps.trailing_zeros() as usize % 8;
            steps &= steps - 1;
            let cost = if index < 4 { Octile::STRAIGHT } else { Octile::DIAGONAL };
            visit(self, state.wrapping_add_signed(self.legal_steps.offsets[index]), cost);
        }
    }

    /// The length of the way between `state` and `other` on an empty map.
    #[inline]
    fn octile_distance(&self, state: State, other: Cell) -> Cost {
        let cell = self.position(state);
        let (rows, columns) =
            (cell.row.abs_diff(other.row) as Cost, cell.column.abs_diff(other.column) as Cost);
        rows.max(columns) * Octile::STRAIGHT + rows.min(columns) * (Octile::DIAGONAL - Octile::STRAIGHT)
    }
}

impl Space for OctileSpace {
    fn shape(&self) -> Shape {
        let shape = Shape::new(self.legal_steps.leaving.len(), Octile::STRAIGHT..=Octile::DIAGONAL);
        shape.with_predecessors().with_to_goal().with_from_start()
    }

    fn start(&self) -> State {
        self.state(self.start)
    }

    #[inline]
    fn is_goal(&self, state: State) -> bool {
        state == self.goal_state
    }

    #[inline]
    fn successors(&mut self, state: State, visit: impl FnMut(&Self, State, Cost)) {
        self.visit_steps(state, self.legal_steps.leaving[state as usize], visit);
    }

    #[inline]
    fn predecessors(&mut self, state: State, visit: impl FnMut(&Self, State, Cost)) {
        self.visit_steps(state, self.legal_steps.entering[state as usize], visit);
    }

    fn goals(&self, mut visit: impl FnMut(State)) {
        visit(self.goal_state);
    }

    #[inline]
    fn to_goal(&self, state: State) -> Cost {
        self.octile_distance(state, self.goal)
    }

    #[inline]
    fn from_start(&self, state: State) -> Cost {
        self.octile_distance(state, self.start)
    }

    fn cell(&self, state: State) -> Option<Cell> {
        Some(self.position(state))
    }
}
