//! Edits an octile query as a draft with two pieces.

use std::rc::Rc;
use std::sync::Arc;

use gridrace_core::BitGrid;
use gridrace_core::puzzles::octile::{CellCost, Ground, Map, Query, Terrain};

use super::draft::Draft;
use super::single_steps::single_steps;
use super::{mutate, simplify};
use crate::{Editor, Random};

/// The marks of the start and the goal.
const ENDS: [u8; 2] = *b"SG";

/// Edits an octile query and its map, as [`GridEditor`](super::GridEditor) does a board of letters. The start and
/// the goal are the pieces, and water and costs count as marks: the cheapest land or a wall in their place is simpler.
///
/// To simplify, it first tries each kind of single step on a map of a few cells. A misread rule of movement
/// shows in one of those, however rarely it does on the large map. Then it tries the map at smaller scales.
///
/// An edit makes no water and no cost that the map lacks, and puts no end on a blocked cell. The query that comes out
/// has no published length, and its map has no file.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OctileEditor;

impl Editor<Query> for OctileEditor {
    fn simpler<'a>(&'a self, query: &'a Query) -> Box<dyn Iterator<Item = Query> + 'a> {
        let (draft, cheapest) = (Rc::new(to_draft(query)), cheapest_land(query.map()));
        let guesses =
            single_steps(draft.water_cells() > 0, ENDS).chain(simplify::miniatures(Rc::clone(&draft)));
        Box::new(simplify::simpler(draft, guesses).filter_map(move |own| to_query(own, cheapest)))
    }

    fn mutate(&self, query: &Query, random: &mut Random) -> Option<Query> {
        to_query(mutate::changed(&to_draft(query), random)?, cheapest_land(query.map()))
    }
}

fn to_draft(query: &Query) -> Draft {
    let map = query.map();
    let water = BitGrid::from_fn(map.size(), |cell| map.terrain(cell) == Terrain::Water);
    let mut draft = Draft::new(map.walls().clone(), Some(water).filter(|water| water.count() > 0));
    if map.is_weighted() {
        let cheapest = cheapest_land(map).thousandths();
        let surcharge =
            |cell| if let Ground::Land(cost) = map.ground(cell) { cost.thousandths() - cheapest } else { 0 };
        draft = draft.with_surcharges(map.size().cells().map(surcharge).map(u64::from).collect());
    }
    draft.mark(query.start(), ENDS[0]);
    draft.mark(query.goal(), ENDS[1]);
    draft
}

/// `None` if an edit took an end off.
fn to_query(draft: Draft, cheapest: CellCost) -> Option<Query> {
    let [start, goal] = ENDS.map(|end| draft.marks().iter().find(|mark| mark.1 == end).map(|mark| mark.0));
    let (start, goal, cheapest) = (start?, goal?, cheapest.thousandths());
    let map = Map::from_fn(draft.size(), |cell| match draft.terrain(cell) {
        Some(Terrain::Land) => CellCost::from_thousandths(cheapest + draft.surcharge(cell) as u32)
            .map_or(Ground::Blocked, Ground::Land),
        Some(Terrain::Water) => Ground::Water,
        _ => Ground::Blocked,
    });
    Query::new(Arc::new(map), start, goal)
}

/// Water may be cheaper still.
fn cheapest_land(map: &Map) -> CellCost {
    let cells = map.size().cells().take(if map.is_weighted() { usize::MAX } else { 0 });
    cells
        .filter(|&cell| map.terrain(cell) == Terrain::Land)
        .filter_map(|cell| map.ground(cell).cost())
        .min()
        .unwrap_or(CellCost::ONE)
}
