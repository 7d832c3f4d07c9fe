//! Holds the pathfinder to a search in floating point that shares nothing with the engines.

use std::sync::atomic::AtomicBool;

use gridrace_core::puzzles::octile::Movement;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::method::Method;
use super::*;

struct Plain {
    size: Size,
    costs: Vec<f64>,
    rules: GridRules,
}

impl Plain {
    fn step(&self, from: Position, to: Position) -> Option<f64> {
        let at = |(row, column): Position| self.costs[row * self.size.width + column];
        let (is_diagonal, beside) =
            (from.0 != to.0 && from.1 != to.1, [at((from.0, to.1)), at((to.0, from.1))]);
        let walls = beside.iter().filter(|&&cost| cost == 0.0).count();
        let may_pass = match self.rules.diagonals {
            Diagonals::CutNoCorner => walls == 0,
            Diagonals::CutOneCorner => walls < 2,
            Diagonals::CutBothCorners => true,
            Diagonals::None => false,
        };
        let cost = match self.rules.step_cost {
            StepCost::Enter => at(to),
            StepCost::Mean => (at(from) + at(to)) / 2.0,
            StepCost::Area => (at(from) + at(to) + beside[0] + beside[1]) / 4.0,
        };
        let is_neighbour = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)) == 1;
        let length = if is_diagonal { self.rules.diagonal.unwrap_or(2f64.sqrt()) } else { 1.0 };
        (is_neighbour && at(from) > 0.0 && at(to) > 0.0 && (may_pass || !is_diagonal))
            .then_some(length * cost)
    }

    fn cells(&self) -> Vec<Position> {
        self.size.cells().map(|cell| (cell.row, cell.column)).collect()
    }

    /// By Bellman and Ford's algorithm.
    fn lengths_from(&self, start: usize) -> Vec<Option<f64>> {
        let (cells, mut lengths) = (self.cells(), vec![f64::INFINITY; self.costs.len()]);
        let pairs = (0..cells.len()).flat_map(|from| (0..cells.len()).map(move |to| (from, to)));
        let edges: Vec<_> =
            pairs.filter_map(|(from, to)| Some((from, to, self.step(cells[from], cells[to])?))).collect();
        lengths[start] = if self.costs[start] > 0.0 { 0.0 } else { f64::INFINITY };
        for _ in &cells {
            edges.iter().for_each(|&(from, to, cost)| lengths[to] = lengths[to].min(lengths[from] + cost));
        }
        lengths.into_iter().map(|length| length.is_finite().then_some(length)).collect()
    }

    fn verify(&self, grid: &Pathfinder, start: usize) {
        let is_near = |one: f64, other: f64| (one - other).abs() <= 1e-6 * other;
        let queries: Vec<_> = self.cells().into_iter().map(|goal| (self.cells()[start], goal)).collect();
        let paths: Vec<_> = queries.iter().map(|&(start, goal)| grid.path(start, goal).unwrap()).collect();
        let lengths: Vec<_> = paths.iter().map(|path| Some(path.as_ref()?.length)).collect();
        assert_eq!(grid.lengths(&queries).unwrap(), lengths);
        for ((path, ends), best) in paths.into_iter().zip(queries).zip(self.lengths_from(start)) {
            assert_eq!(path.is_some(), best.is_some(), "{ends:?} on {:?}", self.costs);
            let Some((Path { length, cells }, best)) = path.zip(best) else { continue };
            let walked = cells.windows(2).map(|step| self.step(step[0], step[1]).unwrap()).sum();
            assert_eq!((cells[0], cells[cells.len() - 1]), ends);
            assert!(
                is_near(length, best) && is_near(walked, best),
                "{length} {walked} {best} {:?}",
                self.costs
            );
        }
    }
}

#[test]
fn every_method_finds_shortest_paths_under_every_rule_and_kind_of_cost() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let kinds: [fn(&mut Xoshiro256PlusPlus) -> f64; 8] = [
        |_| 1.0,
        |_| 0.37,
        |random| random.random_range(1..10).into(),
        |random| f64::from(random.random_range(1..30u8)) / 10.0,
        |random| (f32::from(random.random_range(1..30u8)) / 10.0).into(),
        |random| random.random_range(0.1..50.0),
        |random| random.random_range(1e20..1e21),
        |random| if random.random_bool(0.3) { 1e9 } else { 1.0 },
    ];
    let mut methods = Vec::new();
    for (Movement { diagonals, step_cost }, turn) in Movement::all().cycle().zip(0..240) {
        let size = Size::new(random.random_range(1..9), random.random_range(1..9));
        let cost = |_| if random.random_bool(0.25) { 0.0 } else { kinds[turn / 30](random) };
        let diagonal = [None, Some(1.0), Some(1.41)][turn % 3].filter(|_| diagonals != Diagonals::None);
        let mut plain = Plain {
            size,
            costs: size.cells().map(cost).collect(),
            rules: GridRules { diagonals, step_cost, diagonal },
        };
        let grid = Pathfinder::new(size.height, size.width, &plain.costs, plain.rules).unwrap();
        for queries in [1, 100, 600, u64::MAX] {
            grid.prepare(queries).unwrap();
            methods.push(grid.prepared().unwrap().best().method);
            plain.verify(&grid, random.random_range(0..size.area()));
        }
        let changed = random.random_range(0..size.area());
        plain.costs[changed] = if plain.costs[changed] > 0.0 { 0.0 } else { kinds[turn / 30](random) };
        grid.set_cost(plain.cells()[changed], plain.costs[changed]).unwrap();
        plain.verify(&grid, 0);
    }
    assert!(Method::ALL.iter().all(|method| methods.contains(method)), "{methods:?}");
}

