//! A space that is a list of edges, and many random ones.

use gridrace_core::{Answer, Cost, Shape, Space, State};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) type Edge = (State, State, Cost);

/// The start is state 0.
#[derive(Clone)]
pub(crate) struct Graph {
    pub(crate) edges: Vec<Edge>,
    /// What the predecessors report.
    pub(crate) backward_edges: Vec<Edge>,
    pub(crate) goals: Vec<State>,
    pub(crate) to_goal: Vec<Cost>,
    pub(crate) from_start: Vec<Cost>,
    /// Each state whose successors were asked for, as often as they were.
    pub(crate) expanded: Vec<State>,
    pub(crate) is_consistent: bool,
}

/// The least cost from any of `sources` to each state, by Bellman-Ford, or [`Cost::MAX`] with no path.
fn distances(states: usize, edges: &[Edge], sources: &[State]) -> Vec<Cost> {
    let mut costs = vec![Cost::MAX; states];
    sources.iter().for_each(|&source| costs[source as usize] = 0);
    for &(from, to, cost) in edges.iter().cycle().take(edges.len() * states) {
        costs[to as usize] = costs[to as usize].min(costs[from as usize].saturating_add(cost));
    }
    costs
}

impl Graph {
    pub(crate) fn new(states: usize, edges: Vec<Edge>, goals: Vec<State>) -> Self {
        let (to_goal, from_start) = (vec![0; states], vec![0; states]);
        Self {
            backward_edges: edges.clone(),
            edges,
            goals,
            to_goal,
            from_start,
            expanded: Vec::new(),
            is_consistent: true,
        }
    }

    /// Takes as lower bounds the distances after `lower` has made each edge no costlier, which are consistent.
    /// Where there is no path they are capped at the sum of all edges, which keeps them so.
    fn with_bounds(self, mut lower: impl FnMut(Cost) -> Cost) -> Self {
        let relaxed: Vec<Edge> = self.edges.iter().map(|&(from, to, cost)| (from, to, lower(cost))).collect();
        let reversed: Vec<Edge> = relaxed.iter().map(|&(from, to, cost)| (to, from, cost)).collect();
        let cap: Cost = self.edges.iter().map(|edge| edge.2).sum();
        let bounds = |edges: &[Edge], sources: &[State]| {
            distances(self.to_goal.len(), edges, sources).into_iter().map(|cost| cost.min(cap)).collect()
        };
        Self { to_goal: bounds(&reversed, &self.goals), from_start: bounds(&relaxed, &[0]), ..self }
    }

    pub(crate) fn costs_from_start(&self) -> Vec<Cost> {
        distances(self.to_goal.len(), &self.edges, &[0])
    }

    pub(crate) fn costs_to_goal(&self) -> Vec<Cost> {
        let reversed: Vec<Edge> = self.edges.iter().map(|&(from, to, cost)| (to, from, cost)).collect();
        distances(self.to_goal.len(), &reversed, &self.goals)
    }

    pub(crate) fn bellman_ford(&self) -> Answer {
        let costs = self.costs_from_start();
        self.goals
            .iter()
            .map(|&goal| costs[goal as usize])
            .min()
            .filter(|&cost| cost < Cost::MAX)
            .map_or(Answer::Unsolvable, Answer::Solved)
    }

    pub(crate) fn cost_of(&self, path: &[State]) -> Cost {
        assert!(path[0] == 0 && self.goals.contains(path.last().unwrap()));
        let cheapest = |step: &[State]| {
            self.edges.iter().filter(|edge| [edge.0, edge.1] == step).map(|edge| edge.2).min()
        };
        path.windows(2).map(|step| cheapest(step).unwrap()).sum()
    }
}

impl Space for Graph {
    fn shape(&self) -> Shape {
        let costs = || self.edges.iter().map(|edge| edge.2);
        let shape = Shape::new(self.to_goal.len(), costs().min().unwrap_or(0)..=costs().max().unwrap_or(0));
        let shape = shape.with_predecessors().with_to_goal().with_from_start();
        if self.is_consistent { shape } else { shape.with_inconsistent_bounds() }
    }

    fn start(&self) -> State {
        0
    }

    fn is_goal(&self, state: State) -> bool {
        self.goals.contains(&state)
    }

    fn successors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        self.expanded.push(state);
        self.edges.iter().filter(|edge| edge.0 == state).for_each(|edge| visit(self, edge.1, edge.2));
    }

    fn predecessors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        self.backward_edges
            .iter()
            .filter(|edge| edge.1 == state)
            .for_each(|edge| visit(self, edge.0, edge.2));
    }

    fn goals(&self, visit: impl FnMut(State)) {
        self.goals.iter().copied().for_each(visit);
    }

    fn to_goal(&self, state: State) -> Cost {
        self.to_goal[state as usize]
    }

    fn from_start(&self, state: State) -> Cost {
        self.from_start[state as usize]
    }
}

/// Free moves, loops, parallel edges, several goals, a start that is one, and sums far past 32 bits.
/// The lower bounds are by turns exact, half the true costs, and uneven.
pub(crate) fn graphs() -> Vec<Graph> {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let ranges = [0..2, 0..9, 5..23, 1..5000, 1 << 30..1 << 32];
    let mut graph = |costs: std::ops::Range<Cost>| {
        let states = random.random_range(1..14);
        let edges = (0..2 * states).map(|_| {
            (
                random.random_range(0..states),
                random.random_range(0..states),
                random.random_range(costs.clone()),
            )
        });
        let edges = edges.collect();
        Graph::new(states as usize, edges, (0..states).filter(|_| random.random_bool(0.15)).collect())
    };
    let long_chain =
        (0..1100).map(|state| (state, state + 1, if state == 0 { 1 } else { 4_000_000 })).collect();
    let graphs = ranges.into_iter().cycle().take(3000).map(&mut graph);
    let mut uneven = Xoshiro256PlusPlus::seed_from_u64(2);
    let with_bounds = |(index, graph): (usize, Graph)| match index % 3 {
        0 => graph.with_bounds(|cost| cost),
        1 => graph.with_bounds(|cost| cost / 2),
        _ => graph.with_bounds(|cost| uneven.random_range(0..=cost)),
    };
    graphs.chain([Graph::new(1101, long_chain, vec![1100])]).enumerate().map(with_bounds).collect()
}

/// Larger graphs, whose bounds are exact at some states and 0 at the others.
pub(crate) fn graphs_with_inconsistent_bounds() -> Vec<Graph> {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    let graph = |_| {
        let states = random.random_range(2..30);
        let edge =
            |_| (random.random_range(0..states), random.random_range(0..states), random.random_range(0..20));
        let graph = Graph::new(states as usize, (0..3 * states).map(edge).collect(), vec![states - 1]);
        let [to_goal, from_start] = [graph.costs_to_goal(), graph.costs_from_start()].map(|costs| {
            costs.into_iter().map(|cost| if random.random_bool(0.5) { cost.min(1000) } else { 0 }).collect()
        });
        Graph { to_goal, from_start, is_consistent: false, ..graph }
    };
    (0..3000).map(graph).collect()
}
