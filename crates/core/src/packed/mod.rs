//! Spaces whose states are too many to number in advance.
//!
//! The puzzle gives packed states and their edges. [`Stored`] numbers each state when a search first meets it, so
//! every search runs on it as on any other [`Space`].

mod state_table;

use bytemuck::Pod;

use crate::walk::Branching;
use crate::{Cell, Cost, Shape, Space, State, Walk};
use state_table::StateTable;

/// The memory of a search whose budget does not say.
const USUAL_MEMORY: u64 = 4_000_000_000;
/// What a search holds for each state, unless it says. It is enough for labels and queues from both ends.
pub(crate) const USUAL_BYTES_PER_STATE: usize = 128;

/// One board as a graph of packed states. Its methods mean what those of [`Space`] do.
///
/// A puzzle names `Stored<Self>` as its space, and [loads](Stored::load) a graph into it for each board.
pub trait PackedSpace: Default + Send + 'static {
    /// A whole state, such as a `u64` or a `[u8; 32]`. Equal states have equal bytes.
    type Packed: Pod + Eq + Send;

    /// Its count of states may be any that is not too low, such as `usize::MAX`. With a count of up to
    /// [`MOST_STORED_STATES`](crate::proof::MOST_STORED_STATES), answers are proved and the whole graph can be audited.
    /// With more, a [sample](crate::audit::audit_sample) of it is audited for each board.
    fn shape(&self) -> Shape;

    /// How many of a state's first bytes are in use on this board. The others must be 0, and are not stored.
    fn bytes(&self) -> usize {
        size_of::<Self::Packed>()
    }

    /// Where every path begins.
    fn start(&self) -> Self::Packed;

    /// Whether a path may end at `state`.
    fn is_goal(&self, state: Self::Packed) -> bool;

    /// Visits the head and cost of each edge that leaves `state`.
    fn successors(&self, state: Self::Packed, visit: impl FnMut(Self::Packed, Cost));

    /// Visits the tail and cost of each edge that enters `state`.
    fn predecessors(&self, _state: Self::Packed, _visit: impl FnMut(Self::Packed, Cost)) {}

    /// Visits every goal state.
    fn goals(&self, _visit: impl FnMut(Self::Packed)) {}

    /// A lower bound on the cost from `state` to a goal.
    fn to_goal(&self, _state: Self::Packed) -> Cost {
        0
    }

    /// A lower bound on the cost from the start to `state`.
    #[expect(clippy::wrong_self_convention, reason = "it mirrors `to_goal` and converts nothing")]
    fn from_start(&self, _state: Self::Packed) -> Cost {
        0
    }

    /// Where to draw `state` in a picture.
    fn cell(&self, _state: Self::Packed) -> Option<Cell> {
        None
    }

    /// A quicker way to search depth first than by [`successors`](Self::successors), if the graph has one.
    fn walk(space: &mut Stored<Self>) -> impl Walk {
        Branching::new(space)
    }
}

/// The [`Space`] of the packed graph `G`. It keeps every state that a search meets, for as long as memory lasts.
pub struct Stored<G: PackedSpace> {
    graph: G,
    shape: Shape,
    table: StateTable<G::Packed>,
    goals: Vec<State>,
    /// The graph is borrowed while it lists a state's edges, so they wait here for the visitor.
    edges: Vec<(G::Packed, Cost)>,
    is_full: bool,
    /// In a depth-first search: how many states there were before each state of the line had its children listed.
    counts_along_line: Vec<usize>,
}

impl<G: PackedSpace> Default for Stored<G> {
    fn default() -> Self {
        let (graph, shape, table) = (G::default(), Shape::new(0, 0..=0), StateTable::default());
        let (goals, edges) = (Vec::new(), Vec::new());
        Self { graph, shape, table, goals, edges, is_full: false, counts_along_line: Vec::new() }
    }
}

impl<G: PackedSpace> Stored<G> {
    /// Forgets every state, and makes this the space of `graph`.
    pub fn load(&mut self, graph: G) {
        self.table.reset(graph.bytes());
        (self.graph, self.is_full) = (graph, false);
        self.counts_along_line.clear();
        self.goals.clear();
        self.table.most = State::MAX as usize;
        self.table.number(self.graph.start());
        self.graph.goals(|goal| self.goals.extend(self.table.number(goal)));
        self.fit_in(None, USUAL_BYTES_PER_STATE);
    }

    /// The graph that is loaded.
    #[inline]
    pub fn graph(&self) -> &G {
        &self.graph
    }

    /// The state that has the number `state`.
    #[inline]
    pub fn packed(&self, state: State) -> G::Packed {
        self.table.get(state)
    }

