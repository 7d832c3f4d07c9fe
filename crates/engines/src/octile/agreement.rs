//! Holds every method to Dijkstra's answers, and replays its paths under the literal rules.
//!
//! The ignored tests are the same at full size: `cargo test --release -p gridrace-engines --lib -- --ignored`.

use std::ops::ControlFlow;
use std::sync::Arc;

use gridrace_core::puzzles::octile::{Diagonals, Ground, Map, Movement, Octile, Query, Step, StepCost};
use gridrace_core::{
    Answer, BitGrid, Cell, Engine, Observer, Outcome, Quiet, Replay, Run, Sink, Size, Stop, VectorLevel,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::canonical::CanonicalSearch;
use super::every_cell::EveryCell;
use super::grid::Rule;
use super::waypoints::Waypoints;
use super::{Hubs, Jps, Subgoals, Transit};
use crate::{Dijkstra, OnSpace, vector_levels};

const GROUNDS: [Ground; 3] = [Ground::PLAIN, Ground::Blocked, Ground::Water];

/// `subgoals` takes single steps only on large maps, so that method is also tried by itself.
#[derive(Default)]
struct SingleSteps(CanonicalSearch, Waypoints);

impl Engine<Octile> for SingleSteps {
    fn solve(
        &mut self,
        puzzle: &Octile,
        query: &Query,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        let grid = &Rule::of(puzzle, query.map())?.on(query.map());
        self.1.solve(query, grid, moves, |cells| {
            self.0.solve(EveryCell::new(query, grid), grid, query, run, cells)
        })
    }
}

/// The engines live through many maps, so that anything left over from one shows on the next.
#[derive(Default)]
struct Engines {
    dijkstra: OnSpace<Octile, Dijkstra>,
    jps: Jps,
    single_steps: SingleSteps,
    subgoals: Subgoals,
    transit: Transit,
    hubs: Hubs,
}

type Expected<'a> = [(&'a Query, Answer)];

impl Engines {
    fn expected<'a>(&mut self, puzzle: &Octile, queries: &'a [Query]) -> Vec<(&'a Query, Answer)> {
        let answer = |query| (query, self.dijkstra.solve(puzzle, query, &mut Run::default(), None).unwrap());
        queries.iter().map(answer).collect()
    }

    /// A small map has few corners, and all would be transit nodes. So `transit` is also run with only `few_nodes`.
    fn check_those_on_corners(
        &mut self,
        puzzle: &Octile,
        expected: &Expected,
        few_nodes: usize,
        level: VectorLevel,
    ) {
        let run = || Run::default().with_vector_level(level);
        check(&mut self.jps, puzzle, expected, run());
        check(&mut self.single_steps, puzzle, expected, run());
        check(&mut self.subgoals, puzzle, expected, run());
        for nodes in [few_nodes, 1000] {
            assert!(self.transit.parameters()[0].set(&nodes.to_string()));
            check(&mut self.transit, puzzle, expected, run());
        }
    }

    /// A small map has room for every label, so it is also run with a wider `spacing`.
    fn check_hubs(&mut self, puzzle: &Octile, expected: &Expected, spacing: usize, level: VectorLevel) {
        for spacing in [1, spacing] {
            assert!(self.hubs.parameters()[0].set(&spacing.to_string()));
            check(&mut self.hubs, puzzle, expected, Run::default().with_vector_level(level));
        }
    }
}

fn check<E: Engine<Octile>>(engine: &mut E, puzzle: &Octile, expected: &Expected, mut run: Run<Quiet>) {
    engine.prepare(puzzle, expected[0].0, &mut run).unwrap().iter().for_each(|table| engine.adopt(table));
    for &(query, answer) in expected {
        let case = || format!("{} under {puzzle:?}\n{}", std::any::type_name::<E>(), drawn(puzzle, query));
        assert_eq!(engine.solve(puzzle, query, &mut run, None), Ok(answer), "{}", case());
        let mut replay = Replay::new(puzzle, query);
        let mut play = |step| {
            assert_eq!(replay.play(step), Ok(()), "{}", case());
            ControlFlow::Continue(())
        };
        assert_eq!(engine.solve(puzzle, query, &mut run, Some(&mut play)), Ok(answer), "{}", case());
        assert_eq!(replay.finish().ok(), answer.cost(), "{}", case());
    }
}

