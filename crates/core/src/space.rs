//! The compact graph that engines search.

use std::ops::RangeInclusive;

use crate::{Cell, Cost};

/// A node of a [`Space`]: a number below [`Shape::states`].
pub type State = u32;

/// One board as a graph with dense state numbers.
///
/// A space owns its scratch memory and is reloaded for each board by [`Puzzle::load`](crate::Puzzle::load).
/// Numbers that stand for no state are allowed, as long as no edge leads to them. Predecessors and lower
/// bounds are optional: the [`Shape`] says which a space has, and only the engines that need a missing one
/// decline it.
pub trait Space {
    /// The number of states, the range of edge costs and the optional parts.
    fn shape(&self) -> Shape;

    /// Where every path begins.
    fn start(&self) -> State;

    /// Whether a path may end at `state`.
    fn is_goal(&self, state: State) -> bool;

    /// Visits the head and cost of each edge that leaves `state`. The callback gets the space back, so
    /// that it can ask for a lower bound.
    fn successors(&mut self, state: State, visit: impl FnMut(&Self, State, Cost));

    /// Visits the tail and cost of each edge that enters `state`, those from the start included. A space that
    /// implements it also implements [`goals`](Self::goals), and declares both by
    /// [`Shape::with_predecessors`].
    fn predecessors(&mut self, _state: State, _visit: impl FnMut(&Self, State, Cost)) {}

    /// Visits every goal state.
    fn goals(&self, _visit: impl FnMut(State)) {}

    /// A consistent lower bound on the cost from `state` to a goal: 0 at a goal, and falling by at most an
    /// edge's cost along it. Declare it by [`Shape::with_to_goal`].
    fn to_goal(&self, _state: State) -> Cost {
        0
    }

    /// A consistent lower bound on the cost from the start to `state`: 0 at the start, and rising by at most
    /// an edge's cost along it. Declare it by [`Shape::with_from_start`].
    #[expect(clippy::wrong_self_convention, reason = "it mirrors `to_goal` and converts nothing")]
    fn from_start(&self, _state: State) -> Cost {
        0
    }

    /// Where to draw `state` in a picture.
    fn cell(&self, _state: State) -> Option<Cell> {
        None
    }

    /// The bytes that the space holds.
    fn memory(&self) -> usize {
        0
    }
}

/// What an engine may know about a [`Space`] before it searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    states: usize,
    cheapest_edge: Cost,
    costliest_edge: Cost,
    predecessors: bool,
    to_goal: bool,
    from_start: bool,
    consistent: bool,
}

impl Shape {
    /// A space of `states` states whose edges all cost within `costs`, with no optional part.
    ///
    /// Give the true count even if it does not fit a [`State`]. The engines, the audit and the proof checker
    /// then refuse the space, whose state numbers would have wrapped.
    pub fn new(states: usize, costs: RangeInclusive<Cost>) -> Self {
        let (cheapest_edge, costliest_edge) = costs.into_inner();
        Self {
            states,
            cheapest_edge,
            costliest_edge,
            predecessors: false,
            to_goal: false,
            from_start: false,
            consistent: true,
        }
    }

    /// Declares [`Space::predecessors`] and [`Space::goals`].
    pub fn with_predecessors(self) -> Self {
        Self { predecessors: true, ..self }
    }

    /// Declares [`Space::to_goal`].
    pub fn with_to_goal(self) -> Self {
        Self { to_goal: true, ..self }
    }

    /// Declares [`Space::from_start`].
    pub fn with_from_start(self) -> Self {
        Self { from_start: true, ..self }
    }

    /// Declares that the lower bounds are only admissible: they never exceed the true costs.
    pub fn with_inconsistent_bounds(self) -> Self {
        Self { consistent: false, ..self }
    }

    /// Every state is below this.
    pub fn states(self) -> usize {
        self.states
    }

    /// No edge costs less.
    pub fn cheapest_edge(self) -> Cost {
        self.cheapest_edge
    }

    /// No edge costs more.
    pub fn costliest_edge(self) -> Cost {
        self.costliest_edge
    }

    /// Whether the space can be searched backwards.
    pub fn has_predecessors(self) -> bool {
        self.predecessors
    }

    /// Whether the space bounds the cost to the goal.
    pub fn has_to_goal(self) -> bool {
        self.to_goal
    }

    /// Whether the lower bounds are consistent, and not only admissible.
    pub fn is_consistent(self) -> bool {
        self.consistent
    }
}
