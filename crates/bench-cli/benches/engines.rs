//! Every engine on each benchmark family, beside the `pathfinding` crate on the same state space and the
//! time just to read the boards. `scripts/peer-table` runs this and prints the ratios.
//!
//! Set `GRIDRACE_SCENARIOS` to a folder of Moving AI `.scen` files to add those.

use std::cell::RefCell;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use gridrace::engines::{
    AStar, Bidirectional, Bucket, CrateBitboard, Dijkstra, Hubs, Jps, Literal, OnSpace, SlidingBitboard,
    Subgoals, Transit, ZeroOne,
};
use gridrace::generators::{Family, Request, crate_families, sliding_families};
use gridrace::puzzles::crate_chucking::CrateChucking;
use gridrace::puzzles::octile::Octile;
use gridrace::puzzles::sliding::Sliding;
use gridrace::text::Input;
use gridrace::{Answer, Engine, Observer, Outcome, Puzzle, Run, Search, Sink, Size, Space, State};

const BOARDS: u64 = 4;
/// A long scenario is thinned evenly to about this many queries.
const QUERIES: usize = 200;

/// The `pathfinding` crate's A*, or its Dijkstra. It gets successors in a fixed array, with no allocation.
#[derive(Default)]
struct Peer<const GUIDED: bool>;

impl<const GUIDED: bool> Search for Peer<GUIDED> {
    fn search(
        &mut self,
        space: &mut impl Space,
        _: &mut Run<impl Observer>,
        _: Option<&mut Vec<State>>,
    ) -> Outcome {
        let (start, space) = (space.start(), RefCell::new(space));
        let successors = |&state: &State| {
            let (mut edges, mut count) = ([(0, 0); 8], 0);
            space
                .borrow_mut()
                .successors(state, |_, next, cost| (edges[count], count) = ((next, cost), count + 1));
            edges.into_iter().take(count)
        };
        let is_goal = |&state: &State| space.borrow().is_goal(state);
        let found = if GUIDED {
            pathfinding::prelude::astar(&start, successors, |&state| space.borrow().to_goal(state), is_goal)
        } else {
            pathfinding::prelude::dijkstra(&start, successors, is_goal)
        };
        Ok(found.map_or(Answer::Unsolvable, |(_, cost)| Answer::Solved(cost)))
    }
}

struct Race<'a, P: Puzzle> {
    group: BenchmarkGroup<'a, WallTime>,
    puzzle: P,
    boards: Vec<P::Board>,
}

impl<'a, P: Puzzle> Race<'a, P> {
    fn new(criterion: &'a mut Criterion, name: String, puzzle: P, boards: Vec<P::Board>) -> Self {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        Self { group, puzzle, boards }
    }

