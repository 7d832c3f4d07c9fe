//! The Moving AI maps.

mod flags;
mod ground;
mod maps;
mod other_rules;
mod prepared_engines;

use std::sync::Arc;

use gridrace_core::puzzles::octile::{Map, Octile, Query};
use gridrace_core::{BitGrid, Cell, GridFormat, Size, Sketch};
use gridrace_engines::Jps;
use gridrace_gen::{Family, OctileEditor, octile_enumeration, octile_families};
use gridrace_harness::{BoardFormat, PuzzleEntry};

pub(crate) use self::{flags::*, ground::*, maps::*, other_rules::*, prepared_engines::*};

pub(crate) fn octile() -> PuzzleEntry<Octile> {
    let summary =
        "Moving AI grid maps and their .scen files: by default eight neighbours, and no cut corners";
    let lakes = Family::new("lakes", "Trees and water by chance", Size::square(1), |request, random| {
        let size = request.size;
        let [blocked, water] = [0.15, 0.1].map(|share| BitGrid::from_fn(size, |_| random.chance(share)));
        let [start, goal] = [(); 2].map(|()| Cell::new(random.below(size.height), random.below(size.width)));
        Query::new(Arc::new(Map::new(blocked, water)), start, goal).expect("both cells are on the map")
    });
    let entry = PuzzleEntry::new("octile", summary, Octile::default());
    octile_flags()
        .into_iter()
        .fold(entry, PuzzleEntry::flag)
        .engine::<Jps>("jps", "Jump point search on rows of bits")
        .with(add_prepared_engines)
        .tested_variant(&[("diagonal", Some("1.5"))])
        .tested_variant(&[("diagonal", Some("1"))])
        .tested_variant(&[("diagonal", Some("2"))])
        .with(|own| own.adapt = Some(|rules, format| adapt_format(rules.typed(), format)))
        .sizes(Size::square(128), Octile::LONGEST_SIDE)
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

fn adapt_format(rules: Octile, format: &mut BoardFormat) {
    if !rules.legend().is_empty() {
        generate_under_terrain(&rules, format);
    }
    format.maps = Some(Arc::new(OctileMaps(rules)));
}
