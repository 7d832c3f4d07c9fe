//! The Moving AI maps, and when `auto` lets an engine prepare one.

use std::collections::HashMap;
use std::sync::Arc;

use gridrace_core::puzzles::octile::{Map, Octile, Query};
use gridrace_core::{BitGrid, Cell, GridFormat, Puzzle, Size, Sketch};
use gridrace_engines::{Jps, Subgoals, Transit};
use gridrace_gen::{Family, OctileEditor, octile_enumeration, octile_families};
use gridrace_harness::{BreakEven, EngineEntry, Flag, PuzzleEntry, RegisteredPuzzle};

use crate::builtin::OctileMaps;

pub(crate) fn octile() -> PuzzleEntry<Octile> {
    let summary = "Moving AI grid maps and their .scen files: eight neighbours, no cut corners";
    let map_help = "Use this map, whichever the scenario names";
    let map = Flag::with_value("map", "FILE", map_help, |octile: Octile, path| Ok(octile.with_map(path)));
    let diagonal_help = "The length of a diagonal step, from 1 to 2 [default: the square root of 2]";
    let diagonal = Flag::with_value("diagonal", "LENGTH", diagonal_help, |octile: Octile, length| {
        let changed = octile.with_diagonal(length.trim());
        changed.ok_or_else(|| "give a decimal from 1 to 2 with at most 9 places, such as 1.5".to_owned())
    });
    let lakes = Family::new("lakes", "Trees and water by chance", Size::square(1), |request, random| {
        let size = request.size;
        let [blocked, water] = [0.15, 0.1].map(|share| BitGrid::from_fn(size, |_| random.chance(share)));
        let [start, goal] = [(); 2].map(|()| Cell::new(random.below(size.height), random.below(size.width)));
        Query::new(Arc::new(Map::new(blocked, water)), start, goal).expect("both cells are on the map")
    });
    PuzzleEntry::new("octile", summary, Octile::default())
        .engine::<Jps>("jps", "Jump point search on rows of bits")
        .with(add_prepared_engines)
        .flag(map.for_files())
        .flag(diagonal)
        .tested_variant(&[("diagonal", Some("1.5"))])
        .tested_variant(&[("diagonal", Some("1"))])
        .tested_variant(&[("diagonal", Some("2"))])
        .with(|own| own.maps = Some(|rules| Arc::new(OctileMaps(rules.typed()))))
        .sizes(Size::square(128), 4096)
        .families(octile_families())
        .enumeration(octile_enumeration())
        .with(|own| {
            // A command that names no puzzle is about the contests, unless it is `check`.
            let standard = &mut own.format().standard;
            (standard.families_are_opt_in, standard.enumeration_is_opt_in) = (true, true);
            (standard.checked_sizes, standard.checked_exhaustively) = (&CHECKED_MAP_SIZES, Size::square(3));
        })
        .editor(OctileEditor::default())
        .test_family(lakes)
        .drawing(GridFormat::new(b'.', b'@', &[]), |query| {
            let mut sketch = Sketch::new(query.map().walls().clone());
            sketch.mark(query.goal(), b'E');
            sketch.mark(query.start(), b'S');
            sketch
        })
}

/// Each way round, and large enough for a side just past 32 and past 64.
const CHECKED_MAP_SIZES: [Size; 3] = [Size::new(12, 40), Size::new(70, 20), Size::new(90, 100)];

/// `subgoals` prepares in the time that `astar` takes for about this many queries.
const QUERIES_FOR_SUBGOALS: u64 = 4;
/// Fewer never repay `transit`, so the map need not be looked at.
const FEWEST_QUERIES_FOR_TRANSIT: u64 = 150;

pub(crate) fn add_prepared_engines(octile: &mut RegisteredPuzzle) {
    let summary = "A* with landmarks between corners; prepares in milliseconds";
    let mut subgoals = EngineEntry::engine::<Octile, Subgoals>("subgoals", summary);
    let summary = "Transit node routing between corners; prepares in up to seconds";
    let mut transit = EngineEntry::engine::<Octile, Transit>("transit", summary);
    subgoals.break_even =
        Some(|| Box::new(|board| board.typed::<Query>().queries_on_map() >= QUERIES_FOR_SUBGOALS));
    transit.break_even = Some(transit_break_even);
    [subgoals, transit].into_iter().for_each(|engine| octile.add_engine(engine));
    octile.puzzle.engines.pairs.push("astar:landmarks");
}

fn transit_break_even() -> BreakEven {
    let mut by_map = HashMap::new();
    Box::new(move |board| {
        let query: &Query = board.typed();
        let (queries, map) = (query.queries_on_map(), Octile::default().map_key(query));
        queries >= FEWEST_QUERIES_FOR_TRANSIT
            && queries >= *by_map.entry(map).or_insert_with(|| Transit::break_even(query.map()))
    })
}
