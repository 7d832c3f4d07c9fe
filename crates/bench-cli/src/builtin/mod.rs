//! The puzzles that gridrace comes with, registered as any other would be. No other layer names one.
//!
//! A tuned engine joins `auto` through `AUTO_ORDER` in `model`, and gets a fixed colour in `render`'s palette.

mod break_even;
mod crate_misreadings;
mod octile_maps;

use std::sync::Arc;

use gridrace_core::puzzles::crate_chucking::CrateChucking;
use gridrace_core::puzzles::octile::{Map, Octile, Query};
use gridrace_core::puzzles::sliding::Sliding;
use gridrace_core::{BitGrid, Cell, Cost, GridFormat, Size, Sketch};
use gridrace_engines::{CrateBitboard, Jps, SlidingBitboard, Subgoals, Transit};
use gridrace_gen::{
    Family, OctileEditor, crate_enumeration, crate_families, octile_enumeration, octile_families,
    sliding_enumeration, sliding_families,
};

use break_even::{repays_subgoals, repays_transit};
use crate_misreadings::crate_misreadings;

use crate::model::{Catalog, Flag, KattisPackage, PuzzleEntry};

/// The puzzles of [`catalog`] as a type, in the same order.
pub(crate) type BuiltInPuzzles = ((((), CrateChucking), Sliding), Octile);

/// Sizes that are not square, that every family can fill, and that both contests allow.
const OBLONGS: [Size; 2] = [Size::new(28, 37), Size::new(35, 29)];
/// Each way round, and large enough for a side just past 32 and past 64.
const CHECKED_MAP_SIZES: [Size; 3] = [Size::new(12, 40), Size::new(70, 20), Size::new(90, 100)];

pub(crate) fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    catalog.add_built_in(crate_chucking());
    catalog.add_built_in(sliding());
    catalog.add_built_in(octile());
    catalog
}

/// The text of a file of this crate, whose path is the parts joined.
macro_rules! text {
    ($($part:literal),*) => {
        include_str!(concat!("../../", $($part),*))
    };
}

/// The package whose texts are in `kattis/FOLDER`.
macro_rules! kattis_package {
    ($title:literal, $folder:literal, $source:literal) => {
        KattisPackage::new(
            $title,
            text!("kattis/", $folder, "/problem.en.tex"),
            (
                "validate.cpp",
                concat!(text!("kattis/strict_reader.hpp"), text!("kattis/", $folder, "/validate.cpp")),
            ),
            ("solution.cpp", text!("kattis/", $folder, "/solution.cpp")),
        )
        .with_source($source)
    };
}

fn crate_chucking() -> PuzzleEntry<CrateChucking> {
    let summary = "Tip a 2x1x1 crate from S to E, never the same way twice in a row";
    let costs_help = "The energy of toppling, rolling and standing up, each 0 to 1000 [default: 1,2,3]";
    let repeat_help = "Allow the same direction twice in a row";
    let bitboard = "Bit-parallel BFS on 8x8 tiles, for small costs";
    PuzzleEntry::new("crate", summary, CrateChucking::default())
        .engine::<CrateBitboard>("bitboard", bitboard)
        .grid()
        .contest(CrateChucking::CONTEST)
        .kattis(
            kattis_package!("Tipping a Crate", "crate", "Crate Chucking, on Kattis")
                .with_misreadings(crate_misreadings),
        )
        .families(crate_families())
        .enumeration(crate_enumeration())
        .also_checked(&OBLONGS, Size::default())
        .flag(Flag::with_value("costs", "TOPPLE,ROLL,STAND", costs_help, with_costs).with_default("1,2,3"))
        .flag(Flag::switch("allow-repeat", repeat_help, |rules: CrateChucking| rules.with_repeat(true)))
        .benchmark_variant(&[("costs", Some("0,1,1"))])
        .benchmark_variant(&[("costs", Some("1,7,1000"))])
        .tested_variant(&[("costs", Some("0,0,0"))])
        .tested_variant(&[("allow-repeat", None)])
        .tested_variant(&[("costs", Some("9,0,4")), ("allow-repeat", None)])
        .sample(text!("samples/crate-sample-1.in"), text!("samples/crate-sample-1.ans"))
        .sample(text!("samples/crate-sample-2.in"), text!("samples/crate-sample-2.ans"))
}

fn with_costs(rules: CrateChucking, text: &str) -> Result<CrateChucking, String> {
    let costs: Option<Vec<Cost>> = text.split(',').map(|cost| cost.trim().parse().ok()).collect();
    let costs = costs.and_then(|costs| <[Cost; 3]>::try_from(costs).ok());
    let changed = costs.and_then(|[topple, roll, stand]| rules.with_costs(topple, roll, stand));
    let dearest = CrateChucking::DEAREST_MOVE;
    changed.ok_or_else(|| format!("give three whole numbers from 0 to {dearest}, such as 1,2,3"))
}

fn sliding() -> PuzzleEntry<Sliding> {
    PuzzleEntry::new("sliding", "Slide a 2x2 king through pawns to the top-left corner", Sliding::default())
        .engine::<SlidingBitboard>("bitboard", "A* on buckets, with bit-parallel floods for the open squares")
        .grid()
        .contest(Sliding::CONTEST)
        .kattis(kattis_package!("Sliding the King", "sliding", "ICPC Asia Tokyo 2012"))
        .families(sliding_families())
        .enumeration(sliding_enumeration())
        .also_checked(&OBLONGS, Size::default())
        .sample(text!("samples/sliding-sample.in"), text!("samples/sliding-sample.ans"))
}

fn octile() -> PuzzleEntry<Octile> {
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
        .prepared_engine::<Subgoals>(
            "subgoals",
            "A* with landmarks between corners; prepares in milliseconds",
            repays_subgoals,
        )
        .prepared_engine::<Transit>(
            "transit",
            "Transit node routing between corners; prepares in up to seconds",
            repays_transit,
        )
        .listed_pair("astar:landmarks")
        .flag(map.for_files())
        .flag(diagonal)
        .tested_variant(&[("diagonal", Some("1.5"))])
        .tested_variant(&[("diagonal", Some("1"))])
        .tested_variant(&[("diagonal", Some("2"))])
        .on_maps()
        .sizes(Size::square(128), 4096)
        .families(octile_families())
        .enumeration(octile_enumeration())
        .also_checked(&CHECKED_MAP_SIZES, Size::square(3))
        .opt_in()
        .editor(OctileEditor::default())
        .test_family(lakes)
        .drawing(GridFormat::new(b'.', b'@', &[]), |query| {
            let mut sketch = Sketch::new(query.map().walls().clone());
            sketch.mark(query.goal(), b'E');
            sketch.mark(query.start(), b'S');
            sketch
        })
}
