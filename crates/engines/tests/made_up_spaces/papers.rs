//! What the papers prove of their searches: bounds on the cost, and on the necessary expansions.

use gridrace_core::audit::audit;
use gridrace_core::{Answer, Budget, Cost, Run, Search, Space, Tally};
use gridrace_engines::{
    AStar, Bae, Bidirectional, Dijkstra, Greedy, IdaStar, Mm, Nbs, WeightedAStar, must_expand,
};

use crate::graph::{Graph, graphs, graphs_with_inconsistent_bounds};

fn with<S: Search>(value: &str) -> S {
    let mut search = S::default();
    assert!(search.parameters()[0].set(value));
    search
}

/// Holds `search` to its guarantee on `graphs`. Gives how many of its answers were not optimal, and how many states
/// it reexpanded.
fn keeps_its_guarantee(mut search: impl Search, graphs: &[Graph]) -> (usize, u64) {
    let (mut costlier, mut reexpanded) = (0, 0);
    for mut graph in graphs.iter().cloned() {
        let (mut path, mut run) = (Vec::new(), Run::new(Tally::detailed(), Budget::default()));
        let (answer, optimal) =
            (search.search(&mut graph, &mut run, Some(&mut path)).unwrap(), graph.bellman_ford());
        assert!(
            search.guarantee().admits(answer, optimal),
            "{answer:?} in {:?} to {:?}",
            graph.edges,
            graph.goals
        );
        assert_eq!(answer.cost(), (!path.is_empty()).then(|| graph.cost_of(&path)));
        assert_eq!(search.search(&mut graph, &mut Run::default(), None), Ok(answer));
        costlier += usize::from(answer != optimal);
        reexpanded += run.reexpanded().unwrap();
    }
    (costlier, reexpanded)
}

#[test]
fn under_consistent_bounds_every_guarantee_holds_with_no_reopening() {
    let graphs = &graphs();
    assert_eq!(keeps_its_guarantee(with::<WeightedAStar>("1"), graphs), (0, 0));
    assert_eq!(keeps_its_guarantee(with::<Bae>("smaller"), graphs), (0, 0));
    assert_eq!(keeps_its_guarantee(Bae::default(), graphs), (0, 0));
    for ties in ["high-g", "strict-high-g", "low-g", "newest"] {
        assert_eq!(keeps_its_guarantee(with::<AStar>(ties), graphs), (0, 0), "{ties}");
    }
    assert_eq!(keeps_its_guarantee(Mm::default(), graphs), (0, 0));
    assert_eq!(keeps_its_guarantee(Nbs::default(), graphs), (0, 0));
    for weight in ["1.5", "3", "1000"] {
        assert!(matches!(keeps_its_guarantee(with::<WeightedAStar>(weight), graphs), (1.., 0)), "{weight}");
    }
    assert!(matches!(keeps_its_guarantee(Greedy::default(), graphs), (1.., 0)));
}

#[test]
fn under_bounds_that_are_only_admissible_states_are_reopened() {
    let graphs = &graphs_with_inconsistent_bounds();
    assert!(matches!(keeps_its_guarantee(AStar::default(), graphs), (0, 1..)));
    assert!(matches!(keeps_its_guarantee(Mm::default(), graphs), (0, 1..)));
    assert!(matches!(keeps_its_guarantee(Nbs::default(), graphs), (0, 1..)));
    assert!(matches!(keeps_its_guarantee(with::<WeightedAStar>("1.2"), graphs), (1.., 1..)));
    assert!(matches!(keeps_its_guarantee(Greedy::default(), graphs), (1.., 0)));
}

#[test]
fn the_audit_tests_only_what_is_claimed() {
    let mut inconsistent = 0;
    for mut graph in graphs_with_inconsistent_bounds() {
        assert_eq!(audit(&mut graph), Ok(()));
        inconsistent += usize::from(audit(&mut Graph { is_consistent: true, ..graph.clone() }).is_err());
        if let Answer::Solved(cost) = graph.bellman_ford() {
            graph.to_goal[0] = cost + 1;
            assert!(audit(&mut graph).unwrap_err().to_string().contains("above the true cost"));
        }
    }
    assert!(inconsistent > 2000);
}

/// The least cover of the pairs that must be expanded, by König's theorem: it is as large as their largest matching.
fn least_cover(graph: &Graph, optimal: Cost) -> u64 {
    fn augment(from: usize, pairs: &[Vec<usize>], mates: &mut [Option<usize>], seen: &mut [bool]) -> bool {
        pairs[from].iter().any(|&to| {
            let is_free = !std::mem::replace(&mut seen[to], true)
                && mates[to].is_none_or(|mate| augment(mate, pairs, mates, seen));
            mates[to] = if is_free { Some(from) } else { mates[to] };
            is_free
        })
    }
    let (forward, backward, states) = (graph.costs_from_start(), graph.costs_to_goal(), graph.to_goal.len());
    let must = |u: usize, v: usize| {
        let sums =
            [(forward[u], graph.to_goal[u]), (backward[v], graph.from_start[v]), (forward[u], backward[v])];
        sums.iter().all(|&(one, other)| one.saturating_add(other) < optimal)
    };
    let pairs: Vec<Vec<usize>> = (0..states).map(|u| (0..states).filter(|&v| must(u, v)).collect()).collect();
    let mut mates = vec![None; states];
    (0..states).filter(|&from| augment(from, &pairs, &mut mates, &mut vec![false; states])).count() as u64
}