    /// With `wants_path` every move of the path is stored.
    fn outcomes(
        puzzle: &P,
        boards: &[P::Board],
        engine: &mut impl Engine<P>,
        wants_path: bool,
    ) -> Vec<Outcome> {
        let mut path = Vec::new();
        let solve = |board| {
            black_box(&mut path).clear();
            let moves: Sink<'_, P::Move> = &mut |own| {
                path.push(own);
                ControlFlow::Continue(())
            };
            engine.solve(puzzle, black_box(board), &mut Run::default(), wants_path.then_some(moves))
        };
        boards.iter().map(solve).collect()
    }

    fn enter<E: Engine<P>>(&mut self, name: &str) -> &mut Self {
        self.time::<E>(name, false)
    }

    fn enter_with_and_without_path<E: Engine<P>>(&mut self, name: &str) -> &mut Self {
        self.time::<E>(name, false).time::<E>(&format!("{name}-path"), true)
    }

    /// Times `E`, once it is prepared for the first board's map and its answers match Dijkstra's.
    fn time<E: Engine<P>>(&mut self, name: &str, wants_path: bool) -> &mut Self {
        let Self { group, puzzle, boards } = self;
        let mut engine = None;
        group.bench_function(name, |bencher| {
            let engine = engine.get_or_insert_with(|| {
                let (mut engine, mut judge) = (E::default(), OnSpace::<P, Dijkstra>::default());
                let prepare = |map| engine.prepare(puzzle, &map, &mut Run::default()).unwrap();
                puzzle.without_query(&boards[0]).and_then(prepare).inspect(|table| engine.adopt(table));
                assert_eq!(
                    Self::outcomes(puzzle, boards, &mut engine, wants_path),
                    Self::outcomes(puzzle, boards, &mut judge, false)
                );
                engine
            });
            bencher.iter(|| Self::outcomes(puzzle, boards, engine, wants_path));
        });
        self
    }

    fn enter_textbook(&mut self) -> &mut Self {
        self.enter::<OnSpace<P, Dijkstra>>("dijkstra")
            .enter::<OnSpace<P, Peer<false>>>("pathfinding-dijkstra")
            .enter::<OnSpace<P, AStar>>("astar")
            .enter::<OnSpace<P, Peer<true>>>("pathfinding-astar")
            .enter::<OnSpace<P, Bucket>>("bucket")
            .enter::<OnSpace<P, Bidirectional>>("bidirectional")
    }

    fn enter_reader(&mut self) {
        let mut text = Vec::new();
        self.boards.iter().for_each(|board| self.puzzle.write(board, &mut text).unwrap());
        let text: &'static [u8] = text.leak();
        self.group.bench_function("reading", |bencher| {
            bencher.iter(|| self.puzzle.read(Input::new("text", text)).count())
        });
    }
}

fn contest<P: Puzzle + Default, Tuned: Engine<P>>(
    criterion: &mut Criterion,
    name: &str,
    families: &[Family<P::Board>],
    size: Size,
) {
    let boards = |family: &Family<P::Board>, size| {
        (0..BOARDS).map(|index| family.generate(&Request::new(size), 1, index).unwrap()).collect()
    };
    for family in families.iter().filter(|family| family.is_benchmark()) {
        let mut race =
            Race::new(criterion, format!("{name} {}", family.name()), P::default(), boards(family, size));
        race.enter_textbook()
            .enter::<OnSpace<P, ZeroOne>>("zero-one")
            .enter::<Tuned>("bitboard")
            .enter_reader();
    }
    let mut race = Race::new(
        criterion,
        format!("{name}-small {}", families[0].name()),
        P::default(),
        boards(&families[0], Size::square(6)),
    );
    race.enter::<Literal<P>>("literal").enter::<Tuned>("bitboard");
}

fn scenarios(criterion: &mut Criterion, folder: &std::ffi::OsStr) {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "scen")) {
        let queries: Vec<_> =
            Octile::default().read(Input::open(path).unwrap()).map(|entry| entry.unwrap().board).collect();
        let thinned = queries.iter().step_by((queries.len() / QUERIES).max(1)).cloned().collect();
        let name = format!("octile {}", path.file_stem().unwrap().display());
        Race::new(criterion, name, Octile::default(), thinned)
            .enter_textbook()
            .enter_with_and_without_path::<Jps>("jps")
            .enter_with_and_without_path::<Subgoals>("subgoals")
            .enter_with_and_without_path::<Transit>("transit")
            .enter_with_and_without_path::<Hubs>("hubs");
    }
}

fn main() {
    let quick = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(600));
    let mut criterion = quick.nresamples(2000).configure_from_args();
    contest::<_, CrateBitboard>(&mut criterion, "crate", &crate_families(), CrateChucking::CONTEST.largest());
    contest::<_, SlidingBitboard>(&mut criterion, "sliding", &sliding_families(), Sliding::CONTEST.largest());
    if let Some(folder) = std::env::var_os("GRIDRACE_SCENARIOS") {
        scenarios(&mut criterion, &folder);
    }
    criterion.final_summary();
}
