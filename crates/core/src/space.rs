//! The compact graph that engines search.

use std::ops::RangeInclusive;

use crate::walk::Branching;
use crate::{Cell, Cost, Walk};

/// A node of a [`Space`]: a number below [`Shape::states`].
pub type State = u32;

/// One board as a graph with dense state numbers.
///
/// A space owns its scratch memory and is reloaded for each board by [`Puzzle::load`](crate::Puzzle::load).
/// Numbers that stand for no state are allowed, as long as no edge leads to them. Predecessors and lower
/// bounds are optional: the [`Shape`] says which a space has, and only the engines that need a missing one
/// decline it.
///
/// For a puzzle whose states are too many to number in advance, implement [`PackedSpace`](crate::PackedSpace) instead.
pub trait Space {
    /// Whether this is a [`Stored`](crate::Stored) space, which numbers its states as a search meets them.
    const IS_STORED: bool = false;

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

    /// The space as a depth-first search sees it. By default that is built on [`branches`](Self::branches). A space
    /// that can make and undo moves in place gives its own.
    fn walk(&mut self) -> impl Walk
    where
        Self: Sized,
    {
        Branching::new(self)
    }

    /// Visits the edges that carry on `line`, a path from the start, and do not lead back into it.
    ///
    /// A stored space keeps only the states on the line and their children, so a search must use either this or
    /// [`successors`](Self::successors), and not both.
    fn branches(&mut self, line: &[State], mut visit: impl FnMut(&Self, State, Cost)) {
        self.successors(line[line.len() - 1], |space, next, edge| {
            if !line.iter().rev().any(|&earlier| earlier == next) {
                visit(space, next, edge);
            }
        });
    }

    /// Lets a stored space take only as many states as fit in `bytes`, if the search holds `per_state` more for each.
    #[doc(hidden)]
    fn fit_in(&mut self, _bytes: Option<u64>, _per_state: usize) {}

    /// How many states a stored space holds.
    #[doc(hidden)]
    fn stored(&self) -> usize {
        0
    }

    /// Whether a stored space has had to leave a state out. No answer holds after that.
    #[doc(hidden)]
    fn is_full(&self) -> bool {
        false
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
    solvable: Option<bool>,
    stored: bool,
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
            solvable: None,
            stored: false,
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

    /// Declares whether a goal can be reached, where that is known without a search. Engines then answer an
    /// unsolvable board at once. The proof does not rely on it.
    pub fn with_solvable(self, is_solvable: bool) -> Self {
        Self { solvable: Some(is_solvable), ..self }
    }

    /// The shape of a stored space that has room for so many `states`.
    pub(crate) fn with_room_for(self, states: usize) -> Self {
        Self { states, stored: true, ..self }
    }

    /// Whether the space is [stored](crate::Stored). Its [`states`](Self::states) are then as many as memory has room
    /// for, and are numbered from 0 as they are met.
    pub fn is_stored(self) -> bool {
        self.stored
    }

    /// Whether a goal can be reached, if the space [says](Self::with_solvable).
    pub fn is_solvable(self) -> Option<bool> {
        self.solvable
    }

    /// Whether the cost of every path that visits no state twice is below `u32::MAX`.
    #[doc(hidden)]
    pub fn has_narrow_costs(self) -> bool {
        self.costliest_edge.saturating_mul((self.states as Cost).saturating_add(1)) < u32::MAX.into()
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
