//! The textbook engines, the proof and the audit, on graphs that no puzzle would make.

use std::cmp::Ordering;

use gridrace_core::audit::audit;
use gridrace_core::proof::{ProofFault, verify};
use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace_core::{
    Answer, BitGrid, Budget, Cell, Cost, Engine, Heuristic, Puzzle, Run, Search, Shape, Size, Space, State,
    Tally,
};
use gridrace_engines::{AStar, Bidirectional, Bucket, Dijkstra, Guided, OnSpace, ZeroOne};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

type Edge = (State, State, Cost);

/// The start is state 0.
#[derive(Clone)]
struct Graph {
    edges: Vec<Edge>,
    /// What the predecessors report.
    backward_edges: Vec<Edge>,
    goals: Vec<State>,
    to_goal: Vec<Cost>,
    from_start: Vec<Cost>,
    /// Each state whose successors were asked for, as often as they were.
    expanded: Vec<State>,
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
    fn new(states: usize, edges: Vec<Edge>, goals: Vec<State>) -> Self {
        let (to_goal, from_start) = (vec![0; states], vec![0; states]);
        Self { backward_edges: edges.clone(), edges, goals, to_goal, from_start, expanded: Vec::new() }
    }

    /// Takes as lower bounds the distances after `lower` has made each edge no dearer, which are consistent.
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

    fn costs_from_start(&self) -> Vec<Cost> {
        distances(self.to_goal.len(), &self.edges, &[0])
    }

    fn bellman_ford(&self) -> Answer {
        let costs = self.costs_from_start();
        self.goals
            .iter()
            .map(|&goal| costs[goal as usize])
            .min()
            .filter(|&cost| cost < Cost::MAX)
            .map_or(Answer::Unsolvable, Answer::Solved)
    }