fn necessary<S: Search>(graph: &mut Graph) -> u64 {
    let mut run = Run::new(Tally::detailed(), Budget::default());
    let answer = S::default().search(graph, &mut run, None).unwrap();
    run.necessary(answer).unwrap()
}

#[test]
fn the_floor_is_the_least_cover_and_nbs_is_within_twice_it() {
    let (mut below_astar, mut below_floor) = (0, 0);
    for mut graph in graphs().into_iter().filter(|graph| graph.to_goal.len() < 100) {
        let optimal = graph.bellman_ford().cost().unwrap_or(Cost::MAX);
        let floor = must_expand(&mut graph, &mut Run::default()).unwrap();
        assert_eq!(floor, least_cover(&graph, optimal), "{:?} to {:?}", graph.edges, graph.goals);

        let (from_start, to_goal) = (graph.costs_from_start(), graph.to_goal.clone());
        let below =
            from_start.iter().zip(to_goal).filter(|&(g, h)| g.saturating_add(h) < optimal).count() as u64;
        assert_eq!(necessary::<AStar>(&mut graph), below);
        assert!(necessary::<Nbs>(&mut graph) <= 2 * floor);
        // The floor is for a search that does not know the cheapest edge.
        let knowing = [necessary::<Mm>, necessary::<Nbs>].map(|other| other(&mut graph));
        below_floor += usize::from(knowing.iter().all(|&own| own < floor));
        assert!(graph.shape().cheapest_edge() > 0 || knowing.iter().all(|&own| floor <= own));
        for other in [necessary::<Dijkstra>, necessary::<Bidirectional>] {
            assert!(floor <= other(&mut graph));
        }
        below_astar += usize::from(floor < below);
    }
    assert!(below_astar > 100 && below_floor > 10);
}

#[test]
fn idastar_is_optimal_with_free_moves_loops_and_no_path() {
    let inconsistent = graphs_with_inconsistent_bounds().into_iter();
    for mut graph in graphs().into_iter().chain(inconsistent).filter(|graph| graph.edges.len() < 40) {
        let mut path = Vec::new();
        let answer = IdaStar::default().search(&mut graph, &mut Run::default(), Some(&mut path)).unwrap();
        assert_eq!(answer, graph.bellman_ford());
        assert_eq!(answer.cost(), (!path.is_empty()).then(|| graph.cost_of(&path)));
    }
    let mut chain = Graph::new(3001, (0..3000).map(|state| (state, state + 1, 0)).collect(), vec![3000]);
    let stop = IdaStar::default().search(&mut chain, &mut Run::default(), None).unwrap_err();
    assert!(stop.to_string().contains("past 2000 moves"));
}

#[test]
fn ties_go_as_the_parameter_says() {
    // The start leads to 30 states with the same f and shuffled g, and from none of them to the goal.
    let costs: Vec<Cost> = (1..=30).map(|state| state * 7 % 31).collect();
    for wide in [1, 1 << 33] {
        let mut graph = Graph::new(
            32,
            (1..).zip(&costs).map(|(state, cost)| (0, state, cost * wide)).collect(),
            vec![31],
        );
        (1..).zip(&costs).for_each(|(state, cost)| graph.to_goal[state] = (40 - cost) * wide);
        let order = |ties| {
            let mut graph = graph.clone();
            with::<AStar>(ties).search(&mut graph, &mut Run::default(), None).unwrap();
            graph.expanded[1..].iter().map(|&state| costs[state as usize - 1]).collect::<Vec<_>>()
        };
        assert!(order("high-g").into_iter().eq((1..=30).rev()));
        assert!(order("strict-high-g").into_iter().eq((1..=30).rev()));
        assert!(order("low-g").into_iter().eq(1..=30));
        assert!(order("newest").iter().eq(costs.iter().rev()));
    }
}

#[test]
fn wastar_reopens_as_the_parameter_says() {
    let reopening = |word| {
        let mut search = with::<WeightedAStar>("3");
        assert!(search.parameters()[1].set(word));
        search
    };
    // State 1 is expanded by its own edge, before the cheaper way through state 2 is seen.
    let mut detour = Graph::new(4, vec![(0, 1, 3), (0, 2, 1), (2, 1, 1), (1, 3, 10)], vec![3]);
    detour.to_goal[2] = 1;
    assert_eq!(keeps_its_guarantee(reopening("yes"), &[detour.clone()]), (0, 1));
    assert_eq!(keeps_its_guarantee(reopening("no"), &[detour]), (1, 0));
    let graph = &mut graphs_with_inconsistent_bounds()[0];
    assert!(reopening("no").search(graph, &mut Run::default(), None).is_err());
}
