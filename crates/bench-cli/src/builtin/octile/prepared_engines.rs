//! The engines that prepare a map, and when `auto` lets each do so.

use std::collections::HashMap;

use gridrace_core::Puzzle;
use gridrace_core::puzzles::octile::{Map, Octile, Query};
use gridrace_engines::{Hubs, Landmarks, Subgoals, Transit, break_even};
use gridrace_harness::{BreakEven, EngineEntry, Inclusion, RegisteredPuzzle, Rules};

/// `subgoals` prepares in the time that `astar` takes for about this many queries.
const QUERIES_FOR_SUBGOALS: u64 = 4;

pub(crate) fn add_prepared_engines(octile: &mut RegisteredPuzzle) {
    let summary = "A* with landmarks between corners; prepares in milliseconds";
    let mut subgoals = EngineEntry::engine::<Octile, Subgoals>("subgoals", summary);
    subgoals.break_even =
        Some(|_| Box::new(|board| board.typed::<Query>().queries_on_map() >= QUERIES_FOR_SUBGOALS));

    let summary = "Transit node routing between corners; prepares in up to seconds";
    let mut transit = EngineEntry::engine::<Octile, Transit>("transit", summary);
    transit.break_even = Some(|rules| by_map(rules, break_even::transit));

    let summary = "Hub labels for every cell, under any costs; prepares in seconds to minutes";
    let mut hubs = EngineEntry::engine::<Octile, Hubs>("hubs", summary);
    hubs.inclusion = Inclusion::Extra;
    hubs.break_even = Some(|rules| by_map(rules, break_even::hubs));
    [subgoals, transit, hubs].into_iter().for_each(|engine| octile.add_engine(engine));

    let mut landmarks = EngineEntry::astar_under::<Octile, Landmarks>("landmarks", "");
    landmarks.inclusion = Inclusion::Extra;
    landmarks.break_even = Some(|_| {
        Box::new(|board| {
            let query: &Query = board.typed();
            query.queries_on_map() >= break_even::landmarks(query.map())
        })
    });
    octile.puzzle.engines.pairs.push(landmarks);
}

/// Asks `queries_to_repay` once for each map.
fn by_map(rules: &dyn Rules, queries_to_repay: fn(&Octile, &Map) -> u64) -> BreakEven {
    let (rules, mut known): (Octile, _) = (rules.typed(), HashMap::new());
    Box::new(move |board| {
        let query: &Query = board.typed();
        let queries = query.queries_on_map();
        queries >= break_even::FEWEST_QUERIES_FOR_TABLES
            && queries
                >= *known.entry(rules.map_key(query)).or_insert_with(|| queries_to_repay(&rules, query.map()))
    })
}