    fn cost_of(&self, path: &[State]) -> Cost {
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
        shape.with_predecessors().with_to_goal().with_from_start()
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
fn graphs() -> Vec<Graph> {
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

fn assert_exact<S: Search>(may_decline: usize) {
    let (mut search, mut declined) = (S::default(), 0);
    for mut graph in graphs() {
        let mut path = Vec::new();
        let Ok(answer) = search.search(&mut graph, &mut Run::default(), Some(&mut path)) else {
            assert!(graph.shape().cheapest_edge() > 1, "a decline must not hide the long chain");
            declined += 1;
            continue;
        };
        assert_eq!(answer, graph.bellman_ford(), "{:?} to {:?}", graph.edges, graph.goals);
        assert_eq!(answer.cost(), (!path.is_empty()).then(|| graph.cost_of(&path)));
    }
    assert!(declined <= may_decline);
}

#[test]
fn every_engine_agrees_with_bellman_ford() {
    assert!(graphs().last().unwrap().bellman_ford() > Answer::Solved(1 << 32));
    assert_exact::<Dijkstra>(0);
    assert_exact::<Bucket>(0);
    assert_exact::<AStar>(0);
    assert_exact::<Bidirectional>(0);
    assert_exact::<ZeroOne>(600);
}

#[test]
fn the_bounds_are_consistent_and_often_positive() {
    let (mut to_goal, mut from_start) = (0, 0);
    for mut graph in graphs() {
        assert_eq!(audit(&mut graph), Ok(()), "{:?} to {:?}", graph.edges, graph.goals);
        if graph.bellman_ford() != Answer::Unsolvable {
            to_goal += usize::from(graph.to_goal[0] > 0);
            from_start += usize::from(graph.goals.iter().all(|&goal| graph.from_start[goal as usize] > 0));
        }
    }
    assert!(to_goal > 500 && from_start > 500, "{to_goal} and {from_start}");
}

/// With g the cost from the start and h a consistent bound, A* expands a state once if g + h is below the
/// answer, at most once if it is equal, and never if it is above.
#[test]
fn astar_expands_only_what_its_bound_cannot_rule_out() {
    let (mut astar, mut ruled_out) = (AStar::default(), 0);
    for mut graph in graphs() {
        astar.search(&mut graph, &mut Run::default(), None).unwrap();
        let best = graph.bellman_ford().cost().unwrap_or(Cost::MAX);
        for (state, cost) in (0..).zip(graph.costs_from_start()) {
            let allowed = match cost.saturating_add(graph.to_goal(state)).cmp(&best) {
                _ if cost == Cost::MAX => 0..=0,
                Ordering::Less => 1..=1,
                Ordering::Equal => 0..=1,
                Ordering::Greater => 0..=0,
            };
            let times = graph.expanded.iter().filter(|&&expanded| expanded == state).count();
            assert!(
                allowed.contains(&times),
                "state {state} was expanded {times} times in {:?} to {:?} under {:?}",
                graph.edges,
                graph.goals,
                graph.to_goal
            );
            ruled_out += usize::from(cost < best && times == 0);
        }
    }
    assert!(ruled_out > 300, "the bounds ruled out only {ruled_out} states that Dijkstra expands");
}

/// The space's own bound to the goal, times `WEIGHT`.
#[derive(Default)]
struct Weighted<const WEIGHT: Cost>;

impl<P: Puzzle, const WEIGHT: Cost> Heuristic<P> for Weighted<WEIGHT> {
    fn load(&mut self, _: &P, _: &P::Board) {}

    fn to_goal(&self, space: &P::Space, state: State) -> Cost {
        WEIGHT * space.to_goal(state)
    }
}

/// [`Guided`] takes a puzzle and not a bare space, so this runs on an empty crate board.
#[test]
fn guided_searches_under_the_heuristic_that_it_is_given() {
    fn expanded<E: Engine<CrateChucking>>() -> u64 {
        let board =
            CrateBoard::new(BitGrid::new(Size::square(20)), Cell::new(0, 0), Cell::new(19, 19)).unwrap();
        let mut run = Run::new(Tally::default(), Budget::default());
        E::default().solve(&CrateChucking::default(), &board, &mut run, None).unwrap();
        run.counters().expanded
    }
    let with_bound = expanded::<Guided<_, Weighted<1>>>();
    assert_eq!(with_bound, expanded::<OnSpace<_, AStar>>());
    assert!(expanded::<Guided<_, Weighted<0>>>() > 10 * with_bound);
}

#[test]
fn dijkstra_labels_prove_the_answer_and_nothing_dearer() {
    let mut dijkstra = Dijkstra::default();
    for mut graph in graphs() {
        let answer = dijkstra.search(&mut graph, &mut Run::default(), None).unwrap();
        let labels = dijkstra.labels(graph.shape());
        assert_eq!(verify(&mut graph, &labels, answer), Ok(()));
        for dearer in
            answer.cost().into_iter().flat_map(|cost| [Answer::Solved(cost + 1), Answer::Unsolvable])
        {
            assert!(verify(&mut graph, &labels, dearer).is_err());
        }
    }
}

fn triangle() -> Graph {
    Graph::new(3, vec![(0, 1, 2), (1, 2, 2), (0, 2, 5)], vec![2])
}

#[test]
fn forged_labels_prove_nothing() {
    let verdict = |labels: [Cost; 3], answer| verify(&mut triangle(), |state| labels[state as usize], answer);
    assert_eq!(verdict([0, 2, 5], Answer::Solved(5)), Err(ProofFault::ShortCut { from: 1, to: 2 }));
    assert_eq!(verdict([0, 3, 5], Answer::Solved(5)), Err(ProofFault::ShortCut { from: 0, to: 1 }));
    assert_eq!(verdict([1, 3, 5], Answer::Solved(5)), Err(ProofFault::Start));
    assert_eq!(verdict([0, 2, 4], Answer::Solved(5)), Err(ProofFault::CheaperGoal(2)));
    assert!(verdict([0, 2, Cost::MAX], Answer::Unsolvable).is_err());
}

#[test]
fn the_audit_catches_each_broken_promise() {
    assert_eq!(audit(&mut Graph { to_goal: vec![4, 2, 0], from_start: vec![0, 2, 4], ..triangle() }), Ok(()));
    let broken = [
        (Graph { backward_edges: vec![(0, 1, 2), (1, 2, 2)], ..triangle() }, "the predecessors lack"),
        (
            Graph { backward_edges: [triangle().edges, vec![(2, 1, 2)]].concat(), ..triangle() },
            "the successors lack",
        ),
        (Graph { to_goal: vec![4, 1, 0], ..triangle() }, "falls from 4 to 1"),
        (Graph { to_goal: vec![1, 1, 1], ..triangle() }, "not 0 at goal"),
        (Graph { from_start: vec![0, 1, 4], ..triangle() }, "rises from 1 to 4"),
        (Graph { from_start: vec![1, 1, 1], ..triangle() }, "not 0 at the start"),
        (Graph::new(2, vec![(0, 2, 1)], vec![]), "past the 2 declared"),
    ];
    for (mut graph, fault) in broken {
        assert!(audit(&mut graph).unwrap_err().to_string().contains(fault), "{fault}");
    }
}