#[test]
fn high_costs_on_a_large_grid_take_a_rougher_root_and_do_not_overflow() {
    let mut costs = vec![1e6; 600 * 600];
    costs[0] = 1.0;
    let path = Pathfinder::new(600, 600, &costs, GridRules::default()).unwrap().path((0, 0), (599, 599));
    assert!((path.unwrap().unwrap().length / 599e6 - 2f64.sqrt()).abs() < 1e-10);
}

#[test]
fn one_cell_is_not_rounded_away_among_many_and_random_costs_are_taken() {
    let new = |costs: &[f64]| Pathfinder::new(512, 512, costs, GridRules::default()).map(drop);
    let mut costs = vec![1.0; 512 * 512];
    costs[..2].copy_from_slice(&[1e9, 1.2]);
    assert_eq!(new(&costs), Err(GridError::CostsTooFarApart(1.0, 1e9)));
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    costs.fill_with(|| random.random());
    assert_eq!(new(&costs), Ok(()));
}

#[test]
fn a_narrow_road_is_not_rounded_among_costly_cells() {
    for (road, rest) in [([1.0, 1.2], 1e9), ([1000.0, 1000.4], 1e9), ([1.0, 1.2344], 1e6)] {
        let mut costs = vec![rest; 512 * 512];
        costs[..2].copy_from_slice(&road);
        let refusal = Pathfinder::new(512, 512, &costs, GridRules::default()).err();
        assert_eq!(refusal, Some(GridError::CostsTooFarApart(road[0], rest)));
    }
}

#[test]
fn single_queries_lead_to_small_tables_and_never_to_large_ones() {
    for (odd_cost, methods) in [(0, [Method::Subgoals; 2]), (5, [Method::AStar, Method::Landmarks])] {
        let grid = Pathfinder::new(3, 3, &[1, 1, 1, 1, odd_cost, 1, 1, 1, 1], GridRules::default()).unwrap();
        let after = |queries| {
            (0..queries).into_par_iter().for_each(|_| _ = grid.path((0, 0), (2, 2)).unwrap().unwrap());
            grid.prepared().unwrap().best().method
        };
        assert_eq!([1, 70_000].map(after), methods);
    }
}

#[test]
fn bad_input_is_an_error() {
    let new = |height, width, costs: &[f64]| Pathfinder::new(height, width, costs, GridRules::default());
    let why = |grid: Result<Pathfinder, GridError>| grid.unwrap_err().to_string();
    assert!(why(new(0, 3, &[])).contains("is 0x3"));
    assert!(why(new(usize::MAX, 2, &[])).contains("from 1 to 4096"));
    assert!(why(new(2, 2, &[1.0])).contains("needs 4 costs, and 1 were"));
    assert!(why(new(1, 2, &[1.0, f64::NAN])).contains("(0, 1) is NaN"));
    assert!(why(new(2, 1, &[1.0, -1.0])).contains("(1, 0) is -1"));
    for costs in [[1.0, 2.0, 1e12], [1e-100, 1.0, 1e100]] {
        assert!(why(new(1, 3, &costs)).contains("too far apart"), "{costs:?}");
    }
    assert!(why(new(1, 1, &[1e308])).contains("to 1e100"));
    assert_eq!(new(1, 3, &[1.0, 1e9, 1.0]).unwrap().lengths(&[((0, 0), (0, 2))]), Ok(vec![Some(1e9 + 1.0)]));
    for diagonal in [0.5, f64::NAN, f64::INFINITY].map(Some) {
        assert!(
            why(Pathfinder::new(1, 1, &[1], GridRules { diagonal, ..GridRules::default() }))
                .contains("1 to 2")
        );
    }
    let grid = new(1, 3, &[1.0, f64::INFINITY, 1.0]).unwrap();
    assert_eq!(grid.path((0, 0), (0, 2)), Ok(None));
    let off = GridError::OffTheGrid((1, 0), Size::new(1, 3));
    assert_eq!(grid.path((0, 0), (1, 0)), Err(off.clone()));
    assert_eq!(grid.lengths(&[((1, 0), (0, 0))]), Err(off.clone()));
    assert_eq!(grid.set_cost((1, 0), 1), Err(off));
}

#[test]
fn an_interrupt_stops_a_call_and_spoils_no_later_one() {
    static IS_SET: AtomicBool = AtomicBool::new(true);
    let costs: Vec<u32> = (0..900).map(|cell| 1 + cell % 7).collect();
    let (grid, mut budget) =
        (Pathfinder::new(30, 30, &costs, GridRules::default()).unwrap(), Budget::default());
    budget.interrupt = Some(&IS_SET);
    let (query, length) = ([((0, 0), (29, 29))], grid.path((0, 0), (29, 29)).unwrap().unwrap().length);
    assert_eq!(grid.prepare_within(u64::MAX, budget), Err(GridError::Stopped));
    assert_eq!(grid.lengths_within(&query, budget), Err(GridError::Stopped));
    assert_eq!(grid.lengths(&query), Ok(vec![Some(length)]));
}
