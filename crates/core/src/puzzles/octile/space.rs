//! The map's graph: one state a cell.

use std::sync::Arc;

use super::legal_steps::LegalSteps;
use super::map::Weights;
use super::{CellCost, Diagonals, Map, Octile, Query, Step, StepCost, StepLengths};
use crate::{Cell, Cost, Shape, Space, State};

const NO_STATE: State = State::MAX;

/// The state space of [`Octile`](super::Octile).
#[derive(Clone, Debug, Default)]
pub struct OctileSpace {
    legal_steps: Arc<LegalSteps>,
    /// None if every cell costs 1.
    weights: Option<Arc<Weights>>,
    step_cost: StepCost,
    /// Those of the rules that are loaded.
    rules_key: u64,
    /// For each of [`Step::ALL`], what it adds to a state and what it costs. With weights, that is for each of their units.
    edges: [(i32, Cost); 8],
    /// What the two kinds of step cost on the cheapest ground.
    cheapest: StepLengths,
    costliest_edge: Cost,
    start: Cell,
    goal: Cell,
    /// [`NO_STATE`] if an end is blocked.
    goal_state: State,
}

impl OctileSpace {
    #[inline]
    pub(super) fn load(&mut self, rules: &Octile, query: &Query) {
        let legal_steps = query.map.step_table(rules.movement.diagonals);
        if !Arc::ptr_eq(&self.legal_steps, legal_steps) || rules.key != self.rules_key {
            self.load_map(rules, &query.map);
        }
        (self.start, self.goal) = (query.start, query.goal);
        self.goal_state = if query.has_blocked_end() { NO_STATE } else { self.state(query.goal) };
    }

    fn load_map(&mut self, rules: &Octile, map: &Map) {
        rules.check_costs(map).unwrap_or_else(|why| panic!("{why}"));
        let (diagonals, step_cost) = (rules.movement.diagonals, rules.movement.step_cost);
        (self.legal_steps, self.weights) = (Arc::clone(map.step_table(diagonals)), map.weights.clone());
        (self.step_cost, self.rules_key) = (step_cost, rules.key);
        let one_term = |cost: CellCost| rules.lengths.times(rules.in_units(cost));
        let [cheapest, costliest] = map.cost_range().map(|cost| one_term(cost).times(step_cost.terms()));
        self.cheapest = cheapest;
        self.costliest_edge =
            if diagonals == Diagonals::None { costliest.straight } else { costliest.diagonal };
        let StepLengths { straight, diagonal } =
            map.weights.as_ref().map_or(cheapest, |own| one_term(own.divisor));
        let cost = |index| if index < 4 { straight } else { diagonal };
        self.edges = std::array::from_fn(|index| (self.legal_steps.offsets[index], cost(index)));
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
    fn visit_neighbours<const IS_LEAVING: bool>(
        &self,
        state: State,
        mut visit: impl FnMut(&Self, State, Cost),
    ) {
        let (mut steps, weights) = (self.legal_steps.steps[state as usize], self.weights.as_deref());
        while steps != 0 {
            let step = steps.trailing_zeros() as usize % 8;
            let (offset, mut cost) = self.edges[step];
            let next = state.wrapping_add_signed(offset);
            steps &= steps - 1;
            if let Some(weights) = weights {
                cost *= self.weight(&weights.multiples, [state, next], step, IS_LEAVING);
            }
            visit(self, next, cost);
        }
    }

    /// The sum of the weights that `step` pays from `state` to `next`, or unless it `is_leaving` the other way.
    #[inline]
    fn weight(&self, weights: &[u32], [state, next]: [State; 2], step: usize, is_leaving: bool) -> Cost {
        let at = |cell: State| Cost::from(weights[cell as usize]);
        match self.step_cost {
            StepCost::Enter => at(if is_leaving { next } else { state }),
            StepCost::Mean => at(state) + at(next),
            StepCost::Area if step < 4 => 2 * (at(state) + at(next)),
            StepCost::Area => {
                let across = Step::ALL[step].delta().1 as i32;
                at(state)
                    + at(next)
                    + at(state.wrapping_add_signed(across))
                    + at(next.wrapping_add_signed(-across))
            }
        }
    }

    /// The cost of the way between `state` and `other` across the cheapest ground, with no walls. Without diagonal steps
    /// it is the Manhattan distance.
    #[inline]
    fn octile_distance(&self, state: State, other: Cell) -> Cost {
        let cell = self.position(state);
        let (rows, columns) =
            (cell.row.abs_diff(other.row) as Cost, cell.column.abs_diff(other.column) as Cost);
        rows.max(columns) * self.cheapest.straight
            + rows.min(columns) * (self.cheapest.diagonal - self.cheapest.straight)
    }
}

impl Space for OctileSpace {
    fn shape(&self) -> Shape {
        let shape = Shape::new(self.legal_steps.steps.len(), self.cheapest.straight..=self.costliest_edge);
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
        self.visit_neighbours::<true>(state, visit);
    }

    #[inline]
    fn predecessors(&mut self, state: State, visit: impl FnMut(&Self, State, Cost)) {
        self.visit_neighbours::<false>(state, visit);
    }

    fn goals(&self, mut visit: impl FnMut(State)) {
        if self.goal_state != NO_STATE {
            visit(self.goal_state);
        }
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
