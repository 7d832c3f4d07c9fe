//! The optimal engines, the proof and the audit.

use std::cmp::Ordering;

use gridrace_core::audit::audit;
use gridrace_core::proof::{ProofFault, verify};
use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace_core::{
    Answer, BitGrid, Budget, Cell, Cost, Engine, Heuristic, Puzzle, Run, Search, Size, Space, State, Tally,
};
use gridrace_engines::{AStar, Bae, Bidirectional, Bucket, Dijkstra, Guided, Mm, Nbs, OnSpace, ZeroOne};

use crate::graph::{Graph, graphs};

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
    assert_exact::<Mm>(0);
    assert_exact::<Nbs>(0);
    assert_exact::<Bae>(0);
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
fn dijkstra_labels_prove_the_answer_and_nothing_costlier() {
    let mut dijkstra = Dijkstra::default();
    for mut graph in graphs() {
        let answer = dijkstra.search(&mut graph, &mut Run::default(), None).unwrap();
        let labels = dijkstra.labels(graph.shape());
        assert_eq!(verify(&mut graph, &labels, answer), Ok(()));
        for costlier in
            answer.cost().into_iter().flat_map(|cost| [Answer::Solved(cost + 1), Answer::Unsolvable])
        {
            assert!(verify(&mut graph, &labels, costlier).is_err());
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