fn drawn(puzzle: &Octile, query: &Query) -> String {
    format!("from {:?} to {:?} on\n{}", query.start(), query.goal(), puzzle.map_text(query.map()).unwrap())
}

fn map_of(size: Size, cells: &[Ground]) -> Arc<Map> {
    Arc::new(Map::from_fn(size, |cell| cells[cell.row * size.width + cell.column]))
}

fn all_rules() -> impl Iterator<Item = Octile> {
    Movement::all().map(|movement| Octile::default().with_movement(movement).unwrap())
}

/// One for each rule about diagonals, as the cells that a step pays for make no difference where all cost the same.
fn rules_for_equal_costs() -> impl Iterator<Item = Octile> {
    all_rules().filter(|own| own.movement().step_cost == StepCost::Enter)
}

fn query(map: &Arc<Map>, start: usize, goal: usize) -> Query {
    let cell = |index| Cell::new(index / map.size().width, index % map.size().width);
    Query::new(Arc::clone(map), cell(start), cell(goal)).unwrap()
}

/// Every query between cells that are not blocked, on every map of these `grounds` that fits `largest`.
fn check_every_map(puzzle: &Octile, grounds: &[Ground], largest: Size) {
    let terrains = grounds.len();
    let sizes = (1..=largest.height)
        .flat_map(|height| (1..=largest.width).map(move |width| Size::new(height, width)));
    for size in sizes {
        (0..terrains.pow(size.area() as u32)).into_par_iter().for_each_init(
            Engines::default,
            |engines, number| {
                let digit = |place| grounds[number / terrains.pow(place as u32) % terrains];
                let cells: Vec<_> = (0..size.area()).map(digit).collect();
                let (map, free) =
                    (map_of(size, &cells), (0..size.area()).filter(|&index| cells[index] != Ground::Blocked));
                let mut queries = vec![query(&map, 0, 0)];
                free.clone()
                    .for_each(|start| queries.extend(free.clone().map(|goal| query(&map, start, goal))));
                let expected = engines.expected(puzzle, &queries);
                if !map.is_weighted() {
                    engines.check_those_on_corners(puzzle, &expected, number % 4, VectorLevel::Portable);
                }
                engines.check_hubs(puzzle, &expected, 2 + number % 3, VectorLevel::Portable);
            },
        );
    }
}

/// One side is near the end of a word.
fn size_for_scans(random: &mut Xoshiro256PlusPlus) -> Size {
    let boundaries = [8, 32, 56, 64, 112, 128, 256];
    let long = boundaries[random.random_range(0..boundaries.len())] + random.random_range(0..5) - 2;
    let short = random.random_range(1..26);
    if random.random() { Size::new(short, long) } else { Size::new(long, short) }
}

/// Rectangles and diamonds of walls, of water and of each `land`, from single cells up.
fn random_map(random: &mut Xoshiro256PlusPlus, size: Size, land: [Ground; 3]) -> Arc<Map> {
    let (mut cells, largest) = (vec![land[0]; size.area()], random.random_range(1..8usize));
    let share = random.random::<f64>().powi(2) / 2.0;
    for _ in 0..(share * size.area() as f64) as usize / largest {
        let (top, left) = (random.random_range(0..size.height), random.random_range(0..size.width));
        let [height, width] = [(); 2].map(|()| random.random_range(1..=largest));
        let grounds = [land[1], land[2], Ground::Blocked, Ground::Blocked, Ground::Blocked, Ground::Water];
        let (terrain, is_cut) = (grounds[random.random_range(0..grounds.len())], random.random::<bool>());
        for row in top..size.height.min(top + height) {
            let indent = if is_cut { (row - top).abs_diff(height / 2) } else { 0 };
            let columns = left + indent..size.width.min((left + width).saturating_sub(indent));
            columns.for_each(|column| cells[row * size.width + column] = terrain);
        }
    }
    map_of(size, &cells)
}

fn random_queries(random: &mut Xoshiro256PlusPlus, map: &Arc<Map>, count: usize) -> Vec<Query> {
    let mut end = || random.random_range(0..map.size().area());
    (0..count).map(|_| query(map, end(), end())).collect()
}

