//! The sliding-tile puzzle's families, edits and list of all boards.

use std::collections::HashSet;
use std::ops::ControlFlow;

use gridrace_core::Size;
use gridrace_core::puzzles::tiles::Tiles;
use gridrace_gen::{Editor, Random, Request, TileEditor, shrink, tile_enumeration, tile_families};

#[test]
fn the_list_has_each_board_once_and_uniform_makes_each_solvable_one() {
    let (rules, size, all) = (Tiles::default(), Size::new(2, 3), tile_enumeration());
    let mut boards: HashSet<_> =
        (0..all.count(size).unwrap()).map(|number| all.board(size, number)).collect();
    assert_eq!(boards.len(), 720);
    boards.retain(|board| rules.is_solvable(board));
    let uniform = &tile_families(rules)[0];
    assert_eq!(
        boards,
        (0..5000).map(|index| uniform.generate(&Request::new(size), 1, index).unwrap()).collect()
    );
}

#[test]
fn edits_keep_a_board_solvable_and_shrinking_ends() {
    let (rules, random) = (Tiles::default(), &mut Random::new(1));
    let board = tile_families(rules)[0].generate(&Request::new(Size::square(5)), 1, 0).unwrap();
    let editor = TileEditor(rules);
    let edited = (0..200).filter_map(|_| editor.mutate(&board, random)).chain(editor.simpler(&board));
    assert!(edited.inspect(|own| assert!(rules.is_solvable(own))).count() > 300);
    let small = shrink(&editor, board, |own| {
        ControlFlow::Continue(own.size().width == 5 && rules.manhattan(own) > 2)
    });
    assert_eq!((small.size(), rules.manhattan(&small)), (Size::new(2, 5), 3));
}
