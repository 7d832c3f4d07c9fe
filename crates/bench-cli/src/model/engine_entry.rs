//! Engines and heuristics as they are registered for a puzzle: a name, and a way to make an instance.

use std::sync::Arc;

use gridrace_core::{Engine, Heuristic, Puzzle, Run, Search, Stop, Tally};
use gridrace_engines::{
    AStar, Bae, Bidirectional, Bucket, Dijkstra, Greedy, Guided, Landmarks, Literal, Mm, Nbs, OnSpace,
    WeightedAStar, Zero, ZeroOne, must_expand,
};

use super::auto::Repays;
use super::engine_set::{EngineMaker, HeuristicMaker, Inclusion, LITERAL};
use super::heuristic::AnyHeuristic;
use super::parameters::ParameterSpec;
use super::preparation::Preparations;
use super::solver::{Solver, TypedSolver};

/// One engine of the puzzle `P`, under any rules.
#[derive(Clone)]
pub(super) struct EngineEntry<P: Puzzle> {
    pub(super) name: Arc<str>,
    summary: &'static str,
    inclusion: Inclusion,
    pub(super) is_built_in: bool,
    /// False saves asking the engine, which takes threads.
    may_prepare: bool,
    pub(super) repays: Option<fn() -> Repays>,
    make: fn(P, Arc<Preparations>) -> Box<dyn Solver>,
    /// Only for a search that uses lower bounds.
    make_guided: Option<MakeGuided<P>>,
}

type MakeGuided<P> = fn(P, Arc<Preparations>, AnyHeuristic<P>) -> Box<dyn Solver>;

impl<P: Puzzle> EngineEntry<P> {
    fn new(name: &str, summary: &'static str, make: fn(P, Arc<Preparations>) -> Box<dyn Solver>) -> Self {
        Self {
            name: name.into(),
            summary,
            inclusion: Inclusion::Usual,
            is_built_in: false,
            may_prepare: true,
            repays: None,
            make,
            make_guided: None,
        }
    }

    /// The engines that every puzzle has.
    pub(super) fn built_in() -> Vec<Self> {
        let usual = [
            Self::blind_search::<Dijkstra>("dijkstra", "Dijkstra's algorithm on a binary heap"),
            Self::blind_search::<ZeroOne>(
                "zero-one",
                "0-1 BFS on a deque; a dearer move waits a round for each unit",
            ),
            Self::blind_search::<Bucket>("bucket", "Dial's ring of buckets"),
            Self::search::<AStar>("astar", "A* with ties to the newest state"),
            Self::blind_search::<Bidirectional>("bidirectional", "From both ends, in layers of equal cost"),
            Self::engine::<Literal<P>>(LITERAL, "Brute force over the literal rules, for small boards"),
        ];
        let from_papers = [
            Self::search::<Mm>("mm", "From both ends, never past the middle"),
            Self::search::<Nbs>("nbs", "From both ends, within twice the fewest necessary expansions"),
            Self::search::<Bae>("bae", "BAE*: from both ends, by f plus the bound's known error"),
            Self::search::<WeightedAStar>("wastar", "Weighted A*, by g + w h"),
            Self::search::<Greedy>("greedy", "Greedy best-first search, by h alone"),
        ];
        let all =
            usual.into_iter().chain(from_papers.map(|entry| Self { inclusion: Inclusion::Extra, ..entry }));
        all.map(|entry| Self { may_prepare: false, ..entry }).collect()
    }

    /// An engine that works on boards in its own way.
    pub(super) fn engine<E: Engine<P>>(name: &str, summary: &'static str) -> Self {
        Self::new(name, summary, |puzzle, shared| Box::new(TypedSolver::new(puzzle, E::default(), shared)))
    }

