//! Engines and heuristics as they are registered for a puzzle: a name, and a way to make an instance.

use std::any::Any;
use std::sync::Arc;

use gridrace_core::{Engine, Guarantee, Heuristic, Puzzle, Search, Space};
use gridrace_engines::{
    AStar, Bae, Bidirectional, Bucket, Dijkstra, Greedy, Guided, IdaStar, Landmarks, Literal, Mm, Nbs,
    OnSpace, WeightedAStar, Zero, ZeroOne, must_expand,
};
use gridrace_system::catch_panic;
use itertools::chain;

use crate::{AnyEngine, AnyHeuristic, Board, ParameterSpec, Rules, Solver, TableCache, TypedSolver};

/// Says of a board whether its map has enough queries to repay an engine's preparation. It may keep what it found out
/// about a map.
pub type BreakEven = Box<dyn FnMut(&Board) -> bool + Send>;

/// The name of the brute force that judges the state space.
pub(crate) const LITERAL: &str = "literal";

/// When an engine runs without being named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inclusion {
    /// Always.
    Usual,
    /// In all but the default benchmark, which must stay short.
    Extra,
    /// Never, and `list` leaves it out.
    Unlisted,
    /// The same, and the conformance suite leaves it out too, as it would not finish.
    Intractable,
}

/// One engine of one puzzle, under any rules.
#[derive(Clone)]
pub struct EngineEntry {
    pub name: Arc<str>,
    pub summary: &'static str,
    pub inclusion: Inclusion,
    pub is_built_in: bool,
    /// False saves asking the engine, which takes threads.
    pub may_prepare: bool,
    /// What `auto` asks before it lets the engine prepare.
    pub break_even: Option<fn(&dyn Rules) -> BreakEven>,
    pub takes_heuristic: bool,
    make: Arc<Make>,
}

type Tables = Arc<TableCache>;
type Make = dyn Fn(&dyn Rules, Tables, Option<HeuristicEntry>) -> Box<dyn Solver> + Send + Sync;

impl EngineEntry {
    pub fn new(name: &str, summary: &'static str, make: Arc<Make>) -> Self {
        let (name, inclusion) = (name.into(), Inclusion::Usual);
        let (is_built_in, may_prepare, takes_heuristic) = (false, true, false);
        Self { name, summary, inclusion, is_built_in, may_prepare, break_even: None, takes_heuristic, make }
    }

    /// The engines that every puzzle has.
    pub fn built_in<P: Puzzle>() -> Vec<Self> {
        let zero_one = "0-1 BFS on a deque; a costlier move waits a round for each unit";
        let bidirectional = "From both ends, in layers of equal cost";
        let usual = [
            Self::blind_search::<P, Dijkstra>("dijkstra", "Dijkstra's algorithm on a binary heap"),
            Self::blind_search::<P, ZeroOne>("zero-one", zero_one),
            Self::blind_search::<P, Bucket>("bucket", "Dial's ring of buckets"),
            Self::search::<P, AStar>("astar", "A*, with ties to the highest g"),
            Self::blind_search::<P, Bidirectional>("bidirectional", bidirectional),
            Self::engine::<P, Literal<P>>(LITERAL, "Brute force over the literal rules, for small boards"),
        ];
        let from_papers = [
            Self::search::<P, Mm>("mm", "From both ends, never past the middle"),
            Self::search::<P, Nbs>("nbs", "From both ends, within twice the fewest necessary expansions"),
            Self::search::<P, Bae>("bae", "BAE*: from both ends, by f plus the bound's known error"),
            Self::search::<P, WeightedAStar>("wastar", "Weighted A*, by g + w h"),
            Self::search::<P, Greedy>("greedy", "Greedy best-first search, by h alone"),
        ];
        let from_papers = from_papers.map(|entry| Self { inclusion: Inclusion::Extra, ..entry });
        // Where states are too many to number, a search with no heuristic mostly fills the memory.
        let usual = usual.map(|entry| match P::Space::IS_STORED && !entry.takes_heuristic {
            true => Self { inclusion: Inclusion::Extra, ..entry },
            false => entry,
        });
        // On a grid there are too many paths to each state.
        let inclusion = if P::Space::IS_STORED { Inclusion::Usual } else { Inclusion::Intractable };
        let idastar = Self::search::<P, IdaStar>("idastar", "IDA*: depth first within a rising bound");
        chain!(usual, [Self { inclusion, ..idastar }], from_papers)
            .map(|entry| Self { may_prepare: false, ..entry })
            .collect()
    }

    /// An engine that works on boards in its own way.
    pub fn engine<P: Puzzle, E: Engine<P>>(name: &str, summary: &'static str) -> Self {
        let make: Arc<Make> = Arc::new(|rules, tables, _| {
            Box::new(TypedSolver::<P, E>::new(rules.typed(), E::default(), tables))
        });
        Self::new(name, summary, make)
    }

