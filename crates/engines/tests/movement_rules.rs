//! Every optimal engine under every rule of movement, on every small map, against the literal rules.
//!
//! The ignored test is the same at full size: `cargo test --release -p gridrace-engines --test movement_rules -- --ignored`.

use std::sync::Arc;

use gridrace_core::puzzles::octile::{
    CellCost, Diagonals, Ground, Map, Movement, Octile, Query, Step, StepCost,
};
use gridrace_core::{Answer, Cell, Cost, Engine, Puzzle, Run, Size, Stop};
use gridrace_engines::{
    AStar, Bae, Bidirectional, Bucket, Dijkstra, Guided, Hubs, Jps, Landmarks, Mm, Nbs, OnSpace, Subgoals,
    Transit, ZeroOne,
};
use rayon::prelude::*;

type Expected = [(Query, Answer)];
/// Checks one engine, which lives through many maps. It gives whether the engine accepted this one.
type Check = Box<dyn FnMut(&Octile, &Expected) -> bool>;

fn check<E: Engine<Octile>>() -> Check {
    let (mut engine, name) = (E::default(), std::any::type_name::<E>());
    Box::new(move |rules, expected| {
        let run = &mut Run::default();
        let Ok(table) = engine.prepare(rules, &expected[0].0, run) else { return false };
        table.iter().for_each(|table| engine.adopt(table));
        expected.iter().all(|(query, answer)| match engine.solve(rules, query, run, None) {
            Err(Stop::Declined(_)) => false,
            outcome => {
                let (map, ends) = (|| rules.map_text(query.map()).unwrap(), [query.start(), query.goal()]);
                assert_eq!(outcome, Ok(*answer), "{name} under {rules:?}, between {ends:?} on\n{}", map());
                true
            }
        })
    })
}

/// Those that must accept every rule, and then those that may decline.
fn engines() -> (Vec<Check>, [Check; 4]) {
    let generic = vec![
        check::<OnSpace<Octile, Dijkstra>>(),
        check::<OnSpace<Octile, Bucket>>(),
        check::<OnSpace<Octile, AStar>>(),
        check::<OnSpace<Octile, Bidirectional>>(),
        check::<OnSpace<Octile, Mm>>(),
        check::<OnSpace<Octile, Nbs>>(),
        check::<OnSpace<Octile, Bae>>(),
        check::<Guided<Octile, Landmarks>>(),
        check::<Hubs>(),
    ];
    (generic, [check::<OnSpace<Octile, ZeroOne>>(), check::<Jps>(), check::<Subgoals>(), check::<Transit>()])
}

/// Every query between passable cells, answered by Floyd and Warshall's algorithm over the literal rules.
fn brute_force(rules: &Octile, map: Map) -> Vec<(Query, Answer)> {
    const NO_PATH: Cost = Cost::MAX / 2;
    let open: Vec<Cell> = map.size().cells().filter(|&cell| map.walls().is_clear(cell)).collect();
    let model = Query::new(Arc::new(map), Cell::new(0, 0), Cell::new(0, 0)).unwrap();
    let mut costs = vec![NO_PATH; open.len().pow(2)];
    let at = |from: usize, to: usize| from * open.len() + to;
    for (from, &cell) in open.iter().enumerate() {
        costs[at(from, from)] = 0;
        for step in Step::ALL {
            let mut next = cell;
            if let Ok(cost) = rules.apply(&model, &mut next, step) {
                costs[at(from, open.iter().position(|&own| own == next).unwrap())] = cost;
            }
        }
    }
    let pairs = || (0..open.len()).flat_map(|from| (0..open.len()).map(move |to| (from, to)));
    for via in 0..open.len() {
        for (from, to) in pairs() {
            costs[at(from, to)] = costs[at(from, to)].min(costs[at(from, via)] + costs[at(via, to)]);
        }
    }
    let answer = |cost| if cost == NO_PATH { Answer::Unsolvable } else { Answer::Solved(cost) };
    pairs()
        .map(|(from, to)| (model.with_ends(open[from], open[to]).unwrap(), answer(costs[at(from, to)])))
        .collect()
}

/// Every map of `grounds` that fits `largest`, but for those that are all wall.
fn check_every_map(rules: &Octile, grounds: &[Ground], largest: Size) {
    let (grounds, is_four_connected) =
        ([&[Ground::Blocked], grounds].concat(), rules.movement().diagonals == Diagonals::None);
    for size in largest.sizes_within() {
        let numbers = (1..grounds.len().pow(size.area() as u32)).into_par_iter();
        numbers.for_each_init(engines, |(generic, [zero_one, tuned @ ..]), number| {
            let digit = |cell: Cell| number / grounds.len().pow((cell.row * size.width + cell.column) as u32);
            let map = Map::from_fn(size, |cell| grounds[digit(cell) % grounds.len()]);
            let has_equal_costs = map.cost_range()[0] == map.cost_range()[1];
            let expected = brute_force(rules, map);
            assert!(generic.iter_mut().all(|check| check(rules, &expected)), "{rules:?}");
            assert!(zero_one(rules, &expected) || !is_four_connected, "{rules:?}");
            assert!(tuned.iter_mut().all(|check| check(rules, &expected) == has_equal_costs), "{rules:?}");
        });
    }
}

fn land(cost: &str) -> Ground {
    Ground::Land(cost.parse::<CellCost>().unwrap())
}

fn check_two_costs_and_water(largest: Size) {
    for movement in Movement::all() {
        let rules = Octile::default().with_movement(movement).unwrap();
        check_every_map(&rules, &[land("1"), land("3")], largest);
        // Where every cell costs 1, the cells that a step pays for make no difference.
        if movement.step_cost == StepCost::Enter {
            check_every_map(&rules, &[land("1"), Ground::Water], largest);
        }
    }
}

#[test]
fn every_tiny_map() {
    check_two_costs_and_water(Size::new(2, 3));
    check_two_costs_and_water(Size::new(3, 2));
}

#[test]
#[ignore = "it takes minutes"]
fn every_small_map() {
    check_two_costs_and_water(Size::new(3, 4));
}

#[test]
fn water_beside_cheaper_and_costlier_land_under_another_diagonal() {
    let fine = Octile::default().with_terrain("a=0.5".parse().unwrap());
    for movement in Movement::all().filter(|own| own.diagonals != Diagonals::None) {
        let rules = fine.clone().with_diagonal("1.5").unwrap().with_movement(movement).unwrap();
        check_every_map(&rules, &[land("0.5"), land("2"), Ground::Water], Size::new(2, 3));
    }
}
