//! The sliding-tile puzzle.

use std::sync::Arc;

use gridrace_core::puzzles::tiles::{LONGEST_SIDE, TileBoard, Tiles};
use gridrace_core::{BitGrid, Engine, GridFormat, Size, Sketch};
use gridrace_engines::{Fifteen, Guided, IdaStar, LinearConflict, PatternDatabase};
use gridrace_gen::{Family, Request, TileEditor, tile_enumeration, tile_families};
use gridrace_harness::{
    AUTO, Board, BoardFormat, BreakEven, Drawing, EngineEntry, ErasedEditor, Flag, HeuristicEntry, Inclusion,
    PuzzleEntry, RegisteredPuzzle, Rules, erased_family,
};

use crate::builtin::words::value_of;

/// Patterns of six tiles repay their building over those of five on so many scrambled 4x4 boards, or on one with such a
/// Manhattan distance.
const FOR_SIX: (u32, usize) = (10, 44);
/// The same for patterns of eight, over those of six.
const FOR_EIGHT: (u32, usize) = (500, 54);
/// Up to this many cells, `astar` needs no table.
const CELLS_WITHOUT_TABLES: usize = 9;

const CHECKED_SIZES: [Size; 3] = [Size::new(2, 4), Size::new(4, 2), Size::square(3)];

pub(crate) fn tiles() -> PuzzleEntry<Tiles> {
    let goal_help =
        "Where the blank ends: `blank-first`, at the top left, or `blank-last` [default: blank-first]";
    let cost_help = "What a move costs: `unit`, or `heavy` for the tile's number [default: unit]";
    let goal = |mut rules: Tiles, text: &str| {
        rules.is_blank_last = value_of(text, &[("blank-first", false), ("blank-last", true)])?;
        Ok(rules)
    };
    let cost = |mut rules: Tiles, text: &str| {
        rules.is_heavy = value_of(text, &[("unit", false), ("heavy", true)])?;
        Ok(rules)
    };
    PuzzleEntry::new("tiles", "The sliding-tile puzzle, from 2x2 to 5x5", Tiles::default())
        .engine::<Fifteen>("fifteen", "IDA* for 4x4 on large pattern databases, a batch of nodes at a time")
        .with(add_heuristics)
        .with(add_choices_of_auto)
        .flag(Flag::with_value("goal", "GOAL", goal_help, goal).with_default("blank-first").changing_boards())
        .flag(Flag::with_value("tile-cost", "COST", cost_help, cost).with_default("unit"))
        .tested_variant(&[("tile-cost", Some("heavy"))])
        .tested_variant(&[("goal", Some("blank-last"))])
        .sizes(Size::square(4), LONGEST_SIDE)
        .families(tile_families(Tiles::default()))
        .enumeration(tile_enumeration())
        .sample("3 3\n1 4 2\n3 0 5\n6 7 8\n2 2\n0 2\n1 3\n", "2 unsolvable")
        .with(|own| {
            own.adapt = Some(|rules, format| adapt_format(rules.typed(), format));
            let format = own.format();
            let sketch = Arc::new(|board: &Board| Sketch::new(BitGrid::new(typed(board).size())));
            let numbers = Some((|board| typed(board).tiles().to_vec()) as fn(&Board) -> _);
            format.drawing =
                Some(Drawing { letters: GridFormat::new(b'.', b'#', &[]), sketch, numbers, details: None });
            let standard = &mut format.standard;
            (standard.is_only_by_name, standard.checked_sizes) = (true, &CHECKED_SIZES);
            standard.checked_exhaustively = Size::new(2, 3);
        })
}

/// Boards that are too large to prove, and still so near the goal that any engine soon answers.
fn short_walks(rules: Tiles) -> Family<TileBoard> {
    Family::new("short-walks", "Up to 12 moves from the goal", Size::square(1), move |_, random| {
        let mut request = Request::new([Size::square(4), Size::new(3, 4), Size::new(5, 2)][random.below(3)]);
        request.walk_length = Some(random.below(13) as u32);
        tile_families(rules)[1].generate(&request, random.word(), 0).expect("the size fits")
    })
}

/// The families and the edits follow the goal. A plug-in's own families stay as they are.
fn adapt_format(rules: Tiles, format: &mut BoardFormat) {
    for own in tile_families(rules) {
        let same = format
            .families
            .iter_mut()
            .find(|known| (known.name(), known.claim()) == (own.name(), own.claim()));
        same.into_iter().for_each(|known| *known = erased_family(own.clone()));
    }
    format.editor = Some(Arc::new(ErasedEditor(Box::new(TileEditor(rules)))));
    format.standard.test_families = vec![erased_family(short_walks(rules))];
}

fn add_heuristics(tiles: &mut RegisteredPuzzle) {
    let conflict = "The Manhattan distance, and two moves for each tile that must let another pass";
    let patterns =
        "Sums of exact distances for disjoint sets of tiles; prepared, and kept in the cache folder";
    let engines = &mut tiles.puzzle.engines;
    engines.heuristics.retain(|heuristic| heuristic.name != "landmarks");
    engines.heuristics.push(HeuristicEntry::boxed::<Tiles, LinearConflict>("linear-conflict", conflict));
    engines.heuristics.push(HeuristicEntry::boxed::<Tiles, PatternDatabase>("pdb", patterns));
    // These two are listed and checked as engines of their own.
    for name in ["idastar:linear-conflict", "idastar:pdb"] {
        let mut pair = EngineEntry::search::<Tiles, IdaStar>(name, "");
        pair.inclusion = Inclusion::Extra;
        engines.pairs.push(pair);
    }
}

/// `auto` tries these in order. Each declines the boards that it is not for.
fn add_choices_of_auto(tiles: &mut RegisteredPuzzle) {
    type OnPatterns<const TILES: usize> = Guided<Tiles, PatternDatabase<TILES>, IdaStar>;
    let choices = [
        choice::<Fifteen<8>>(Some(|rules| when(rules, |rules, board| repays(rules, board, FOR_EIGHT)))),
        choice::<Fifteen<6>>(Some(|rules| when(rules, |rules, board| repays(rules, board, FOR_SIX)))),
        choice::<Fifteen<5>>(None),
        choice::<OnPatterns<6>>(Some(|rules| {
            when(rules, |rules, board| is_large(board) && rules.is_scrambled(board))
        })),
        choice::<OnPatterns<4>>(Some(|rules| when(rules, |_, board| is_large(board)))),
    ];
    tiles.puzzle.engines.first_choices.extend(choices);
}

fn choice<E: Engine<Tiles>>(break_even: Option<fn(&dyn Rules) -> BreakEven>) -> EngineEntry {
    let mut entry = EngineEntry::engine::<Tiles, E>(AUTO, "");
    entry.break_even = break_even;
    entry
}

fn typed(board: &Board) -> &TileBoard {
    board.typed()
}

fn when(rules: &dyn Rules, test: fn(Tiles, &TileBoard) -> bool) -> BreakEven {
    let rules = rules.typed();
    Box::new(move |board| test(rules, typed(board)))
}

/// A generated board is taken to be one of a few dozen.
fn repays(rules: Tiles, board: &TileBoard, (boards, manhattan): (u32, usize)) -> bool {
    let scrambled =
        board.scrambled_in_file().unwrap_or_else(|| if rules.is_scrambled(board) { FOR_SIX.0 } else { 0 });
    scrambled >= boards || (rules.manhattan(board) >= manhattan && rules.is_solvable(board))
}

fn is_large(board: &TileBoard) -> bool {
    board.size().area() > CELLS_WITHOUT_TABLES
}