/// Calls `check` with `count` seeds under each of `rules`, half of them with another length of the diagonal.
fn for_each_seed(
    rules: impl Iterator<Item = Octile>,
    count: u64,
    check: impl Fn(&mut Engines, &Octile, &mut Xoshiro256PlusPlus, VectorLevel) + Sync,
) {
    let levels = vector_levels();
    for (number, rules) in (0..).zip(rules) {
        (0..count).into_par_iter().for_each_init(Engines::default, |engines, seed| {
            let diagonal = ["1", "1.5", "2", "1.999999999"].get(seed as usize % 8);
            let diagonal = diagonal.filter(|_| rules.movement().diagonals != Diagonals::None);
            let puzzle = diagonal.map_or(rules.clone(), |own| rules.clone().with_diagonal(own).unwrap());
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed * 10 + number);
            check(engines, &puzzle, &mut random, levels[seed as usize / 8 % levels.len()]);
        });
    }
}

fn check_corners_on_random_maps(count: u64) {
    for_each_seed(rules_for_equal_costs(), count, |engines, puzzle, random, level| {
        let size = size_for_scans(random);
        let map = random_map(random, size, [Ground::PLAIN; 3]);
        let queries = random_queries(random, &map, 8);
        let expected = engines.expected(puzzle, &queries);
        engines.check_those_on_corners(puzzle, &expected, random.random_range(0..40), level);
    });
}

fn three_costs() -> [Ground; 3] {
    ["2", "1", "7"].map(|cost| Ground::Land(cost.parse().unwrap()))
}

fn check_hubs_on_random_maps(count: u64) {
    for_each_seed(all_rules(), count, |engines, puzzle, random, level| {
        let longest = if random.random_ratio(1, 100) { 80 } else { 20 };
        let size = Size::new(random.random_range(1..longest), random.random_range(1..longest));
        let land = if random.random_ratio(2, 3) { three_costs() } else { [Ground::PLAIN; 3] };
        let map = random_map(random, size, land);
        let queries = random_queries(random, &map, 12);
        let expected = engines.expected(puzzle, &queries);
        engines.check_hubs(puzzle, &expected, random.random_range(2..7), level);
    });
}

#[test]
fn every_tiny_map() {
    for puzzle in rules_for_equal_costs() {
        check_every_map(&puzzle, &GROUNDS[..2], Size::new(3, 4));
        check_every_map(&puzzle, &GROUNDS, Size::new(2, 3));
    }
}

#[test]
#[ignore = "it takes minutes"]
fn every_small_map() {
    for puzzle in rules_for_equal_costs() {
        for (terrains, height, width) in [(2, 4, 4), (2, 3, 5), (2, 5, 3), (3, 3, 3), (3, 2, 5)] {
            check_every_map(&puzzle, &GROUNDS[..terrains], Size::new(height, width));
        }
    }
    for puzzle in all_rules() {
        check_every_map(&puzzle, &[three_costs()[0], three_costs()[2], Ground::Blocked], Size::square(3));
    }
}

#[test]
fn random_maps() {
    check_corners_on_random_maps(160);
    check_hubs_on_random_maps(160);
}

#[test]
#[ignore = "it takes minutes"]
fn corners_on_many_random_maps() {
    check_corners_on_random_maps(100_000);
}

#[test]
#[ignore = "it takes minutes"]
fn hubs_on_many_random_maps() {
    check_hubs_on_random_maps(100_000);
}

#[test]
fn hubs_drops_labels_to_fit_its_memory() {
    let (puzzle, mut random) = (Octile::default(), Xoshiro256PlusPlus::seed_from_u64(1));
    let map = random_map(&mut random, Size::new(50, 60), three_costs());
    let queries = random_queries(&mut random, &map, 300);
    let (expected, mut hubs) = (Engines::default().expected(&puzzle, &queries), Hubs::default());
    let prepare = |hubs: &mut Hubs| hubs.prepare(&puzzle, &queries[0], &mut Run::default());
    let whole = prepare(&mut hubs).unwrap().unwrap().bytes();
    for tenths in [9, 7] {
        hubs.bytes = whole * tenths / 10;
        // The graph and the heads of the labels are not in the limit.
        assert!(prepare(&mut hubs).unwrap().unwrap().bytes() < hubs.bytes + 80 * map.size().area());
        check(&mut hubs, &puzzle, &expected, Run::default());
    }
    hubs.bytes = whole / 6;
    let reason = "the map is mostly open ground, so preparing it would take too long";
    assert_eq!(prepare(&mut hubs).unwrap_err(), Stop::declined(reason));
    hubs.bytes = 10_000;
    assert_eq!(prepare(&mut hubs).unwrap_err(), Stop::declined("its labels do not fit in 0 MB"));
}