    /// The number of `state`, which is stored if it is new. If there is no room, the search is out of memory, and
    /// this gives `None`.
    #[inline]
    pub fn number(&mut self, state: G::Packed) -> Option<State> {
        let number = self.table.number(state);
        if number.is_none() {
            self.note_no_room();
        }
        number
    }

    #[cold]
    fn note_no_room(&mut self) {
        let declared = self.graph.shape().states();
        assert!(
            self.table.count() < declared,
            "the graph has more than the {declared} states that it declares"
        );
        self.is_full = true;
    }

    #[inline]
    fn visit_edges<const IS_LEAVING: bool>(
        &mut self,
        state: State,
        mut visit: impl FnMut(&Self, State, Cost),
    ) {
        let (packed, Self { graph, edges, table, .. }) = (self.packed(state), &mut *self);
        edges.clear();
        let keep = |next, edge| {
            table.warm_up(next);
            edges.push((next, edge));
        };
        if IS_LEAVING {
            graph.successors(packed, keep)
        } else {
            graph.predecessors(packed, keep)
        }
        for index in 0..self.edges.len() {
            let (next, edge) = self.edges[index];
            if let Some(next) = self.number(next) {
                visit(self, next, edge);
            }
        }
    }
}

impl<G: PackedSpace> Space for Stored<G> {
    const IS_STORED: bool = true;

    #[inline]
    fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    fn start(&self) -> State {
        0
    }

    #[inline]
    fn is_goal(&self, state: State) -> bool {
        self.graph.is_goal(self.packed(state))
    }

    #[inline]
    fn successors(&mut self, state: State, visit: impl FnMut(&Self, State, Cost)) {
        self.visit_edges::<true>(state, visit);
    }

    #[inline]
    fn predecessors(&mut self, state: State, visit: impl FnMut(&Self, State, Cost)) {
        self.visit_edges::<false>(state, visit);
    }

    fn goals(&self, visit: impl FnMut(State)) {
        self.goals.iter().copied().for_each(visit);
    }

    #[inline]
    fn to_goal(&self, state: State) -> Cost {
        self.graph.to_goal(self.packed(state))
    }

    #[inline]
    fn from_start(&self, state: State) -> Cost {
        self.graph.from_start(self.packed(state))
    }

    fn cell(&self, state: State) -> Option<Cell> {
        self.graph.cell(self.packed(state))
    }

    fn memory(&self) -> usize {
        self.table.memory()
    }

    fn walk(&mut self) -> impl Walk {
        G::walk(self)
    }

    /// As in the papers, only the parent is left out, unless free moves could go round in a circle for ever.
    #[inline]
    fn branches(&mut self, line: &[State], mut visit: impl FnMut(&Self, State, Cost)) {
        let (&last, earlier) = line.split_last().expect("a line has its start");
        self.counts_along_line.truncate(line.len());
        if self.counts_along_line.len() < line.len() {
            self.counts_along_line.push(self.table.count());
        }
        let first = self.counts_along_line[earlier.len()];
        self.table.truncate(first);
        let avoided =
            &earlier[if self.shape.cheapest_edge() == 0 { 0 } else { earlier.len().saturating_sub(1) }..];
        let (packed, Self { graph, edges, table, .. }) = (self.packed(last), &mut *self);
        edges.clear();
        graph.successors(packed, |next, edge| {
            if avoided.iter().all(|&state| table.get(state) != next) {
                edges.push((next, edge));
            }
        });
        for index in 0..self.edges.len() {
            let (next, edge) = self.edges[index];
            let next = self.table.append(next);
            visit(self, next, edge);
        }
    }

    fn fit_in(&mut self, bytes: Option<u64>, per_state: usize) {
        let (bytes, whole) = (bytes.unwrap_or(USUAL_MEMORY), self.graph.shape());
        let fitting = |per_state: usize| {
            let states = bytes / (self.table.bytes_per_state() + per_state) as u64;
            (states.min(State::MAX.into()) as usize).min(whole.states())
        };
        let mut states = fitting(per_state);
        if !whole.with_room_for(states).has_narrow_costs() {
            // Costs then take twice the room, so it may be better to stop short of that.
            let narrow = (Cost::from(u32::MAX - 1) / whole.costliest_edge().max(1)).saturating_sub(1);
            states = fitting(2 * per_state).max(narrow as usize);
        }
        self.table.most = states.max(self.table.count());
        self.shape = whole.with_room_for(self.table.most);
    }

    fn stored(&self) -> usize {
        self.table.count()
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.is_full
    }
}
