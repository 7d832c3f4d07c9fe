//! The map's graph: one state a cell.

use std::sync::Arc;

use super::legal_steps::LegalSteps;
use super::map::Weights;
use super::{CellCost, Diagonals, Map, Movement, Octile, Query, Step, StepCost, StepLengths};
use crate::{Cell, Cost, Shape, Space, State};

const NO_STATE: State = State::MAX;

/// The state space of [`Octile`](super::Octile).
#[derive(Clone, Debug, Default)]
pub struct OctileSpace {
    legal_steps: Arc<LegalSteps>,
    /// None if every cell costs 1.
    prices: Option<Prices>,
    /// Those of the rules that are loaded.
    rules_key: u64,
    /// For each of [`Step::ALL`], what it adds to a state and what it costs. With weights, the costs are those
    /// at the last state that was expanded.
    edges: [(i32, Cost); 8],
    /// What the two kinds of step cost on the cheapest ground.
    cheapest: StepLengths,
    /// The same on the costliest. Where no step is diagonal, both are straight ones.
    costliest: StepLengths,
    start: Cell,
    goal: Cell,
    /// [`NO_STATE`] if an end is blocked.
    goal_state: State,
}

/// What the steps cost on a weighted map.
#[derive(Clone, Debug)]
struct Prices {
    weights: Arc<Weights>,
    step_cost: StepCost,
    /// What the two kinds of step cost for each unit of weight that they pay.
    lengths: StepLengths,
}

impl Prices {
    /// Gives each of the `edges` in `steps` its cost from `state`, or unless it `IS_LEAVING` the other way.
    #[inline(never)]
    fn set_costs<const IS_LEAVING: bool>(&self, state: State, mut steps: u8, edges: &mut [(i32, Cost); 8]) {
        let at = |cell: State| Cost::from(self.weights.multiples[cell as usize]);
        while steps != 0 {
            let step = steps.trailing_zeros() as usize % 8;
            let next = state.wrapping_add_signed(edges[step].0);
            steps &= steps - 1;
            let weight = match self.step_cost {
                StepCost::Enter => at(if IS_LEAVING { next } else { state }),
                StepCost::Mean => at(state) + at(next),
                StepCost::Area if step < 4 => 2 * (at(state) + at(next)),
                StepCost::Area => {
                    let across = Step::ALL[step].delta().1 as i32;
                    let beside = [state.wrapping_add_signed(across), next.wrapping_add_signed(-across)];
                    at(state) + at(next) + at(beside[0]) + at(beside[1])
                }
            };
            edges[step].1 = weight * if step < 4 { self.lengths.straight } else { self.lengths.diagonal };
        }
    }
}

impl OctileSpace {
    #[inline]
    pub(super) fn load(&mut self, rules: &Octile, query: &Query) {
        let legal_steps = query.map.step_table(rules.movement.diagonals);
        if !Arc::ptr_eq(&self.legal_steps, legal_steps) || rules.key != self.rules_key {
            self.legal_steps = Arc::clone(legal_steps);
            // A new space has the costs of the usual rule, and tiny maps would feel the time to find them again.
            if rules.key != 0 || self.rules_key != 0 || query.map.is_weighted() || self.prices.is_some() {
                self.load_costs(rules, &query.map);
            }
            let cost = |index| if index < 4 { self.cheapest.straight } else { self.cheapest.diagonal };
            self.edges = std::array::from_fn(|index| (legal_steps.offsets[index], cost(index)));
        }
        (self.start, self.goal) = (query.start, query.goal);
        self.goal_state = if query.has_blocked_end() { NO_STATE } else { self.state(query.goal) };
    }

    fn load_costs(&mut self, rules: &Octile, map: &Map) {
        rules.check_costs(map).unwrap_or_else(|why| panic!("{why}"));
        let Movement { diagonals, step_cost } = rules.movement;
        (self.rules_key, self.cheapest, self.costliest, self.prices) =
            (rules.key, rules.plain, rules.plain, None);
        if let Some(weights) = &map.weights {
            let one_term = |cost: CellCost| rules.lengths.times(rules.in_units(cost));
            [self.cheapest, self.costliest] =
                map.cost_range().map(|cost| one_term(cost).times(step_cost.terms()));
            self.prices =
                Some(Prices { weights: Arc::clone(weights), step_cost, lengths: one_term(weights.divisor) });
        }
        if diagonals == Diagonals::None {
            self.costliest.diagonal = self.costliest.straight;
        }
    }

    /// The cell that `state` stands for.
    #[inline]
    pub fn position(&self, state: State) -> Cell {
        let LegalSteps { width, reciprocal, .. } = *self.legal_steps;
        let row = (((u128::from(state) + 1) * u128::from(reciprocal)) >> 64) as State;
        Cell::new(row as usize, (state - row * width) as usize)
    }

    #[inline]
    fn state(&self, cell: Cell) -> State {
        cell.row as State * self.legal_steps.width + cell.column as State
    }

    #[inline]
    fn visit_neighbours<const IS_LEAVING: bool>(
        &mut self,
        state: State,
        mut visit: impl FnMut(&Self, State, Cost),
    ) {
        let mut steps = self.legal_steps.steps[state as usize];
        if let Some(prices) = &self.prices {
            // The loop below is then the same with weights and without, and keeps its registers.
            std::hint::cold_path();
            prices.set_costs::<IS_LEAVING>(state, steps, &mut self.edges);
        }
        while steps != 0 {
            let (offset, cost) = self.edges[steps.trailing_zeros() as usize % 8];
            steps &= steps - 1;
            visit(self, state.wrapping_add_signed(offset), cost);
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
    #[inline]
    fn shape(&self) -> Shape {
        let shape =
            Shape::new(self.legal_steps.steps.len(), self.cheapest.straight..=self.costliest.diagonal);
        shape.with_predecessors().with_to_goal().with_from_start()
    }

    #[inline]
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