#[test]
fn hubs_declines_what_is_past_its_means() {
    let refusal = |puzzle: &Octile, size, ground: [Ground; 2]| {
        let map = query(&Arc::new(Map::from_fn(size, |cell| ground[cell.row % 2])), 0, 0);
        Hubs::default().prepare(puzzle, &map, &mut Run::default()).unwrap_err()
    };
    assert_eq!(
        refusal(&Octile::default(), Size::new(1025, 1024), [Ground::PLAIN; 2]),
        Stop::declined("the map has 1049600 cells, and the limit is 1048576")
    );
    let far_apart = ["1", "100000"].map(|cost| Ground::Land(cost.parse().unwrap()));
    assert_eq!(
        refusal(&Octile::default(), Size::square(4), far_apart),
        Stop::declined("one step costs over 65536 times as much as another")
    );
    let costs = ["900.001", "800"].map(|cost| cost.parse().unwrap());
    assert_eq!(
        refusal(&Octile::default().for_costs(costs), Size::square(100), costs.map(Ground::Land)),
        Stop::declined("a path's cost is too large to store; use lower costs, or fewer decimals")
    );
}

#[test]
fn a_table_serves_only_its_own_map_and_rules() {
    fn check<E: Engine<Octile>>() {
        let open = query(&map_of(Size::new(1, 3), &[Ground::PLAIN; 3]), 0, 2);
        let walled = query(&map_of(Size::new(1, 3), &[Ground::PLAIN, Ground::Blocked, Ground::PLAIN]), 0, 2);
        let (puzzle, mut engine) = (Octile::default(), E::default());
        let declines = |engine: &mut E, puzzle: &Octile, query| {
            matches!(engine.solve(puzzle, query, &mut Run::default(), None), Err(Stop::Declined(_)))
        };
        assert!(declines(&mut engine, &puzzle, &open));
        let table = engine.prepare(&puzzle, &open, &mut Run::default()).unwrap().unwrap();
        engine.adopt(&table);
        assert!(!declines(&mut engine, &puzzle, &open));
        assert!(declines(&mut engine, &puzzle, &walled));
        assert!(declines(&mut engine, &puzzle.with_diagonal("1").unwrap(), &open));
    }
    check::<Jps>();
    check::<Subgoals>();
    check::<Transit>();
    check::<Hubs>();
}

#[test]
fn transit_declines_a_map_that_would_take_too_long() {
    let refusal = |side, spacing| {
        let size = Size::square(side);
        let is_pillar =
            |cell: Cell| cell.row % spacing == 1 && (cell.column + cell.row / 3 * 3) % spacing == 1;
        let map = query(&Arc::new(Map::new(BitGrid::from_fn(size, is_pillar), BitGrid::new(size))), 0, 0);
        Transit::default().prepare(&Octile::default(), &map, &mut Run::default()).unwrap_err()
    };
    assert_eq!(
        refusal(800, 3),
        Stop::declined("the map has 284089 obstacle corners, and the limit is 130000")
    );
    assert_eq!(
        refusal(2048, 23),
        Stop::declined("a large map of scattered obstacles would take too long to prepare")
    );
}

#[test]
fn subgoals_does_not_jump_among_sparse_pillars_inside_a_ragged_coast() {
    let (size, mut random) = (Size::square(512), Xoshiro256PlusPlus::seed_from_u64(1));
    let is_coast = |cell: Cell| [cell.row, cell.column].iter().any(|own| !(6..506).contains(own));
    let walls = BitGrid::from_fn(size, |cell| random.random_bool(if is_coast(cell) { 0.6 } else { 0.003 }));
    let map = Arc::new(Map::new(walls, BitGrid::new(size)));
    let (puzzle, mut subgoals) = (Octile::default(), Subgoals::default());
    let table = subgoals.prepare(&puzzle, &query(&map, 0, 0), &mut Run::default()).unwrap().unwrap();
    // Only single steps need no table.
    assert_eq!(table.bytes(), 0);
}
