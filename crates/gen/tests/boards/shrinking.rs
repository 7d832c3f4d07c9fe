//! Shrinking, against solvers that are wrong as contestants' are.

use std::ops::ControlFlow;

use gridrace_core::puzzles::crate_chucking::CrateChucking;
use gridrace_core::puzzles::sliding::Sliding;
use gridrace_core::{Answer, BitGrid, Cell, Flaw, GridBoard, GridFormat, Mark, Puzzle, Size, Sketch};
use gridrace_gen::{Editor, Family, GridEditor, Random, Request, crate_families, shrink, sliding_families};

use crate::measure::{answer, family, text};
use crate::misread;

fn shrunk<B: GridBoard>(board: B, mut fails: impl FnMut(&B) -> bool) -> B {
    shrink(&GridEditor::default(), board, |board| ControlFlow::Continue(fails(board)))
}

/// Shrinks the first board of each family in `names` that `wrong` gets wrong.
fn assert_becomes_readable<P: Puzzle<Board: GridBoard>>(
    (puzzle, families, size): (P, Vec<Family<P::Board>>, Size),
    names: &[&str],
    wrong: impl Fn(&P::Board) -> Answer,
) {
    let fails = |board: &P::Board| wrong(board) != answer(&puzzle, board);
    for name in names {
        let family = family(families.clone(), name);
        let board = (0..200)
            .map(|seed| family.generate(&Request::new(size), seed, 0).unwrap())
            .find(fails)
            .expect(name);
        let (mut calls, mut cells) = (0, 0);
        let small = shrunk(board, |board| {
            (calls, cells) = (calls + 1, cells + board.sketch().size().area());
            fails(board)
        });
        assert!(fails(&small) && small.sketch().size().area() <= 30, "{name}:\n{}", text(&small));
        assert!(calls < 200 && cells < 30_000, "{name}: {calls} calls on {cells} cells");
    }
}

#[test]
fn a_misread_crate_rule_shrinks_to_30_cells() {
    let setting = || (CrateChucking::default(), crate_families(), Size::square(200));
    assert_becomes_readable(setting(), &["no-repeat", "maze", "open"], misread::with_repeats);
    assert_becomes_readable(setting(), &["undo", "longest", "random"], misread::without_undo);
    assert_becomes_readable(setting(), &["return"], misread::with_start_as_box);
}

#[test]
fn a_misread_sliding_rule_shrinks_to_30_cells() {
    let setting = || (Sliding::default(), sliding_families(), Size::square(50));
    assert_becomes_readable(setting(), &["pairing", "scatter"], misread::pairing_in_order);
    assert_becomes_readable(setting(), &["two-sides", "random", "maze"], misread::forgetting_the_side);
}

fn large_maze() -> impl GridBoard {
    family(sliding_families(), "maze").generate(&Request::new(Size::square(50)), 0, 0).unwrap()
}

#[test]
fn a_fault_at_the_largest_size_keeps_only_that_side() {
    let small = shrunk(large_maze(), |board| board.sketch().size().height == 50);
    assert_eq!((small.sketch().size(), small.sketch().walls().count()), (Size::new(50, 2), 0));
}

#[test]
fn no_edit_helps_in_the_end() {
    let fails =
        |sketch: &Sketch| sketch.walls().count() % 7 == 5 && sketch.size().width > sketch.size().height;
    let small = shrunk(large_maze(), |board| fails(board.sketch()));
    assert!(fails(small.sketch()));
    assert!(!GridEditor::default().simpler(&small).any(|simpler| fails(simpler.sketch())));
}

#[test]
fn giving_up_keeps_the_last_board_that_failed() {
    let (mut calls, mut failed) = (0, None);
    let small = shrink(&GridEditor::default(), large_maze(), |board| {
        calls += 1;
        if calls == 3 {
            failed = Some(text(board));
        }
        if calls <= 3 { ControlFlow::Continue(calls == 3) } else { ControlFlow::Break(()) }
    });
    assert_eq!((calls, Some(text(&small))), (4, failed));
}

/// A puzzle from outside, with one piece `P` and any amount of ice `i`.
#[derive(Clone)]
struct IceBoard(Sketch);

impl GridBoard for IceBoard {
    const FORMAT: GridFormat = GridFormat::new(b'.', b'#', &[Mark::new(b'P'), Mark::new(b'i')]);

    fn from_sketch(sketch: Sketch) -> Result<Self, Flaw> {
        sketch.only(b'P', "piece").map(|_| Self(sketch))
    }

    fn sketch(&self) -> &Sketch {
        &self.0
    }
}

#[test]
fn another_puzzles_letters_shrink_too() {
    let (size, mut random) = (Size::square(40), Random::new(1));
    let mut sketch = Sketch::new(BitGrid::from_fn(size, |_| random.chance(0.2)));
    (0..300).for_each(|_| sketch.mark(random.cell(size), b'i'));
    sketch.mark(Cell::new(30, 30), b'P');
    let small = shrunk(IceBoard(sketch), |board| {
        Size::square(3).fits_in(board.0.size()) && board.0.marked(b'i').count() > 0
    });
    assert_eq!((small.0.size(), small.0.marks().len(), small.0.walls().count()), (Size::square(3), 2, 0));
}