    /// A search that uses no lower bounds.
    fn blind_search<P: Puzzle, S: Search>(name: &str, summary: &'static str) -> Self {
        let make: Arc<Make> = Arc::new(|rules, tables, _| {
            let solver = TypedSolver::new(rules.typed(), OnSpace::<P, S>::default(), tables);
            Box::new(solver.with_must_expand(|_, puzzle, board, run| {
                Guided::<P, AnyHeuristic<P>>::default().must_expand(puzzle, board, run)
            }))
        });
        Self::new(name, summary, make)
    }

    /// A search that uses the space's lower bounds, or any heuristic's.
    pub fn search<P: Puzzle, S: Search>(name: &str, summary: &'static str) -> Self {
        let make: Arc<Make> = Arc::new(|rules, tables, heuristic| {
            if let Some(HeuristicEntry { make, .. }) = heuristic {
                let heuristic = make().downcast::<AnyHeuristic<P>>().expect("it is this puzzle's");
                return guided::<P, _, S>(rules.typed(), tables, *heuristic);
            }
            let solver = TypedSolver::new(rules.typed(), OnSpace::<P, S>::default(), tables);
            Box::new(solver.with_must_expand(|_, puzzle, board, run| {
                let mut space = P::Space::default();
                puzzle.load(board, &mut space);
                must_expand(&mut space, run)
            }))
        });
        Self { takes_heuristic: true, ..Self::new(name, summary, make) }
    }

    /// `astar:NAME`, compiled for the heuristic `H` alone.
    pub fn astar_under<P: Puzzle, H: Heuristic<P> + Default>(name: &str, summary: &'static str) -> Self {
        let make = |rules: &dyn Rules, tables, _| guided::<P, H, AStar>(rules.typed(), tables, H::default());
        Self::new(&format!("astar:{name}"), summary, Arc::new(make))
    }

    /// The engine under `rules`, with its defaults. It is taken for optimal.
    pub fn under(&self, rules: &Arc<dyn Rules>, name: &str, heuristic: Option<HeuristicEntry>) -> AnyEngine {
        let tables = TableCache::new(name, self.may_prepare || heuristic.is_some());
        let (make, rules, shared) = (Arc::clone(&self.make), Arc::clone(rules), Arc::clone(&tables));
        AnyEngine {
            name: name.into(),
            summary: heuristic.map_or(self.summary, |heuristic| heuristic.summary),
            is_built_in: self.is_built_in,
            is_trusted: self.is_built_in && heuristic.is_none_or(|heuristic| heuristic.is_built_in),
            is_named: true,
            guarantee: Guarantee::Optimal,
            parameters: Vec::new(),
            make: Arc::new(move || make(&*rules, Arc::clone(&shared), heuristic)),
            tables,
        }
    }
}

fn guided<P: Puzzle, H: Heuristic<P> + Default, S: Search>(
    rules: P,
    tables: Tables,
    bound: H,
) -> Box<dyn Solver> {
    let mut solver = TypedSolver::new(rules, Guided::<P, H, S>::new(bound), tables);
    solver.audit = Some(Guided::audit);
    Box::new(solver.with_must_expand(Guided::must_expand))
}

/// One heuristic of one puzzle.
#[derive(Clone, Copy)]
pub struct HeuristicEntry {
    pub name: &'static str,
    pub summary: &'static str,
    pub is_built_in: bool,
    make: MakeAny,
    parameters: fn() -> Vec<ParameterSpec>,
}

/// Gives the puzzle's [`AnyHeuristic`].
type MakeAny = fn() -> Box<dyn Any>;

impl HeuristicEntry {
    pub fn built_in<P: Puzzle>() -> Vec<Self> {
        let summary = "Differences of exact distances to a few far states; prepared for each map";
        let landmarks = || Box::new(AnyHeuristic::<P>::Landmarks(Landmarks::default())) as _;
        let zero = Self::new::<P, Zero>("zero", "No bound at all", || Box::new(AnyHeuristic::<P>::default()));
        vec![zero, Self::new::<P, Landmarks>("landmarks", summary, landmarks)]
    }

    /// One that is reached through a dynamic call.
    pub fn boxed<P: Puzzle, H: Heuristic<P> + Default>(name: &'static str, summary: &'static str) -> Self {
        Self::new::<P, H>(name, summary, || Box::new(AnyHeuristic::<P>::Boxed(Box::new(H::default()))))
    }

    fn new<P: Puzzle, H: Heuristic<P> + Default>(
        name: &'static str,
        summary: &'static str,
        make: MakeAny,
    ) -> Self {
        let parameters = || ParameterSpec::of_all(&H::default().parameters());
        Self { name, summary, is_built_in: false, make, parameters }
    }

    pub fn parameters(&self) -> Vec<ParameterSpec> {
        catch_panic(self.parameters).unwrap_or_default()
    }
}