    /// A search that uses no lower bounds.
    fn blind_search<S: Search>(name: &str, summary: &'static str) -> Self {
        Self::new(name, summary, |puzzle, shared| {
            let solver = TypedSolver::new(puzzle, OnSpace::<P, S>::default(), shared);
            Box::new(solver.with_must_expand(|_, puzzle, board, run| {
                Guided::<P, AnyHeuristic<P>>::default().must_expand(puzzle, board, run)
            }))
        })
    }

    /// A search that uses the space's lower bounds, or any heuristic's.
    pub(super) fn search<S: Search>(name: &str, summary: &'static str) -> Self {
        let plain =
            Self::new(name, summary, |puzzle, shared| {
                let solver = TypedSolver::new(puzzle, OnSpace::<P, S>::default(), shared);
                Box::new(solver.with_must_expand(|_, puzzle, board, run| {
                    must_expand_under_own_bounds(puzzle, board, run)
                }))
            });
        Self { make_guided: Some(guided::<P, _, S>), ..plain }
    }

    /// `astar:NAME`, compiled for the heuristic `H` alone.
    pub(super) fn astar_under<H: Heuristic<P>>(name: &str, summary: &'static str) -> Self {
        Self::new(&format!("astar:{name}"), summary, |puzzle, shared| {
            guided::<P, H, AStar>(puzzle, shared, H::default())
        })
    }

    /// With the rules of `puzzle`, and a choice of `heuristics`.
    pub(super) fn for_puzzle(&self, puzzle: &P, heuristics: &[HeuristicEntry<P>]) -> EngineMaker {
        let Self { name, summary, inclusion, is_built_in, may_prepare, repays, make, make_guided } =
            self.clone();
        let (puzzle, heuristics) = (puzzle.clone(), heuristics.to_vec());
        let make = move |heuristic: Option<usize>, shared| match make_guided.zip(heuristic) {
            Some((make, place)) => make(puzzle.clone(), shared, (heuristics[place].make)()),
            None => make(puzzle.clone(), shared),
        };
        let takes_heuristic = make_guided.is_some();
        EngineMaker {
            name,
            summary,
            inclusion,
            is_built_in,
            may_prepare,
            repays,
            takes_heuristic,
            make: Arc::new(make),
        }
    }
}

fn guided<P: Puzzle, H: Heuristic<P>, S: Search>(
    puzzle: P,
    shared: Arc<Preparations>,
    heuristic: H,
) -> Box<dyn Solver> {
    let solver = TypedSolver::new(puzzle, Guided::<P, H, S>::new(heuristic), shared);
    Box::new(solver.with_audit(Guided::audit).with_must_expand(Guided::must_expand))
}

fn must_expand_under_own_bounds<P: Puzzle>(
    puzzle: &P,
    board: &P::Board,
    run: &mut Run<Tally>,
) -> Result<u64, Stop> {
    let mut space = P::Space::default();
    puzzle.load(board, &mut space);
    must_expand(&mut space, run)
}

/// One heuristic of the puzzle `P`.
#[derive(Clone)]
pub(super) struct HeuristicEntry<P: Puzzle> {
    pub(super) name: &'static str,
    summary: &'static str,
    make: fn() -> AnyHeuristic<P>,
}

impl<P: Puzzle> HeuristicEntry<P> {
    pub(super) fn built_in() -> Vec<Self> {
        let landmarks = "Differences of exact distances to a few far states; prepared for each map";
        vec![
            Self { name: "zero", summary: "No bound at all", make: || AnyHeuristic::Zero(Zero) },
            Self {
                name: "landmarks",
                summary: landmarks,
                make: || AnyHeuristic::Landmarks(Landmarks::default()),
            },
        ]
    }

    pub(super) fn plugged_in<H: Heuristic<P>>(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, make: || AnyHeuristic::PluggedIn(Box::new(H::default())) }
    }

    pub(super) fn erased(&self) -> HeuristicMaker {
        let Self { name, summary, make } = *self;
        let parameters = Box::new(move || ParameterSpec::of_all(&make().parameters()));
        HeuristicMaker { name, summary, parameters }
    }
}
