//! Generated maps under a user's own costs.

use std::collections::BTreeSet;
use std::sync::Arc;

use gridrace_core::puzzles::octile::{Ground, Legend, Map, Query};

/// `query` with its land, water and walls as `legend` has `.`, `W` and `@`. Weighted land gets the legend's costs in place
/// of its own, the cheapest for the cheapest and the costliest for the costliest.
pub fn repainted(query: &Query, legend: &Legend) -> Query {
    let (map, new) = (query.map(), legend.costs());
    let meaning = |letter| legend.ground(letter).expect("it is a usual letter");
    let [land, water, wall] = b".W@".map(meaning);
    // A map of walls would test nothing.
    let land = if land == Ground::Blocked {
        new.first().map_or(Ground::PLAIN, |&cost| Ground::Land(cost))
    } else {
        land
    };
    let old = Vec::from_iter(
        map.size().cells().filter_map(|cell| map.ground(cell).cost()).collect::<BTreeSet<_>>(),
    );
    let map = Map::from_fn(map.size(), |cell| match map.ground(cell) {
        Ground::Blocked => wall,
        Ground::Water => water,
        Ground::Land(_) if old.len() < 2 || new.is_empty() => land,
        Ground::Land(cost) => {
            let share = old.partition_point(|&other| other < cost) as f64 / (old.len() - 1) as f64;
            Ground::Land(new[(share * (new.len() - 1) as f64).round() as usize])
        }
    });
    Query::new(Arc::new(map), query.start(), query.goal()).expect("the size is the same")
}
