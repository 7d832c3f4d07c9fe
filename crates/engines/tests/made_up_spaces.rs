//! The textbook engines, the proof and the audit, on graphs that no puzzle would make.

use gridrace_core::audit::audit;
use gridrace_core::proof::{ProofFault, verify};
use gridrace_core::{Answer, Cost, Run, Search, Shape, Space, State};
use gridrace_engines::{AStar, Bidirectional, Bucket, Dijkstra, ZeroOne};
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
}

impl Graph {
    fn new(states: usize, edges: Vec<Edge>, goals: Vec<State>) -> Self {
        Self {
            backward_edges: edges.clone(),
            edges,
            goals,
            to_goal: vec![0; states],
            from_start: vec![0; states],
        }
    }

    fn bellman_ford(&self) -> Answer {
        let mut costs = vec![Cost::MAX; self.to_goal.len()];
        costs[0] = 0;
        for &(from, to, cost) in self.edges.iter().cycle().take(self.edges.len() * costs.len()) {
            costs[to as usize] = costs[to as usize].min(costs[from as usize].saturating_add(cost));
        }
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
    ranges
        .into_iter()
        .cycle()
        .take(3000)
        .map(&mut graph)
        .chain([Graph::new(1101, long_chain, vec![1100])])
        .collect()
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
