//! The landmarks' table is good for one map only.

use std::sync::Arc;

use gridrace_core::puzzles::octile::{Map, Octile, Query};
use gridrace_core::{BitGrid, Cell, Engine, Run, Size};
use gridrace_engines::{Guided, Landmarks};

fn query(wall: Cell) -> Query {
    let size = Size::square(5);
    let map = Map::new(BitGrid::from_fn(size, |cell| cell == wall), BitGrid::new(size));
    Query::new(Arc::new(map), Cell::new(0, 0), Cell::new(4, 4)).unwrap()
}

#[test]
fn another_map_is_declined() {
    let (puzzle, run) = (&Octile::default(), &mut Run::default());
    let [prepared_for, other] = [Cell::new(2, 2), Cell::new(1, 3)].map(query);
    let mut engine = Guided::<Octile, Landmarks>::default();
    let table = engine.prepare(puzzle, &prepared_for, run).unwrap().unwrap();
    engine.adopt(&table);
    assert!(engine.solve(puzzle, &prepared_for, run, None).is_ok());
    assert!(engine.solve(puzzle, &other, run, None).is_err());
}
